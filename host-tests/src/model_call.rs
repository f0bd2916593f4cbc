//! A request to OpenAI or Anthropic that goes on whatever happens to its memory.

use crate::provider::with_memory;
use crate::wit::calls::{CallOutcome, OpenedCall, VendorCall};
use crate::wit::memories::Scope;
use crate::wit::turns::TurnOptions;
use crate::{Memory, Provider, call};

/// One request to a vendor's own API. A tool loop makes several for one turn.
#[must_use = "a call is saved when it is closed"]
pub struct ModelCall<'a> {
    /// What to send.
    pub request: VendorCall,
    /// This turn's block, and what went wrong. Its body has been moved to `request`.
    pub opened: OpenedCall,
    /// The caller's own body, while another is being tried.
    own: Option<String>,
    outcome: CallOutcome,
    memory: Option<&'a mut Memory>,
    scope: &'a Scope,
}

impl<'a> ModelCall<'a> {
    /// Adds the caller's memory to the request. If there is none, or it fails, the request stays as it is.
    pub fn open<Access>(
        provider: &'a mut impl Provider<Access>,
        access: &Access,
        scope: &'a Scope,
        mut request: VendorCall,
        options: Option<&TurnOptions>,
    ) -> Self {
        let (memory, mut opened) =
            match with_memory(provider, access, |it| call!(it, call_open_call(scope, &request, options))) {
                Ok((memory, opened)) => (Some(memory), opened),
                Err(errors) => (None, OpenedCall { errors, ..OpenedCall::default() }),
            };
        let own = opened.body.take().map(|body| std::mem::replace(&mut request.body, body));
        let outcome = CallOutcome { reply: None, repaired: None, unedited: false };
        Self { request, opened, own, outcome, memory, scope }
    }

    /// Takes the body of a 400, 413 or 422. True if `request` has changed, and should be sent again.
    ///
    /// Refused thinking is left out. After any other refusal, the caller's own request is tried.
    pub fn retry(&mut self, refusal: &str) -> bool {
        if self.repair(refusal) {
            return true;
        }
        let Some(own) = self.own.take() else { return false };
        self.request.body = own;
        self.outcome = CallOutcome { reply: None, repaired: None, unedited: true };
        true
    }

    fn repair(&mut self, refusal: &str) -> bool {
        let Some(memory) = &mut self.memory else { return false };
        let repair = memory.reporting(|it| {
            it.enter(|plugin, store, _| {
                plugin.carryover_memory_blocks().call_repair_call(store, &self.request, refusal)
            })
        });
        let Ok(Some(repair)) = repair else { return false };
        (self.request.body, self.outcome.repaired) = (repair.body, Some(repair.until));
        true
    }

    /// Takes the whole body of the reply, or `None` if the request failed. It may block on the store.
    pub fn close(self, reply: Option<&str>) {
        if let Some(memory) = self.memory {
            let outcome = CallOutcome { reply: reply.map(Into::into), ..self.outcome };
            memory
                .reporting(|it| call!(it, call_close_call(self.scope, &self.opened.turn_id, &outcome)))
                .ok();
        }
    }
}
