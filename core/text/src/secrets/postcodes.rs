//! India calls its postcodes PINs.

use super::scan::{Words, count, starts_with};
use crate::{head, tail};

/// These need nothing else to mark them as places.
const PLACES: Words = Words::new(
    "india mumbai delhi bengaluru bangalore hyderabad ahmedabad chennai kolkata pune jaipur surat lucknow kanpur \
    nagpur indore thane bhopal patna vadodara noida gurugram gurgaon chandigarh kochi coimbatore goa maharashtra \
    karnataka kerala gujarat rajasthan punjab haryana bihar odisha assam telangana pradesh nadu bengal",
);
const ADDRESSES: Words = Words::new(
    "address live living stay road street nagar colony sector district area city village postal deliver delivery ship",
);
const LOCKS: Words = Words::new(
    "card debit credit bank atm upi sim phone app account login user username password door gate lock unlock safe",
);

/// Whether `number` is a postcode, given the text `before` its label, the `link` after that, and the `rest`.
pub fn is_postcode(before: &str, link: &str, number: &str, rest: &str) -> bool {
    if count(number, u8::is_ascii_digit) != 6 || number.starts_with(['0', '9']) {
        return false;
    }
    let before = tail(before, 80);
    let around = || words(before).chain(words(link)).chain(words(head(rest, 32)));
    if words(before).rev().take(3).chain(words(link)).chain(words(head(rest, 32))).any(|word| LOCKS.has(word))
    {
        return false;
    }
    let says_code = words(link).any(|word| starts_with(word, "code") || starts_with(word, "pincode"));
    follows_place(before) || (says_code && around().any(|word| PLACES.has(word) || ADDRESSES.has(word)))
}

/// Whether `text` ends with a known place, or with a name that stands where a town's would.
fn follows_place(text: &str) -> bool {
    let text = text.trim_end_matches([' ', ',', '-', '–', '(', '\n']);
    let lead = text.trim_end_matches(char::is_alphabetic);
    let name = text.strip_prefix(lead).unwrap_or_default();
    let is_name =
        name.len() > 3 && name.starts_with(char::is_uppercase) && name.ends_with(char::is_lowercase);
    PLACES.has(name)
        || (is_name && [", ", " in ", " at ", " to ", " from "].iter().any(|end| lead.ends_with(end)))
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}
