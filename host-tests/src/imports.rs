//! What one memory is given.

use wasmtime_wasi::WasiCtx;

use crate::HttpClient;
use crate::wit::errors::{Error, Failure};
use crate::wit::{hooks, http, observer, store};

/// The host's side of each imported interface. Name what you supply in `Config::host` too.
pub struct Imports {
    /// Default: none.
    pub store: Box<dyn store::Host + Send>,
    /// Default: an [`HttpClient`].
    pub http: Box<dyn http::Host + Send>,
    /// Default: none.
    pub hooks: Box<dyn hooks::Host + Send>,
    /// Default: errors go to standard error.
    pub observer: Box<dyn observer::Host + Send>,
    /// Default: the clock and random bytes, and no file, socket, variable or standard stream.
    pub wasi: WasiCtx,
}

impl Default for Imports {
    fn default() -> Self {
        Self {
            store: Box::new(Absent),
            http: Box::new(HttpClient::default()),
            hooks: Box::new(Absent),
            observer: Box::new(Log),
            wasi: WasiCtx::builder().allow_tcp(false).allow_udp(false).build(),
        }
    }
}

struct Log;

impl observer::Host for Log {
    fn on_error(&mut self, error: Error) {
        eprintln!("carryover: {error}");
    }

    fn on_span(&mut self, _: observer::Span) {}
}

/// The component model has no optional imports, so something must stand in for them.
struct Absent;

fn absent<T>() -> Result<T, Failure> {
    Err(Failure::Other("the settings name it, but the host does not supply it".into()))
}

impl store::Host for Absent {
    fn read(&mut self, _: store::ScopeKey, _: u64, _: u32, _: u32) -> Result<store::Page, Failure> {
        absent()
    }

    fn select(
        &mut self,
        _: store::ScopeKey,
        _: Vec<store::KeyRange>,
        _: u32,
        _: u32,
    ) -> Result<store::Page, Failure> {
        absent()
    }

    fn commit(&mut self, _: store::Change, _: u32) -> Result<bool, Failure> {
        absent()
    }

    fn list_scopes(&mut self, _: store::ScopeFilter, _: u32) -> Result<Vec<store::ScopeKey>, Failure> {
        absent()
    }
}

impl hooks::Host for Absent {
    fn count_tokens(&mut self, _: String, _: u32) -> Result<u32, Failure> {
        absent()
    }

    fn embed(&mut self, _: Vec<String>, _: u32) -> Result<Vec<Vec<f32>>, Failure> {
        absent()
    }

    fn extract(&mut self, _: hooks::ExtractInput, _: u32) -> Result<Vec<hooks::Fact>, Failure> {
        absent()
    }

    fn llm(&mut self, _: String, _: String, _: u32) -> Result<String, Failure> {
        absent()
    }

    fn judge(&mut self, _: hooks::JudgeInput, _: u32) -> Result<Vec<String>, Failure> {
        absent()
    }

    fn mask(&mut self, _: Vec<String>, _: u32) -> Result<Vec<String>, Failure> {
        absent()
    }

    fn veto(&mut self, _: Vec<hooks::Candidate>, _: u32) -> Result<Vec<bool>, Failure> {
        absent()
    }
}
