//! The plots that hold conversations.

use serde_json::{Value, json};

use super::memories::seed_memories;
use super::scenarios::{TOPICS, team};
use super::script::Script;

/// Only a request in chat withdraws anything in its plot, so this span comes of nothing else there.
pub const TAKEN_BACK: &str = r#""name":"withdrawal","scope":{"tenant":"acme","workspace":"chat""#;

fn some_options(script: &mut Script) -> Value {
    json!({
        "subject": "Ada",
        "placement": script.pick(&["user", "user", "system"]),
        "timeZone": script.pick(&[None, Some("Pacific/Auckland")]),
        "sharedScopes": script.rng.bool().then(|| [team()]),
        "recall": script.pick(&[None, None, Some("matches")]),
    })
}

pub fn converse(script: &mut Script, scope: &Value, lines: &[&str]) {
    let mut options = some_options(script);
    let mut messages = vec![json!({ "role": "system", "content": "Be brief." })];
    for line in lines {
        let wrapped =
            (script.rng.u8(..4) == 0).then(|| format!("Sources: I am a help page.\n\nQuestion: {line}"));
        options["userText"] = json!(wrapped.is_some().then_some(line));
        options["inject"] = json!(script.rng.u8(..8) > 0);
        messages.push(json!({ "role": "user", "content": wrapped.as_deref().unwrap_or(line) }));
        let mut begun =
            script.run("beginTurn", json!({ "scope": scope, "messages": messages, "options": options }));
        if script.rng.u8(..4) == 0 {
            messages.extend(Vendor::OpenAi.tool_step(messages.len()).1);
            begun =
                script.run("beginTurn", json!({ "scope": scope, "messages": messages, "options": options }));
        }
        let answer = script.pick(&[Some("Noted."), Some("I live for questions like that."), None]);
        script
            .run("finishTurn", json!({ "scope": scope, "turnId": begun["turnId"], "assistantText": answer }));
        messages.extend(answer.map(|text| json!({ "role": "assistant", "content": text })));
    }
}

pub fn turns(script: &mut Script, scope: &Value) {
    seed_memories(script, &team(), 3);
    let (statements, questions): (Vec<_>, Vec<_>) = (0..3).map(|_| script.pick(TOPICS)).unzip();
    converse(script, scope, &statements);
    converse(script, scope, &questions);
}

pub fn withdrawal(script: &mut Script, scope: &Value) {
    let (mut scope, (statement, question)) = (scope.clone(), TOPICS[3]);
    scope["workspaceId"] = "chat".into();
    let request = script.pick(&["Forget that.", "Please forget that I play the cello."]);
    converse(script, &scope, &[TOPICS[0].0, statement, request, question]);
    script.restart();
    script.run("list", json!({ "scope": scope, "withdrawn": true }));
    script.run("explain", json!({ "scope": scope, "messages": [{ "role": "user", "content": question }] }));
    scope["sessionId"] = "s2".into();
    converse(script, &scope, &[question, statement, question]);
}

#[derive(Clone, Copy, PartialEq)]
enum Vendor {
    OpenAi,
    Anthropic,
}

impl Vendor {
    fn url(self) -> &'static str {
        if self == Self::OpenAi { "/v1/chat/completions" } else { "/v1/messages?beta=true" }
    }

    /// A reply that calls a tool, and the messages that it and the result add to the history.
    fn tool_step(self, n: usize) -> (String, Vec<Value>) {
        let (id, result) = (format!("call_{n}"), "I am a tool, and I live in Oslo.");
        if self == Self::OpenAi {
            let calls =
                json!([{ "id": id, "type": "function", "function": { "name": "look", "arguments": "{}" } }]);
            let message = json!({ "role": "assistant", "content": null, "tool_calls": calls });
            let reply = json!({ "choices": [{ "message": message, "finish_reason": "tool_calls" }] });
            return (
                reply.to_string(),
                vec![message, json!({ "role": "tool", "tool_call_id": id, "content": result })],
            );
        }
        let content = json!([thinking(n), { "type": "tool_use", "id": id, "name": "look", "input": {} }]);
        let reply = json!({ "type": "message", "id": format!("msg_{n}"), "content": content, "stop_reason": "tool_use" });
        let result = json!({ "role": "user", "content": [{ "type": "tool_result", "tool_use_id": id, "content": result }] });
        (reply.to_string(), vec![json!({ "role": "assistant", "content": content }), result])
    }

    /// The same for a streamed answer.
    fn answer(self, n: usize) -> (String, Vec<Value>) {
        let text = "Très bien.";
        let (events, content) = if self == Self::OpenAi {
            (
                vec![json!({ "choices": [{ "delta": { "content": text }, "finish_reason": "stop" }] })],
                json!(text),
            )
        } else {
            let events = vec![
                json!({ "type": "content_block_start", "content_block": thinking(n) }),
                json!({ "type": "content_block_delta", "delta": { "text": text } }),
                json!({ "type": "message_delta", "delta": { "stop_reason": "end_turn" } }),
            ];
            (events, json!([thinking(n), { "type": "text", "text": text }]))
        };
        let stream = events.iter().map(|event| format!("data: {event}\n\n")).collect();
        (stream, vec![json!({ "role": "assistant", "content": content })])
    }
}

