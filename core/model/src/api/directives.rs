use carryover_directives::{Action, Directive, DirectiveKind};
use macro_rules_attribute::apply;

use super::Scope;
use crate::conversation::GAP;
use crate::{Data, Error, Input, Names};

#[apply(Input!)]
#[derive(Default)]
pub struct AddDirectiveRequest {
    pub scope: Scope,
    pub kind: DirectiveKind,
    pub text: String,
    /// Tool names, paths, commands, identifiers or error text. Any one of them fires the directive.
    pub triggers: Vec<String>,
    pub because: Option<String>,
    pub steps: Option<Vec<String>>,
    /// Stops a matching call until the model has seen the directive. It is not access control.
    pub hold: Option<bool>,
}

#[apply(Data!)]
pub struct AddedDirective {
    pub directive: Directive,
}

#[apply(Data!)]
pub struct Directives {
    /// Oldest first.
    pub directives: Vec<Directive>,
}

/// Give `action`, `entities` or both.
#[apply(Input!)]
#[derive(Default)]
pub struct RecallDirectivesRequest {
    pub scope: Scope,
    pub action: Option<Action>,
    /// Further symbols to match, such as the files that a task is about.
    pub entities: Option<Vec<String>>,
    /// What the agent is trying to do. Only `judge` reads it.
    pub task: Option<String>,
    /// A team's scopes, whose directives are read too.
    pub shared_scopes: Option<Vec<Scope>>,
    /// Default: `retrieve`.
    pub mode: Option<DirectiveMode>,
    pub token_budget: Option<u32>,
}

/// How directives are chosen.
#[apply(Names!)]
pub enum DirectiveMode {
    /// By exact matching alone.
    Retrieve,
    /// By exact matching, and then by the host's `judge`.
    Compose,
}

#[apply(Data!)]
pub struct RecalledDirectives {
    /// Best first.
    pub directives: Vec<Directive>,
    /// As many of them as fit the budget, ready for a prompt. `""` for none.
    pub context: String,
}

#[apply(Input!)]
pub struct RenderDirectivesRequest {
    #[cfg_attr(feature = "ts", ts(type = "readonly Directive[]"))]
    pub directives: Vec<Directive>,
    pub token_budget: Option<u32>,
}

/// What `judge` is asked about. Secrets are already masked.
#[apply(Data!)]
pub struct JudgeInput {
    pub task: Option<String>,
    /// The name of the tool that is being called.
    pub tool: Option<String>,
    /// The exact matches, holds aside: the only directives that it may choose.
    pub directives: Vec<Directive>,
}

/// A tool call within a conversation.
#[apply(Input!)]
#[derive(Default)]
pub struct AdviceRequest {
    pub recall: RecallDirectivesRequest,
    /// The conversation's strings. Those with no frame of directives may be left out.
    pub texts: Option<Vec<String>>,
    /// An id that the calls which a model made at once share, and no others. Only one of them shows a directive.
    pub batch: Option<String>,
    /// Which call of the batch this is.
    pub place: Option<u32>,
    /// The name under which the advice is recorded for replay.
    pub call_id: Option<String>,
    /// When the wrapper began to wait, in milliseconds since 1970.
    pub started_at: Option<i64>,
}

/// What the model should read along with a tool call's outcome.
#[apply(Data!)]
#[derive(Default)]
pub struct Advice {
    /// The directives in `context`.
    pub directives: Vec<Directive>,
    /// `""` when there is nothing new to show.
    pub context: String,
    /// Set if the call must not run. The model gets this error, which includes `context`, in place of a result.
    pub held: Option<Error>,
}

impl Advice {
    /// The text of a tool's result or error as the model should read it. The block goes first, where a host that
    /// cuts a long result short leaves it.
    pub fn ahead_of(&self, outcome: &str) -> String {
        if self.context.is_empty() { outcome.to_owned() } else { [&self.context, GAP, outcome].concat() }
    }
}
