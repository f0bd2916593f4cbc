//! Whole conversations, as the requests that go to a vendor.

use carryover_core::Digest;
use carryover_host::{Memory, ModelCall, SqliteStore, call};
use serde_json::{Value, json};

use crate::support::{ada, config, open, remember, stored_texts, with_store};
use crate::wit::calls::VendorCall;
use crate::wit::errors::Error;

const FACT: &str = "My sister Maya lives in Lisbon.";
const QUESTION: &str = "What is the weather where my sister lives?";

fn knowing_memory() -> (Memory, String) {
    let mut memory = open(config(), with_store(SqliteStore::in_memory()));
    let id = remember(&mut memory, FACT);
    (memory, id)
}

/// Stands in for Anthropic: it signs its thinking with all that came before, and calls a tool when asked a question.
fn anthropic(body: &str) -> Result<Value, &'static str> {
    let body: Value = serde_json::from_str(body).unwrap();
    let messages = body["messages"].as_array().unwrap();
    let signature = |before: usize| Digest::of(&[&json!(messages[..before]).to_string()]).to_string();
    for (index, message) in messages.iter().enumerate() {
        if message["content"][0]["signature"].as_str().is_some_and(|signed| signed != signature(index)) {
            return Err(
                r#"{"error":{"message":"The thinking block is bound to a different conversation."}}"#,
            );
        }
    }
    let id = format!("id_{}", messages.len());
    let thinking = json!({ "type": "thinking", "thinking": "Hmm.", "signature": signature(messages.len()) });
    let (part, stop) = match messages.last().unwrap().to_string().contains(QUESTION) {
        true => (json!({ "type": "tool_use", "id": id, "name": "weather", "input": {} }), "tool_use"),
        false => (json!({ "type": "text", "text": "It is sunny." }), "end_turn"),
    };
    Ok(json!({ "type": "message", "id": id, "content": [thinking, part], "stop_reason": stop }))
}

/// Adds a user message and the answer to the history. Gives the bodies that were sent.
fn send(memory: &mut Memory, history: &mut Vec<Value>, content: Value) -> Vec<String> {
    history.push(json!({ "role": "user", "content": content }));
    let body = json!({ "model": "claude", "messages": history }).to_string();
    let (scope, request) = (ada(), VendorCall { url: "/v1/messages".into(), body });
    let mut call = ModelCall::open(memory, &(), &scope, request, None);
    assert_eq!(call.opened.errors, []);

    let mut sent = vec![call.request.body.clone()];
    while anthropic(&call.request.body).is_err_and(|refusal| call.retry(refusal)) {
        sent.push(call.request.body.clone());
    }
    let reply = anthropic(&call.request.body).unwrap();
    call.close(Some(&reply.to_string()));
    history.push(json!({ "role": "assistant", "content": reply["content"] }));
    sent
}

/// A question, a tool call, its result and an answer.
fn tool_loop(memory: &mut Memory) -> (Vec<Value>, Vec<String>) {
    let mut history = Vec::new();
    let mut sent = send(memory, &mut history, QUESTION.into());
    let result =
        json!([{ "type": "tool_result", "tool_use_id": "id_1", "content": "I am a sunny day in Porto." }]);
    sent.extend(send(memory, &mut history, result));
    (history, sent)
}

#[test]
fn a_block_is_replayed_through_a_tool_loop_so_signed_thinking_stays_valid() {
    let (mut memory, _) = knowing_memory();
    let (mut history, mut sent) = tool_loop(&mut memory);
    sent.extend(send(&mut memory, &mut history, "I keep two beehives on my roof.".into()));

    let counts = |text| sent.iter().map(|body| body.matches(text).count()).collect::<Vec<_>>();
    assert_eq!((counts(FACT), counts("signature")), (vec![1, 1, 1], vec![0, 1, 2]));
    assert_eq!(stored_texts(&mut memory), [FACT, "I keep two beehives on my roof."]);
}

