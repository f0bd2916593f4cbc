//! Memories that live with a vendor.
//!
//! Each vendor's module only builds requests and reads replies. Masking, ownership, paging and erasure are
//! done here, once. Replay records, jobs and sessions stay in the store.

mod account;
mod directives;
mod erase;
mod read;
mod row;
mod sent;
mod vendors;
mod write;

pub(crate) use account::{Account, refuse};
pub(crate) use directives::{add_fired, listed};
pub(crate) use sent::{note_sent, sources};
pub(crate) use write::{deliver, may_retry};
