//! How plainly a phrase words a request about memory. The model alone is too quick to take talk of memories for one.

use carryover_classify::Class;

use crate::sentence::Phrase;

/// How many words may stand between "not" and what it denies.
const REACH: usize = 6;

/// From the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wording {
    None,
    /// "Delete" or "don't keep", with nothing to show that it is the assistant's memory that is meant.
    Loose,
    /// A word for forgetting that is not denied, a word for keeping that is, or "your memory".
    Plain,
    /// "Don't keep this", which is about the message itself.
    NotThis,
}

impl Wording {
    pub fn of(phrase: &Phrase) -> Self {
        let classes: Vec<Option<Class>> = phrase.words.iter().map(|word| word.class).collect();
        let is_own_doing = phrase.opens_with(&[Class::I, Class::We])
            && !phrase.has(&[Class::You, Class::Told, Class::Memory, Class::This, Class::That]);
        let wording =
            (0..classes.len()).map(|index| Self::at(phrase, &classes, index)).max().unwrap_or(Self::None);
        let may_ask = phrase.has(&[Class::Please, Class::Forget, Class::Delete]);
        if is_own_doing { wording.min(if may_ask { Self::Loose } else { Self::None }) } else { wording }
    }

    fn at(phrase: &Phrase, classes: &[Option<Class>], index: usize) -> Self {
        let class = |offset: isize| *classes.get(index.checked_add_signed(offset)?)?;
        let mut near = classes.iter().take(index + REACH).skip(index.saturating_sub(REACH));
        let is_denied = near.any(|class| matches!(class, Some(Class::Not | Class::End | Class::Never)));
        let of_memory =
            phrase.has(&[Class::Told, Class::Memory, Class::Remember, Class::Earlier, Class::Mention]);
        match (class(-2), class(-1), class(0)) {
            // "Don't forget", "I forget" and "I don't remember" ask for nothing.
            (_, Some(Class::Not | Class::I), Some(Class::Forget | Class::Delete))
            | (_, Some(Class::Always | Class::Never), Some(Class::Forget))
            | (_, Some(Class::My), Some(Class::Memory))
            | (Some(Class::I), Some(Class::Not), Some(Class::Remember | Class::Keep)) => Self::None,
            (.., Some(Class::Forget)) => Self::Plain,
            (.., Some(Class::Delete)) if of_memory => Self::Plain,
            (.., Some(Class::Delete)) => Self::Loose,
            (.., Some(Class::Remember | Class::Keep)) if is_denied => {
                let is_this = class(1) == Some(Class::This) && class(2) != Some(Class::Part);
                let denies = phrase.has(&[Class::Not])
                    && !phrase.has(&[Class::Earlier, Class::Told, Class::Forget, Class::Delete]);
                if is_this && denies { Self::NotThis } else { Self::Plain }
            }
            (.., Some(Class::Mention)) if is_denied => Self::Plain,
            // "Pretend I never told you", and not "that is not what I said".
            (.., Some(Class::Told)) if is_denied && phrase.has(&[Class::Never, Class::Play]) => Self::Plain,
            (.., Some(Class::Told)) if is_denied => Self::Loose,
            (.., Some(Class::Memory)) if is_denied || phrase.has(&[Class::You, Class::Keep]) => Self::Plain,
            (.., Some(Class::Memory)) => Self::Loose,
            _ => Self::None,
        }
    }
}
