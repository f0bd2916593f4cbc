//! JSON that is spelt out in the code.

use super::{ToJson, Writer};

/// Builds a [`Value`](super::Value) from JSON in which any [`ToJson`] expression may stand for a value.
#[macro_export]
#[doc(hidden)]
macro_rules! __json {
    (@of null) => { &() };
    (@of [$($items:tt)*]) => { &$crate::json::Items(&$crate::__json!(@items [] [] $($items)*)) };
    (@of {$($fields:tt)*}) => { &$crate::__json!(@fields [] $($fields)*) };
    (@of $value:expr) => { &$value };

    // Each gathers tokens up to the next comma.
    (@items [$($done:expr,)*] []) => { [$($done),*] };
    (@items [$($done:expr,)*] [$($item:tt)+] $(, $($rest:tt)*)?) => {
        $crate::__json!(@items [$($done,)* $crate::__json!(@of $($item)+),] [] $($($rest)*)?)
    };
    (@items $done:tt [$($item:tt)*] $next:tt $($rest:tt)*) => {
        $crate::__json!(@items $done [$($item)* $next] $($rest)*)
    };
    (@fields [$($key:tt $value:expr,)*]) => { $crate::json::Fields(concat!($($key, "\n"),*), &[$($value),*]) };
    (@fields $done:tt $key:literal : $($rest:tt)+) => { $crate::__json!(@field $done $key [] $($rest)+) };
    (@field [$($done:tt)*] $key:tt [$($value:tt)+] $(, $($rest:tt)*)?) => {
        $crate::__json!(@fields [$($done)* $key $crate::__json!(@of $($value)+),] $($($rest)*)?)
    };
    (@field $done:tt $key:tt [$($value:tt)*] $next:tt $($rest:tt)*) => {
        $crate::__json!(@field $done $key [$($value)* $next] $($rest)*)
    };

    ($($json:tt)+) => { $crate::json::Value::of($crate::__json!(@of $($json)+)) };
}

/// A list whose items are borrowed.
pub struct Items<'a>(pub &'a [&'a dyn ToJson]);

impl ToJson for Items<'_> {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
    }
}

/// An object: its keys, one to a line, and their values.
pub struct Fields<'a>(pub &'a str, pub &'a [&'a dyn ToJson]);

impl ToJson for Fields<'_> {
    fn write(&self, out: &mut Writer) {
        out.entries(&mut self.0.split('\n').zip(self.1.iter().copied()));
    }
}
