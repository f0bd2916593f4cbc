//! Tells which memories a request to forget means.

use carryover_classify::{Class, Facet, Word, words};
use carryover_text::{fold, head};

use crate::MAX_STATEMENT_BYTES;
use crate::layout::cut;
use crate::sentence::Phrase;

/// A memory this close in meaning to the topic may be meant, although they share no word.
const CLOSE: f32 = 0.5;
/// The same for what this conversation has taught, which is the likeliest to be meant.
const RELATED: f32 = 0.18;
const MAX_TERMS: usize = 24;

const PEOPLE: [Class; 3] = [Class::Kin, Class::Pet, Class::Other];

/// A request in chat to forget something.
#[derive(Clone, PartialEq, Debug)]
pub struct ForgetRequest {
    topic: String,
    terms: Vec<Term>,
    /// The other words of the topic's sentence, which tell apart memories that fit it alike.
    hints: Vec<Term>,
    /// "Forget that I have asthma" does not mean a sister's.
    about_self: bool,
    /// It describes what was said in other words: "that figure".
    alludes: bool,
    /// It says "everything".
    sweeping: bool,
    /// It asks that the topic never comes up again, and so means every memory of it.
    bans_topic: bool,
    /// It points at what was just said, and any topic is a guess from the words around it.
    points_back: bool,
    /// It points at the opening of the conversation: "the first thing I told you".
    points_at_start: bool,
    /// It may ask only that its own message is not kept.
    is_doubtful: bool,
}

/// A memory that a request may mean.
#[derive(Clone, Copy, Debug)]
pub struct Suspect<'a> {
    pub text: &'a str,
    pub facet: Facet,
    /// The cosine of its meaning with the topic's.
    pub closeness: Option<f32>,
    /// It came from the user's previous message.
    pub just_said: bool,
    /// How many of the user's messages came before its own, if this conversation has taught it.
    pub place: Option<usize>,
}

#[derive(Clone, PartialEq, Debug)]
pub enum Pick {
    /// Indices of the candidates.
    These(Vec<usize>),
    /// Some may be meant, and none is touched.
    Unclear,
    Nothing,
}

/// A word of the topic.
#[derive(Clone, PartialEq, Debug)]
struct Term {
    folded: String,
    class: Option<Class>,
    is_capitalised: bool,
}

/// How well a memory fits the topic. The fields are in their order of weight.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Fit {
    particulars: usize,
    aspects: usize,
    right_person: bool,
    /// The aspects that its words show, and not only its facet.
    worded: usize,
    hints: usize,
}

/// Whether the word says what is to be forgotten, as against asking for it.
pub fn is_topic(word: &Word) -> bool {
    use Class::*;
    word.class.is_none_or(|class| {
        aspect(class).is_some()
            || PEOPLE.contains(&class)
            || matches!(class, Job | Career | Housing | Condition | Medicine | Ailment | Food | Hobby | Thing)
            || matches!(class, Tool | Part | Language | Reply)
    })
}

/// A word such as "address" or "job" names a side of life. Memories of it have this facet, or words of these classes.
fn aspect(class: Class) -> Option<(Facet, &'static [Class])> {
    Some(match class {
        Class::Home => (Facet::Home, &[Class::Home]),
        Class::Work => (Facet::Work, &[Class::Work, Class::Job]),
        Class::Name => (Facet::Name, &[Class::Name]),
        Class::Allergy => (Facet::Allergy, &[Class::Allergy]),
        Class::Health => (Facet::Health, &[Class::Health, Class::Condition, Class::Medicine]),
        Class::Treatment => (Facet::Health, &[Class::Treatment, Class::Medicine]),
        Class::Diet | Class::Eat => (Facet::Diet, &[Class::Diet]),
        Class::Like => (Facet::Taste, &[Class::Like]),
        Class::Own => (Facet::Possession, &[Class::Own]),
        _ => return None,
    })
}

