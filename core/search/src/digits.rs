//! Numbers as printable characters of six bits each. Any store can hold them as text, and they are read in place.

const ZERO: u8 = b'0';
/// In a number of any length, the bit that says that another digit follows.
const MORE: u64 = 32;

/// Writes numbers end to end.
#[derive(Default)]
pub struct Writer(pub String);

impl Writer {
    /// The lowest `6 * width` bits of `value`.
    pub fn fixed(&mut self, value: u64, width: usize) {
        self.0.extend((0..width).map(|place| char::from(ZERO + (value >> (6 * place) & 63) as u8)));
    }

    /// Takes one digit for each five bits that `value` has.
    pub fn number(&mut self, mut value: u64) {
        while value >= MORE {
            self.fixed(value | MORE, 1);
            value /= MORE;
        }
        self.fixed(value, 1);
    }

    /// Writes `value` by its distance from `last`, which it then replaces.
    pub fn step(&mut self, last: &mut u64, value: u64) {
        let step = value.wrapping_sub(std::mem::replace(last, value)).cast_signed();
        self.number((step << 1 ^ step >> 63).cast_unsigned());
    }

    /// Any text, after its length.
    pub fn text(&mut self, text: &str) {
        self.number(text.len() as u64);
        self.0.push_str(text);
    }
}

/// Reads what a [`Writer`] wrote. Each method gives `None` if the text ends too soon.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn fixed(&mut self, width: usize) -> Option<u64> {
        let digits = self.0.split_off(..width)?;
        Some(digits.iter().rev().fold(0, |value, &digit| value << 6 | u64::from(digit.wrapping_sub(ZERO))))
    }

    #[inline(always)]
    pub fn number(&mut self) -> Option<u64> {
        let (mut value, mut shift) = (0, 0);
        loop {
            let digit = u64::from(self.0.split_off_first()?.wrapping_sub(ZERO));
            value |= (digit % MORE).checked_shl(shift)?;
            if digit < MORE {
                return Some(value);
            }
            shift += 5;
        }
    }

    /// A number that counts or places something.
    #[inline(always)]
    pub fn size(&mut self) -> Option<usize> {
        self.number()?.try_into().ok()
    }

    pub fn step(&mut self, last: &mut u64) -> Option<u64> {
        let step = self.number()?;
        *last = last.wrapping_add(step >> 1 ^ (step & 1).wrapping_neg());
        Some(*last)
    }

    #[inline(always)]
    pub fn text(&mut self) -> Option<&'a [u8]> {
        let length = self.size()?;
        self.0.split_off(..length)
    }
}

#[test]
fn any_number_is_read_back() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let values: Vec<u64> = (0..500).map(|_| rng.u64(..) >> rng.u32(..64)).chain([0, u64::MAX]).collect();
    let (mut writer, mut last) = (Writer::default(), 0);
    for &value in &values {
        writer.number(value);
        writer.fixed(value, 11);
        writer.step(&mut last, value);
    }
    assert!(writer.0.bytes().all(|digit| digit.is_ascii_graphic()));
    let (mut reader, mut last) = (Reader(writer.0.as_bytes()), 0);
    for value in values {
        assert_eq!([reader.number(), reader.fixed(11), reader.step(&mut last)], [Some(value); 3]);
    }
    assert_eq!(reader.number(), None);
}
