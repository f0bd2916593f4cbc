//! Reads JSON into blanks. A value that is filled in place needs no code to move it, or to drop half of it.

use super::members::Members;
use super::scan::{Scanner, to_float};
use crate::lean::Listed;
use crate::{Error, Result};

/// Something that JSON can be read into.
pub trait Fill {
    /// Reads the scanner's next value. `self` is a blank.
    fn fill(&mut self, scanner: &mut Scanner) -> Result<()>;
}

pub trait FromJson: Fill + Sized {
    /// Any cheap value. Its options are `None`, and its lists are empty.
    fn blank() -> Self;
}

/// A field with a reader of its own.
pub(crate) struct With<'a, T>(pub &'a mut T, pub fn(&mut Scanner) -> Result<T>);

impl<T> Fill for With<'_, T> {
    fn fill(&mut self, scanner: &mut Scanner) -> Result<()> {
        self.1(scanner).map(|value| *self.0 = value)
    }
}

/// What derived code calls.
impl Scanner<'_> {
    pub(crate) fn object(
        &mut self,
        fields: Members,
        is_strict: bool,
        places: &mut [&mut dyn Fill],
    ) -> Result<()> {
        self.open(b'{')?;
        let outer = std::mem::take(&mut self.field);
        let (mut seen, mut ahead, mut index) = (0_u32, fields, usize::MAX);
        while self.has_item(b'}')? {
            // Stored rows have their fields in order, so the next ones are tried before the key is read.
            loop {
                index = index.wrapping_add(1);
                match ahead.next() {
                    Some((name, _)) if self.take_key(name) => break,
                    Some(_) => {}
                    None => {
                        self.key()?;
                        index = fields.index_of(&self.field).unwrap_or(places.len());
                        break;
                    }
                }
            }
            match places.get_mut(index) {
                Some(_) if seen & 1 << index != 0 => return Err(self.bad("it is given twice")),
                Some(place) => place.fill(self)?,
                None if is_strict => return Err(self.about_field("is not a known field")),
                None => drop(self.skip()?),
            }
            seen |= 1 << index;
        }
        if let Some(name) = fields.first_missing(seen) {
            return Err(Error::invalid(&["`", name, "` is missing."].concat()));
        }
        // A fault in the next item of a list is then put down to the list.
        self.field = outer;
        Ok(())
    }

    /// The index of the name that comes next.
    pub(crate) fn name(&mut self, variants: Members) -> Result<usize> {
        let name = self.string()?;
        self.index_of(&name, variants)
    }

    /// Enters `{ "name": value }`, and gives the index of the name.
    pub(crate) fn open_keyed(&mut self, variants: Members) -> Result<usize> {
        self.open(b'{')?;
        let has_key = self.has_field()?;
        self.index_of(if has_key { &self.field } else { "" }, variants)
    }

    pub(crate) fn close_keyed(&mut self, value: &mut dyn Fill) -> Result<()> {
        value.fill(self)?;
        self.close(b'}')
    }

    /// The index of the next object's tag. The object itself is left to be read.
    pub(crate) fn tag_ahead(&self, variants: Members) -> Result<usize> {
        let mut tag = String::new();
        self.clone().object(Members::TAG, false, &mut [&mut tag])?;
        self.index_of(&tag, variants)
    }

    fn index_of(&self, name: &str, variants: Members) -> Result<usize> {
        let unknown = || self.bad(&["expected one of ", &variants.names().list().join(", ")].concat());
        variants.index_of(name).ok_or_else(unknown)
    }

    #[inline(never)]
    fn item(&mut self, index: usize, place: &mut dyn Fill) -> Result<()> {
        let list = self.field.clone();
        place.fill(self).inspect_err(|_| self.bad_item = Some((list, index)))
    }

    fn tuple(&mut self, places: &mut [&mut dyn Fill]) -> Result<()> {
        self.open(b'[')?;
        for place in places {
            if !self.has_item(b']')? {
                return Err(self.bad("it has too few items"));
            }
            place.fill(self)?;
        }
        self.close(b']')
    }
}

/// Implements both traits for types whose default is their blank, and which are read whole.
macro_rules! from_json {
    ($($type:ty: |$scanner:ident| $read:expr;)*) => {$(
        impl $crate::json::FromJson for $type {
            fn blank() -> Self {
                Self::default()
            }
        }

        impl $crate::json::Fill for $type {
            fn fill(&mut self, $scanner: &mut $crate::json::Scanner) -> $crate::Result<()> {
                *self = $read;
                Ok(())
            }
        }
    )*};
}
pub(crate) use from_json;

from_json! {
    (): |scanner| scanner.null()?;
    bool: |scanner| scanner.boolean()?;
    u16: |scanner| scanner.integer(0, u16::MAX.into())? as u16;
    u32: |scanner| scanner.integer(0, u32::MAX.into())? as u32;
    u64: |scanner| scanner.integer(0, i64::MAX)? as u64;
    i64: |scanner| scanner.integer(i64::MIN, i64::MAX)?;
    f32: |scanner| to_float(scanner.number()?) as f32;
    f64: |scanner| to_float(scanner.number()?);
    String: |scanner| scanner.string()?.into_owned();
}

impl<T: FromJson> FromJson for Option<T> {
    fn blank() -> Self {
        None
    }
}

impl<T: FromJson> Fill for Option<T> {
    fn fill(&mut self, scanner: &mut Scanner) -> Result<()> {
        if scanner.take("null") { Ok(()) } else { self.get_or_insert_with(T::blank).fill(scanner) }
    }
}

impl<T: FromJson> FromJson for Vec<T> {
    fn blank() -> Self {
        Self::new()
    }
}

impl<T: FromJson> Fill for Vec<T> {
    fn fill(&mut self, scanner: &mut Scanner) -> Result<()> {
        scanner.open(b'[')?;
        while scanner.has_item(b']')? {
            scanner.item(self.len(), self.push_mut(T::blank()))?;
        }
        Ok(())
    }
}

impl<T: FromJson> FromJson for Box<T> {
    fn blank() -> Self {
        Self::new(T::blank())
    }
}

impl<T: FromJson> Fill for Box<T> {
    fn fill(&mut self, scanner: &mut Scanner) -> Result<()> {
        T::fill(self, scanner)
    }
}

impl<A: FromJson, B: FromJson> FromJson for (A, B) {
    fn blank() -> Self {
        (A::blank(), B::blank())
    }
}

impl<A: FromJson, B: FromJson> Fill for (A, B) {
    fn fill(&mut self, scanner: &mut Scanner) -> Result<()> {
        scanner.tuple(&mut [&mut self.0, &mut self.1])
    }
}
