//! A small learned model of what a sentence says about its writer, and of what a request needs.
//!
//! ```
//! use carryover_classify::{Facet, Worth, statement};
//!
//! let said = statement("I'm allergic to peanuts");
//! assert!(said.worth.of(Worth::Lasting) > 0.5);
//! assert_eq!(said.facet.best().0, Facet::Allergy);
//! ```

mod distribution;
mod features;
mod fold;
mod labels;
mod model;
mod vocabulary;
mod words;

pub use distribution::Distribution;
pub use labels::{About, Act, Class, Facet, Kind, Label, Worth};
use model::MODEL;
pub use words::{Word, words};

/// What the trainer shares with the model.
#[doc(hidden)]
pub mod internals {
    pub use crate::distribution::softmax;
    pub use crate::features::features;
    pub use crate::model::*;
    pub use crate::vocabulary::*;
}

/// Reads one sentence, or a short message, as something that the user says. Only its first 400 characters count.
pub fn statement(text: &str) -> Statement {
    MODEL.statement(text)
}

/// Reads one sentence, or a short message, as something that the user asks. Only its first 400 characters count.
pub fn request(text: &str) -> Request {
    MODEL.request(text)
}

/// Reads a question that the assistant asks, or the options that it offers.
pub fn question(text: &str) -> Question {
    MODEL.question(text)
}

/// What a sentence tells of the user, and what it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statement {
    /// How long it will matter.
    pub worth: Distribution<Worth, 3>,
    /// What it is about.
    pub facet: Distribution<Facet, 12>,
    /// What it does to the rest of the conversation.
    pub act: Distribution<Act, 12>,
}

impl Statement {
    /// Whether it asks that something said before is forgotten.
    pub fn asks_to_forget(&self) -> bool {
        self.act.of(Act::Forget) >= 0.5
    }

    /// Whether it asks that what is being said now is not kept. Never true with [`Self::asks_to_forget`].
    pub fn asks_not_to_keep(&self) -> bool {
        !self.asks_to_forget() && self.act.of(Act::Forget) + self.act.of(Act::Private) >= 0.35
    }
}

/// What a request needs from memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    /// How much the answer depends on who asks.
    pub kind: Distribution<Kind, 4>,
    /// Which memories would help most.
    pub facet: Distribution<Facet, 12>,
}

/// What the answer to an assistant's question would tell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Question {
    /// Whether it is about the user at all.
    pub about: Distribution<About, 2>,
    /// Which part of their life.
    pub facet: Distribution<Facet, 12>,
}
