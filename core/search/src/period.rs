//! The stretch of days that a query asks about: "on 3 May 2023", "in June", "last week".

use carryover_text::time::{Timestamp, day_number};

use super::flags::{CAPITAL, MONTH, NUMBER, OPENS, STOP, TIME, WEEKDAY};
use super::lexicon::Word;

/// Days since the epoch, in UTC.
pub(super) fn day_of(at: i64) -> i32 {
    // Far enough for any real date, and near enough that no sum of days overflows.
    Timestamp(at).day().clamp(-10_000_000, 10_000_000) as i32
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) struct Period {
    first: i32,
    days: i32,
    /// No year was given, so the same days of any year count.
    yearly: bool,
}

impl Period {
    /// The first period that `words` name.
    pub fn find(words: &[Word], today: i32) -> Option<Period> {
        let places = || 0..words.len();
        (places().find_map(|at| calendar(words, at)))
            .or_else(|| places().find_map(|at| relative(words, at, today)))
            .or_else(|| {
                Some(Period::fixed(day_number(places().find_map(|at| year(words.get(at)))?, 1, 1)?, 365))
            })
    }

    /// How many days after the period `day` is: 0 inside it, and negative before it.
    pub fn days_after(&self, day: i32) -> i32 {
        let mut offset = day - self.first;
        if self.yearly {
            // Wraps at 365.25 days, into a year that begins 100 days before the period.
            offset = ((offset + 100) * 4).rem_euclid(1461) / 4 - 100;
        }
        if offset < 0 { offset } else { (offset + 1 - self.days).max(0) }
    }

    /// Whether it is too long to narrow a search by much.
    pub fn is_long(&self) -> bool {
        self.days > 100
    }

    fn fixed(first: i32, days: i32) -> Period {
        Period { first, days, yearly: false }
    }
}

fn number(word: Option<&Word>, least: u16, most: u16) -> Option<i32> {
    word.filter(|word| word.is(NUMBER) && !word.is(STOP) && (least..=most).contains(&word.value))
        .map(|word| word.value.into())
}

fn year(word: Option<&Word>) -> Option<i32> {
    number(word, 1970, 2100)
}

fn is(word: Option<&Word>, spellings: &str) -> bool {
    word.is_some_and(|word| word.is_one_of(spellings))
}

/// A date with its month at `at`: "3 May 2023", "3rd of May", "May 3, 2023", "May 2023" or "2023-05-03".
fn calendar(words: &[Word], at: usize) -> Option<Period> {
    let near = |offset| words.get(at.checked_add_signed(offset)?);
    let word = near(0)?;
    let (year, day) = if word.is(MONTH) {
        let day_after = number(near(1), 1, 31);
        let before = if near(-1).is_some_and(|word| word.is(STOP)) { -2 } else { -1 };
        let day = day_after.or(number(near(before), 1, 31));
        let year = year(near(if day_after.is_some() { 2 } else { 1 }));
        // "May I" and "we march on" name no month.
        let named = word.is(CAPITAL) && !word.is(OPENS) || is(near(-1), "in last since");
        (named || day.is_some() || year.is_some()).then_some((year, day))?
    } else {
        number(Some(word), 1, 12)?;
        (Some(year(near(-1))?), number(near(1), 1, 31))
    };
    // With no year, any will do.
    let first = day_number(year.unwrap_or(2022), word.value.into(), 1)? + day.unwrap_or(1) - 1;
    Some(Period { first, days: if day.is_some() { 1 } else { 31 }, yearly: year.is_none() })
}

/// A time counted from today: "yesterday", "last Friday", "this month", "three weeks ago".
fn relative(words: &[Word], at: usize, today: i32) -> Option<Period> {
    let word = Some(words.get(at).filter(|word| word.is(TIME))?);
    let before = at.checked_sub(1).and_then(|at| words.get(at));
    let last = is(before, "last past previous");
    if is(word, "yesterday ayer gestern ontem ieri вчера 昨天 昨日") || last && is(word, "night") {
        return Some(Period::fixed(today - 1, 1));
    }
    if is(word, "today") {
        return Some(Period::fixed(today, 1));
    }
    let weekday = word.filter(|word| word.is(WEEKDAY) && (last || is(before, "on"))).map(|word| word.value);
    if let Some((weekday, days)) =
        weekday.map(|day| (day, 1)).or((last && is(word, "weekend")).then_some((6, 2)))
    {
        // The epoch was a Thursday.
        return Some(Period::fixed(today - 1 - (today + 3 - i32::from(weekday)).rem_euclid(7), days));
    }
    let (_, unit) = [("day", 1), ("week", 7), ("month", 30), ("year", 365)]
        .into_iter()
        .find(|(name, _)| is(word, name))?;
    if is(words.get(at + 1), "ago") {
        let count = number(before, 1, 100).unwrap_or(1);
        return Some(Period::fixed(today - count * unit - unit / 2, unit));
    }
    // Speakers differ on where a week or a month begins, so these are wide.
    if last {
        return Some(Period::fixed(today - 2 * unit + 1, 2 * unit - 1 - unit / 7));
    }
    is(before, "this").then(|| Period::fixed(today - unit + 1, unit))
}
