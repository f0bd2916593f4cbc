//! The homes that are reached over HTTP: a vendor's memory API, and a Carryover server.

mod client;
mod http;
mod mirror;
mod vendor;

use carryover_engine::{Home, Local};
use carryover_model::Result;
use carryover_model::api::Config;

/// Where the memories of an engine with these settings live. It refuses a setting that would be ignored there.
pub fn home(config: &Config) -> Result<Box<dyn Home>> {
    let Some(backend) = &config.backend else { return Ok(Box::new(Local)) };
    Ok(match vendor::contract(backend.kind) {
        Some(contract) => Box::new(vendor::Vendor::new(config, backend, contract)?),
        None => Box::new(client::Server::new(config, backend)?),
    })
}
