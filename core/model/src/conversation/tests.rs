use serde_json::{Value, json};

use super::*;

const CHAT: &str = "/v1/chat/completions";

fn rewritten(url: &str, body: &Value, injection: Injection) -> Value {
    let body = VendorBody::parse(url, &body.to_string()).unwrap().unwrap();
    let edits = body.read().1.edits(injection);
    serde_json::from_str(&body.rewrite(edits).unwrap()).unwrap()
}

fn without_thinking(messages: &[Value]) -> Vec<Value> {
    let (conversation, layout) = Conversation::read(messages, None);
    let gaps = vec![Gap { from: 0, until: conversation.end() }];
    let mut edited = messages.to_vec();
    layout
        .edits(Injection { gaps, ..Injection::default() })
        .into_iter()
        .for_each(|it| it.apply(&mut edited, "text"));
    edited
}

fn around(reply: Value) -> [Value; 3] {
    [json!({ "role": "user", "content": "a" }), reply, json!({ "role": "user", "content": "b" })]
}

#[test]
fn a_block_keeps_its_form_whichever_the_message_has_now() {
    let part = |text| json!({ "type": "text", "text": text });
    for (content, joined, expected) in [
        (json!("hi"), vec![0], json!("hi\n\nB")),
        (json!([part("hi")]), vec![0], json!([part("hi\n\nB")])),
        (json!("hi"), vec![], json!([part("hi"), part("B")])),
        (json!([part("hi")]), vec![], json!([part("hi"), part("B")])),
    ] {
        let body = json!({ "messages": [{ "role": "user", "content": content }] });
        let injection = Injection { blocks: vec![(0, "B".into())], joined, ..Injection::default() };
        assert_eq!(rewritten(CHAT, &body, injection)["messages"][0]["content"], expected);
    }
}

#[test]
fn only_claudes_reasoning_details_are_signed_thinking() {
    for (detail, is_signed) in [
        (json!({ "type": "reasoning.text", "signature": "s", "format": "anthropic-claude-v1" }), true),
        (json!({ "type": "reasoning.encrypted", "data": "d" }), true),
        (json!({ "type": "reasoning.text", "text": "t" }), false),
        (json!({ "type": "reasoning.encrypted", "data": "d", "format": "google-gemini-v1" }), false),
    ] {
        let messages = around(json!({ "role": "assistant", "content": "ok", "reasoning_details": [detail] }));
        let bare = around(json!({ "role": "assistant", "content": "ok" }));
        assert_eq!(without_thinking(&messages), if is_signed { &bare } else { &messages });
    }
}

#[test]
fn bedrocks_redacted_content_is_signed_thinking() {
    let text = json!({ "type": "text", "text": "ok" });
    for provider in ["bedrock", "amazonBedrock"] {
        let thought =
            json!({ "type": "reasoning", "providerOptions": { provider: { "redactedContent": "r" } } });
        let messages = around(json!({ "role": "assistant", "content": [thought, text] }));
        assert_eq!(without_thinking(&messages)[1]["content"], json!([text]));
    }
}

#[test]
fn a_compaction_hides_what_came_before_unless_it_failed() {
    let reply = |part| json!({ "role": "assistant", "content": [part] });
    for (item, compacted) in [
        (reply(json!({ "type": "compaction", "content": "So far…" })), 1),
        (reply(json!({ "type": "text", "providerOptions": { "anthropic": { "type": "compaction" } } })), 1),
        (json!({ "type": "compaction", "encrypted_content": "e" }), 1),
        (reply(json!({ "type": "compaction", "content": null })), 0),
    ] {
        assert_eq!(Conversation::read(&around(item), None).0.compacted, compacted);
    }
}

#[test]
fn a_response_goes_on_only_for_calls_that_the_app_runs() {
    let item = |kind, id: Value| json!({ "type": kind, "call_id": id });
    let search = |side| json!({ "type": "tool_search_call", "call_id": "c", "execution": side });
    for (output, ending) in [
        (json!([item("tool_search_call", Value::Null)]), Ending::Final),
        (json!([search("server")]), Ending::Final),
        (json!([item("shell_call", "c".into()), item("shell_call_output", "c".into())]), Ending::Final),
        (json!([search("client")]), Ending::ToolCalls),
        (json!([item("shell_call", "c".into())]), Ending::ToolCalls),
        (
            json!([item("function_call", "d".into()), item("shell_call_output", "c".into())]),
            Ending::ToolCalls,
        ),
    ] {
        let body = json!({ "object": "response", "status": "completed", "output": output }).to_string();
        assert_eq!(Answer::read(Some(&RawAnswer::Vendor(body))).ending, ending, "{output}");
    }
}
