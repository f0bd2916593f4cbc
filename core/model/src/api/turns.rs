use carryover_search::RetrievalProfile;
use carryover_text::Digest;
use macro_rules_attribute::apply;
use serde_json::Value;

use super::{Context, RecallMode, Scope};
use crate::conversation::{AiSdkCall, Edit, Position, RawAnswer};
use crate::{Data, Input, Names};

/// Where the block goes.
#[apply(Names!)]
#[derive(Default)]
pub enum Placement {
    /// On the user's message, and replayed there, which keeps the prompt cache.
    #[default]
    User,
    /// After the system prompt, fresh for each turn.
    System,
}

#[apply(Input!)]
#[derive(Default)]
pub struct TurnOptions {
    /// The name under which the user's words are kept.
    pub subject: Option<String>,
    /// The user's own words in this call, if the app has wrapped them in other text.
    pub user_text: Option<String>,
    /// Scopes whose memories are read too, and never written.
    pub shared_scopes: Option<Vec<Scope>>,
    /// The user's IANA time zone, such as `Europe/Lisbon`. It tells on which day something was said.
    pub time_zone: Option<String>,
    pub token_budget: Option<u32>,
    pub placement: Option<Placement>,
    pub retrieval_profile: Option<RetrievalProfile>,
    pub recall: Option<RecallMode>,
    /// False adds no new memory. Earlier blocks are still replayed, so that the prompt's start holds.
    pub inject: Option<bool>,
    /// False writes nothing of this turn to memory.
    pub capture: Option<bool>,
}

/// What a wrapper was made with.
#[apply(Input!)]
pub struct WrapperDefaults {
    pub scope: Option<Scope>,
    pub options: TurnOptions,
}

impl TurnOptions {
    /// The options of a call for `scope`, with the wrapper's where it has none. A wrapper's name, time zone and
    /// shared scopes are those of its own user, if it has one, and no call for anybody else gets them.
    pub fn of_call(scope: Option<&Scope>, call: Option<&Self>, wrapper: Option<&WrapperDefaults>) -> Self {
        let call = call.cloned().unwrap_or_default();
        let Some(WrapperDefaults { scope: own, options }) = wrapper else { return call };
        let is_theirs = own.as_ref().is_none_or(|own| {
            scope.is_some_and(|scope| scope.user_id == own.user_id && scope.tenant_id == own.tenant_id)
        });
        let personal = if is_theirs { options.clone() } else { Self::default() };
        Self {
            subject: call.subject.or(personal.subject),
            user_text: call.user_text,
            shared_scopes: call.shared_scopes.or(personal.shared_scopes),
            time_zone: call.time_zone.or(personal.time_zone),
            token_budget: call.token_budget.or(options.token_budget),
            placement: call.placement.or(options.placement),
            retrieval_profile: call.retrieval_profile.or(options.retrieval_profile),
            recall: call.recall.or(options.recall),
            inject: call.inject.or(options.inject),
            capture: call.capture.or(options.capture),
        }
    }
}

#[apply(Input!)]
#[derive(Default)]
pub struct BeginTurnRequest {
    pub scope: Scope,
    /// The whole conversation, as the AI SDK, OpenAI or Anthropic take it, without earlier blocks.
    #[cfg_attr(feature = "ts", ts(type = "readonly object[]"))]
    pub messages: Vec<Value>,
    pub options: Option<TurnOptions>,
}

#[apply(Data!)]
pub struct BegunTurn {
    /// What to send to the model.
    #[cfg_attr(feature = "ts", ts(type = "object[]"))]
    pub messages: Vec<Value>,
    /// This turn's block.
    pub context: Context,
    /// For `finishTurn`. `""` when there is no turn to finish.
    pub turn_id: String,
}

#[apply(Input!)]
#[derive(Default)]
pub struct FinishTurnRequest {
    pub scope: Scope,
    pub turn_id: String,
    /// The model's whole answer. Leave it out if the turn failed.
    pub assistant_text: Option<String>,
}

