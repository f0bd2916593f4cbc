//! How likely a memory is to hold the answer, whatever words it matched.

use super::{Query, index::Summary, period::Period, stance::Stance, traits::*};

/// By the speaker that the query names first, and by any other that it names.
const FIRST_SPEAKER: f32 = 1.8;
const OTHER_SPEAKER: f32 = 1.35;
/// Says when, for a query that asks when.
const DATED: f32 = 1.4;
/// Has a name, for a query that asks where, who or which.
const NAMING: f32 = 1.15;
/// Has a time or a number, as news does.
const SPECIFIC: f32 = 1.12;
const ABOUT_SELF: f32 = 1.1;
const ABOUT_LISTENER: f32 = 0.85;
/// States a taste, for a query that asks for advice.
const TASTE: f32 = 2.0;
/// What is added to the factor for a date inside the period asked about.
const IN_PERIOD: f32 = 2.0;
/// The share of that for a date just after it, and for a period of many months.
const NEAR_PERIOD: f32 = 0.5;
const LONG_PERIOD: f32 = 0.2;
/// A long memory matches more words by chance, and takes more of the budget.
const LENGTH_COST: f32 = 0.015;

pub(super) struct Prior {
    /// The speakers that the query names, in order.
    pub speakers: Vec<u32>,
    period: Option<Period>,
    dated: f32,
    naming: f32,
    taste: f32,
}

impl Prior {
    pub fn new(query: &Query) -> Prior {
        Prior {
            speakers: Vec::new(),
            period: query.period,
            dated: when(query.traits & WHEN != 0, DATED),
            naming: when(query.traits & WHICH != 0, NAMING),
            taste: when(query.stance == Stance::Advice, TASTE),
        }
    }

    /// The factor on a memory's score.
    pub fn of(&self, memory: Summary) -> f32 {
        let has = |traits| memory.traits & traits != 0;
        let speaker = match self.speakers.iter().position(|&speaker| speaker == memory.speaker) {
            Some(0) => FIRST_SPEAKER,
            Some(_) => OTHER_SPEAKER,
            None => 1.0,
        };
        let person = if has(SELF | OWN) { ABOUT_SELF } else { when(has(LISTENER), ABOUT_LISTENER) };
        speaker
            * person
            * when(has(TIME), self.dated)
            * when(has(NAME), self.naming)
            * when(has(TIME | NUMBER), SPECIFIC)
            * when(has(PREFERENCE) & has(SELF | OWN) & !has(ASKED), self.taste)
            * (1.0 + IN_PERIOD * self.timeliness(memory))
            / (1.0 + LENGTH_COST * f32::from(memory.length.min(200)))
    }

    /// From 0 to 1: how well the memory's date fits the period asked about. People tell of things some days later.
    pub fn timeliness(&self, memory: Summary) -> f32 {
        let Some(period) = self.period else { return 0.0 };
        let fit = match period.days_after(memory.day) {
            0 => 1.0,
            -1..=3 => NEAR_PERIOD,
            4..=14 if memory.traits & TIME != 0 => NEAR_PERIOD,
            _ => 0.0,
        };
        fit * when(period.is_long(), LONG_PERIOD)
    }
}
