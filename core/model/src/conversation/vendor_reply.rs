//! Reads the reply of OpenAI's or Anthropic's own API, whole or streamed.

use carryover_text::Digest;
use serde_json::Value;

use super::parts::{field, id_mark, is_text, items, marks_of};
use super::{Answer, Ending, text_of};
use crate::json;

/// What the last event of a stream holds. A client may stop reading there, without closing the stream.
pub const STREAM_ENDS: [&str; 4] = [
    "\ndata: [DONE]",
    "\nevent: message_stop",
    "\nevent: response.completed",
    "\nevent: response.incomplete",
];

/// An answer that never says why it stopped was cut off, and counts as failed.
pub(super) fn read(body: &str) -> Answer {
    let mut reader = Reader::default();
    if body.trim_start().starts_with('{') {
        reader.event(&json::parse(body).unwrap_or_default());
    } else {
        for data in body.lines().filter_map(|line| line.strip_prefix("data:")) {
            reader.event(&json::parse(data).unwrap_or_default());
        }
    }
    let ending = match reader {
        Reader { stopped: false, .. } | Reader { failed: true, .. } => return Answer::default(),
        Reader { goes_on: true, .. } => Ending::ToolCalls,
        _ => Ending::Final,
    };
    reader.marks.extend(reader.id);
    Answer { id: reader.id, ..Answer::new(reader.text, reader.marks, ending) }
}

#[derive(Default)]
struct Reader {
    text: String,
    marks: Vec<Digest>,
    id: Option<Digest>,
    stopped: bool,
    goes_on: bool,
    failed: bool,
}

impl Reader {
    fn event(&mut self, event: &Value) {
        self.failed |= !event["error"].is_null();
        match field(event, "type") {
            "error" | "response.failed" => self.failed = true,
            "message" => self.message(event),
            "message_start" => self.message(&event["message"]),
            "content_block_start" => self.part(&event["content_block"]),
            "content_block_delta" | "message_delta" => self.delta(&event["delta"]),
            "response.completed" | "response.incomplete" => self.response(&event["response"]),
            _ if field(event, "object") == "response" => self.response(event),
            // With several choices, the app most likely goes on from the first.
            _ => items(&event["choices"])
                .iter()
                .filter(|it| it["index"].as_u64().unwrap_or(0) == 0)
                .for_each(|it| self.choice(it)),
        }
    }

    fn part(&mut self, part: &Value) {
        self.marks.extend(marks_of(part));
        if is_text(part) {
            self.text += field(part, "text");
        }
    }

    fn message(&mut self, message: &Value) {
        self.id = Some(id_mark(field(message, "id")));
        items(&message["content"]).iter().for_each(|part| self.part(part));
        self.stop(field(message, "stop_reason"));
    }

    fn delta(&mut self, delta: &Value) {
        self.text += field(delta, "text");
        self.marks.extend(marks_of(delta));
        self.stop(field(delta, "stop_reason"));
    }

    fn stop(&mut self, reason: &str) {
        self.stopped |= !reason.is_empty();
        self.goes_on |= matches!(reason, "tool_use" | "pause_turn");
    }

    fn choice(&mut self, choice: &Value) {
        let message = choice.get("message").unwrap_or(&choice["delta"]);
        self.text += &text_of(&message["content"]);
        let calls = items(&message["tool_calls"]);
        calls.iter().for_each(|call| self.part(call));
        self.goes_on |= !calls.is_empty();
        self.stop(field(choice, "finish_reason"));
    }

    fn response(&mut self, response: &Value) {
        self.id = Some(id_mark(field(response, "id")));
        self.marks.extend(marks_of(&response["conversation"]));
        let output = items(&response["output"]);
        for item in output {
            self.marks.extend(marks_of(item));
            if field(item, "type") == "message" {
                self.text += &text_of(&item["content"]);
            }
            self.goes_on |= waits_for_app(item, output);
        }
        self.stopped = !matches!(field(response, "status"), "failed" | "cancelled");
    }
}

/// Whether an item of a response is a call that the app has to answer. Of those that OpenAI runs itself, some have
/// no `call_id`, and the others have their result in the same response.
fn waits_for_app(item: &Value, output: &[Value]) -> bool {
    let id = field(item, "call_id");
    let is_result =
        |other: &Value| field(other, "call_id") == id && field(other, "type").ends_with("_output");
    let is_hosted = id.is_empty() || field(item, "execution") == "server" || output.iter().any(is_result);
    !is_hosted || field(item, "type") == "mcp_approval_request"
}
