//! Instants and their ISO 8601 spelling. A date library would add 40 kB to the gzipped wasm.

use std::fmt;
use std::ops::{Add, Range, Sub};
use std::str::FromStr;

use crate::Error;
use crate::json::{ToJson, Writer, from_json};

pub(crate) const SECOND: i64 = 1000;
pub(crate) const MINUTE: i64 = 60 * SECOND;
pub(crate) const HOUR: i64 = 60 * MINUTE;
pub(crate) const DAY: i64 = 24 * HOUR;

const FOUR_DIGIT_YEARS: Range<i64> = -62_167_219_200_000..253_402_300_800_000;
const EXPECTED: &str = "expected an ISO 8601 date, such as 2026-03-01 or 2026-03-01T09:30:00Z";

/// An instant, written in ISO 8601. One with no offset is read as UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(type = "string"))]
pub struct Timestamp(
    /// Milliseconds since the epoch.
    pub i64,
);

impl Timestamp {
    /// Days since the epoch, in UTC.
    pub(crate) fn day(self) -> i64 {
        self.0.div_euclid(DAY)
    }

    /// `YYYY-MM-DD`, in UTC.
    pub(crate) fn date(self) -> String {
        let (year, month, day) = civil_from_days(self.day());
        format!("{year:04}-{month:02}-{day:02}")
    }

    /// The date, unless it is the epoch, which stands for a date that a vendor did not give.
    pub(crate) fn label(self) -> String {
        if self == Self::default() { "Undated".to_owned() } else { self.date() }
    }

    fn parse(text: &str) -> Option<Self> {
        let mut rest = Cursor(text.trim_start_matches('\u{feff}').trim().as_bytes());
        let year = rest.digits(4, 4)?;
        let shortest = if rest.skip(b"-/.") { 1 } else { 2 };
        let month = rest.digits(shortest, 2)?;
        rest.skip(b"-/.");
        let day = rest.digits(shortest, 2)?;
        let days = days_from_civil(year, month, day);
        let clock = if rest.skip(b"Tt ") { rest.clock()? } else { 0 };
        let instant = Self(days * DAY + clock - rest.offset()?);
        let real_date =
            matches!((month, day), (1..=12, 1..=28)) || civil_from_days(days) == (year, month, day);
        (real_date && FOUR_DIGIT_YEARS.contains(&instant.0)).then_some(instant)
    }
}

struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    fn skip(&mut self, any_of: &[u8]) -> bool {
        let [next, rest @ ..] = self.0 else { return false };
        let mut others = any_of;
        while let [other, later @ ..] = others {
            if other == next {
                self.0 = rest;
                return true;
            }
            others = later;
        }
        false
    }

    fn digits(&mut self, fewest: usize, most: usize) -> Option<i64> {
        let (mut number, mut count) = (0, 0);
        while let ([digit @ b'0'..=b'9', rest @ ..], true) = (self.0, count < most) {
            (number, count, self.0) = (number * 10 + i64::from(digit - b'0'), count + 1, rest);
        }
        (count >= fewest).then_some(number)
    }

    /// Minutes or seconds, which may be left out.
    fn sixtieths(&mut self) -> Option<i64> {
        let present = self.skip(b":") || self.0.first().is_some_and(u8::is_ascii_digit);
        if present { self.digits(2, 2).filter(|&value| value <= 60) } else { Some(0) }
    }

    fn clock(&mut self) -> Option<i64> {
        let hours = self.digits(1, 2).filter(|&hours| hours < 24)?;
        let mut millis = hours * HOUR + self.sixtieths()? * MINUTE + self.sixtieths()? * SECOND;
        if self.skip(b".,") {
            let mut place = 100;
            while let Some(digit) = self.digits(1, 1) {
                millis += digit * place;
                place /= 10;
            }
        }
        Some(millis)
    }

    /// Reads to the end.
    fn offset(&mut self) -> Option<i64> {
        self.skip(b" ");
        let sign = match self.0 {
            b"" | b"Z" | b"z" | b"UTC" | b"GMT" => return Some(0),
            [b'+', ..] => 1,
            [b'-', ..] => -1,
            _ => return None,
        };
        self.skip(b"+-");
        let size = self.digits(2, 2).filter(|&hours| hours < 24)? * HOUR + self.sixtieths()? * MINUTE;
        self.0.is_empty().then_some(sign * size)
    }
}

