//! How much one word looks like a password that somebody chose.

use super::scan::{Words, after, byte_at, count, take};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Shape {
    Ordinary,
    /// Six or more digits.
    Number,
    /// Letters with digits or symbols, as in `hunter2`. Models, flights and user names look the same.
    Possible,
    /// Letters, digits and symbols, or digits in the place of letters: `Summer2023!`, `Tr0ub4dor`.
    Likely,
    /// Little else looks like `Qw3rty!pass`.
    Certain,
}

/// Names that take a number and come up in talk about passwords.
pub const PRODUCTS: Words = Words::new(
    "windows win office microsoft iphone ipad ios macos android pixel galaxy playstation xbox ubuntu debian chrome \
    firefox python java argon pbkdf sha aes rsa base oauth fido wpa tls utf iso rfc nist cve http https error covid",
);

/// What follows the number in an amount, such as `90days` or `256bit`.
const UNITS: Words = Words::new(
    "bit bits char chars characters digit digits day days hours min mins minutes seconds years times lines points \
    m km metres meters miles feet euro euros dollars pounds yen",
);

/// Whether `text`, which follows a number, makes an amount of it.
pub fn starts_with_unit(text: &str) -> bool {
    let text = text.trim_start_matches(' ');
    UNITS.has(take(text, char::is_alphabetic)) || text.starts_with(|c| "%€年秒次位円元년원".contains(c))
}

pub fn shape(word: &str) -> Shape {
    let (len, digits) = (word.chars().count(), count(word, u8::is_ascii_digit));
    if !(6..=64).contains(&len) {
        return Shape::Ordinary;
    }
    if digits == len {
        return Shape::Number;
    }
    // A first symbol makes a tag, a handle or a price, and a last "!" may only be eager.
    let inner = after(word.trim_end_matches('!'), word.ceil_char_boundary(1));
    let has_inner = |symbols: &[u8]| count(inner, |byte| symbols.contains(byte)) > 0;
    let has_symbol = has_inner(b"!@#$%^&*+?");
    if (digits == 0 && !has_symbol) || is_something_else(word, has_symbol) {
        return Shape::Ordinary;
    }
    let small = word.chars().filter(|c| c.is_lowercase()).count();
    let capitals = word.chars().filter(|c| c.is_uppercase()).count();
    let pairs = word.bytes().zip(word.bytes().skip(1));
    let digit_edges = pairs.filter(|(left, right)| left.is_ascii_digit() != right.is_ascii_digit()).count();
    // Sums and names in code have the other symbols.
    let is_mixed = (8..=32).contains(&len) && small >= 3 && digits > 0 && !has_inner(b"^*+?._");
    let is_scrambled = capitals > 0 && digit_edges >= 3 && len <= 20;
    // A short number after "@" or "$" is a version or a variable.
    let is_versioned =
        word.rsplit_once(['@', '$']).is_some_and(|(_, end)| end.len() < 3 && end.parse::<u8>().is_ok());
    if small + capitals < 2 {
        Shape::Ordinary
    } else if is_mixed && capitals > 0 && has_inner(b"!@$&") && !is_versioned {
        Shape::Certain
    } else if is_mixed && (has_symbol || word.ends_with('!') || is_scrambled) {
        Shape::Likely
    } else {
        Shape::Possible
    }
}

/// Code, an address, an amount, a product or a cell of a spreadsheet.
fn is_something_else(word: &str, has_symbol: bool) -> bool {
    let is_code = count(word, |byte| b"()[]{}<>=/\\:;,|'".contains(byte)) > 0
        || (word.contains('.') && !word.contains(['!', '$', '%', '&']))
        || word.starts_with("0x")
        || word.contains("**")
        || word.starts_with('-');
    let unit = after(word, take(word, |c| c.is_ascii_digit()).len());
    let is_amount = unit.len() < word.len() && (unit.starts_with('-') || unit.len() < 3 || UNITS.has(unit));
    let is_one_case = count(word, u8::is_ascii_lowercase) == 0 || count(word, u8::is_ascii_uppercase) == 0;
    let is_name =
        matches!(byte_at(word, 0), b'@' | b'#' | b'$') || (word.contains(['_', '-']) && is_one_case);
    let is_cell = word.split_once('!').is_some_and(|(_, cell)| {
        let row = cell.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '$');
        (1..=3).contains(&(cell.len() - row.len())) && row.parse::<u16>().is_ok()
    });
    is_code || is_cell || (!has_symbol && (is_amount || is_name || is_product(word)))
}

pub fn is_email(word: &str) -> bool {
    let domain = word.split_once('@').and_then(|(_, host)| host.split_once('.'));
    domain.is_some_and(|(_, rest)| rest.starts_with(char::is_alphabetic))
}

/// Whether `word` is a name such as `Windows11` or `1Password`.
pub fn is_product(word: &str) -> bool {
    let name = take(word, char::is_alphabetic);
    let is_plain = count(word, u8::is_ascii_punctuation) == count(word, |&byte| byte == b'-');
    (is_plain && name.len() < word.len() && PRODUCTS.has(name)) || word == "1Password"
}
