//! A wasmtime host for the Carryover component, small enough to copy. `docs/component.md` walks through it.

mod defaults;
mod http;
mod imports;
mod memory;
mod model_call;
mod provider;
mod runtime;
mod sqlite;
mod turn;

pub use bindings::carryover::memory as wit;
pub use http::HttpClient;
pub use imports::Imports;
pub use memory::{Limits, Memory, State};
pub use model_call::ModelCall;
pub use provider::{Provider, ProviderError};
pub use runtime::Runtime;
pub use sqlite::SqliteStore;
pub use turn::Turn;

/// What `wit/` declares.
pub mod bindings {
    wasmtime::component::bindgen!({ path: "../wit", world: "plugin", additional_derives: [PartialEq] });
}
