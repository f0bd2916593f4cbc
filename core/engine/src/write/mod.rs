//! The way from a message to a memory, and the way out again.
//!
//! Messages are screened for secrets, distilled into proposals, and admitted to a draft. A turn's writes
//! wait among the scope's pending ones, or in a job if they need the network.

mod admit;
mod distill;
mod earlier;
mod erase;
mod extract;
mod job;
mod llm;
mod pending;
mod proposal;
mod receipt;
mod screen;
mod scrub;
pub mod sent;
mod start;
pub mod upkeep;
pub mod withdraw;

pub use admit::{Changes, keep, longer_life, new_memory, revise, unbury, was_forgotten};
pub use distill::{ask_veto, distill};
pub use earlier::Earlier;
pub use erase::{bury, bury_memory, erase_memory, retract, wipe};
pub use job::{release_held_jobs, run_due_jobs};
pub use pending::{requeue, unsaved};
pub use proposal::{ASSISTANT, Distilled, Proposal};
pub use receipt::Idempotency;
pub use screen::{checked_subject, mask_messages, screen};
pub use scrub::SUMMARY_TITLE;
pub use start::Start;
