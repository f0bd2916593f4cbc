//! The core's bindings for JavaScript.
//!
//! Every export is synchronous and none calls back, so that the driver can catch a trap. Requests and steps
//! cross as JSON text, which for large values is faster than building them field by field.

use carryover_core::api::parse;
use carryover_core::{Error, ErrorCode, Failure, Reply, Step, TaskId, Timestamp};
use wasm_bindgen::prelude::*;

/// One engine, or the reason why it could not start, which then answers every request.
#[wasm_bindgen]
pub struct Engine(Result<carryover_core::Engine, Error>);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(config: &str) -> Self {
        let no_entropy =
            |_| Error::new(ErrorCode::Unsupported, "This runtime has no `crypto.getRandomValues`.");
        Self(
            parse(config).and_then(|config| {
                carryover_core::Engine::new(config, getrandom::u64().map_err(no_entropy)?)
            }),
        )
    }

    pub fn start(&mut self, now: f64, request: &str) -> Result<String, JsError> {
        self.step(|engine| Ok(engine.start(Timestamp(now as i64), parse(request)?)))
    }

    pub fn resume(&mut self, now: f64, task: TaskId, reply: JsValue) -> Result<String, JsError> {
        let reply = serde_wasm_bindgen::from_value(reply).unwrap_or_else(|_| {
            Reply::Failed(Failure { message: "its answer has the wrong shape".to_owned(), code: None })
        });
        self.step(|engine| Ok(engine.resume(Timestamp(now as i64), task, reply)))
    }

    #[wasm_bindgen(js_name = isIdle)]
    pub fn is_idle(&self) -> bool {
        self.0.as_ref().map_or(true, carryover_core::Engine::is_idle)
    }
}

impl Engine {
    fn step(
        &mut self,
        run: impl FnOnce(&mut carryover_core::Engine) -> Result<Step, Error>,
    ) -> Result<String, JsError> {
        let step = self.0.as_mut().map_err(|error| error.clone()).and_then(run).unwrap_or_else(Step::failed);
        Ok(serde_json::to_string(&step)?)
    }
}
