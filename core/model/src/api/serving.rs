use macro_rules_attribute::apply;
use serde_json::Value;

use super::{Context, Scope, TurnOptions};
use crate::conversation::{Conversation, Injection};
use crate::{Data, Input};

/// An HTTP request. A host sends it first without its body, and reads that only once it is asked to.
#[apply(Input!)]
#[derive(Default)]
pub struct HttpCall {
    /// What `authenticate` gave.
    #[cfg_attr(feature = "ts", ts(type = "unknown"))]
    pub grant: Value,
    pub method: String,
    pub path: String,
    pub content_type: String,
    /// How many bytes of the body were read or announced.
    pub received: Option<u32>,
    /// Absent if it is past the limit, or is not UTF-8.
    pub body: Option<String>,
    /// Stops before the operation runs, so that a provider can be asked for the memory.
    pub dry_run: Option<bool>,
    /// Given for a call that is meant for a model's vendor, whose `path` is then the vendor's. Names are in lower
    /// case, and each character of a value is one byte.
    pub proxied_headers: Option<Vec<(String, String)>>,
    /// The names of further headers that may go on to the vendor.
    pub pass_headers: Option<Vec<String>>,
}

/// The response, or with status 100 the leave to go on.
#[apply(Data!)]
#[derive(Default)]
pub struct HttpAnswer {
    pub status: u32,
    /// JSON. After a dry run, it is whose memory the request is for.
    pub body: String,
    /// The most bytes of the body to read.
    pub limit: u32,
    /// For a call that may go on to a vendor.
    pub passage: Option<Passage>,
}

/// Whose memory a proxied call gets, and which of its headers go on with it.
#[apply(Data!)]
pub struct Passage {
    pub scope: Scope,
    pub headers: Vec<(String, String)>,
}

/// One model call, without its system prompt, tool results and attachments.
#[apply(Input!)]
pub struct PlanTurnRequest {
    pub scope: Scope,
    pub conversation: Conversation,
    pub options: Option<TurnOptions>,
    /// Whether the client can send the call again if its signed thinking is refused.
    pub can_repair: Option<bool>,
    /// The most tokens of blocks that the client will carry, by the built-in estimate.
    pub replay_budget: Option<u32>,
}

/// What one model call is to be shown.
#[apply(Data!)]
#[derive(Default)]
pub struct Plan {
    pub injection: Injection,
    /// This turn's block.
    pub context: Context,
    /// `""` when there is no turn to finish.
    pub turn_id: String,
    /// Whether this call began its turn.
    pub fresh: bool,
    /// Whether a server's store or hook failed, so that memory may be missing.
    pub degraded: bool,
}
