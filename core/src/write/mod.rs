//! The way from a message to a memory, and the way out again.
//!
//! Messages are screened for secrets, distilled into proposals, and admitted to a draft. A turn's writes
//! wait in the outbox, or in a job if they need the network.

mod admit;
mod distill;
mod embed;
mod erase;
mod expire;
mod extract;
mod job;
mod outbox;
mod receipt;
mod screen;

pub(crate) use admit::{keep, new_memory, revise, said, unbury, was_forgotten};
pub(crate) use distill::{Distilled, ask_veto, distill};
pub(crate) use embed::{embed_backlog, embed_query};
pub(crate) use erase::{REMEMBERED_OF_A_WIPE, SUMMARY_TITLE, bury_memory, erase_memory, retract, wipe};
pub(crate) use expire::expire;
pub(crate) use job::{StoredJob, release_held_jobs, run_due_jobs};
pub(crate) use receipt::Idempotency;
pub(crate) use screen::{checked_subject, mask_all, screen};
