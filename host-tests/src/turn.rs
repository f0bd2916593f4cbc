//! A turn that goes on whatever happens to its memory.

use crate::wit::errors::{Error, Problem};
use crate::wit::memories::{Role, Scope};
use crate::wit::turns::{BegunTurn, ChatMessage, Context};
use crate::{Memory, call};

/// Why a provider could not choose.
pub type ProviderError = Box<dyn std::error::Error>;

/// Chooses a memory for each caller. It is asked once a turn.
pub trait Provider<Access> {
    /// The caller's memory, or `None` to go without.
    fn memory_for_access(&mut self, access: &Access) -> Result<Option<&mut Memory>, ProviderError>;
}

/// The same memory for everyone.
impl<Access> Provider<Access> for Memory {
    fn memory_for_access(&mut self, _: &Access) -> Result<Option<&mut Memory>, ProviderError> {
        Ok(Some(self))
    }
}

/// An app in which memory is optional.
impl<Access, P: Provider<Access>> Provider<Access> for Option<P> {
    fn memory_for_access(&mut self, access: &Access) -> Result<Option<&mut Memory>, ProviderError> {
        self.as_mut().map_or(Ok(None), |provider| provider.memory_for_access(access))
    }
}

/// One request to a model.
#[must_use = "a turn is saved when it is finished"]
pub struct Turn<'a> {
    /// The messages to send, this turn's block, and what went wrong.
    pub begun: BegunTurn,
    memory: Option<&'a mut Memory>,
    scope: &'a Scope,
}

impl<'a> Turn<'a> {
    /// Adds the caller's memory to `messages`. If there is none, or it fails, they stay as they are.
    pub fn begin<Access>(
        provider: &'a mut impl Provider<Access>,
        access: &Access,
        scope: &'a Scope,
        messages: &[ChatMessage],
    ) -> Self {
        let without_memory = |error: Option<Error>| {
            let context =
                Context { content: String::new(), memory_ids: vec![], estimated_tokens: 0, dropped: vec![] };
            let (messages, errors) = (messages.to_vec(), error.into_iter().collect());
            Self {
                begun: BegunTurn { messages, context, turn_id: String::new(), errors },
                memory: None,
                scope,
            }
        };
        match provider.memory_for_access(access) {
            Ok(Some(memory)) => match call!(memory, call_begin_turn(scope, messages, None)) {
                Ok(begun) => Self { begun, memory: Some(memory), scope },
                Err(trap) => {
                    memory.report(trap.clone());
                    without_memory(Some(trap))
                }
            },
            Ok(None) => without_memory(None),
            Err(cause) => without_memory(Some(Error::HookFailed(Problem {
                message: format!("The provider failed: {cause}."),
                hint: "Check `memory_for_access`.".into(),
            }))),
        }
    }

    /// Saves the turn, which may block on the store, so reply to the user first. `None` says that the model failed.
    pub fn finish(self, answer: Option<&str>) {
        let Some(memory) = self.memory else { return };
        call!(memory, call_finish_turn(self.scope, &self.begun.turn_id, answer))
            .unwrap_or_else(|trap| memory.report(trap));
    }
}

impl Scope {
    /// The scope of a user who has no tenant and no workspace.
    pub fn user(id: &str) -> Self {
        Self { user_id: id.into(), workspace_id: None, tenant_id: None, session_id: None, agent_id: None }
    }
}

impl ChatMessage {
    /// A message with one part.
    pub fn new(role: Role, text: &str) -> Self {
        Self { role, parts: vec![text.into()] }
    }
}
