//! The way from a message to a memory, and the way out again.
//!
//! Messages are screened for secrets, distilled into proposals, and admitted to a draft. A turn's writes
//! wait among the scope's pending ones, or in a job if they need the network.

mod admit;
mod distill;
mod erase;
mod extract;
mod job;
mod pending;
mod receipt;
mod screen;
pub mod sent;
pub mod upkeep;

pub use admit::{keep, new_memory, revise, unbury, was_forgotten};
pub use distill::{Distilled, ask_veto, distill};
pub use erase::{REMEMBERED_OF_A_WIPE, SUMMARY_TITLE, bury_memory, erase_memory, retract, wipe};
pub use job::{release_held_jobs, run_due_jobs};
pub use receipt::Idempotency;
pub use screen::{checked_subject, screen};