impl ForgetRequest {
    /// `request` is the clause that asks, and `topic` the one that says what about. They may be the same.
    pub(crate) fn new(text: &str, request: &Phrase, topic: &Phrase) -> Self {
        let named: Vec<&Word> = topic.words.iter().filter(|word| is_topic(word)).take(MAX_TERMS).collect();
        let mut written = String::new();
        let mut end = 0;
        for word in &named {
            written.extend([if word.span.start > end && end > 0 { " " } else { "" }, cut(text, &word.span)]);
            end = word.span.end;
        }
        let term = |word: &&Word| Term {
            folded: fold(cut(text, &word.span)),
            class: word.class,
            is_capitalised: word.span.start > topic.span.start
                && cut(text, &word.span).starts_with(char::is_uppercase),
        };
        let claims = |pair: &[Word]| matches!(pair, [Word { class: Some(Class::I), .. }, next] if next.class == Some(Class::Be) || is_topic(next));
        let is_aside = topic.span.start != request.span.start
            && !topic.has(&[Class::Told, Class::Remember, Class::Keep])
            && topic.worth() < 0.5;
        let sweeping =
            request.has(&[Class::All]) || request.has(&[Class::Me]) && request.has(&[Class::Memory]);
        Self {
            topic: written,
            terms: named.iter().map(term).collect(),
            hints: Vec::new(),
            about_self: topic.words.windows(2).any(claims) && !topic.has(&PEOPLE),
            // "Forget that idea" may only drop a suggestion.
            alludes: alludes(text, topic)
                && topic.has(&[Class::Told, Class::Memory, Class::Keep, Class::Remember]),
            sweeping,
            is_doubtful: false,
            points_at_start: [request, topic].iter().any(|it| names_first_message(it)),
            bans_topic: request.has(&[Class::Mention]),
            points_back: (named.is_empty() || is_aside)
                && if sweeping {
                    request.has(&[Class::Earlier, Class::Third]) || says_all_that(request)
                } else {
                    true
                },
        }
    }

