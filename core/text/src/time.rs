//! Instants and their ISO 8601 spelling. The parser takes more spellings than a library's does, as people's files have them.

use std::fmt;
use std::ops::{Add, Range, Sub};
use std::str::FromStr;

use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub const SECOND: i64 = 1000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

const LEAP_SECOND: i64 = 60;
const FOUR_DIGIT_YEARS: Range<i64> = -62_167_219_200_000..253_402_300_800_000;
const EXPECTED: &str = "expected an ISO 8601 date, such as 2026-03-01 or 2026-03-01T09:30:00Z";

/// An instant, written in ISO 8601. One with no offset is read as UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(type = "string"))]
#[cfg_attr(feature = "openapi", derive(schemars::JsonSchema), schemars(inline, with = "String", description = "", example = &"2026-03-01T09:30:00.000Z"))]
pub struct Timestamp(
    /// Milliseconds since the epoch.
    pub i64,
);

impl Timestamp {
    /// Days since the epoch, in UTC.
    pub fn day(self) -> i64 {
        self.0.div_euclid(DAY)
    }

    /// `YYYY-MM-DD`, in UTC.
    pub fn date(self) -> String {
        let date = i32::try_from(self.day()).ok().and_then(NaiveDate::from_epoch_days).unwrap_or_default();
        format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day())
    }

    /// The date, unless it is the epoch, which stands for a date that a vendor did not give.
    pub fn label(self) -> String {
        if self == Self::default() { "Undated".to_owned() } else { self.date() }
    }

    /// What a clock `minutes` ahead of UTC shows, for naming a local day. An undated instant stays undated.
    pub fn shifted(self, minutes: i16) -> Self {
        if self == Self::default() { self } else { self + i64::from(minutes) * MINUTE }
    }

    fn write_without_offset(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clock = self.0.rem_euclid(DAY);
        let (hours, minutes, seconds) = (clock / HOUR, clock / MINUTE % 60, clock / SECOND % 60);
        write!(f, "{}T{hours:02}:{minutes:02}:{seconds:02}.{:03}", self.date(), clock % SECOND)
    }

    fn parse(text: &str) -> Option<Self> {
        LocalTime::parse(text).map(|time| time.instant)
    }
}

/// An instant, written in ISO 8601 with the offset that it was given in. One with no offset is read as UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(type = "string"))]
#[cfg_attr(feature = "openapi", derive(schemars::JsonSchema), schemars(inline, with = "String", description = "", example = &"2026-03-01T09:30:00.000-08:00"))]
pub struct LocalTime {
    pub instant: Timestamp,
    /// How far the writer's clock was ahead of UTC. A `Z` says nothing of that, so it gives `None`.
    pub offset_minutes: Option<i16>,
}

impl LocalTime {
    fn parse(text: &str) -> Option<Self> {
        let mut rest = Cursor(text.trim_start_matches('\u{feff}').trim().as_bytes());
        let year = rest.digits(4, 4)?;
        let shortest = if rest.skip(b"-/.") { 1 } else { 2 };
        let month = rest.digits(shortest, 2)?;
        rest.skip(b"-/.");
        let day = rest.digits(shortest, 2)?;
        let days = i64::from(day_number(year as i32, month as u32, day as u32)?);
        let clock = if rest.skip(b"Tt ") { rest.clock()? } else { 0 };
        rest.skip(b" ");
        let is_utc = matches!(rest.0, b"" | b"Z" | b"z" | b"UTC" | b"GMT");
        let offset_minutes = if is_utc { None } else { Some(rest.offset_minutes()?) };
        let instant = Timestamp(days * DAY + clock - i64::from(offset_minutes.unwrap_or(0)) * MINUTE);
        FOUR_DIGIT_YEARS.contains(&instant.0).then_some(Self { instant, offset_minutes })
    }
}

struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    fn skip(&mut self, any_of: &[u8]) -> bool {
        let found = self.0.first().is_some_and(|next| any_of.contains(next));
        found && self.0.split_off_first().is_some()
    }

    fn digits(&mut self, fewest: usize, most: usize) -> Option<i64> {
        let (mut number, mut count) = (0, 0);
        while let ([digit @ b'0'..=b'9', rest @ ..], true) = (self.0, count < most) {
            (number, count, self.0) = (number * 10 + i64::from(digit - b'0'), count + 1, rest);
        }
        (count >= fewest).then_some(number)
    }

    /// Minutes or seconds, which may be left out.
    fn sixtieths(&mut self, most: i64) -> Option<i64> {
        let present = self.skip(b":") || self.0.first().is_some_and(u8::is_ascii_digit);
        if present { self.digits(2, 2).filter(|&value| value <= most) } else { Some(0) }
    }

    fn clock(&mut self) -> Option<i64> {
        let hours = self.digits(1, 2).filter(|&hours| hours < 24)?;
        let mut millis = hours * HOUR + self.sixtieths(59)? * MINUTE + self.sixtieths(LEAP_SECOND)? * SECOND;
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
    fn offset_minutes(&mut self) -> Option<i16> {
        let sign = match self.0 {
            [b'+', ..] => 1,
            [b'-', ..] => -1,
            _ => return None,
        };
        self.skip(b"+-");
        let size = self.digits(2, 2).filter(|&hours| hours < 24)? * 60 + self.sixtieths(59)?;
        self.0.is_empty().then_some(sign * size as i16)
    }
}

/// A date as days since the epoch, if the calendar has it.
pub fn day_number(year: i32, month: u32, day: u32) -> Option<i32> {
    NaiveDate::from_ymd_opt(year, month, day).map(|date| date.to_epoch_days())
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
        self.write_without_offset(f)?;
        f.write_str("Z")
    }
}

impl FromStr for Timestamp {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(text).ok_or(EXPECTED)
    }
}

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Timestamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl From<Timestamp> for LocalTime {
    fn from(instant: Timestamp) -> Self {
        Self { instant, offset_minutes: None }
    }
}

impl fmt::Display for LocalTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(offset) = self.offset_minutes else { return self.instant.fmt(f) };
        (self.instant + i64::from(offset) * MINUTE).write_without_offset(f)?;
        let (sign, size) = (if offset < 0 { '-' } else { '+' }, offset.unsigned_abs());
        write!(f, "{sign}{:02}:{:02}", size / 60, size % 60)
    }
}

impl FromStr for LocalTime {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(text).ok_or(EXPECTED)
    }
}

impl Serialize for LocalTime {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for LocalTime {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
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
        for text in [
            "",
            "yesterday",
            "2023-02-29",
            "2024-13-01",
            "03/04/2024",
            "2024-01-01T25:00",
            "2024-01-01T10:60",
            "2024-01-01x",
        ] {
            assert_eq!(Timestamp::parse(text), None, "{text}");
        }
    }

    #[test]
    fn printing_and_parsing_are_inverse() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let instant = Timestamp(rng.i64(FOUR_DIGIT_YEARS));
            assert_eq!(Timestamp::parse(&instant.to_string()), Some(instant));
            let local = LocalTime { instant, offset_minutes: rng.bool().then(|| rng.i16(-1439..1440)) };
            assert_eq!(local.to_string().parse(), Ok(local));
        }
    }

    #[test]
    fn only_a_written_offset_is_kept() {
        let offset = |text: &str| text.parse::<LocalTime>().unwrap().offset_minutes;
        assert_eq!(offset("2024-02-28T23:05-0330"), Some(-210));
        assert_eq!(offset("2024-02-28T23:05+00:00"), Some(0));
        assert_eq!((offset("2024-02-28T23:05Z"), offset("2024-02-28")), (None, None));
    }

    #[test]
    fn shifting_names_the_local_day() {
        assert_eq!(Timestamp::parse("2024-03-01T02:00Z").unwrap().shifted(-480).label(), "2024-02-29");
        assert_eq!(Timestamp::default().shifted(-480).label(), "Undated");
    }
}
