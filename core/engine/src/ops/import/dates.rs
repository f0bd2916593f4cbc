//! Finds the date that marks a heading or a note, as people write it.

use carryover_classify::{Class, words};
use carryover_text::Timestamp;
use carryover_text::time::{DAY, day_number};

/// Three letters or more of a name stand for it.
const MONTHS: [&str; 12] = [
    "january januar janvier enero janeiro gennaio января январь",
    "february februar février febrero fevereiro febbraio февраля февраль",
    "march märz mars marzo março марта",
    "april avril abril aprile апреля апрель",
    "mayo maio maggio мая май",
    "june juni juin junio junho giugno июня июнь",
    "july juli juillet julio julho luglio июля июль",
    "august août agosto августа",
    "september septembre septiembre setembro settembre сентября сентябрь",
    "october oktober octobre octubre outubro ottobre октября октябрь",
    "november novembre noviembre novembro ноября ноябрь",
    "december dezember décembre diciembre dezembro dicembre декабря декабрь",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// What may stand between the parts of a date.
const JOINTS: [&str; 11] = ["st", "nd", "rd", "th", "of", "er", "de", "年", "月", "년", "월"];
/// What sets a date off from the text after it.
const BREAKS: [&str; 9] = ["]", ": ", "：", " - ", "–", "—", " | ", " (", "（"];
/// An earlier year is more likely the start of some other number.
const FIRST_YEAR: u32 = 1970;

pub struct Dated<'t> {
    pub at: Timestamp,
    /// The date as it is written.
    pub mark: &'t str,
    /// The text without its mark, or all of it where the date is a part of what it says.
    pub rest: &'t str,
}

/// The date that opens a text, or that a heading has in parentheses.
pub fn dated(text: &str, is_heading: bool) -> Option<Dated<'_>> {
    let opened = text.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '~');
    let end = BREAKS.iter().filter_map(|it| opened.find(it)).min().unwrap_or(opened.len());
    let (mark, after) = opened.split_at(end);
    let mark = mark.trim_end_matches(['*', '_', ':', ' ']);
    let whole = || day(mark).filter(|(_, rest)| is_weekday_or_blank(rest)).map(|(at, _)| at);
    let iso = mark.parse().ok().filter(|&at| at >= Timestamp::default());
    let rest = without_break(after);
    // The start of a range stays with its end.
    if let Some(at) = iso.or_else(whole).filter(|_| day(rest).is_none()) {
        return Some(Dated { at, mark, rest });
    }
    let aside = || day(text.split_once(['(', '（'])?.1).map(|(at, _)| at);
    let of_heading = || is_heading.then(|| aside().or_else(|| month(mark))).flatten();
    let at = day(opened).map(|(at, _)| at).or_else(of_heading)?;
    Some(Dated { at, mark, rest: text })
}

/// What follows a mark's link, its weekday and its punctuation.
fn without_break(after: &str) -> &str {
    let after = after.strip_prefix("](").and_then(|link| link.split_once(')')).map_or(after, |it| it.1);
    let after = after.trim_start_matches([']', '*', ' ']);
    let aside = after.strip_prefix(['(', '（']).and_then(|it| it.split_once([')', '）']));
    let after = aside.filter(|(within, _)| is_weekday_or_blank(within)).map_or(after, |it| it.1);
    let after = after.trim_start_matches([' ', '-', '–', '—', ':', '：', '|']);
    if is_weekday_or_blank(after) { "" } else { after }
}

#[derive(Clone, Copy)]
enum Part {
    Year(u32),
    Month(u32),
    Number(u32),
}

/// The day that `text` opens with, and what follows it.
fn day(text: &str) -> Option<(Timestamp, &str)> {
    use Part::{Month, Number, Year};
    let (first, rest) = part(text)?;
    let (second, rest) = part(rest)?;
    let is_dotted = rest.starts_with('.');
    let (third, rest) = part(rest)?;
    let at = match [first, second, third] {
        [Year(year), Number(month) | Month(month), Number(day)]
        | [Month(month), Number(day), Year(year)]
        | [Number(day), Month(month), Year(year)] => midnight(year, month, day),
        [Number(day), Number(month), Year(year)] if is_dotted || day > 12 || day == month => {
            midnight(year, month, day)
        }
        // 03/04/2025 could be either of two days, so it stays text.
        [Number(month), Number(day), Year(year)] if day > 12 => midnight(year, month, day),
        _ => None,
    };
    Some((at?, rest.trim_start_matches(['日', '일'])))
}

/// The first day of the month that `text` is.
fn month(text: &str) -> Option<Timestamp> {
    let (first, rest) = part(text)?;
    match (first, part(rest)?) {
        (Part::Month(month), (Part::Year(year), ""))
        | (Part::Year(year), (Part::Number(month), "" | "月" | "월")) => midnight(year, month, 1),
        _ => None,
    }
}

fn part(mut text: &str) -> Option<(Part, &str)> {
    loop {
        text = text.trim_start_matches([' ', ',', '.', '-', '/']);
        let is_number = text.starts_with(|c: char| c.is_ascii_digit());
        let rest =
            text.trim_start_matches(|c: char| if is_number { c.is_ascii_digit() } else { c.is_alphabetic() });
        let word = text.split_at(text.len() - rest.len()).0;
        let part = match word.parse() {
            Ok(year @ FIRST_YEAR..) => Some(Part::Year(year)),
            Ok(number) => Some(Part::Number(number)),
            Err(_) => (1..).zip(MONTHS).find(|(_, names)| is_among(names, word)).map(|it| Part::Month(it.0)),
        };
        if part.is_some() || !(JOINTS.contains(&word) || is_weekday(word)) {
            return part.map(|part| (part, rest));
        }
        text = rest;
    }
}

fn midnight(year: u32, month: u32, day: u32) -> Option<Timestamp> {
    Some(Timestamp(i64::from(day_number(year.try_into().ok()?, month, day)?) * DAY))
}

fn is_among(names: &str, word: &str) -> bool {
    let word = word.to_lowercase();
    word.chars().count() >= 3 && names.split(' ').any(|name| name.starts_with(&word))
}

fn is_weekday(word: &str) -> bool {
    is_among(WEEKDAYS, word) || matches!(words(word).as_slice(), [only] if only.class == Some(Class::Day))
}

fn is_weekday_or_blank(text: &str) -> bool {
    let word = text.trim_matches(|c: char| !c.is_alphanumeric());
    word.is_empty() || is_weekday(word)
}
