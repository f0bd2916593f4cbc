//! Letters, digits and case. The standard library's tables take 9 kB of gzipped wasm, mostly for historic scripts.

include!(concat!(env!("OUT_DIR"), "/case_table.rs"));

/// The punctuation, symbols and spaces of living scripts, and the accents that several scripts share.
/// Each range is a first code and the one after its last.
#[rustfmt::skip]
const NOT_LETTERS: [u16; 100] = [
    0x80, 0xaa, 0xab, 0xb2, 0xb4, 0xb5, 0xb6, 0xb9, 0xbb, 0xbc, 0xbf, 0xc0, 0xd7, 0xd8, 0xf7, 0xf8,
    0x2d2, 0x2e0, 0x300, 0x370, 0x37e, 0x37f, 0x387, 0x388, 0x55a, 0x560, 0x589, 0x590, 0x5be, 0x5bf, 0x5f3, 0x610,
    0x61b, 0x620, 0x66a, 0x66e, 0x6d4, 0x6d5, 0x964, 0x966, 0x9f2, 0x9f4, 0xe3f, 0xe40, 0xe5a, 0xe5c, 0xf01, 0xf20,
    0x104a, 0x1050, 0x1360, 0x1369, 0x166d, 0x166f, 0x1680, 0x1681, 0x17d4, 0x17d7, 0x17d8, 0x17dc, 0x1800, 0x1810,
    0x2000, 0x2070, 0x207a, 0x207f, 0x208a, 0x2090, 0x20a0, 0x2150, 0x2190, 0x2460, 0x2500, 0x2c00, 0x2e00, 0x3005,
    0x3008, 0x3021, 0x3030, 0x3031, 0x3099, 0x309d, 0x30fb, 0x30fc, 0x3200, 0x3400, 0xe000, 0xf900, 0xfe00, 0xfe70,
    0xfefd, 0xff10, 0xff1a, 0xff21, 0xff3b, 0xff41, 0xff5b, 0xff66, 0xffe0, 0xffff,
];

/// A script's own vowel signs and tone marks count as letters.
pub fn is_letter_or_digit(c: char) -> bool {
    match u16::try_from(c) {
        _ if c.is_ascii() => c.is_ascii_alphanumeric(),
        Ok(code) => NOT_LETTERS.partition_point(|&edge| edge <= code) % 2 == 0,
        Err(_) => !matches!(c, '\u{1f000}'..='\u{1ffff}' | '\u{e0000}'..),
    }
}

pub fn is_letter(c: char) -> bool {
    is_letter_or_digit(c) && !is_digit(c)
}

/// In ASCII, full width, and the Arabic, Indian and South-East Asian scripts.
pub fn is_digit(c: char) -> bool {
    match u32::from(c) {
        code @ 0x900..0xe00 => matches!(code % 0x80, 0x66..0x70),
        code => {
            code % 16 < 10 && matches!(code / 16, 0x3 | 0x66 | 0x6f | 0xe5 | 0xed | 0x104 | 0x17e | 0xff1)
        }
    }
}

/// The value of a digit. India's scripts have their zero six codes further on than the rest.
pub fn digit(c: char) -> Option<u8> {
    is_digit(c).then(|| c as u8 % 16 - if matches!(c, '\u{900}'..'\u{e00}') { 6 } else { 0 })
}

/// The small letter of a capital, and any other character as it is.
pub fn lower(c: char) -> char {
    if c.is_ascii() {
        return c.to_ascii_lowercase();
    }
    runs(c).find_map(|run| run.map(c, run.capital, run.small)).unwrap_or(c)
}

pub fn is_upper(c: char) -> bool {
    lower(c) != c
}

pub fn is_lower(c: char) -> bool {
    c.is_ascii_lowercase() || c == 'ß' || runs(c).any(|run| run.map(c, run.small, run.capital).is_some())
}

/// `length` capitals and their small letters, which either alternate or lie in two blocks.
struct Run {
    capital: u16,
    small: u16,
    length: u16,
}

impl Run {
    fn map(&self, c: char, from: u16, to: u16) -> Option<char> {
        let step = if self.small == self.capital + 1 { 2 } else { 1 };
        let offset = u32::from(c).checked_sub(from.into())?;
        let is_inside = offset % step == 0 && offset / step < self.length.into();
        char::from_u32(u32::from(to) + offset).filter(|_| is_inside)
    }
}

fn runs(c: char) -> impl Iterator<Item = &'static Run> {
    RUNS.iter().take_while(move |_| has_case(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_letters_and_digits_from_the_rest() {
        assert!(NOT_LETTERS.is_sorted());
        let scripts =
            ['\u{0}'..='\u{2d1}', '\u{370}'..='\u{1fff}', '\u{3040}'..='\u{31ff}', '\u{3400}'..='\u{d7ff}'];
        for c in scripts.into_iter().flatten() {
            assert!(is_letter_or_digit(c) || !c.is_alphanumeric(), "{c}");
            assert!(c.is_numeric() || !is_digit(c) || !c.is_alphanumeric(), "{c}");
        }
        assert!("07٣۵९০๓９".chars().filter_map(digit).eq([0, 7, 3, 5, 9, 0, 3, 9]));
        assert!("aé中ก한عि𠮷".chars().all(|c| is_letter(c) && digit(c).is_none()));
        assert!(
            !" _-\u{a0}¿«×—…€™→。、「？，،؟।።😀\u{301}\u{fe0f}\u{feff}\u{fffd}"
                .chars()
                .any(is_letter_or_digit)
        );
    }

    #[test]
    fn agrees_with_the_standard_library_on_living_alphabets() {
        let capitals =
            ('A'..='\u{ffff}').filter(|&c| (c.is_ascii() || has_case(c)) && c.to_lowercase().ne([c]));
        assert!(capitals.clone().count() > 500);
        for capital in capitals {
            assert_eq!(Some(lower(capital)), capital.to_lowercase().next(), "{capital}");
            assert!(is_upper(capital) && !is_lower(capital), "{capital}");
        }
        assert!("aéłßωжծệａ".chars().all(|c| is_lower(c) && !is_upper(c)));
        assert!("1 中ก한ع".chars().all(|c| !is_lower(c) && !is_upper(c)));
    }
}
