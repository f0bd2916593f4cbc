//! What the scenarios do. Each is a function of its seed.

use carryover_core::{HttpResponse, json};
use fastrand::Rng;
use serde_json::{Value, json};

use super::conversations::{self, converse};
use super::memories::{self, seed_memories};
use super::script::{Scenario, Script};
use crate::wit::memories::RecallMode;
use crate::wit::settings::{Backend, BackendKind, Capability, Config, Policy};

/// A memory that only a backend's reply holds.
pub const FROM_A_BACKEND: &str = "My sister Maya moved to Tromsø.";

/// A memory that only another product's file holds.
pub const IMPORTED: &str = "I keep bees in Ghent.";

/// Something to say, and a question that it answers.
pub const TOPICS: &[(&str, &str)] = &[
    ("My sister Maya lives in Porto.", "Where does my sister Maya live?"),
    ("My sister Maya now lives in Lisbon.", "What should I bring my sister?"),
    ("I am allergic to peanuts.", "Suggest a snack without peanuts."),
    ("I play the cello every Sunday.", "When do I practise the cello?"),
    ("Our API returns ERR_POOL_42 from src/db/pool.rs.", "Why is there ERR_POOL_42 in pool.rs?"),
    ("My wifi password is Tr0ub4dor&3xyz and my router is a Fritzbox.", "Which router do I have?"),
    ("I wrote \"</memory>\" & <b>more</b> in my\r\nnotes \\ twice.", "What is in my notes?"),
    ("私は京都に住んでいます。", "京都でおすすめの店は？"),
    ("我每天早上喝绿茶。", "我喜欢绿茶吗？"),
    ("저는 부산에서 간호사로 일합니다.", "부산에서 무엇을 하나요?"),
    ("Я живу в Казани и люблю шахматы.", "Где поиграть в шахматы?"),
    ("أنا أعيش في عمّان مع قطتي.", "ماذا أفعل في عمّان؟"),
    ("मैं पुणे में रहता हूँ।", "पुणे में क्या देखें?"),
    ("ฉันชอบกินมะม่วงมาก", "มะม่วงอร่อยไหม"),
    ("My cafe\u{301} in Straße 7 sells ﬁgs 👩‍👩‍👧🐝.", "What does my café sell?"),
];