// The proleptic Gregorian calendar, in 400-year eras whose years start in March.
const ERA_DAYS: i64 = 146_097;
const EPOCH_IN_ERA_DAYS: i64 = 719_468;

pub(crate) fn days_from_civil(year: i64, month: i64, day: i64) -> i64 {
    let year = year - i64::from(month <= 2);
    let year_of_era = year.rem_euclid(400);
    let day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    let day_of_era = year_of_era * 365 + year_of_era / 4 - year_of_era / 100 + day_of_year;
    year.div_euclid(400) * ERA_DAYS + day_of_era - EPOCH_IN_ERA_DAYS
}

pub(crate) fn civil_from_days(days: i64) -> (i64, i64, i64) {
    let days = days + EPOCH_IN_ERA_DAYS;
    let day_of_era = days.rem_euclid(ERA_DAYS);
    let year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let day_of_year = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
    let months_since_march = (5 * day_of_year + 2) / 153;
    let month = (months_since_march + 2) % 12 + 1;
    let year = days.div_euclid(ERA_DAYS) * 400 + year_of_era + i64::from(month <= 2);
    (year, month, day_of_year - (153 * months_since_march + 2) / 5 + 1)
}

impl Add<i64> for Timestamp {
    type Output = Self;

    fn add(self, millis: i64) -> Self {
        Self(self.0.saturating_add(millis))
    }
}

impl Sub for Timestamp {
    type Output = i64;

    fn sub(self, earlier: Self) -> i64 {
        self.0.saturating_sub(earlier.0)
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clock = self.0.rem_euclid(DAY);
        let (hours, minutes, seconds) = (clock / HOUR, clock / MINUTE % 60, clock / SECOND % 60);
        write!(f, "{}T{hours:02}:{minutes:02}:{seconds:02}.{:03}Z", self.date(), clock % SECOND)
    }
}

impl FromStr for Timestamp {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text).ok_or_else(|| Error::invalid(&format!("Bad date: {EXPECTED}.")))
    }
}

impl ToJson for Timestamp {
    fn write(&self, out: &mut Writer) {
        out.format(format_args!("\"{self}\""));
    }
}

from_json! {
    Timestamp: |scanner| Self::parse(&scanner.string()?).ok_or_else(|| scanner.bad(EXPECTED))?;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_instant_agree() {
        for spelling in [
            "2024-02-29T09:05:00.000Z",
            "2024-02-29t09:05:00z",
            "2024-02-29 09:05",
            "2024/2/29 9:05",
            "20240229T090500Z",
            "2024-02-29T14:35:00.000400+05:30",
            "2024-02-28T23:05:00-1000",
            "2024-02-29 09:05:00+00",
            "\u{feff}2024-02-29 09:05:00 UTC\r\n",
        ] {
            assert_eq!(Timestamp::parse(spelling), Some(Timestamp(1_709_197_500_000)), "{spelling}");
        }
    }

    #[test]
    fn impossible_and_ambiguous_dates_are_refused() {
        for text in
            ["", "yesterday", "2023-02-29", "2024-13-01", "03/04/2024", "2024-01-01T25:00", "2024-01-01x"]
        {
            assert_eq!(Timestamp::parse(text), None, "{text}");
        }
    }

    #[test]
    fn printing_and_parsing_are_inverse() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let instant = Timestamp(rng.i64(FOUR_DIGIT_YEARS));
            assert_eq!(Timestamp::parse(&instant.to_string()), Some(instant));
        }
    }
}
