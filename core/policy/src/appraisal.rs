//! What ranking needs to know of a memory's text.

use carryover_classify::{Act, Class, Facet, Statement, Worth, statement, words};
use carryover_text::head;
use serde::{Deserialize, Serialize};

use crate::MAX_STATEMENT_BYTES;
use crate::layout::{cut, sentences};

/// A facet with this share of the best one's chance is nearly as likely.
const CLOSE_CALL: f32 = 0.8;
/// From this worth, in percent, a text clearly tells of the user.
const TELLING: u8 = 70;
const LIST_ITEMS: usize = 5;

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
    let whole = Appraisal::from(&statement(text));
    if whole.worth() >= TELLING {
        return whole;
    }
    // A request drowns what is said in passing beside it: "Any tips for Rome? By the way, I've just retired."
    let text = head(text, MAX_STATEMENT_BYTES);
    let own = sentences(text, &(0..text.len())).into_iter().map(|span| cut(text, &span));
    // So does a long list: "I'm allergic to nuts, eggs, soy, …"
    let opening = text.split(',').next().filter(|_| text.matches(',').count() >= LIST_ITEMS);
    let own = own.chain(opening).filter(|it| it.len() < text.len() && is_first_person(it));
    let best = own.map(|it| Appraisal::from(&statement(it))).max_by_key(Appraisal::worth);
    best.filter(|best| best.worth() >= TELLING)
        .map_or(whole, |best| Appraisal { corrects: whole.corrects, ..best })
}

fn is_first_person(text: &str) -> bool {
    words(text).iter().any(|word| matches!(word.class, Some(Class::I | Class::My | Class::We)))
}

impl Appraisal {
    fn worth(&self) -> u8 {
        self.lasting + self.passing
    }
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