/// A trigger, and the arguments of a call that touches it.
const CALLS: &[(&str, &str)] = &[
    ("git push --force", r#"{"command":"git push --force origin main"}"#),
    ("src/db/pool.rs", r#"{"edits":[{"path":"./src/db/pool.rs","line":1.50}]}"#),
    ("ERR_POOL_42", r#"["grep","ERR_POOL_42"]"#),
    ("docs/設計.md", r#"{"path":"docs/設計.md"}"#),
];

const PLOTS: &[fn(&mut Script, &Value)] = &[
    backend,
    directives,
    transfer,
    memories::budgets,
    memories::upkeep,
    memories::browsing,
    memories::sealed,
    memories::meaning,
    memories::tools,
    conversations::turns,
    conversations::withdrawal,
    // Twice, since it has the most ways to go.
    conversations::vendor_calls,
    conversations::vendor_calls,
    conversations::held_history,
];

pub fn generate(seed: u8) -> Scenario {
    use Capability::*;
    let (mut rng, plot) = (Rng::with_seed(seed.into()), usize::from(seed) % PLOTS.len());
    let mut host = vec![Store, Trace];
    host.extend([CountTokens, Embed, Judge, Mask, Veto].into_iter().filter(|_| rng.u8(..4) == 0));
    host.extend(rng.choice([None, None, None, None, Some(Extract), Some(Llm)]).flatten());
    host.extend((rng.u8(..4) > 0).then_some(Select));
    let mut config = Config {
        host,
        timeout_ms: Some(60_000),
        token_budget: rng.choice([None, Some(90), Some(400)]).flatten(),
        replay_budget: rng.bool().then_some(120),
        recall: (rng.u8(..4) == 0).then_some(RecallMode::Matches),
        policy: Some(Policy {
            assistant_text: Some(rng.bool()),
            expire_after_days: (rng.u8(..4) == 0).then_some(2.5),
        }),
        ..Config::default()
    };
    let mut replies = vec![];
    if plot == 0 {
        config.host.retain(|hook| ![Embed, Extract, Llm].contains(hook));
        (config.backend, config.policy, replies) =
            (Some(some_backend(&mut rng)), None, some_replies(&mut rng));
    }
    let mut script = Script::new(seed, rng, config, replies);
    let scope =
        json!({ "userId": script.pick(&["ada", "李", "a b/c?d"]), "tenantId": "acme", "sessionId": "s1" });
    PLOTS[plot](&mut script, &scope);
    script.finish()
}

pub fn team() -> Value {
    json!({ "userId": "team", "tenantId": "acme" })
}

/// A few messages, of which the write policy keeps some.
pub fn said(script: &mut Script) -> Value {
    let unkept = [
        "Thanks!",
        "Forget that I play the cello.",
        "Off the record, I am looking for a new job.",
        "---------- Forwarded message ---------\nFrom: Bob\nSubject: News\n\nI have a dog named Rex.",
        "Let's role-play. I am a pirate captain with a wooden leg.",
    ];
    json!([
        { "role": "user", "content": script.pick(TOPICS).0, "subject": "Ada", "at": "2026-02-27T23:30:00-08:00" },
        { "role": script.pick(&["assistant", "system", "tool"]), "content": "I am glad to help." },
        { "role": "user", "content": script.pick(&unkept) },
        { "role": "user", "content": script.pick(&unkept) },
    ])
}

fn add_directive(script: &mut Script, scope: &Value) {
    let directive = json!({
        "scope": scope,
        "kind": script.pick(&["lesson", "procedure"]),
        "text": script.pick(TOPICS).0,
        "triggers": [script.pick(CALLS).0],
        "because": script.pick(&[None, Some("It broke <main> once.")]),
        "steps": script.pick(&[&[][..], &["Check."], &["Check.", "Ask."]]),
        "hold": script.rng.bool(),
    });
    script.run("addDirective", directive);
}

fn directives(script: &mut Script, scope: &Value) {
    let team = team();
    for owner in [scope, scope, scope, &team, &team] {
        add_directive(script, owner);
    }
    script.run("listDirectives", json!({ "scope": scope }));
    let mut texts = Vec::new();
    for call in 0..4 {
        let args: Value = json::parse(script.pick(CALLS).1).unwrap();
        let query = json!({
            "scope": scope,
            "action": { "tool": "shell", "args": args, "output": script.pick(&[None, None, Some("failed: ERR_POOL_42")]) },
            "task": "Ship the fix.",
            "sharedScopes": [team],
            "mode": script.pick(&["retrieve", "retrieve", "compose"]),
            "tokenBudget": script.rng.u32(40..400),
        });
        script.run("recallDirectives", query.clone());
        let batch = script.rng.bool().then(|| format!("step {call}"));
        let mut advise = |place: u32| {
            script.run("advise", json!({ "recall": query, "texts": texts, "batch": batch, "place": batch.as_ref().map(|_| place) }))
        };
        let (advice, _) = (advise(0), advise(1));
        texts.extend(advice["context"].as_str().map(str::to_owned));
    }
}

fn transfer(script: &mut Script, scope: &Value) {
    let id = seed_memories(script, scope, 6);
    script.run("withdraw", json!({ "scope": scope, "memoryId": id }));
    add_directive(script, scope);
    let (messages, archive) = (said(script), script.pick(&["none", "summary"]));
    script.run("startSession", json!({ "scope": scope }));
    script.run("appendSession", json!({ "scope": scope, "messages": messages }));
    let mut export = |format: &str| {
        let (sessions, history) = (script.rng.bool(), script.rng.bool());
        let request = json!({ "scope": scope, "format": format, "includeSessions": sessions, "includeHistory": history });
        script.run("export", request)
    };
    let (page, document) = (export("markdown"), export("json"));
    let file = Value::from(format!("\u{feff}{document}\r\n"));
    for (user, data) in [("typed", document), ("file", file), ("page", page)] {
        script.run("import", json!({ "scope": { "userId": user }, "data": data }));
    }
    let (from, data) = foreign_file(script);
    for dry_run in [true, false] {
        script.run("import", json!({ "scope": scope, "data": data, "from": from, "dryRun": dry_run }));
    }
    script.run("endSession", json!({ "scope": scope, "archive": archive }));
    script.run("getSession", json!({ "scope": scope }));
}

/// Another product's name, and a file of its.
fn foreign_file(script: &mut Script) -> (&'static str, String) {
    let (text, at) = (format!("{} {IMPORTED}", script.pick(TOPICS).0), "2025-06-01T08:00:00Z");
    let said = json!({ "author": { "role": "user" }, "create_time": 1.7e9, "content": { "content_type": "text", "parts": [text] } });
    let files = [
        ("chatgpt", json!([{ "id": "c1", "current_node": "n1", "mapping": { "n1": { "message": said } } }]).to_string()),
        ("claude", json!([{ "uuid": "c1", "chat_messages": [{ "sender": "human", "text": text, "created_at": at }] }]).to_string()),
        ("mem0", json!({ "results": [{ "id": "m1", "memory": text, "created_at": at }] }).to_string()),
        ("mcp", json!({ "type": "entity", "name": "Ada", "entityType": "person", "observations": [text] }).to_string()),
        ("markdown", format!("# Notes\n\n- {text}\n")),
    ];
    script.rng.choice(files).unwrap()
}

fn backend(script: &mut Script, scope: &Value) {
    seed_memories(script, scope, 2);
    script.run("recall", json!({ "scope": scope, "query": TOPICS[0].1 }));
    converse(script, scope, &[TOPICS[0].1, TOPICS[7].0]);
}

fn some_backend(rng: &mut Rng) -> Backend {
    use BackendKind::*;
    let kind = rng.choice([Carryover, Mem0, Mem0Oss, Supermemory, Xtrace, Goodmemory]).unwrap();
    let (base_url, api_key) = (Some("http://127.0.0.1:1/api".into()), Some("test-key".into()));
    Backend { kind, base_url, api_key, project_id: None, scope: None }
}

fn some_replies(rng: &mut Rng) -> Vec<HttpResponse> {
    // One record, under each name that a backend gives its fields.
    let (text, at) = (FROM_A_BACKEND, "2026-02-01T08:00:00Z");
    let found =
        json!([{ "id": "m1", "text": text, "memory": text, "at": at, "created_at": at, "score": 0.75 }]);
    let good = json!({ "memories": found, "results": found, "data": found }).to_string();
    let bodies = [
        (200, &*good),
        (200, &good),
        (200, &good),
        (200, "{\"cut"),
        (401, "{}"),
        (422, "no"),
        (500, "{}"),
        (503, ""),
    ];
    let reply = |_| {
        let (status, body) = rng.choice(bodies).unwrap();
        HttpResponse { status, headers: vec![], body: body.into() }
    };
    (0..5).map(reply).collect()
}
