//! What ranking needs to know of a memory's text.

use carryover_classify::{Act, Facet, Statement, Worth, statement};
use serde::{Deserialize, Serialize};

/// It is stored with the memory.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Appraisal {
    /// How likely it is to matter for months, in percent.
    pub lasting: u8,
    /// How likely it is to matter only for days or weeks, in percent. What remains is task talk.
    pub passing: u8,
    pub facet: Facet,
    /// Whether it corrects what was said just before it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub corrects: bool,
}

/// Appraises any text, however it came to be a memory.
pub fn appraise(text: &str) -> Appraisal {
    Appraisal::from(&statement(text))
}

impl From<&Statement> for Appraisal {
    fn from(read: &Statement) -> Self {
        let percent = |worth| (read.worth.of(worth) * 100.0) as u8;
        Self {
            lasting: percent(Worth::Lasting),
            passing: percent(Worth::Passing),
            facet: read.facet.best().0,
            corrects: read.act.best().0 == Act::Correct,
        }
    }
}
