//! Writes the table behind `Zone`, from the time zone database that jiff bundles.

use std::error::Error;
use std::ops::Range;

use jiff::civil::date;
use jiff::tz::{Offset, TimeZone, TimeZoneDatabase};

/// The last 28 hold every layout of the calendar under today's rules, so they stand in for later years.
const YEARS: Range<i16> = 2000..2060;

pub fn tables() -> Result<String, Box<dyn Error>> {
    let database = TimeZoneDatabase::bundled();
    let mut names: Vec<String> = database.available().map(|name| name.as_str().to_lowercase()).collect();
    names.sort();
    let mut histories: Vec<Vec<u32>> = Vec::new();
    let mut places = Vec::new();
    for name in &names {
        let history = history(&database.get(name)?)?;
        places.push(histories.iter().position(|known| *known == history).unwrap_or_else(|| {
            histories.push(history);
            histories.len() - 1
        }));
    }
    let histories: String = histories.iter().map(|history| format!("&{history:?},")).collect();
    Ok(format!(
        "const YEARS: std::ops::Range<i32> = {YEARS:?};
        const NAMES: &str = {:?};
        static HISTORY_OF: &[u16] = &{places:?};
        static HISTORIES: &[&[u32]] = &[{histories}];",
        names.join(" ")
    ))
}

/// Each change of offset, as the minutes since the one before. Those repeat between zones, which gzip packs well.
fn history(zone: &TimeZone) -> Result<Vec<u32>, Box<dyn Error>> {
    let new_year = |year| TimeZone::UTC.to_timestamp(date(year, 1, 1).into());
    let (mut last, end) = (new_year(YEARS.start)?, new_year(YEARS.end)?);
    let mut changes = vec![change(0, zone.to_offset(last))?];
    for transition in zone.following(last).take_while(|transition| transition.timestamp() < end) {
        changes.push(change(transition.timestamp().duration_since(last).as_mins(), transition.offset())?);
        last = transition.timestamp();
    }
    Ok(changes)
}

/// The low seven bits are the offset, in quarters of an hour from -16:00.
fn change(minutes: i64, offset: Offset) -> Result<u32, Box<dyn Error>> {
    Ok(u32::try_from(minutes << 7 | i64::from(offset.seconds() / 900 + 64))?)
}
