//! How likely a memory is to hold the answer, whatever words it matched.

use super::Query;
use super::flags::*;
use super::period::Period;
use super::summary::Summary;

/// By the speaker that the query names first, and by any other that it names.
const FIRST_SPEAKER: f32 = 2.2;
const OTHER_SPEAKER: f32 = 1.35;
/// Says when, for a query that asks when.
const DATED: f32 = 1.4;
/// Has a name, for a query that asks where, who or which.
const NAMING: f32 = 1.15;
/// Has a time or a number, as news does.
const SPECIFIC: f32 = 1.12;
const ABOUT_SELF: f32 = 1.1;
const ABOUT_LISTENER: f32 = 0.85;
/// What is left to a memory that tells nothing of the user today, for a request for advice and for any other.
const WORTHLESS_FOR_ADVICE: f32 = 0.3;
const WORTHLESS: f32 = 0.75;
/// What is added to the factor for a memory of today, and after how many days half of that is left.
const RECENCY: f32 = 0.3;
const RECENCY_DAYS: f32 = 60.0;
/// What is added to the factor for a date inside the period asked about.
const IN_PERIOD: f32 = 2.0;
/// The share of that for a date just after it, and for a period of many months.
const NEAR_PERIOD: f32 = 0.5;
const LONG_PERIOD: f32 = 0.2;
/// A long memory matches more words by chance, and takes more of the budget.
const LENGTH_COST: f32 = 0.018;
/// Where a block is filled to the budget, each token of a memory also keeps another's out.
const TOKEN_COST: f32 = 0.004;

/// The factor for a memory with these flags and this many terms, whatever the query.
pub(super) fn appeal(flags: Flags, length: u8) -> f32 {
    let has = |wanted| flags & wanted != 0;
    let person = if has(SELF | OWN) { ABOUT_SELF } else { when(has(LISTENER), ABOUT_LISTENER) };
    person * when(has(TIME | NUMBER), SPECIFIC) / (1.0 + LENGTH_COST * f32::from(length))
}

pub(super) struct Prior {
    /// The speakers that the query names, in order.
    pub speakers: Vec<u32>,
    period: Option<Period>,
    /// Factors for a memory without and with something. Looking one up avoids a branch that cannot be predicted.
    dated: [f32; 2],
    naming: [f32; 2],
    by_first: [f32; 2],
    worthless: f32,
    today: i32,
}

impl Prior {
    pub fn new(query: &Query) -> Prior {
        Prior {
            speakers: Vec::new(),
            period: query.period,
            dated: [1.0, when(query.flags & WHEN != 0, DATED)],
            naming: [1.0, when(query.flags & WHICH != 0, NAMING)],
            by_first: [1.0, FIRST_SPEAKER],
            worthless: 1.0,
            today: query.today,
        }
    }

    /// Lets a memory's worth and age count, as far as the request is about the user.
    pub fn weigh_worth(&mut self, generosity: f32, wants_advice: bool) {
        self.worthless =
            1.0 - generosity * (1.0 - if wants_advice { WORTHLESS_FOR_ADVICE } else { WORTHLESS });
    }

    /// The factor on a memory's score.
    #[inline(always)]
    pub fn of(&self, memory: &Summary) -> f32 {
        let has = |flags| memory.flags & flags != 0;
        let pick =
            |factors: &[f32; 2], applies: bool| factors.get(usize::from(applies)).map_or(1.0, |&it| it);
        let mut factor = memory.appeal * pick(&self.dated, has(TIME)) * pick(&self.naming, has(NAME));
        if let Some((&first, others)) = self.speakers.split_first() {
            factor *= pick(&self.by_first, first == memory.speaker);
            if !others.is_empty() && first != memory.speaker && others.contains(&memory.speaker) {
                factor *= OTHER_SPEAKER;
            }
        }
        if self.worthless < 1.0 {
            factor *= self.worthless + (1.0 - self.worthless) * memory.worth(self.today);
            factor /= 1.0 + TOKEN_COST * f32::from(memory.size);
            factor *= 1.0 + RECENCY * RECENCY_DAYS / (RECENCY_DAYS + (self.today - memory.day).max(0) as f32);
        }
        if self.period.is_some() {
            factor *= 1.0 + IN_PERIOD * self.timeliness(memory);
        }
        factor
    }

    /// From 0 to 1: how well the memory's date fits the period asked about. People tell of things some days later.
    pub fn timeliness(&self, memory: &Summary) -> f32 {
        let Some(period) = self.period else { return 0.0 };
        let fit = match period.days_after(memory.day) {
            0 => 1.0,
            -1..=3 => NEAR_PERIOD,
            4..=14 if memory.flags & TIME != 0 => NEAR_PERIOD,
            _ => 0.0,
        };
        fit * when(period.is_long(), LONG_PERIOD)
    }
}