/// One model call, as a wrapper sees it before it is sent.
#[apply(Input!)]
#[derive(Default)]
pub struct OpenStepRequest {
    pub scope: Option<Scope>,
    /// Only the fields in [`crate::conversation::FIELDS`] are read.
    #[cfg_attr(feature = "ts", ts(type = "readonly object[]"))]
    pub messages: Vec<Value>,
    pub options: Option<TurnOptions>,
    pub wrapper: Option<WrapperDefaults>,
    /// The id under which the provider holds the earlier messages. `ai_sdk` tells that by itself.
    pub held_by: Option<String>,
    pub ai_sdk: Option<AiSdkCall>,
    /// Whether the wrapper can send the call again if its signed thinking is refused.
    pub can_repair: Option<bool>,
    /// When the wrapper began to wait, in milliseconds since the epoch.
    pub started_at: Option<i64>,
}

#[apply(Data!)]
#[derive(Default)]
pub struct OpenedStep {
    /// To apply in this order. Messages may hold objects that JSON cannot carry, so the wrapper edits its own.
    pub edits: Vec<Edit>,
    pub context: Context,
    /// `""` when there is no turn to finish.
    pub turn_id: String,
    /// False for a retry, and for the later steps of a tool loop.
    pub fresh: bool,
}

/// The same call, once the model has answered or failed.
#[apply(Input!)]
pub struct CloseStepRequest {
    pub scope: Option<Scope>,
    pub turn_id: String,
    /// Absent if the call failed or was aborted.
    pub answer: Option<RawAnswer>,
    /// From the repair, if there was one.
    pub repaired: Option<Position>,
}

#[apply(Data!)]
pub struct ClosedStep {
    /// False while a retry or another step of a tool loop may follow.
    pub finished: bool,
    /// The key of the turn's next call, should that name this reply instead of resending the conversation.
    pub next_key: Option<Digest>,
}

/// A call that the model's vendor refused.
#[apply(Input!)]
pub struct RepairRequest {
    /// As they were sent.
    #[cfg_attr(feature = "ts", ts(type = "readonly object[]"))]
    pub messages: Vec<Value>,
    /// The text of the vendor's error.
    pub error: String,
}

/// How to make a refused call acceptable.
#[apply(Data!)]
pub struct Repair {
    pub edits: Vec<Edit>,
    /// Where the thinking that is left out ends.
    pub until: Position,
}

/// A request to OpenAI's chat completions or Responses, or to Anthropic's messages.
#[apply(Input!)]
#[derive(Default)]
pub struct VendorCall {
    /// The end of its path tells the API.
    pub url: String,
    /// JSON.
    pub body: String,
}

/// As [`OpenStepRequest`], for a vendor's own request body.
#[apply(Input!)]
#[derive(Default)]
pub struct OpenVendorCallRequest {
    pub scope: Option<Scope>,
    pub call: VendorCall,
    pub options: Option<TurnOptions>,
    pub wrapper: Option<WrapperDefaults>,
    pub can_repair: Option<bool>,
    pub started_at: Option<i64>,
    /// Whether another wrapper has edited the body, so that a block in it is not the caller's.
    pub is_stacked: Option<bool>,
}

#[apply(Data!)]
#[derive(Default)]
pub struct OpenedVendorCall {
    /// The body to send instead, unless the caller's is to go out as it is.
    pub body: Option<String>,
    pub context: Context,
    /// `""` when there is no turn to finish.
    pub turn_id: String,
    /// False for a retry, and for the later steps of a tool loop.
    pub fresh: bool,
}

#[apply(Input!)]
pub struct RepairVendorCallRequest {
    /// As it was sent.
    pub call: VendorCall,
    /// The body of the vendor's error.
    pub error: String,
}

#[apply(Data!)]
pub struct VendorRepair {
    pub body: String,
    /// Where the thinking that is left out ends.
    pub until: Position,
}
