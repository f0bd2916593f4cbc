//! The thin shell between serde's derives and the scanner.
//!
//! Fields and variants are handed over by index, so no derived code compares a name.

use std::fmt;

use serde::de::value::{StrDeserializer, U64Deserializer};
use serde::de::{self, DeserializeSeed, Expected, Unexpected, Visitor};

use super::scan::{Fault, Problem, Scan, Scanner, to_float};

type Names = &'static [&'static str];

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("bad JSON")
    }
}

impl std::error::Error for Fault {}

// serde's own messages quote the value, which may be user text, and would link in float formatting.
impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Problem::Value(message.to_string()).into()
    }

    fn invalid_type(_: Unexpected, _: &dyn Expected) -> Self {
        Self::custom("it has the wrong type")
    }

    fn invalid_value(_: Unexpected, _: &dyn Expected) -> Self {
        Problem::UnknownField.into()
    }

    fn invalid_length(_: usize, _: &dyn Expected) -> Self {
        Self::custom("it has too few items")
    }

    fn missing_field(field: &'static str) -> Self {
        Problem::Missing(field).into()
    }

    fn duplicate_field(_: &'static str) -> Self {
        Self::custom("it is given twice")
    }
}

macro_rules! integers {
    ($($method:ident => $visit:ident($integer:ty),)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Scan<V::Value> {
            let most = i64::try_from(<$integer>::MAX).unwrap_or(i64::MAX);
            visitor.$visit(self.integer(<$integer>::MIN as i64, most)? as $integer)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &mut Scanner<'de> {
    type Error = Fault;

    serde::forward_to_deserialize_any!(i8 i16 char identifier unit_struct tuple_struct);

    integers! {
        deserialize_u8 => visit_u8(u8),
        deserialize_u16 => visit_u16(u16),
        deserialize_u32 => visit_u32(u32),
        deserialize_u64 => visit_u64(u64),
        deserialize_i32 => visit_i32(i32),
        deserialize_i64 => visit_i64(i64),
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Scan<V::Value> {
        match self.peek() {
            b'"' => self.deserialize_str(visitor),
            b'[' => self.deserialize_seq(visitor),
            b'{' => self.deserialize_map(visitor),
            b't' | b'f' => self.deserialize_bool(visitor),
            b'n' => self.deserialize_unit(visitor),
            _ => match self.number()? {
                // Whatever an integer would not write back the same stays as text.
                number
                    if number != "-0"
                        && let Ok(integer) = number.parse() =>
                {
                    visitor.visit_i64(integer)
                }
                number => visitor.visit_bytes(number.as_bytes()),
            },
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Scan<V::Value> {
        visitor.visit_bool(self.boolean()?)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Scan<V::Value> {
        visitor.visit_f32(to_float(self.number()?) as f32)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Scan<V::Value> {
        visitor.visit_f64(to_float(self.number()?))
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Scan<V::Value> {
        visitor.visit_str(&self.string()?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Scan<V::Value> {
        visitor.visit_string(self.string()?.into_owned())
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Scan<V::Value> {
        visitor.visit_bytes(self.skip()?.as_bytes())
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Scan<V::Value> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Scan<V::Value> {
        if self.take("null") { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Scan<V::Value> {
        if self.take("null") { visitor.visit_unit() } else { Err(self.expected("null")) }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Scan<V::Value> {
        self.skip()?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Scan<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Scan<V::Value> {
        self.open(b'[')?;
        visitor.visit_seq(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Scan<V::Value> {
        let tuple = self.deserialize_seq(visitor)?;
        self.close(b']').map(|()| tuple)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Scan<V::Value> {
        self.open(b'{')?;
        visitor.visit_map(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, fields: Names, visitor: V) -> Scan<V::Value> {
        self.open(b'{')?;
        visitor.visit_map(Fields(self, fields))
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, variants: Names, visitor: V) -> Scan<V::Value> {
        visitor.visit_enum(Variant::read(self, variants)?)
    }
}

impl<'de> de::SeqAccess<'de> for Scanner<'de> {
    type Error = Fault;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Scan<Option<T::Value>> {
        if self.has_item(b']')? { seed.deserialize(self).map(Some) } else { Ok(None) }
    }
}

impl<'de> de::MapAccess<'de> for Scanner<'de> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Scan<Option<K::Value>> {
        if self.has_field()? {
            seed.deserialize(StrDeserializer::new(&self.field)).map(Some)
        } else {
            Ok(None)
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Scan<V::Value> {
        seed.deserialize(self)
    }
}

fn index_of(name: &str, names: Names) -> u64 {
    names.iter().position(|known| *known == name).unwrap_or(names.len()) as u64
}

struct Fields<'a, 'de>(&'a mut Scanner<'de>, Names);

impl Fields<'_, '_> {
    #[inline(never)]
    fn next(&mut self) -> Scan<Option<u64>> {
        Ok(self.0.has_field()?.then(|| index_of(&self.0.field, self.1)))
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_, 'de> {
    type Error = Fault;

    #[inline(always)]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Scan<Option<K::Value>> {
        match self.next()? {
            Some(index) => seed.deserialize(U64Deserializer::new(index)).map(Some),
            None => Ok(None),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Scan<V::Value> {
        seed.deserialize(&mut *self.0)
    }
}

/// `"name"`, or `{ "name": value }`.
struct Variant<'a, 'de> {
    scanner: &'a mut Scanner<'de>,
    index: u64,
    has_value: bool,
}

impl<'a, 'de> Variant<'a, 'de> {
    fn read(scanner: &'a mut Scanner<'de>, names: Names) -> Scan<Self> {
        let has_value = scanner.peek() == b'{' && scanner.open(b'{').and_then(|()| scanner.has_field())?;
        let index =
            if has_value { index_of(&scanner.field, names) } else { index_of(&scanner.string()?, names) };
        if index == names.len() as u64 {
            return Err(Problem::Value(["expected one of ", &names.join(", ")].concat()).into());
        }
        Ok(Self { scanner, index, has_value })
    }

    fn check(&self, needs_value: bool) -> Scan<()> {
        if self.has_value == needs_value { Ok(()) } else { Err(de::Error::custom("it has the wrong type")) }
    }

    fn value<T>(self, read: impl FnOnce(&mut Scanner<'de>) -> Scan<T>) -> Scan<T> {
        self.check(true)?;
        let value = read(self.scanner)?;
        self.scanner.close(b'}').map(|()| value)
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Scan<(V::Value, Self)> {
        Ok((seed.deserialize(U64Deserializer::<Fault>::new(self.index))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Fault;

    fn unit_variant(self) -> Scan<()> {
        self.check(false)
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Scan<T::Value> {
        self.value(|scanner| seed.deserialize(scanner))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Scan<V::Value> {
        self.value(|scanner| de::Deserializer::deserialize_tuple(scanner, length, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Scan<V::Value> {
        self.value(|scanner| de::Deserializer::deserialize_struct(scanner, "", fields, visitor))
    }
}
