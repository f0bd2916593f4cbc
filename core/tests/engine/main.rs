//! The engine, driven natively: no wasm, no real clock, and a store in RAM.
#![expect(
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::unwrap_used,
    reason = "helpers of tests may fail loudly too"
)]

mod host;
mod model;
mod simulation;
mod storage;
