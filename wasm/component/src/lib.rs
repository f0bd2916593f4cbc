//! The core's bindings for the component model: the world `plugin` of `wit/`.

mod blocks;
mod convert;
mod driver;
mod effects;
mod memory;

use bindings::carryover::memory as wit;
use bindings::exports::carryover::memory as exported;

struct Component;

#[allow(unsafe_code, reason = "the canonical ABI passes pointers")]
mod bindings {
    wit_bindgen::generate!({ path: "../../wit", world: "plugin" });

    // The names of the exports are not valid symbols elsewhere, and lints check this crate natively.
    #[cfg(target_family = "wasm")]
    use super::Component;
    #[cfg(target_family = "wasm")]
    export!(Component);
}

impl From<carryover_core::Error> for wit::errors::Error {
    fn from(error: carryover_core::Error) -> Self {
        convert::IntoWit::into_wit(error)
    }
}
