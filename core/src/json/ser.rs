//! Writes JSON. It cannot fail, so the derives' error paths compile to nothing.

use std::fmt::{self, Write as _};

use serde::ser::{self, Serialize};

use super::scan::plain_until;

#[derive(Default)]
pub struct Writer(pub String);

#[derive(Debug)]
pub enum Never {}

impl fmt::Display for Never {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl std::error::Error for Never {}

impl ser::Error for Never {
    fn custom<T>(_: T) -> Self {
        unreachable!("none of the core's types can refuse to be written")
    }
}

type Written<T = ()> = Result<T, Never>;

impl Writer {
    #[inline(never)]
    fn raw(&mut self, text: &str) -> Written {
        self.0.push_str(text);
        Ok(())
    }

    fn format(&mut self, arguments: fmt::Arguments) -> Written {
        // A string takes whatever is written to it.
        self.0.write_fmt(arguments).ok();
        Ok(())
    }

    #[inline(never)]
    fn string(&mut self, mut text: &str) -> Written {
        self.0.push('"');
        loop {
            let (plain, rest) = text.split_at(plain_until(text.as_bytes(), 0));
            self.0.push_str(plain);
            let Some((special, rest)) = rest.split_at_checked(1) else { return self.raw("\"") };
            match special.as_bytes() {
                b"\"" => self.raw("\\\""),
                b"\\" => self.raw("\\\\"),
                b"\n" => self.raw("\\n"),
                b"\r" => self.raw("\\r"),
                b"\t" => self.raw("\\t"),
                control => {
                    self.format(format_args!("\\u{:04x}", control.first().map_or(0, |&it| u64::from(it))))
                }
            }?;
            text = rest;
        }
    }

    /// Starts an item, with a comma unless it is the first.
    #[inline(never)]
    fn item(&mut self) {
        if !matches!(self.0.as_bytes().last(), Some(b'[' | b'{')) {
            self.0.push(',');
        }
    }

    #[inline(never)]
    fn key(&mut self, key: &str) -> Written {
        self.item();
        self.string(key)?;
        self.raw(":")
    }

    #[inline(never)]
    fn variant(&mut self, name: &str) -> Written {
        self.raw("{")?;
        self.key(name)
    }

    fn open(&mut self, opening: &str, closing: &'static str) -> Written<Items<'_>> {
        self.raw(opening)?;
        Ok(Items(self, closing))
    }
}

macro_rules! widen {
    ($($method:ident($narrow:ty) => $wide:ident,)*) => {$(
        fn $method(self, value: $narrow) -> Written {
            self.$wide(value.into())
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Writer {
    type Ok = ();
    type Error = Never;
    type SerializeSeq = Items<'a>;
    type SerializeTuple = Items<'a>;
    type SerializeTupleStruct = Items<'a>;
    type SerializeTupleVariant = Items<'a>;
    type SerializeMap = Items<'a>;
    type SerializeStruct = Items<'a>;
    type SerializeStructVariant = Items<'a>;

    widen! {
        serialize_i8(i8) => serialize_i64,
        serialize_i16(i16) => serialize_i64,
        serialize_i32(i32) => serialize_i64,
        serialize_u8(u8) => serialize_u64,
        serialize_u16(u16) => serialize_u64,
        serialize_u32(u32) => serialize_u64,
        serialize_f32(f32) => serialize_f64,
    }

    fn serialize_bool(self, value: bool) -> Written {
        self.raw(if value { "true" } else { "false" })
    }

    #[inline(never)]
    fn serialize_i64(self, value: i64) -> Written {
        self.format(format_args!("{value}"))
    }

    #[inline(never)]
    fn serialize_u64(self, value: u64) -> Written {
        self.format(format_args!("{value}"))
    }

    fn serialize_f64(self, value: f64) -> Written {
        let (sign, millionths) = (if value < 0.0 { "-" } else { "" }, (value.abs() * 1e6 + 0.5) as u64);
        self.format(format_args!("{sign}{}.{:06}", millionths / 1_000_000, millionths % 1_000_000))
    }

    fn serialize_char(self, value: char) -> Written {
        self.string(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> Written {
        self.string(value)
    }

    fn serialize_bytes(self, json: &[u8]) -> Written {
        self.raw(str::from_utf8(json).unwrap_or("null"))
    }

    fn serialize_none(self) -> Written {
        self.raw("null")
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Written {
        self.raw("null")
    }

    fn serialize_unit_struct(self, _: &str) -> Written {
        self.raw("null")
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Written {
        self.string(name)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Written {
        self.variant(name)?;
        value.serialize(&mut *self)?;
        self.raw("}")
    }

    fn serialize_seq(self, _: Option<usize>) -> Written<Items<'a>> {
        self.open("[", "]")
    }

    fn serialize_tuple(self, _: usize) -> Written<Items<'a>> {
        self.open("[", "]")
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Written<Items<'a>> {
        self.open("[", "]")
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, name: &str, _: usize) -> Written<Items<'a>> {
        self.variant(name)?;
        self.open("[", "]}")
    }

    fn serialize_map(self, _: Option<usize>) -> Written<Items<'a>> {
        self.open("{", "}")
    }

    fn serialize_struct(self, _: &str, _: usize) -> Written<Items<'a>> {
        self.open("{", "}")
    }

    fn serialize_struct_variant(self, _: &str, _: u32, name: &str, _: usize) -> Written<Items<'a>> {
        self.variant(name)?;
        self.open("{", "}}")
    }
}

/// An open list or object, and what closes it.
pub struct Items<'a>(&'a mut Writer, &'static str);

macro_rules! items {
    ($($name:ident::$method:ident($($key:ident)?),)*) => {$(
        impl ser::$name for Items<'_> {
            type Ok = ();
            type Error = Never;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Written {
                items!(@start self $($key)?);
                value.serialize(&mut *self.0)
            }

            fn end(self) -> Written {
                self.0.raw(self.1)
            }
        }
    )*};
    (@start $items:ident) => { $items.0.item() };
    (@start $items:ident $key:ident) => { $items.0.key($key)? };
}

items! {
    SerializeSeq::serialize_element(),
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(key),
    SerializeStructVariant::serialize_field(key),
}

impl ser::SerializeMap for Items<'_> {
    type Ok = ();
    type Error = Never;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Written {
        self.0.item();
        key.serialize(&mut *self.0)?;
        self.0.raw(":")
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        value.serialize(&mut *self.0)
    }

    fn end(self) -> Written {
        self.0.raw(self.1)
    }
}