    /// `words` follow the topic in its sentence. They count for nothing if every memory of the topic is meant.
    pub(crate) fn with_hints<'a>(mut self, text: &str, words: impl Iterator<Item = &'a Word>) -> Self {
        let telling =
            words.filter(|word| is_topic(word) && word.span.len() > 3 && !self.sweeping && !self.bans_topic);
        let hint = |word: &Word| Term {
            folded: fold(cut(text, &word.span)),
            class: word.class,
            is_capitalised: false,
        };
        self.hints = telling.take(MAX_TERMS).map(hint).collect();
        self
    }

    pub(crate) fn in_doubt(self) -> Self {
        Self { is_doubtful: true, points_back: false, ..self }
    }

    /// Whether it counts as a request only if some memory says just what it names.
    pub fn is_doubtful(&self) -> bool {
        self.is_doubtful
    }

    /// What to search the memories for. It is empty for "forget that".
    pub fn topic(&self) -> &str {
        &self.topic
    }

    /// Whether it means a message by its place, and so nothing from another conversation.
    pub fn points_back(&self) -> bool {
        self.points_back || self.points_at_start
    }

    /// Which candidates are meant. It abstains in doubt.
    pub fn pick(&self, candidates: &[Suspect]) -> Pick {
        let fits: Vec<Option<Fit>> = candidates.iter().map(|suspect| self.fit(suspect)).collect();
        let best = fits.iter().flatten().copied().reduce(|best, fit| if fit > best { fit } else { best });
        let Some(best) = best.filter(|_| !self.points_at_start) else { return self.pick_unnamed(candidates) };
        let fitting = those(candidates, |index, _| fits.get(index) == Some(&Some(best)));
        let just_said = those(candidates, |index, it| it.just_said && fitting.contains(&index));
        let of_this_chat = those(candidates, |index, it| {
            let is_singled_out = best.particulars == 0 || self.is_singled_out(it);
            it.place.is_some() && fitting.contains(&index) && is_singled_out && best.right_person
        });
        let particulars = self.terms.iter().filter(|term| term.aspect().is_none()).count();
        let is_whole = best.particulars == particulars && best.particulars + best.aspects == self.terms.len();
        let alone = fitting.first().and_then(|&index| candidates.get(index)).filter(|_| fitting.len() == 1);
        match alone {
            _ if self.is_doubtful && of_this_chat.len() == 1 => Pick::These(of_this_chat),
            _ if self.is_doubtful && !(is_whole && particulars > 0) => Pick::Unclear,
            _ if !best.right_person && just_said.is_empty() => Pick::Unclear,
            _ if is_whole && (alone.is_some() || self.sweeping || particulars > 0 && self.bans_topic) => {
                Pick::These(fitting)
            }
            _ if !just_said.is_empty() => Pick::These(just_said),
            // A fact that was told twice, or a name, goes from every memory that has it.
            _ if is_whole
                && fitting
                    .iter()
                    .filter_map(|&index| candidates.get(index))
                    .all(|it| self.is_singled_out(it)) =>
            {
                Pick::These(fitting)
            }
            Some(_) if best.particulars >= 2 && best.particulars * 2 > particulars => Pick::These(fitting),
            Some(only) if best.particulars * 2 >= particulars && self.is_singled_out(only) => {
                Pick::These(fitting)
            }
            _ if of_this_chat.len() == 1 && !self.about_self => Pick::These(of_this_chat),
            _ => Pick::Unclear,
        }
    }

    /// For a request that shares no word with any memory. It may still point at one of this conversation's.
    fn pick_unnamed(&self, candidates: &[Suspect]) -> Pick {
        let closest = candidates.iter().filter_map(|it| it.closeness).fold(RELATED, f32::max);
        let may_allude = !self.about_self;
        let mut meant =
            those(candidates, |_, it| may_allude && it.place.is_some() && it.closeness >= Some(closest));
        if self.points_at_start {
            meant = those(candidates, |_, it| it.place == Some(0));
        } else if meant.is_empty() && (self.points_back || (may_allude && self.alludes && !self.is_doubtful))
        {
            meant = those(candidates, |_, it| it.just_said);
        }
        if !meant.is_empty() {
            Pick::These(meant)
        } else if candidates.iter().any(|it| self.terms.is_empty() || it.closeness >= Some(CLOSE)) {
            Pick::Unclear
        } else {
            Pick::Nothing
        }
    }

    /// `None` if the memory lacks a name in the topic, or has none of what the topic names.
    fn fit(&self, suspect: &Suspect) -> Option<Fit> {
        let memory = Memory::new(suspect.text);
        // A vendor's note, or an imported one, speaks of the user in the third person.
        let is_note =
            || memory.0.iter().any(|(word, _)| word == "user") || crate::is_profile_note(suspect.text);
        let is_of_others = suspect.facet == Facet::Household && !memory.has_class(&[Class::I]) && !is_note();
        let mut fit = Fit { right_person: !(self.about_self && is_of_others), ..Fit::default() };
        for term in &self.terms {
            match term.aspect() {
                // "Vegan" is one diet among others, and not a word for all of them.
                Some(_) if term.class == Some(Class::Diet) && !term.folded.starts_with("diet") => {
                    fit.aspects += usize::from(memory.has(term));
                }
                Some((facet, classes)) => {
                    let is_worded = memory.has(term) || memory.has_class(classes);
                    fit.aspects += usize::from(is_worded || suspect.facet == facet);
                    fit.worded += usize::from(is_worded);
                }
                None if memory.has(term) => fit.particulars += 1,
                None if term.is_capitalised && self.about_self => return None,
                None => {}
            }
        }
        fit.hints = self.hints.iter().filter(|hint| memory.has(hint)).count();
        let names_particulars = self.terms.iter().any(|term| term.aspect().is_none());
        fit.right_person &= names_particulars || !is_of_others;
        (if names_particulars { fit.particulars } else { fit.aspects } > 0).then_some(fit)
    }

    /// Whether the one memory that has a part of the topic has the part that tells it from others.
    fn is_singled_out(&self, suspect: &Suspect) -> bool {
        let memory = Memory::new(suspect.text);
        let is_rare = |term: &Term| {
            let is_word = term.folded.chars().count() > 2;
            is_word && matches!(term.class, None | Some(Class::Condition | Class::Medicine | Class::Food))
        };
        let lacks_name = self.terms.iter().any(|term| term.is_capitalised && !memory.has(term));
        !lacks_name && self.terms.iter().any(|term| is_rare(term) && memory.has(term))
    }
}

