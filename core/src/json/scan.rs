//! JSON's grammar. Nothing here is generic.

use std::borrow::Cow;
use std::fmt;

use crate::{Error, Result, limits};

const DEEPEST: u32 = 128;
const QUOTED_BYTES: usize = 60;

#[derive(Clone)]
pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
    depth: u32,
    /// Whether a list or an object has just opened, so that no comma is due.
    opened: bool,
    /// The latest key.
    pub(super) field: Cow<'a, str>,
    /// The outermost list that a fault is in, and its place there.
    pub(super) bad_item: Option<(Cow<'a, str>, usize)>,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, at: 0, depth: 0, opened: false, field: "".into(), bad_item: None }
    }

    /// The first byte of the next token, or 0 at the end.
    pub(crate) fn peek(&mut self) -> u8 {
        while let b' ' | b'\t' | b'\n' | b'\r' = self.byte() {
            self.at += 1;
        }
        self.byte()
    }

    pub(crate) fn end(&mut self) -> Result<()> {
        self.peek();
        if self.at == self.text.len() { Ok(()) } else { Err(self.malformed()) }
    }

    /// Takes `word` if it comes next.
    pub(crate) fn take(&mut self, word: &str) -> bool {
        let found = word.as_bytes().first() == Some(&self.peek())
            && self.since(self.at, self.text.len()).starts_with(word);
        self.at += if found { word.len() } else { 0 };
        found
    }

    pub(crate) fn expected(&mut self, what: &str) -> Error {
        let is_value = matches!(self.peek(), b'"' | b'[' | b'{' | b'-' | b'0'..=b'9' | b't' | b'f' | b'n');
        if is_value { self.bad(&["expected ", what].concat()) } else { self.malformed() }
    }

    /// Enters a list or an object.
    pub(crate) fn open(&mut self, bracket: u8) -> Result<()> {
        if self.peek() != bracket {
            return Err(self.expected(if bracket == b'[' { "a list" } else { "an object" }));
        }
        (self.at, self.depth, self.opened) = (self.at + 1, self.depth + 1, true);
        if self.depth > DEEPEST {
            return Err(self.error(format_args!("The JSON is nested more than {DEEPEST} deep.")));
        }
        Ok(())
    }

    /// Whether another item comes before `bracket`. If none does, it leaves the list or object.
    pub(crate) fn has_item(&mut self, bracket: u8) -> Result<bool> {
        let (next, first) = (self.peek(), std::mem::take(&mut self.opened));
        if next == bracket {
            (self.at, self.depth) = (self.at + 1, self.depth - 1);
            return Ok(false);
        }
        if !first && next != b',' {
            return Err(self.malformed());
        }
        self.at += usize::from(!first);
        Ok(true)
    }

    /// Leaves a list or an object that must have no more in it.
    pub(crate) fn close(&mut self, bracket: u8) -> Result<()> {
        if self.has_item(bracket)? { Err(self.bad("it has too many items")) } else { Ok(()) }
    }

    /// Reads the next key into [`Self::field`], or leaves the object.
    pub(crate) fn has_field(&mut self) -> Result<bool> {
        Ok(self.has_item(b'}')? && self.key().map(|()| true)?)
    }

    /// Takes `"name":`, if it comes next with no space and no escape.
    #[inline(always)]
    pub(super) fn take_key(&mut self, name: &'static str) -> bool {
        let end = self.at + name.len() + 3;
        let found = matches!(self.text.as_bytes().get(self.at..end), Some([b'"', key @ .., b'"', b':']) if key == name.as_bytes());
        if found {
            (self.at, self.field) = (end, name.into());
        }
        found
    }

    /// Reads any key.
    pub(super) fn key(&mut self) -> Result<()> {
        self.field = self.string().map_err(|_| self.malformed())?;
        if self.peek() != b':' {
            return Err(self.malformed());
        }
        self.at += 1;
        Ok(())
    }

    pub(crate) fn null(&mut self) -> Result<()> {
        if self.take("null") { Ok(()) } else { Err(self.expected("null")) }
    }

    pub(crate) fn boolean(&mut self) -> Result<bool> {
        let value = self.take("true");
        if value || self.take("false") { Ok(value) } else { Err(self.expected("true or false")) }
    }

    pub(crate) fn string(&mut self) -> Result<Cow<'a, str>> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        self.at += 1;
        let end = plain_until(self.text.as_bytes(), self.at);
        if self.text.as_bytes().get(end) != Some(&b'"') {
            return self.unescaped().map(Cow::Owned);
        }
        let start = std::mem::replace(&mut self.at, end + 1);
        Ok(self.since(start, end).into())
    }

    /// The rest of a string that has escapes.
    #[inline(never)]
    fn unescaped(&mut self) -> Result<String> {
        let mut unescaped = String::new();
        loop {
            let start = self.at;
            self.at = plain_until(self.text.as_bytes(), start);
            unescaped += self.since(start, self.at);
            let stop = self.byte();
            self.at += usize::from(stop != 0);
            match stop {
                b'"' => return Ok(unescaped),
                b'\\' => {}
                _ => return Err(self.malformed()),
            }
            unescaped.push(self.escape().ok_or_else(|| self.malformed())?);
        }
    }

    /// A number, as it is written.
    pub(crate) fn number(&mut self) -> Result<&'a str> {
        if !matches!(self.peek(), b'-' | b'0'..=b'9') {
            return Err(self.expected("a number"));
        }
        let start = self.at;
        self.skip_any(b"-");
        let whole = self.skip_any(b"0") || self.digits();
        let fraction = !self.skip_any(b".") || self.digits();
        let exponent = !self.skip_any(b"eE") || {
            self.skip_any(b"+-");
            self.digits()
        };
        if whole && fraction && exponent { Ok(self.since(start, self.at)) } else { Err(self.malformed()) }
    }

    pub(crate) fn integer(&mut self, least: i64, most: i64) -> Result<i64> {
        // Python writes a whole float so.
        let number = self.number()?;
        let integer = number
            .strip_suffix(".0")
            .unwrap_or(number)
            .parse()
            .ok()
            .filter(|integer| (least..=most).contains(integer));
        integer.ok_or_else(|| self.bad(&format!("expected a whole number from {least} to {most}")))
    }

    /// Passes over a value, and gives its text.
    pub(crate) fn skip(&mut self) -> Result<&'a str> {
        let (next, start) = (self.peek(), self.at);
        match next {
            b'"' => drop(self.string()?),
            b'[' | b'{' => {
                self.open(next)?;
                while if next == b'[' { self.has_item(b']')? } else { self.has_field()? } {
                    self.skip()?;
                }
            }
            _ if self.take("null") || self.take("true") || self.take("false") => {}
            _ => drop(self.number().map_err(|_| self.malformed())?),
        }
        Ok(self.since(start, self.at))
    }

    /// An error about the latest field's value.
    pub(crate) fn bad(&self, problem: &str) -> Error {
        match limits::clip(&self.field, QUOTED_BYTES) {
            "" => self.error(format_args!("Bad input: {problem}.")),
            field => self.error(format_args!("Bad `{field}`: {problem}.")),
        }
    }

    pub(super) fn locate(&self, error: Error) -> Error {
        match &self.bad_item {
            Some((list, index)) if !list.is_empty() => {
                error.in_item(limits::clip(list, QUOTED_BYTES), *index)
            }
            _ => error,
        }
    }

    pub(crate) fn about_field(&self, problem: &str) -> Error {
        self.error(format_args!("`{}` {problem}.", limits::clip(&self.field, QUOTED_BYTES)))
    }

    fn malformed(&self) -> Error {
        self.error(format_args!("The JSON is malformed at byte {}.", self.at))
    }

    fn error(&self, message: fmt::Arguments) -> Error {
        let rest = self.since(self.at, self.text.len());
        if self.depth > 0 && ["null", "true", "false"].iter().any(|word| word.starts_with(rest)) {
            return Error::invalid("The JSON is cut short.");
        }
        Error::invalid(&fmt::format(message))
    }

    #[inline(always)]
    fn byte(&self) -> u8 {
        self.text.as_bytes().get(self.at).map_or(0, |&byte| byte)
    }

    fn since(&self, start: usize, end: usize) -> &'a str {
        self.text.get(start..end).unwrap_or("")
    }

    fn skip_any(&mut self, bytes: &[u8]) -> bool {
        let found = bytes.contains(&self.byte());
        self.at += usize::from(found);
        found
    }

    fn digits(&mut self) -> bool {
        let start = self.at;
        while self.byte().is_ascii_digit() {
            self.at += 1;
        }
        self.at > start
    }

    fn escape(&mut self) -> Option<char> {
        let letter = self.byte();
        self.at += usize::from(letter != 0);
        Some(match letter {
            b'"' | b'\\' | b'/' => letter.into(),
            b'b' => '\u{8}',
            b'f' => '\u{c}',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            b'u' => {
                let mut code = self.hex(self.at)?;
                self.at += 4;
                if let (0xd800..0xdc00, "\\u", Some(low @ 0xdc00..0xe000)) =
                    (code, self.since(self.at, self.at + 2), self.hex(self.at + 2))
                {
                    code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
                    self.at += 6;
                }
                char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
            }
            _ => return None,
        })
    }

    fn hex(&self, at: usize) -> Option<u32> {
        self.text.get(at..at + 4)?.chars().try_fold(0, |code, digit| Some(code << 4 | digit.to_digit(16)?))
    }
}

