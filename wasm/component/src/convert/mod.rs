//! Between the types of `wit/` and the core's. The compiler checks that no field or case is left out.

use carryover_core::{Error, ErrorCode, Result, Timestamp};

/// Turns one of the core's values into the WIT value `W`.
pub trait IntoWit<W> {
    fn into_wit(self) -> W;
}

/// Turns a WIT value into the core's `C`. It fails on what WIT allows and the core's types do not.
pub trait IntoCore<C> {
    fn into_core(self) -> Result<C>;
}

/// Records that have the same fields.
macro_rules! records {
    ($($wit:ty = $core:ty { $($field:ident),* })*) => {$(
        impl $crate::convert::IntoWit<$wit> for $core {
            fn into_wit(self) -> $wit {
                type Wit = $wit;
                Wit { $($field: $crate::convert::IntoWit::into_wit(self.$field)),* }
            }
        }
        impl $crate::convert::IntoCore<$core> for $wit {
            fn into_core(self) -> carryover_core::Result<$core> {
                type Core = $core;
                Ok(Core { $($field: $crate::convert::IntoCore::into_core(self.$field)?),* })
            }
        }
    )*};
}

/// Enums that have the same cases.
macro_rules! enums {
    ($($wit:ty = $core:ty { $($case:ident),* })*) => {$(
        impl $crate::convert::IntoWit<$wit> for $core {
            fn into_wit(self) -> $wit {
                match self { $(Self::$case => <$wit>::$case),* }
            }
        }
        impl $crate::convert::IntoCore<$core> for $wit {
            fn into_core(self) -> carryover_core::Result<$core> {
                Ok(match self { $(Self::$case => <$core>::$case),* })
            }
        }
    )*};
}

/// Types that both sides share.
macro_rules! same {
    ($($type:ty),*) => {$(
        impl IntoWit<Self> for $type {
            fn into_wit(self) -> Self {
                self
            }
        }
        impl IntoCore<Self> for $type {
            fn into_core(self) -> Result<Self> {
                Ok(self)
            }
        }
    )*};
}

mod archives;
mod directives;
mod errors;
mod imports;
mod memories;
mod settings;
mod turns;

pub use errors::reply;

same!(bool, u16, u32, u64, i64, f32, f64, String, (String, String));

impl<W, T: IntoWit<W>> IntoWit<Option<W>> for Option<T> {
    fn into_wit(self) -> Option<W> {
        self.map(T::into_wit)
    }
}

impl<C, T: IntoCore<C>> IntoCore<Option<C>> for Option<T> {
    fn into_core(self) -> Result<Option<C>> {
        self.map(T::into_core).transpose()
    }
}

impl<W, T: IntoWit<W>> IntoWit<Vec<W>> for Vec<T> {
    fn into_wit(self) -> Vec<W> {
        self.into_iter().map(T::into_wit).collect()
    }
}

impl<C, T: IntoCore<C>> IntoCore<Vec<C>> for Vec<T> {
    fn into_core(self) -> Result<Vec<C>> {
        self.into_iter().map(T::into_core).collect()
    }
}

impl IntoWit<i64> for Timestamp {
    fn into_wit(self) -> i64 {
        self.0
    }
}

/// An instant that cannot be read back from its spelling would make the row that holds it unreadable.
impl IntoCore<Timestamp> for i64 {
    fn into_core(self) -> Result<Timestamp> {
        let message = "A timestamp is outside the years 0 to 9999; it counts milliseconds since 1970.";
        let read = Timestamp(self).to_string().parse().ok().filter(|&read| read == Timestamp(self));
        read.ok_or_else(|| Error::new(ErrorCode::InvalidInput, message))
    }
}