fn those(candidates: &[Suspect], test: impl Fn(usize, &Suspect) -> bool) -> Vec<usize> {
    candidates.iter().enumerate().filter(|(index, it)| test(*index, it)).map(|(index, _)| index).collect()
}

/// "The first thing I said", but not "my first marriage".
fn names_first_message(phrase: &Phrase) -> bool {
    let follows = |word: &Word| {
        matches!(word.class, Some(Class::Filler | Class::I | Class::That | Class::Text | Class::Told))
    };
    phrase.has(&[Class::Told, Class::Text])
        && phrase
            .words
            .windows(2)
            .any(|pair| matches!(pair, [first, next] if first.class == Some(Class::First) && follows(next)))
}

/// Whether "that" or "him" stands for something said before, and does not begin a claim or go with a name.
pub fn alludes(text: &str, phrase: &Phrase) -> bool {
    let is_pointer = |word: &Word| matches!(word.class, Some(Class::That | Class::Third));
    let Some(at) = phrase.words.iter().position(is_pointer) else { return false };
    let rest = phrase.words.get(at + 1..).unwrap_or_default();
    let is_claim = |word: &Word| matches!(word.class, Some(Class::I | Class::My | Class::We | Class::Be));
    let is_name = |word: &Word| cut(text, &word.span).starts_with(char::is_uppercase);
    rest.iter().filter(|word| is_topic(word)).count() <= 2
        && !rest.iter().take(3).any(|word| is_claim(word) || is_name(word))
}

/// "Forget all that" means what was just said, and "forget all that you know" does not.
fn says_all_that(request: &Phrase) -> bool {
    request.has(&[Class::That, Class::This]) && !request.has(&[Class::Me, Class::Remember, Class::Told])
}

impl Term {
    fn aspect(&self) -> Option<(Facet, &'static [Class])> {
        self.class.and_then(aspect)
    }
}

/// The words of a candidate, folded.
struct Memory(Vec<(String, Option<Class>)>);

impl Memory {
    fn new(text: &str) -> Self {
        let text = head(text, 2 * MAX_STATEMENT_BYTES);
        Self(words(text).into_iter().map(|word| (fold(cut(text, &word.span)), word.class)).collect())
    }

    fn has(&self, term: &Term) -> bool {
        self.0.iter().any(|(word, _)| is_same_word(word, &term.folded))
    }

    fn has_class(&self, classes: &[Class]) -> bool {
        self.0.iter().any(|(_, class)| class.is_some_and(|class| classes.contains(&class)))
    }
}

/// Whether two words differ only in a short ending, as "sister" and "sister's", or "divorciar" and "divorcio" do.
fn is_same_word(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|word| word.strip_suffix("'s").or(word.strip_suffix("’s")).unwrap_or(word));
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    // After a short stem most letters make another word, as "heart" is to "hear".
    let is_inflected =
        |word: &str| word.chars().nth(shared).is_none_or(|c| !c.is_ascii() || "aeiosn".contains(c));
    let are_inflected = is_inflected(a) && is_inflected(b);
    let (a, b) = (a.chars().count() - shared, b.chars().count() - shared);
    match shared {
        0..=2 => a + b == 0,
        3 | 4 if !are_inflected => false,
        3 => a + b <= 1,
        4 => a + b <= 2 && a.min(b) == 0,
        _ => a.max(b) <= 3,
    }
}
