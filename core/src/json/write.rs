//! Writes JSON. It cannot fail.

use std::borrow::Cow;
use std::fmt::{self, Write as _};

use super::Fields;
use super::members::{Members, Presence};
use super::scan::plain_until;

pub trait ToJson {
    fn write(&self, out: &mut Writer);
}

#[derive(Default)]
pub struct Writer(pub(super) String);

impl Writer {
    /// Adds text that is JSON already.
    pub(crate) fn raw(&mut self, json: &str) {
        self.0.push_str(json);
    }

    pub(crate) fn format(&mut self, json: fmt::Arguments) {
        // A string takes whatever is written to it.
        self.0.write_fmt(json).ok();
    }

    pub(crate) fn string(&mut self, mut text: &str) {
        self.0.reserve(text.len() + text.len() / 4);
        self.raw("\"");
        loop {
            let (plain, rest) = text.split_at(plain_until(text.as_bytes(), 0));
            self.raw(plain);
            let Some((special, rest)) = rest.split_at_checked(1) else { return self.raw("\"") };
            match special.as_bytes().first().map_or(0, |&byte| u64::from(byte)) {
                0x22 => self.raw("\\\""),
                0x5c => self.raw("\\\\"),
                0x0a => self.raw("\\n"),
                0x0d => self.raw("\\r"),
                0x09 => self.raw("\\t"),
                control => self.format(format_args!("\\u{control:04x}")),
            }
            text = rest;
        }
    }

    pub(crate) fn name(&mut self, variants: Members, index: usize) {
        self.string(variants.names().nth(index).unwrap_or(""));
    }

    pub(crate) fn object(&mut self, fields: Members, values: &[&dyn ToJson]) {
        self.raw("{");
        for ((name, presence), value) in fields.zip(values) {
            let before = self.0.len();
            self.key(name);
            let start = self.0.len();
            value.write(self);
            if let (Presence::OmittedIfNull, Some("null"))
            | (Presence::OmittedIfEmpty, Some("[]" | "false")) = (presence, self.0.get(start..))
            {
                self.0.truncate(before);
            }
        }
        self.raw("}");
    }

    /// `{ "name": value }`
    pub(crate) fn keyed(&mut self, variants: Members, index: usize, value: &dyn ToJson) {
        Fields(variants.names().nth(index).unwrap_or(""), &[value]).write(self);
    }

    pub(super) fn entries(&mut self, entries: &mut dyn Iterator<Item = (&str, &dyn ToJson)>) {
        self.raw("{");
        for (key, value) in entries {
            self.key(key);
            value.write(self);
        }
        self.raw("}");
    }

    /// Starts an item, with a comma unless it is the first.
    fn item(&mut self) {
        if !matches!(self.0.as_bytes().last(), Some(b'[' | b'{')) {
            self.raw(",");
        }
    }

    fn key(&mut self, key: &str) {
        self.item();
        self.string(key);
        self.raw(":");
    }
}

macro_rules! to_json {
    ($($([$($generics:tt)*])? ($type:ty): |$value:pat_param, $out:ident| $write:expr;)*) => {$(
        impl$(<$($generics)*>)? ToJson for $type {
            fn write(&self, $out: &mut Writer) {
                let $value = self;
                $write
            }
        }
    )*};
}

to_json! {
    (()): |(), out| out.raw("null");
    (bool): |&is, out| out.raw(if is { "true" } else { "false" });
    (u16): |&number, out| u64::from(number).write(out);
    (u32): |&number, out| u64::from(number).write(out);
    (u64): |number, out| out.format(format_args!("{number}"));
    (usize): |&number, out| (number as u64).write(out);
    (i32): |&number, out| i64::from(number).write(out);
    (i64): |number, out| out.format(format_args!("{number}"));
    (f32): |&number, out| f64::from(number).write(out);
    (str): |text, out| out.string(text);
    (String): |text, out| out.string(text);
    (Cow<'_, str>): |text, out| out.string(text);
    [T: ToJson + ?Sized] (&T): |value, out| T::write(value, out);
    [T: ToJson] (Box<T>): |value, out| T::write(value, out);
    [T: ToJson] (Vec<T>): |items, out| items.as_slice().write(out);
    [A: ToJson, B: ToJson] ((A, B)): |(a, b), out| [a as &dyn ToJson, b].write(out);
}

impl ToJson for f64 {
    fn write(&self, out: &mut Writer) {
        let (sign, millionths) = (if *self < 0.0 { "-" } else { "" }, (self.abs() * 1e6 + 0.5) as u64);
        out.format(format_args!("{sign}{}.{:06}", millionths / 1_000_000, millionths % 1_000_000));
    }
}

impl<T: ToJson> ToJson for [T] {
    fn write(&self, out: &mut Writer) {
        out.raw("[");
        for item in self {
            out.item();
            item.write(out);
        }
        out.raw("]");
    }
}

impl<T: ToJson> ToJson for Option<T> {
    fn write(&self, out: &mut Writer) {
        match self {
            Some(value) => value.write(out),
            None => ().write(out),
        }
    }
}

impl<T: ToJson, E: ToJson> ToJson for Result<T, E> {
    fn write(&self, out: &mut Writer) {
        match self {
            Ok(value) => Fields("Ok", &[value]).write(out),
            Err(error) => Fields("Err", &[error]).write(out),
        }
    }
}
