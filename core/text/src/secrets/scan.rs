//! Ways to look at text that cannot panic.

/// The text between two offsets.
pub fn between(text: &str, start: usize, end: usize) -> &str {
    text.get(start..end).unwrap_or_default()
}

/// The text from an offset on.
pub fn after(text: &str, at: usize) -> &str {
    between(text, at, text.len())
}

/// The byte at an offset, or 0 outside the text.
pub fn byte_at(text: &str, at: usize) -> u8 {
    text.as_bytes().get(at).copied().unwrap_or(0)
}

/// The byte before an offset, or 0 at the start.
pub fn byte_before(text: &str, at: usize) -> u8 {
    byte_at(text, at.wrapping_sub(1))
}

/// At most the first `limit` bytes. Looking no further ahead than a constant keeps a search linear.
pub fn window(text: &str, limit: usize) -> &str {
    between(text, 0, text.floor_char_boundary(limit))
}

/// The leading characters that `keep` accepts.
pub fn take(text: &str, keep: impl Fn(char) -> bool) -> &str {
    between(text, 0, text.find(|c| !keep(c)).unwrap_or(text.len()))
}

/// What follows the leading characters that `drop` accepts.
pub fn skip(text: &str, drop: impl Fn(char) -> bool) -> &str {
    after(text, take(text, drop).len())
}

/// The text without the trailing characters that `drop` accepts.
pub fn trim_end(text: &str, drop: impl Fn(char) -> bool) -> &str {
    text.trim_end_matches(drop)
}

/// How many bytes `test` accepts.
pub fn count(text: &str, test: impl Fn(&u8) -> bool) -> usize {
    text.bytes().filter(test).count()
}

/// Whether `text` starts with `prefix`, whatever the case of its ASCII letters.
pub fn starts_with(text: &str, prefix: &str) -> bool {
    text.as_bytes().get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// The offset of the first `needle`, whatever the case of its ASCII letters.
pub fn position(text: &str, needle: &str) -> Option<usize> {
    text.as_bytes().windows(needle.len()).position(|part| part.eq_ignore_ascii_case(needle.as_bytes()))
}

/// The offset of the last `byte`.
pub fn last_position(text: &str, byte: u8) -> Option<usize> {
    text.bytes().rposition(|other| other == byte)
}

/// The entries of a list with spaces between them.
pub fn entries(list: &str) -> impl DoubleEndedIterator<Item = &str> {
    list.split_ascii_whitespace()
}

/// Whether `word` is in `list`, whatever the case of its ASCII letters.
pub fn is_listed(list: &str, word: &str) -> bool {
    entries(list).any(|entry| entry.eq_ignore_ascii_case(word))
}

/// A list like that of [`is_listed`], which rules out most other words without being read.
pub struct Words {
    list: &'static str,
    /// By a word's length, a bit for its first byte.
    starts: [u32; 16],
}

impl Words {
    #[expect(clippy::indexing_slicing, reason = "checked while compiling")]
    pub const fn new(list: &'static str) -> Self {
        let (bytes, mut starts) = (list.as_bytes(), [0; 16]);
        let (mut start, mut at) = (0, 0);
        while at <= bytes.len() {
            if at == bytes.len() || bytes[at] == b' ' {
                starts[(at - start) % 16] |= 1 << (bytes[start] % 32);
                start = at + 1;
            }
            at += 1;
        }
        Self { list, starts }
    }

    pub fn has(&self, word: &str) -> bool {
        let may_have =
            self.starts.get(word.len() % 16).is_some_and(|bits| bits >> (byte_at(word, 0) % 32) & 1 == 1);
        may_have && is_listed(self.list, word)
    }
}
