use carryover_core::{Error, Result, Timestamp};
use carryover_text::time::LocalTime;

use super::{IntoCore, IntoWit};

impl IntoWit<i64> for Timestamp {
    fn into_wit(self) -> i64 {
        self.0
    }
}

/// An instant that cannot be read back from its spelling would make the row that holds it unreadable.
impl IntoCore<Timestamp> for i64 {
    fn into_core(self) -> Result<Timestamp> {
        let message = "A timestamp is outside the years 0 to 9999; it counts milliseconds since 1970.";
        let read = Timestamp(self).to_string().parse().ok().filter(|&read| read == Timestamp(self));
        read.ok_or_else(|| Error::invalid(message))
    }
}

/// A directive keeps its date in ISO 8601.
impl IntoWit<i64> for String {
    fn into_wit(self) -> i64 {
        self.parse::<Timestamp>().unwrap_or_default().0
    }
}

impl IntoCore<String> for i64 {
    fn into_core(self) -> Result<String> {
        self.into_core().map(|at: Timestamp| at.to_string())
    }
}

/// The fields `at` and `utc-offset`, which the core takes as one.
pub fn split(at: Option<LocalTime>) -> (Option<i64>, Option<i16>) {
    (at.map(|at| at.instant.0), at.and_then(|at| at.offset_minutes))
}

pub fn join(at: Option<i64>, offset_minutes: Option<i16>) -> Result<Option<LocalTime>> {
    let at = at.into_core()?.map(|instant| LocalTime { instant, offset_minutes });
    if offset_minutes.is_some() && at.is_none_or(|at| at.to_string().parse() != Ok(at)) {
        return Err(Error::invalid("`utc-offset` needs `at`, and counts minutes, up to a day's."));
    }
    Ok(at)
}
