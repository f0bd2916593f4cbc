use carryover_core::directives::{Action, Directive, DirectiveKind};
use carryover_core::{Result, api, json};
use serde_json::Value;

use super::{IntoCore, IntoWit};
use crate::wit::directives as wit;

records! {
    wit::Directive = Directive { id, kind, text, triggers, because, steps, hold, at }
    wit::DirectiveQuery = api::RecallDirectivesRequest {
        scope, action, entities, task, shared_scopes, mode, token_budget
    }
    wit::RecalledDirectives = api::RecalledDirectives { directives, context }
    wit::Advice = api::Advice { directives, context, held }
}

enums! {
    wit::DirectiveKind = DirectiveKind { Lesson, Procedure }
    wit::DirectiveMode = api::DirectiveMode { Retrieve, Compose }
}

impl IntoCore<api::AdviceRequest> for wit::ParallelCall {
    fn into_core(self) -> Result<api::AdviceRequest> {
        Ok(api::AdviceRequest { batch: Some(self.batch), place: Some(self.place), ..Default::default() })
    }
}

/// A model sometimes writes arguments that are not JSON. They still name what the call would touch.
impl IntoCore<Action> for wit::Action {
    fn into_core(self) -> Result<Action> {
        let args = self.args.map(|args| json::parse(&args).unwrap_or(Value::String(args)));
        Ok(Action { tool: self.tool, args, output: self.output.map(Value::String) })
    }
}

impl IntoWit<wit::Action> for Action {
    fn into_wit(self) -> wit::Action {
        let text = |value: Value| value.as_str().map_or_else(|| json::to_string(&value), str::to_owned);
        wit::Action {
            tool: self.tool,
            args: self.args.as_ref().map(Value::to_string),
            output: self.output.map(text),
        }
    }
}
