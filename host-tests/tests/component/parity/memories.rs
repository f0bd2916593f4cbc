//! The plots that store, find and tend memories.

use serde_json::{Value, json};

use super::conversations::converse;
use super::scenarios::{TOPICS, said, team};
use super::script::Script;

/// Something to say, and a question that it answers in none of its words.
const PARAPHRASES: &[(&str, &str)] = &[
    ("I play the cello.", "Which musical instrument should get new strings?"),
    ("I have a golden retriever.", "What food is best for my dog?"),
    ("I drive a Toyota.", "When is my car due for a service?"),
    ("I am a nurse.", "How do I cope with night shifts at the hospital?"),
];

pub fn some_metadata(script: &mut Script) -> Value {
    let rank = [json!(3), json!(-0.5), json!(1_772_355_600_000_i64), Value::Null];
    json!({ "source": script.pick(&["crm", "表"]), "rank": script.rng.choice(rank), "pinned": script.rng.bool() })
}

/// Stores a few memories, and gives the id of the first.
pub fn seed_memories(script: &mut Script, scope: &Value, count: usize) -> String {
    let memory = |_| {
        let (month, day) = (script.rng.u8(1..=12), script.rng.u8(1..=28));
        json!({
            "text": format!("{}{}", script.pick(TOPICS).0, " Really.".repeat(script.rng.usize(..4))),
            "at": format!("2025-{month:02}-{day:02}T22:00:00.250{}", script.pick(&["Z", "-08:00", "+05:45"])),
            "kind": script.pick(&["fact", "fact", "fact", "profile"]),
            "sessionId": script.pick(&[None, Some("s2")]),
            "metadata": script.rng.bool().then(|| some_metadata(script)),
            "expiresAt": script.pick(&[None, None, Some("2026-04-01T00:00:00Z")]),
        })
    };
    let memories: Vec<_> = (0..count).map(memory).collect();
    let stored =
        script.run("remember", json!({ "scope": scope, "memories": memories, "idempotencyKey": "seed" }));
    stored["memories"][0]["id"].as_str().unwrap_or("none").to_owned()
}

pub fn budgets(script: &mut Script, scope: &Value) {
    seed_memories(script, scope, 30);
    seed_memories(script, &team(), 4);
    for output in ["prompt", "markdown", "json"] {
        let (query, budget) = (script.pick(TOPICS).1, script.rng.u32(..200));
        let shared = script.rng.bool().then(|| [team()]);
        let zone = script.pick(&[None, Some("Asia/Tokyo"), Some("America/Los_Angeles")]);
        let request = json!({
            "scope": scope,
            "query": query,
            "limit": script.pick(&[None, Some(3)]),
            "retrievalProfile": script.pick(&["chat", "coding"]),
            "where": (script.rng.u8(..3) == 0).then(|| json!({ "source": "crm" })),
            "sharedScopes": shared,
            "timeZone": zone,
        });
        let recall = script.run("recall", request);
        script.run("buildContext", json!({ "recall": recall, "tokenBudget": budget, "output": output }));
        let request = json!({
            "scope": scope,
            "messages": [{ "role": "user", "content": query }],
            "tokenBudget": budget,
            "recall": script.pick(&[None, Some("auto"), Some("matches")]),
            "sharedScopes": shared,
            "timeZone": zone,
        });
        script.run("contextFor", request.clone());
        script.run("explain", request);
    }
}

pub fn upkeep(script: &mut Script, scope: &Value) {
    let (id, messages) = (seed_memories(script, scope, 12), said(script));
    script.run("capture", json!({ "scope": scope, "messages": messages }));
    let text = script.pick(&["I have moved to Bergen.", " "]);
    script.run(
        "revise",
        json!({ "scope": scope, "memoryId": id, "text": text, "reason": "moved", "evidence": "chat" }),
    );
    let (dry_run, messages) = (script.rng.bool(), said(script));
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

pub fn browsing(script: &mut Script, scope: &Value) {
    let one = json!({ "scope": scope, "memoryId": seed_memories(script, scope, 12) });
    let page = script.run("list", json!({ "scope": scope, "limit": 5 }));
    script.run("list", json!({ "scope": scope, "cursor": page["cursor"], "search": "real", "kind": "fact" }));
    script.run("list", json!({ "scope": scope, "sessionId": "s2", "where": { "rank": 3 } }));
    let mut change = one.clone();
    (change["kind"], change["metadata"]) = ("profile".into(), some_metadata(script));
    change["expiresAt"] = json!(script.pick(&[None, Some("2027-01-01T00:00:00Z")]));
    script.run("revise", change);
    script.run("withdraw", one.clone());
    script.run("list", json!({ "scope": scope, "withdrawn": true }));
    script.run("get", one.clone());
    script.run("restore", one.clone());
    script.run("forgetSession", json!({ "scope": scope }));
    script.run("get", one);
}

/// Enough memories for a stored index, which a new instance opens and an erasure rewrites.
pub fn sealed(script: &mut Script, scope: &Value) {
    let count = script.rng.usize(50..90);
    let memory = |n| json!({ "text": format!("{} That was note {n}.", script.pick(TOPICS).0) });
    let memories: Vec<_> = (0..count).map(memory).collect();
    let stored = script.run("remember", json!({ "scope": scope, "memories": memories }));
    for erased in [3, 40] {
        script.restart();
        let (statement, question) = script.pick(TOPICS);
        converse(script, scope, &[question, statement]);
        script.run("forget", json!({ "scope": scope, "memoryId": stored["memories"][erased]["id"] }));
    }
}

pub fn meaning(script: &mut Script, scope: &Value) {
    let memories: Value = PARAPHRASES.iter().map(|(text, _)| json!({ "text": text })).collect();
    script.run("remember", json!({ "scope": scope, "memories": memories }));
    seed_memories(script, scope, 6);
    for (_, question) in PARAPHRASES {
        script.run("recall", json!({ "scope": scope, "query": question }));
        script
            .run("explain", json!({ "scope": scope, "messages": [{ "role": "user", "content": question }] }));
    }
}

pub fn tools(script: &mut Script, scope: &Value) {
    seed_memories(script, &team(), 6);
    let ((statement, question), zone) = (script.pick(TOPICS), script.pick(&[None, Some("Asia/Tokyo")]));
    let mut run = |name: &str, input: Value| {
        let request = json!({
            "scope": scope,
            "name": name,
            "input": input.to_string(),
            "subject": "Ada",
            "sharedScopes": script.rng.bool().then(|| [team()]),
            "timeZone": zone,
            "tokenBudget": script.pick(&[None, Some(120)]),
        });
        script.run("runMemoryTool", request)
    };
    let saved = run("saveMemory", json!({ "text": statement, "userId": "team" }));
    run("searchMemory", json!({ "query": question }));
    run("forgetMemory", json!({ "id": saved["saved"]["id"] }));
    run("searchMemory", json!({ "query": question }));
    run("searchMemory", json!({ "words": question }));
}
