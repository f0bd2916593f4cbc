//! The core's bindings for JavaScript.
//!
//! Every export is synchronous and none calls back, so that the driver can catch a trap. Progress goes out as
//! JavaScript values. What the app wrote comes in as JSON text, since reading its objects from here would run its
//! getters inside the call, and would pass over unknown fields.

mod rehearsal;
mod request;

use std::cell::Cell;

use carryover_core::json::{self, parse_input};
use carryover_core::store::PackedRows;
use carryover_core::{Error, ErrorCode, Failure, Progress, Reply, Table, TaskId, Timestamp};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// It is faster than the default.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local! {
    static TABLE: Cell<Option<Table>> = const { Cell::new(None) };
}

/// The word table comes as data, so that one binary serves the entries with it and without. False if it is damaged.
#[wasm_bindgen(js_name = setTable)]
pub fn set_table(bytes: Vec<u8>) -> bool {
    TABLE.set(Table::new(bytes.leak()));
    TABLE.get().is_some()
}

/// One engine, or the reason why it could not start, which then answers every request.
#[wasm_bindgen]
pub struct Engine(Result<carryover_core::Engine, Error>);

#[wasm_bindgen]
impl Engine {
    /// With no `seed`, one is drawn at random.
    #[wasm_bindgen(constructor)]
    pub fn new(config: &str, uses_table: bool, seed: Option<u32>) -> Self {
        let no_entropy =
            |_| Error::new(ErrorCode::Unsupported, "This runtime has no `crypto.getRandomValues`.");
        Self(parse_input(config).and_then(|config| {
            let seed = seed.map_or_else(getrandom::u64, |seed| Ok(seed.into())).map_err(no_entropy)?;
            carryover_core::Engine::with_table(config, seed, TABLE.get().filter(|_| uses_table))
        }))
    }

    pub fn start(&mut self, now: f64, request: &str) -> JsValue {
        self.advance(|engine| Ok(engine.start(Timestamp(now as i64), parse_input(request)?)))
    }

    /// A page's rows may come beside its JSON, as [`PackedRows`].
    pub fn resume(
        &mut self,
        now: f64,
        task: TaskId,
        reply: &str,
        sizes: Vec<f64>,
        bytes: Vec<u8>,
    ) -> JsValue {
        let mut reply = json::parse(reply).unwrap_or_else(|error| {
            let message = ["its answer has the wrong shape. ", &error.message].concat();
            Reply::Failed(Failure { message, code: None })
        });
        if let Reply::Read(page) | Reply::Select(page) = &mut reply {
            page.packed = PackedRows { sizes, bytes };
        }
        self.advance(|engine| Ok(engine.resume(Timestamp(now as i64), task, reply)))
    }

    /// The queued writes, for the request `requeue` to give to another engine.
    pub fn unsaved(&self) -> Option<String> {
        self.0.as_ref().ok()?.unsaved()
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
    fn advance(
        &mut self,
        run: impl FnOnce(&mut carryover_core::Engine) -> Result<Progress, Error>,
    ) -> JsValue {
        let progress = self.0.as_mut().map_err(|error| error.clone()).and_then(run);
        let progress = progress.unwrap_or_else(Progress::failed);
        // The serializer refuses a whole number past 2^53, which an app's own JSON may hold.
        let value = progress.serialize(&serde_wasm_bindgen::Serializer::json_compatible());
        value.unwrap_or_else(|_| js_sys::JSON::parse(&json::to_string(&progress)).unwrap_throw())
    }
}
