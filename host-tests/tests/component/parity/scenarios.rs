//! What the scenarios do. Each is a function of its seed.

use carryover_core::{HttpResponse, json};
use fastrand::Rng;
use serde_json::{Value, json};

use super::script::{Scenario, Script};

/// A memory that only a backend's reply holds.
pub const FROM_A_BACKEND: &str = "My sister Maya moved to Tromsø.";

/// Something to say, and a question that it answers.
const TOPICS: &[(&str, &str)] = &[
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

pub fn generate(seed: u8) -> Scenario {
    let mut rng = Rng::with_seed(seed.into());
    let plots: [fn(&mut Script, &Value); 6] = [turns, budgets, upkeep, directives, transfer, backend];
    let plot = usize::from(seed) % plots.len();

    let hooks = ["count_tokens", "embed", "extract", "judge", "mask", "veto"];
    let mut host: Vec<_> = hooks.into_iter().filter(|_| rng.u8(..4) == 0).chain(["store", "trace"]).collect();
    let mut policy =
        json!({ "assistantText": rng.bool(), "expireAfterDays": pick(&mut rng, &[None, None, Some(2.5)]) });
    let (backend, replies) = if plot == 5 { backend_and_replies(&mut rng) } else { (Value::Null, vec![]) };
    if !backend.is_null() {
        host.retain(|&hook| hook != "embed" && hook != "extract");
        policy = Value::Null;
    }
    let config = json!({
        "host": host,
        "backend": backend,
        "timeoutMs": 60_000,
        "tokenBudget": pick(&mut rng, &[None, Some(90), Some(400)]),
        "replayBudget": pick(&mut rng, &[None, Some(120)]),
        "policy": policy,
    });
    let scope =
        json!({ "userId": pick(&mut rng, &["ada", "李", "a b/c?d"]), "tenantId": "acme", "sessionId": "s1" });
    let mut script = Script::new(seed, rng, json::from_value(&config).unwrap(), replies);
    plots[plot](&mut script, &scope);
    script.run("flush", Value::Null);
    script.finish()
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn said(rng: &mut Rng) -> Value {
    let aside =
        json!({ "role": pick(rng, &["assistant", "system", "tool"]), "content": "I am glad to help." });
    json!([{ "role": "user", "content": pick(rng, TOPICS).0, "subject": "Ada" }, aside, { "role": "user", "content": "Thanks!" }])
}

/// Stores a few memories, and gives the id of the first.
fn seed_memories(script: &mut Script, scope: &Value, count: usize) -> String {
    let rng = &mut script.rng;
    let memory = |_| {
        let text = format!("{}{}", pick(rng, TOPICS).0, " Really.".repeat(rng.usize(..4)));
        let at = format!("2025-{:02}-{:02}T10:00:00.250Z", rng.u8(1..=12), rng.u8(1..=28));
        json!({ "text": text, "at": at, "kind": pick(rng, &["fact", "fact", "fact", "profile"]) })
    };
    let memories: Vec<_> = (0..count).map(memory).collect();
    let stored =
        script.run("remember", json!({ "scope": scope, "memories": memories, "idempotencyKey": "seed" }));
    stored["memories"].as_array().and_then(|all| all[0]["id"].as_str()).unwrap_or("none").to_owned()
}

fn converse(script: &mut Script, scope: &Value, lines: &[&str]) {
    let placement = pick(&mut script.rng, &["user", "user", "system"]);
    let mut messages = vec![json!({ "role": "system", "content": "Be brief." })];
    for line in lines {
        messages.push(json!({ "role": "user", "content": line }));
        let options = json!({ "placement": placement, "inject": script.rng.u8(..8) > 0, "subject": "Ada" });
        let begun =
            script.run("beginTurn", json!({ "scope": scope, "messages": messages, "options": options }));
        let answer = pick(&mut script.rng, &[Some("Noted."), Some("I live for questions like that."), None]);
        script
            .run("finishTurn", json!({ "scope": scope, "turnId": begun["turnId"], "assistantText": answer }));
        messages.extend(answer.map(|text| json!({ "role": "assistant", "content": text })));
    }
}

fn turns(script: &mut Script, scope: &Value) {
    let (statements, questions): (Vec<_>, Vec<_>) = (0..3).map(|_| pick(&mut script.rng, TOPICS)).unzip();
    converse(script, scope, &statements);
    converse(script, scope, &questions);
}

fn budgets(script: &mut Script, scope: &Value) {
    seed_memories(script, scope, 30);
    for output in ["prompt", "markdown", "json"] {
        let (query, budget) = (pick(&mut script.rng, TOPICS).1, script.rng.u32(..200));
        let profile = pick(&mut script.rng, &["chat", "coding"]);
        let recall =
            script.run("recall", json!({ "scope": scope, "query": query, "retrievalProfile": profile }));
        script.run("buildContext", json!({ "recall": recall, "tokenBudget": budget, "output": output }));
        let messages = json!([{ "role": "user", "content": query }]);
        script.run("contextFor", json!({ "scope": scope, "messages": messages, "tokenBudget": budget }));
    }
}

fn upkeep(script: &mut Script, scope: &Value) {
    let (id, messages) = (seed_memories(script, scope, 12), said(&mut script.rng));
    script.run("capture", json!({ "scope": scope, "messages": messages }));
    let text = pick(&mut script.rng, &["I have moved to Bergen.", " "]);
    script.run(
        "revise",
        json!({ "scope": scope, "memoryId": id, "text": text, "reason": "moved", "evidence": "chat" }),
    );
    let (dry_run, messages) = (script.rng.bool(), said(&mut script.rng));
    script.run("merge", json!({ "scope": scope, "dryRun": dry_run }));
    script.run(
        "enqueueRemember",
        json!({ "scope": scope, "messages": messages, "idempotencyKey": "k", "reason": "crm" }),
    );
    script.run("drainJobs", json!({ "maxJobs": 5 }));
    script.run("listJobs", json!({ "scope": scope }));
    script.run("forget", json!({ "scope": scope, "memoryId": id }));
    match script.rng.u8(..3) {
        0 => script.run("forgetAll", json!({ "scope": { "userId": scope["userId"], "tenantId": "acme" } })),
        1 => script.run("forgetUser", json!({ "userId": scope["userId"], "tenantId": "acme" })),
        _ => script.run("forgetTenant", json!({ "tenantId": "acme" })),
    };
}

fn add_directive(script: &mut Script, scope: &Value) {
    let rng = &mut script.rng;
    let directive = json!({
        "scope": scope,
        "kind": pick(rng, &["lesson", "procedure"]),
        "text": pick(rng, TOPICS).0,
        "triggers": [pick(rng, CALLS).0],
        "because": pick(rng, &[None, Some("It broke <main> once.")]),
        "steps": ["Check.", "Ask."][..rng.usize(..3)].to_vec(),
        "hold": rng.bool(),
    });
    script.run("addDirective", directive);
}

fn directives(script: &mut Script, scope: &Value) {
    let team = json!({ "userId": "team", "tenantId": "acme" });
    for owner in [scope, scope, scope, &team, &team] {
        add_directive(script, owner);
    }
    script.run("listDirectives", json!({ "scope": scope }));
    let mut texts = Vec::new();
    for _ in 0..4 {
        let rng = &mut script.rng;
        let args: Value = json::parse(pick(rng, CALLS).1).unwrap();
        let query = json!({
            "scope": scope,
            "action": { "tool": "shell", "args": args, "output": pick(rng, &[None, None, Some("failed: ERR_POOL_42")]) },
            "task": "Ship the fix.",
            "sharedScopes": [team],
            "mode": pick(rng, &["retrieve", "retrieve", "compose"]),
            "tokenBudget": rng.u32(40..400),
        });
        script.run("recallDirectives", query.clone());
        let advice = script.run("advise", json!({ "recall": query, "texts": texts }));
        texts.extend(advice["context"].as_str().map(str::to_owned));
    }
}

fn transfer(script: &mut Script, scope: &Value) {
    seed_memories(script, scope, 6);
    add_directive(script, scope);
    let (messages, archive) = (said(&mut script.rng), pick(&mut script.rng, &["none", "summary"]));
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
    script.run("endSession", json!({ "scope": scope, "archive": archive }));
    script.run("getSession", json!({ "scope": scope }));
}

fn backend(script: &mut Script, scope: &Value) {
    seed_memories(script, scope, 2);
    script.run("recall", json!({ "scope": scope, "query": TOPICS[0].1 }));
    converse(script, scope, &[TOPICS[0].1, TOPICS[7].0]);
}

fn backend_and_replies(rng: &mut Rng) -> (Value, Vec<HttpResponse>) {
    let kind = pick(rng, &["carryover", "mem0", "mem0-oss", "supermemory", "xtrace", "goodmemory"]);
    // One record, under each name that a backend gives its fields.
    let (text, at) = (FROM_A_BACKEND, "2026-02-01T08:00:00Z");
    let found =
        json!([{ "id": "m1", "text": text, "memory": text, "at": at, "created_at": at, "score": 0.75 }]);
    let good = json!({ "memories": found, "results": found, "data": found }).to_string();
    let bodies =
        [(200, &*good), (200, &good), (200, &good), (200, "{\"cut"), (401, "{}"), (422, "no"), (503, "")];
    let reply = |_| {
        let (status, body) = pick(rng, &bodies);
        HttpResponse { status, headers: vec![], body: body.into() }
    };
    let replies = (0..5).map(reply).collect();
    (json!({ "kind": kind, "baseUrl": "http://127.0.0.1:1/api", "apiKey": "test-key" }), replies)
}