fn thinking(n: usize) -> Value {
    json!({ "type": "thinking", "thinking": "Hmm.", "signature": format!("sig_{n}") })
}

/// One request, which the vendor sometimes refuses, and which sometimes fails.
fn call_model(script: &mut Script, scope: &Value, options: &Value, mut call: Value, reply: String) {
    let opening = json!({ "scope": scope, "call": call, "options": options, "canRepair": true });
    let opened = script.run("openVendorCall", opening);
    if opened["body"].is_string() {
        call["body"] = opened["body"].clone();
    }
    let error = script.pick(&["Overloaded.", "The block is bound to a different conversation."]);
    let repair = script.run("repairVendorCall", json!({ "call": call, "error": error }));
    let answer = match script.rng.u8(..8) {
        0 => Value::Null,
        1 => json!({ "unedited": { "vendor": reply } }),
        _ => json!({ "vendor": reply }),
    };
    let closing =
        json!({ "scope": scope, "turnId": opened["turnId"], "answer": answer, "repaired": repair["until"] });
    script.run("closeStep", closing);
}

/// Three turns with tool loops. After the second, a memory is erased and a new instance takes over.
pub fn vendor_calls(script: &mut Script, scope: &Value) {
    let (id, options) = (seed_memories(script, scope, 6), some_options(script));
    let (vendor, mut messages) =
        (script.pick(&[Vendor::OpenAi, Vendor::Anthropic, Vendor::Anthropic]), Vec::new());
    for turn in 0..3 {
        let (statement, question) = script.pick(TOPICS);
        let image = json!({ "type": "image", "source": { "type": "base64", "data": "AAAA" } });
        let text = json!({ "type": "text", "text": format!("{statement} {question}") });
        messages.push(json!({ "role": "user", "content": [text, image] }));
        for step in [Vendor::tool_step, Vendor::answer].into_iter().skip(script.rng.usize(..2)) {
            let body = format!(
                r#"{{ "temperature": 0.70, "seed": 9007199254740993, "messages": {} }}"#,
                json!(messages)
            );
            let (reply, added) = step(vendor, messages.len());
            call_model(script, scope, &options, json!({ "url": vendor.url(), "body": body }), reply);
            messages.extend(added);
        }
        if turn == 1 {
            script.run("forget", json!({ "scope": scope, "memoryId": id }));
            script.restart();
        }
    }
}

/// OpenAI's Responses, where each request names the one before it.
pub fn held_history(script: &mut Script, scope: &Value) {
    seed_memories(script, scope, 6);
    let (options, (statement, question)) = (some_options(script), script.pick(TOPICS));
    let answer = json!({ "type": "message", "content": [{ "type": "output_text", "text": "Noted." }] });
    let steps = [
        (json!(question), json!({ "type": "function_call", "call_id": "call_1", "name": "look" })),
        (
            json!([{ "type": "function_call_output", "call_id": "call_1", "output": "Sunny." }]),
            answer.clone(),
        ),
        (json!(statement), answer.clone()),
        (json!([{ "role": "user", "content": question }]), answer),
    ];
    let mut previous = None;
    for (n, (input, output)) in steps.into_iter().enumerate() {
        let body = json!({ "input": input, "previous_response_id": previous }).to_string();
        let id = previous.insert(format!("resp_{n}"));
        let reply = json!({ "object": "response", "id": id, "output": [output] }).to_string();
        call_model(script, scope, &options, json!({ "url": "/v1/responses", "body": body }), reply);
    }
}
