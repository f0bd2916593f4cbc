//! What ranking needs to know of a memory's text.

use carryover_classify::{Act, Facet, Statement, Worth, statement};
use serde::{Deserialize, Serialize};

/// A facet with this share of the best one's chance is nearly as likely.
const CLOSE_CALL: f32 = 0.8;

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
            facet: facet(read),
            corrects: read.act.best().0 == Act::Correct,
        }
    }
}

/// In a close call, home or work wins, since a move or a new job that is missed leaves the old one standing.
fn facet(read: &Statement) -> Facet {
    let (best, chance) = read.facet.best();
    let is_close = |facet: &Facet| read.facet.of(*facet) >= CLOSE_CALL * chance;
    [Facet::Work, Facet::Home].into_iter().find(is_close).filter(|_| chance < 0.5).unwrap_or(best)
}
