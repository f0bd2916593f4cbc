//! The engine, driven natively: no wasm, no real clock, and a store in RAM.
#![expect(
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::unwrap_used,
    reason = "helpers of tests may fail loudly too"
)]

mod app;
mod browse;
mod capture;
mod cold;
mod erasure;
mod explain;
mod host;
mod interleaved;
mod llm;
mod simulation;
mod storage;
mod withdrawal;
