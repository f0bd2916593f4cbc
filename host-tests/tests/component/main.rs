//! The built component, in wasmtime. These need `make build component`, and Node on the path.
#![cfg(test)]

mod backend;
mod calls;
#[path = "../../../wasm/component/src/convert/mod.rs"]
mod convert;
mod doubles;
mod interface;
mod limits;
mod native;
mod outage;
mod parity;
mod parking;
mod providers;
mod sqlite;
mod support;

use carryover_host::wit;
