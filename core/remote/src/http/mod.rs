//! Calls to a backend. Requests go out as effects, and responses come back as replies.

mod client;
mod endpoint;
mod status;

pub use client::{Call, EXPORT_BYTES};
pub use endpoint::{BEARER, Credential, Endpoint};
