//! The core's bindings for JavaScript.
//!
//! Every export is synchronous and none calls back, so that the driver can catch a trap. Data crosses as JSON
//! text, which is smaller in code than building JavaScript values field by field, and for large values faster.

mod request;

use carryover_core::json::{self, parse_input};
use carryover_core::storage::PackedRows;
use carryover_core::{Error, ErrorCode, Failure, Reply, Step, TaskId, Timestamp};
use wasm_bindgen::prelude::*;

/// It is smaller and faster than the default.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// One engine, or the reason why it could not start, which then answers every request.
#[wasm_bindgen]
pub struct Engine(Result<carryover_core::Engine, Error>);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(config: &str) -> Self {
        let no_entropy =
            |_| Error::new(ErrorCode::Unsupported, "This runtime has no `crypto.getRandomValues`.");
        let start = |config| carryover_core::Engine::new(config, getrandom::u64().map_err(no_entropy)?);
        Self(parse_input(config).and_then(start))
    }

    pub fn start(&mut self, now: f64, request: &str) -> String {
        self.step(|engine| Ok(engine.start(Timestamp(now as i64), parse_input(request)?)))
    }

    /// A page's rows may come beside its JSON, as [`PackedRows`].
    pub fn resume(&mut self, now: f64, task: TaskId, reply: &str, sizes: Vec<f64>, bytes: Vec<u8>) -> String {
        let mut reply = json::parse(reply).unwrap_or_else(|error| {
            let message = ["its answer has the wrong shape. ", &error.message].concat();
            Reply::Failed(Failure { message, code: None })
        });
        if let Reply::Read(page) = &mut reply {
            page.packed = PackedRows { sizes, bytes };
        }
        self.step(|engine| Ok(engine.resume(Timestamp(now as i64), task, reply)))
    }

    #[wasm_bindgen(js_name = isIdle)]
    pub fn is_idle(&self) -> bool {
        self.0.as_ref().map_or(true, carryover_core::Engine::is_idle)
    }

    #[wasm_bindgen(js_name = cachedBytes)]
    pub fn cached_bytes(&self) -> f64 {
        self.0.as_ref().map_or(0, carryover_core::Engine::cached_bytes) as f64
    }

    #[wasm_bindgen(js_name = isOnlyCopy)]
    pub fn is_only_copy(&self) -> bool {
        self.0.as_ref().is_ok_and(carryover_core::Engine::is_only_copy)
    }
}

impl Engine {
    fn step(&mut self, run: impl FnOnce(&mut carryover_core::Engine) -> Result<Step, Error>) -> String {
        let step = self.0.as_mut().map_err(|error| error.clone()).and_then(run);
        json::to_string(&step.unwrap_or_else(Step::failed))
    }
}
