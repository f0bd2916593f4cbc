//! Reads what a model answered to one call.

use carryover_text::Digest;
use macro_rules_attribute::apply;
use serde_json::Value;

use super::ai_sdk::stored_as;
use super::parts::{field, id_mark, is_text, marks_of, text_mark};
use crate::{Data, Names, Wire};

/// An answer, in the shape in which a wrapper saw it.
#[apply(Wire!)]
pub enum RawAnswer {
    /// The parts of an AI SDK result or stream, and one of the type `call` that has the call's `providerOptions`.
    /// Only the fields in [`super::FIELDS`] are read.
    AiSdk(#[cfg_attr(feature = "ts", ts(type = "readonly object[]"))] Vec<Value>),
    /// The body of an OpenAI or Anthropic reply, as JSON or as server-sent events.
    Vendor(String),
    /// Already read.
    Read(Answer),
    /// The answer to the caller's own request, which was sent because the edited one was refused.
    Unedited(Box<RawAnswer>),
}

/// An answer, whatever its shape.
#[apply(Data!)]
#[derive(Default)]
pub struct Answer {
    pub text: String,
    /// What will tell this answer from another when it comes back as history.
    pub marks: Vec<Digest>,
    pub ending: Ending,
    /// The mark of the id under which the provider holds it.
    pub id: Option<Digest>,
    /// Whether the request that it answers had none of our edits.
    #[serde(default)]
    pub is_unedited: bool,
}

#[apply(Names!)]
#[derive(Default)]
pub enum Ending {
    /// The turn is over.
    Final,
    /// The model waits for tool results.
    ToolCalls,
    /// The call failed or was aborted, and may be tried again.
    #[default]
    Failed,
}

impl Answer {
    /// A call that gave no answer has failed.
    pub fn read(raw: Option<&RawAnswer>) -> Self {
        match raw {
            Some(RawAnswer::AiSdk(parts)) => Self::from_ai_sdk(parts),
            Some(RawAnswer::Vendor(body)) => super::vendor_reply::read(body),
            Some(RawAnswer::Read(answer)) => answer.clone(),
            Some(RawAnswer::Unedited(raw)) => Self { is_unedited: true, ..Self::read(Some(raw)) },
            None => Self::default(),
        }
    }

    /// An answer with this text, and these marks besides its text's own.
    pub fn new(text: String, mut marks: Vec<Digest>, ending: Ending) -> Self {
        marks.extend(text_mark(&text));
        Self { text, marks, ending, ..Self::default() }
    }

    fn from_ai_sdk(parts: &[Value]) -> Self {
        let (mut text, mut marks, mut ending) = (String::new(), Vec::new(), Ending::Final);
        for part in parts {
            match field(part, "type") {
                "error" => return Self::default(),
                "finish" if was_cut_short(part) => return Self::default(),
                "text-delta" => text += field(part, "delta"),
                _ if is_text(part) => text += field(part, "text"),
                "tool-call" | "response-metadata" | "reasoning" | "reasoning-start" | "reasoning-delta"
                | "reasoning-end" => marks.extend(marks_of(part)),
                "call" => marks.extend(stored_as(&part["providerOptions"]).as_str().map(id_mark)),
                _ => {}
            }
            if field(part, "type") == "tool-call" && part.get("providerExecuted") != Some(&Value::Bool(true))
            {
                ending = Ending::ToolCalls;
            }
        }
        marks.dedup();
        Self::new(text, marks, ending)
    }
}

/// The reason is a string in `ai` 5, and an object later.
fn was_cut_short(finish: &Value) -> bool {
    let reason = finish.get("finishReason").map(|reason| reason.as_str().unwrap_or(field(reason, "unified")));
    matches!(reason, Some("error" | "interrupted"))
}
