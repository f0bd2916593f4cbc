//! What the model tells apart. `data/README.md` defines each label in full.

/// One of a fixed set of answers.
pub trait Label: Copy + Eq + 'static {
    /// Every value, in the order of the model's outputs.
    const ALL: &'static [Self];

    /// The position in [`Self::ALL`].
    fn index(self) -> usize;
}

macro_rules! labels {
    ($(#[$doc:meta])* $label:ident { $($(#[$value_doc:meta])* $value:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $label {
            $($(#[$value_doc])* #[serde(rename = $name)] $value,)*
        }

        impl $label {
            /// The spelling in the training data.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$value => $name,)*
                }
            }

            /// The inverse of [`Self::name`].
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|label| label.name() == name)
            }
        }

        impl Label for $label {
            const ALL: &'static [Self] = &[$(Self::$value),*];

            fn index(self) -> usize {
                self as usize
            }
        }
    };
}

labels! {
    /// How long what a sentence tells of the user will matter.
    Worth {
        /// For months.
        Lasting = "L",
        /// For days or weeks.
        Passing = "S",
        /// It tells nothing of the user.
        Task = "T",
    }
}

labels! {
    /// A part of the user's life.
    Facet {
        /// Their own name, nickname or pronouns.
        Name = "name",
        /// Their own allergy or intolerance.
        Allergy = "allergy",
        /// Their own condition, disability, medicine or pregnancy.
        Health = "health",
        /// What they never eat or drink.
        Diet = "diet",
        /// A standing wish about how the assistant replies.
        Replies = "replies",
        /// Where and how they live.
        Home = "home",
        /// Their job or studies.
        Work = "work",
        /// Family, partner, friends and pets.
        Household = "household",
        /// A thing that they have, bought or sold.
        Possession = "possession",
        /// Their software, stack and conventions.
        Tools = "tools",
        /// Likes, dislikes and hobbies.
        Taste = "taste",
        /// Anything else, and all task talk.
        Other = "other",
    }
}

labels! {
    /// What a sentence does to the rest of the conversation.
    Act {
        /// Nothing.
        None = "none",
        /// It corrects what the user said before.
        Correct = "correct",
        /// It asks that something said before is forgotten.
        Forget = "forget",
        /// It asks that what is being said now is not kept.
        Private = "private",
        /// It opens a role-play or a story in the first person.
        Fiction = "fiction",
        /// It ends one.
        Reality = "reality",
        /// It introduces first-person words that are someone else's.
        Draft = "draft",
        /// It is a supposition.
        Suppose = "suppose",
        /// It adds to a text that is being worked on.
        Amend = "amend",
        /// It answers a question, and means nothing without it.
        Answer = "answer",
        /// It picks one of several options.
        Choose = "choose",
        /// It says that somebody else is typing on the user's device.
        Guest = "guest",
    }
}

labels! {
    /// How much a request's answer depends on who asks.
    Kind {
        /// A greeting, thanks or a reaction.
        Chat = "chat",
        /// The best answer is the same for everyone.
        General = "general",
        /// The user's circumstances could change the answer.
        Personal = "personal",
        /// It asks what the user has said or what is true of them.
        AboutSelf = "self",
    }
}

labels! {
    /// What an assistant's question, or its offer of options, is about.
    About {
        /// The user's life.
        User = "user",
        /// The task in hand.
        Task = "task",
    }
}

labels! {
    /// A set of words that play one part in a sentence. `classes.txt` lists the words of each.
    Class {
        I = "I",
        Me = "Me",
        My = "My",
        We = "We",
        You = "You",
        Third = "Third",
        Not = "Not",
        Forget = "Forget",
        Forgot = "Forgot",
        Delete = "Delete",
        Remember = "Remember",
        Keep = "Keep",
        Memory = "Memory",
        Mention = "Mention",
        Told = "Told",
        Secret = "Secret",
        This = "This",
        That = "That",
        Earlier = "Earlier",
        Question = "Question",
        Always = "Always",
        Soon = "Soon",
        Day = "Day",
        Chat = "Chat",
        Now = "Now",
        All = "All",
        Play = "Play",
        End = "End",
        If = "If",
        Text = "Text",
        Edit = "Edit",
        Make = "Make",
        Add = "Add",
        Reply = "Reply",
        Language = "Language",
        Kin = "Kin",
        Other = "Other",
        Pet = "Pet",
        Job = "Job",
        Work = "Work",
        Home = "Home",
        Name = "Name",
        Allergy = "Allergy",
        Condition = "Condition",
        Medicine = "Medicine",
        Ailment = "Ailment",
        Diet = "Diet",
        Eat = "Eat",
        Food = "Food",
        Like = "Like",
        Hobby = "Hobby",
        Own = "Own",
        Thing = "Thing",
        Tool = "Tool",
        Part = "Part",
        Oops = "Oops",
        Thanks = "Thanks",
        Yes = "Yes",
        Choice = "Choice",
        Joint = "Joint",
        Please = "Please",
        Be = "Be",
        Filler = "Filler",
        Next = "Next",
        Health = "Health",
        Career = "Career",
        Housing = "Housing",
        Treatment = "Treatment",
        First = "First",
        Never = "Never",
    }
}