/// Where the next quote, backslash or control character is. Most of the time in JSON goes here.
pub fn plain_until(bytes: &[u8], from: usize) -> usize {
    const EACH: u64 = u64::MAX / 255;
    let mut rest = bytes.get(from..).unwrap_or(&[]);
    while let Some((&chunk, tail)) = rest.split_first_chunk() {
        // Eight at a time: subtracting borrows from the high bit of the first ASCII byte that is too small.
        let chunk = u64::from_le_bytes(chunk);
        let [quote, backslash] = [chunk ^ (EACH * 0x22), chunk ^ (EACH * 0x5c)];
        let borrows =
            chunk.wrapping_sub(EACH * 0x20) | quote.wrapping_sub(EACH) | backslash.wrapping_sub(EACH);
        let found = borrows & !chunk & (EACH * 0x80);
        if found != 0 {
            return bytes.len() - rest.len() + found.trailing_zeros() as usize / 8;
        }
        rest = tail;
    }
    while let [byte, tail @ ..] = rest
        && *byte >= b' '
        && *byte != b'"'
        && *byte != b'\\'
    {
        rest = tail;
    }
    bytes.len() - rest.len()
}

/// Within a rounding error or two, which is enough for scores and vectors.
pub fn to_float(number: &str) -> f64 {
    let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let mut exponent = exponent.parse::<i64>().unwrap_or(0).clamp(-400, 400);
    let (mut value, mut in_fraction) = (0.0, false);
    for byte in digits.bytes() {
        in_fraction |= byte == b'.';
        if byte.is_ascii_digit() {
            value = value * 10.0 + f64::from(byte - b'0');
            exponent -= i64::from(in_fraction);
        }
    }
    let scale = (0..exponent.abs()).fold(1.0, |scale, _| scale * 10.0);
    let size = if exponent < 0 { value / scale } else { value * scale };
    if digits.starts_with('-') { -size } else { size }
}
