//! What callers send and get back. Every host's types are generated from these.

mod backend;
mod config;
mod context;
mod hooks;
mod jobs;
mod memories;
mod operations;
mod scope;
mod serving;
mod sessions;
mod transfer;
mod turns;

pub use backend::*;
pub use config::*;
pub use context::*;
pub use hooks::*;
pub use jobs::*;
pub use memories::*;
pub use operations::*;
pub use scope::*;
pub use serving::*;
pub use sessions::*;
pub use transfer::*;
pub use turns::*;
