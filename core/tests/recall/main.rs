//! What a person's next message is shown, through the whole engine.
#![expect(
    clippy::indexing_slicing,
    clippy::panic,
    clippy::unwrap_used,
    reason = "helpers of tests may fail loudly too"
)]

mod changes;
mod gate;
#[path = "../engine/host.rs"]
#[expect(dead_code, reason = "the engine's own tests use the rest")]
mod host;
mod other_words;
mod user;