#[test]
fn an_erasure_takes_the_thinking_that_followed_the_memory_with_it() {
    let (mut memory, id) = knowing_memory();
    let (mut history, _) = tool_loop(&mut memory);
    call!(memory, call_forget(&ada(), &id)).unwrap().unwrap();

    let sent = send(&mut memory, &mut history, "Thanks!".into());
    let accepted = sent.last().unwrap();
    assert!(
        !sent.concat().contains("Lisbon") && !accepted.contains("signature") && accepted.contains("tool_use")
    );
}

#[test]
fn refused_thinking_is_repaired_once_and_stays_out() {
    let (mut history, _) = tool_loop(&mut knowing_memory().0);
    // This memory has no record of the block that the thinking was signed with.
    let mut other = open(config(), with_store(SqliteStore::in_memory()));

    let sent = send(&mut other, &mut history, "Thanks!".into());
    assert!(
        matches!(&sent[..], [refused, mended] if refused.contains("signature") && !mended.contains("signature"))
    );
    let sent = send(&mut other, &mut history, "Goodbye!".into());
    assert!(matches!(&sent[..], [body] if body.matches("signature").count() == 1), "{sent:?}");
}

#[test]
fn history_that_the_vendor_holds_is_not_shown_the_same_memory_twice() {
    let ((mut memory, _), scope) = (knowing_memory(), ada());
    let mut ask = |id: &str, previous: Option<&str>, input: &str| {
        let body = json!({ "input": input, "previous_response_id": previous }).to_string();
        let call =
            ModelCall::open(&mut memory, &(), &scope, VendorCall { url: "/responses".into(), body }, None);
        let is_shown = call.request.body.contains(FACT);
        let output = json!([{ "type": "message", "content": [{ "type": "output_text", "text": "Sunny." }] }]);
        call.close(Some(&json!({ "object": "response", "id": id, "output": output }).to_string()));
        is_shown
    };
    assert!(ask("resp_1", None, QUESTION));
    assert!(!ask("resp_2", Some("resp_1"), "What should I bring my sister?"));
    assert!(ask("resp_3", None, "What should I bring my sister?"));
}

#[test]
fn a_refused_edit_gives_way_to_the_callers_own_request_and_is_not_replayed() {
    let ((mut memory, _), scope) = (knowing_memory(), ada());
    let mut history = vec![json!({ "role": "user", "content": "Where does my sister live?" })];
    let own = VendorCall { url: "/v1/messages".into(), body: json!({ "messages": history }).to_string() };
    let mut call = ModelCall::open(&mut memory, &(), &scope, own.clone(), None);
    assert!(call.request.body.contains(FACT));
    assert!(call.retry("The prompt is too long."));
    assert_eq!(call.request, own);
    assert!(!call.retry("The prompt is too long."));

    let reply = anthropic(&own.body).unwrap();
    call.close(Some(&reply.to_string()));
    history.push(json!({ "role": "assistant", "content": reply["content"] }));
    let sent = send(&mut memory, &mut history, "Thanks!".into());
    assert!(matches!(&sent[..], [body] if body.contains("signature")), "{sent:?}");
}

#[test]
fn a_request_that_memory_cannot_read_goes_out_as_it_is() {
    let ((mut memory, _), scope) = (knowing_memory(), ada());
    let mut errors = |url: &str, body: &str| {
        let request = VendorCall { url: url.into(), body: body.into() };
        let mut call = ModelCall::open(&mut memory, &(), &scope, request.clone(), None);
        assert!(!call.retry("bound to a different conversation"));
        assert_eq!(call.request, request);
        call.opened.errors
    };
    assert_eq!(errors("/v1/embeddings", &json!({ "input": QUESTION }).to_string()), []);
    assert!(matches!(errors("/v1/messages", "{\"cut")[..], [Error::InvalidInput(_)]));
}
