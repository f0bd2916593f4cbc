//! Between the types of `wit/` and the core's. The compiler checks that no field or case is left out.

use carryover_core::Result;

/// Turns one of the core's values into the WIT value `W`.
pub trait IntoWit<W> {
    fn into_wit(self) -> W;
}

/// Turns a WIT value into the core's `C`. It fails on what WIT allows and the core's types do not.
pub trait IntoCore<C> {
    fn into_core(self) -> Result<C>;
}

/// Records that have the same fields. `a as b` is one that the core calls `b`. The core's fields after a semicolon
/// are not in the WIT record, and get their defaults. `inward` leaves out the way from the core to WIT.
macro_rules! records {
    (inward $($wit:ty = $core:ty { $($field:ident $(as $own:ident)?),* $(; $($rest:ident),*)? })*) => {$(
        impl $crate::convert::IntoCore<$core> for $wit {
            fn into_core(self) -> carryover_core::Result<$core> {
                type Wit = $wit;
                type Core = $core;
                let Wit { $($field),* } = self;
                $(let $field = $crate::convert::IntoCore::into_core($field)?;)*
                Ok(Core { $($($own:)? $field,)* $($($rest: Default::default()),*)? })
            }
        }
    )*};
    ($($wit:ty = $core:ty { $($field:ident $(as $own:ident)?),* $(; $($rest:ident),*)? })*) => {$(
        records!(inward $wit = $core { $($field $(as $own)?),* $(; $($rest),*)? });
        impl $crate::convert::IntoWit<$wit> for $core {
            fn into_wit(self) -> $wit {
                type Wit = $wit;
                let Self { $($($own:)? $field,)* .. } = self;
                Wit { $($field: $crate::convert::IntoWit::into_wit($field)),* }
            }
        }
    )*};
}

/// Enums that have the same cases. With `inward`, the core's may have more.
macro_rules! enums {
    (inward $($wit:ty = $core:ty { $($case:ident),* })*) => {$(
        impl $crate::convert::IntoCore<$core> for $wit {
            fn into_core(self) -> carryover_core::Result<$core> {
                Ok(match self { $(Self::$case => <$core>::$case),* })
            }
        }
    )*};
    ($($wit:ty = $core:ty { $($case:ident),* })*) => {$(
        enums!(inward $wit = $core { $($case),* });
        impl $crate::convert::IntoWit<$wit> for $core {
            fn into_wit(self) -> $wit {
                match self { $(Self::$case => <$wit>::$case),* }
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
mod browsing;
mod directives;
mod errors;
mod imports;
mod memories;
mod metadata;
mod settings;
mod time;
mod turns;

pub use errors::reply;

same!(bool, i16, u16, u32, u64, i64, f32, f64, String, (String, String));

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
