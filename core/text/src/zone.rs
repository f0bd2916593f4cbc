//! IANA time zones from the year 2000 on, in a few kilobytes.

use chrono::{Datelike, NaiveDate};

use crate::time::{DAY, MINUTE, Timestamp, day_number};

include!(concat!(env!("OUT_DIR"), "/zone_tables.rs"));

/// A place's offsets from UTC. Zones whose clocks have agreed since 2000 are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zone(u16);

impl Zone {
    /// The zone with an IANA name, such as `America/Los_Angeles` or `UTC`, in any case.
    pub fn named(name: &str) -> Option<Self> {
        let place = NAMES.split(' ').position(|known| known.eq_ignore_ascii_case(name))?;
        HISTORY_OF.get(place).copied().map(Self)
    }

    /// How far the zone's clocks are ahead of UTC. Before 2000, it is what it was when that year began.
    pub fn offset_minutes(self, at: Timestamp) -> i16 {
        let start = i64::from(day_number(YEARS.start, 1, 1).unwrap_or(0)) * DAY;
        let mut minutes = (within_table(at).unwrap_or(at) - Timestamp(start)).max(0) / MINUTE;
        let history = HISTORIES.get(usize::from(self.0)).copied().unwrap_or_default();
        let past = history.iter().take_while(|&&change| {
            minutes -= i64::from(change >> 7);
            minutes >= 0
        });
        past.last().map_or(0, |change| ((change & 127) as i16 - 64) * 15)
    }
}

/// For an instant after the table ends, the same one in the table's last year with the same calendar.
fn within_table(at: Timestamp) -> Option<Timestamp> {
    let year = NaiveDate::from_epoch_days(at.day().try_into().ok()?)?.year();
    if year < YEARS.end {
        return None;
    }
    let days_back = |other, month| Some(day_number(year, month, 1)? - day_number(other, month, 1)?);
    let days = YEARS.rev().find_map(|other| {
        days_back(other, 1).filter(|&days| days % 7 == 0 && days_back(other, 3) == Some(days))
    })?;
    Some(at + -i64::from(days) * DAY)
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZoneDatabase;

    use super::*;

    /// Compares with jiff at each change of the clocks, just before it, and at both ends of the span.
    fn assert_agrees(name: &str, from: &str, to: &str) {
        let (ours, theirs) = (Zone::named(name).unwrap(), TimeZoneDatabase::bundled().get(name).unwrap());
        let (from, to): (jiff::Timestamp, jiff::Timestamp) = (from.parse().unwrap(), to.parse().unwrap());
        let changes = theirs.following(from).map(|change| change.timestamp()).take_while(|&at| at < to);
        for millis in changes.chain([from, to]).flat_map(|at| [at.as_millisecond() - 1, at.as_millisecond()])
        {
            let at = jiff::Timestamp::from_millisecond(millis).unwrap();
            let seconds = i32::from(ours.offset_minutes(Timestamp(millis))) * 60;
            assert_eq!(seconds, theirs.to_offset(at).seconds(), "{name} at {at}");
        }
    }

    #[test]
    fn every_zone_agrees_with_jiff() {
        let database = TimeZoneDatabase::bundled();
        let names: Vec<_> = database.available().collect();
        assert!(names.len() > 500);
        names.iter().for_each(|name| assert_agrees(name.as_str(), "2000-01-01T00:01Z", "2059-12-31T00:00Z"));
    }

    #[test]
    fn later_years_follow_the_last_rule() {
        for name in ["America/Los_Angeles", "Europe/Dublin", "Australia/Lord_Howe", "Africa/Cairo", "UTC"] {
            assert_agrees(name, "2059-01-01T00:00Z", "2500-01-01T00:00Z");
        }
    }

    #[test]
    fn names_are_whole_and_in_any_case() {
        assert_eq!(Zone::named("asia/CALCUTTA").unwrap().offset_minutes(Timestamp(i64::MIN)), 330);
        assert_eq!(Zone::named("Asia/Kathmandu").unwrap().offset_minutes(Timestamp(i64::MAX)), 345);
        assert_eq!(["", "Asia", "Mars/Olympus", "UTC "].map(Zone::named), [None; 4]);
    }
}
