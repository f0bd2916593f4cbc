//! A turn that goes on whatever happens to its memory.

use crate::provider::with_memory;
use crate::wit::memories::Scope;
use crate::wit::turns::{BegunTurn, TurnOptions};
use crate::{Memory, Provider, call};

/// One answer from a model, for a host that has a list of messages.
#[must_use = "a turn is saved when it is finished"]
pub struct Turn<'a> {
    /// The messages to send, this turn's block, and what went wrong.
    pub begun: BegunTurn,
    memory: Option<&'a mut Memory>,
    scope: &'a Scope,
}

impl<'a> Turn<'a> {
    /// Adds the caller's memory to a JSON list of messages. If there is none, or it fails, they stay as they are.
    pub fn begin<Access>(
        provider: &'a mut impl Provider<Access>,
        access: &Access,
        scope: &'a Scope,
        messages: &str,
        options: Option<&TurnOptions>,
    ) -> Self {
        match with_memory(provider, access, |it| call!(it, call_begin_turn(scope, messages, options))) {
            Ok((memory, begun)) => Self { begun, memory: Some(memory), scope },
            Err(errors) => {
                let begun = BegunTurn { messages: messages.into(), errors, ..BegunTurn::default() };
                Self { begun, memory: None, scope }
            }
        }
    }

    /// Saves the turn, which may block on the store, so reply to the user first. `None` says that the model failed.
    pub fn finish(self, answer: Option<&str>) {
        if let Some(memory) = self.memory {
            memory.reporting(|it| call!(it, call_finish_turn(self.scope, &self.begun.turn_id, answer))).ok();
        }
    }
}
