use macro_rules_attribute::apply;

use super::{Context, Scope};
use crate::{Data, Names};

/// What a turn would show and withhold, and why.
#[apply(Data!)]
pub struct Explanation {
    /// What the message was taken for, in a sentence.
    pub summary: String,
    /// Those that are shown first, and then up to 100 that are not.
    pub memories: Vec<Verdict>,
    pub context: Context,
}

#[apply(Data!)]
pub struct Verdict {
    pub id: String,
    /// After its subject, if it has one.
    pub text: String,
    pub shown: bool,
    /// Why, in a sentence.
    pub reason: String,
    /// The same, for a program.
    pub cause: Cause,
    /// Comparable only within one scope and one explanation.
    pub score: f32,
    /// The shared scope that it comes from, unless it is the user's own.
    pub shared_from: Option<Scope>,
}

#[apply(Names!)]
pub enum Cause {
    Profile,
    Words,
    Meaning,
    Circumstance,
    Helpful,
    Context,
    Update,
    OverBudget,
    InPrompt,
    Outdated,
    Past,
    TaskTalk,
    WeakMatch,
    GeneralRequest,
    NoMatch,
    Withdrawn,
}

impl Cause {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Profile => "It is in the profile, which every conversation is shown.",
            Self::Words => "It shares words with the message.",
            Self::Meaning => "It is close to the message in meaning.",
            Self::Circumstance => "It is from the days, or by the speaker, that the message asks about.",
            Self::Helpful => "It tells something of the user, which could change the answer.",
            Self::Context => "It was said next to a memory that is shown, or is corrected by one.",
            Self::Update => "It may replace an older memory that is shown.",
            Self::OverBudget => "Better memories take up the token budget.",
            Self::InPrompt => "The conversation has it already, in a message or in an earlier block.",
            Self::Outdated => "The conversation has a later statement that replaces it.",
            Self::Past => {
                "It is a plan or a passing state whose time is over, and the message does not ask about it."
            }
            Self::TaskTalk => "It tells nothing lasting of the user, and the message does not ask about it.",
            Self::WeakMatch => "It matches the message, but too weakly.",
            Self::GeneralRequest => "It does not match, and the answer would be the same for anyone.",
            Self::NoMatch => "It does not match, and `recall` is set to show only matches.",
            Self::Withdrawn => "It was withdrawn, and is not used unless it is restored.",
        }
    }
}
