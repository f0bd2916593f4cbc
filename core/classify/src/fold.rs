//! One spelling for the ways in which people type a letter.

/// The plain letters of U+00C0 to U+017F.
const LATIN: &[u8; 192] = b"aaaaaaaceeeeiiiidnooooo*ouuuuytsaaaaaaaceeeeiiiidnooooo/ouuuuyty\
    aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiiiiijjkkklllllll\
    lllnnnnnnnnnoooooooorrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";

/// Drops case, accents and the value of a digit. Gives `None` for a mark that people often leave out.
pub fn fold(c: char) -> Option<char> {
    match c {
        '\'' | '´' | '‘' | '’' => None,
        '0'..='9' | '٠'..='٩' | '०'..='९' => Some('0'),
        '\0'..='\x7f' => Some(c.to_ascii_lowercase()),
        'À'..='ſ' => LATIN.get(c as usize - 'À' as usize).map(|&plain| plain.into()),
        // Combining accents, Arabic vowels and elongation, the nukta, and invisible marks.
        '\u{300}'..='\u{36f}' | '\u{64b}'..='\u{652}' | '\u{640}' | '\u{93c}' => None,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => None,
        'Ș' | 'ș' => Some('s'),
        'Ț' | 'ț' => Some('t'),
        'Ё' | 'ё' => Some('е'),
        'Й' | 'й' => Some('и'),
        'А'..='Я' => char::from_u32(c as u32 + 32),
        'آ' | 'أ' | 'إ' => Some('ا'),
        'ى' => Some('ي'),
        'ة' => Some('ه'),
        '\u{901}' => Some('\u{902}'),
        '¿' | '؟' => Some('?'),
        '¡' => Some('!'),
        '،' | '、' => Some(','),
        '。' | '।' | '…' => Some('.'),
        '«' | '»' | '“' | '”' | '„' | '「' | '」' => Some('"'),
        '–' | '—' => Some(','),
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => Some(' '),
        '！'..='～' => char::from_u32(c as u32 - '！' as u32 + '!' as u32).and_then(fold),
        _ => Some(c),
    }
}
