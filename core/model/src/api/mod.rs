//! What callers send and get back. Every host's types are generated from these.

mod backend;
mod browse;
mod capture;
mod config;
mod directives;
mod explain;
mod hooks;
mod jobs;
mod memories;
mod memory_tools;
mod metadata;
mod recall;
mod scope;
mod serving;
mod sessions;
mod transfer;
mod turns;

pub use backend::*;
pub use browse::*;
pub use capture::*;
pub use config::*;
pub use directives::*;
pub use explain::*;
pub use hooks::*;
pub use jobs::*;
pub use memories::*;
pub use memory_tools::*;
pub use metadata::*;
pub use recall::*;
pub use scope::*;
pub use serving::*;
pub use sessions::*;
pub use transfer::*;
pub use turns::*;
