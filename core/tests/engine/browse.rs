//! What a settings page and a team need: lists, metadata, shared scopes and reasons.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::app::{App, Chat, DAY, ada, texts, user};

fn listed(app: &mut App, filters: Value) -> Vec<String> {
    texts(&app.call("list", filters)["memories"])
}

#[test]
fn paging_lists_each_memory_once_whatever_is_written_meanwhile() {
    for seed in 0..20 {
        let (mut rng, mut app) = (Rng::with_seed(seed), App::new());
        let dated = |n| json!({ "text": format!("Note {n}"), "at": app.now + -rng.i64(0..5) * DAY });
        let memories: Vec<Value> = (0..60).map(dated).collect();
        app.call("remember", json!({ "memories": memories }));
        let (all, mut writer) = (listed(&mut app, json!({ "limit": 100 })), app.other());

        let (mut seen, mut cursor) = (Vec::new(), Value::Null);
        while seen.is_empty() || !cursor.is_null() {
            let mut page = app.other().call("list", json!({ "limit": rng.u32(1..20), "cursor": cursor }));
            seen.append(&mut texts(&page["memories"]));
            cursor = page["cursor"].take();
            writer.now = writer.now + 1;
            writer.remember(&format!("Note {}", rng.u32(..90)));
        }
        assert_eq!(seen, all, "seed {seed}");
    }
}

#[test]
fn a_list_is_newest_first_and_filters() {
    let mut app = App::new();
    let memories = json!([
        { "text": "I'm allergic to Peanuts.", "kind": "profile", "at": "2026-02-01", "sessionId": "a" },
        { "text": "I live in Lisbon.", "at": "2026-03-01", "metadata": { "source": "form", "page": 2 } },
        { "text": "I play the cello.", "at": "2026-01-01", "expiresAt": app.now + DAY },
    ]);
    app.call("remember", json!({ "scope": { "userId": "ada", "agentId": "chef" }, "memories": memories }));
    let [peanuts, lisbon, cello] = [0, 1, 2].map(|at| memories[at]["text"].as_str().unwrap());

    assert_eq!(listed(&mut app, json!({ "agentId": "chef" })), [lisbon, peanuts, cello]);
    assert_eq!(listed(&mut app, json!({ "search": "peanu ALLERG" })), [peanuts]);
    assert_eq!(listed(&mut app, json!({ "kind": "profile", "sessionId": "a" })), [peanuts]);
    assert_eq!(listed(&mut app, json!({ "where": { "source": "form", "page": 2 } })), [lisbon]);
    assert!(listed(&mut app, json!({ "agentId": "other" })).is_empty());
    let found = app.call("recall", json!({ "query": "cello, Lisbon", "where": { "page": 2 } }));
    assert_eq!(texts(&found["memories"]), [lisbon]);
    assert!(!app.ask("Where do I live?").contains("form"));
    app.now = app.now + DAY;
    assert_eq!(listed(&mut app, json!({})), [lisbon, peanuts]);

    for (name, request, field) in [
        ("list", json!({ "cursor": "nonsense" }), "`cursor`"),
        ("list", json!({ "limit": 0 }), "`limit`"),
        ("get", json!({ "memoryId": "none" }), "`memoryId`"),
        ("remember", json!({ "text": "Tea.", "metadata": { "tags": ["a"] } }), "`metadata.tags`"),
        ("remember", json!({ "text": "Tea.", "metadata": { "note": "x".repeat(1001) } }), "`metadata.note`"),
    ] {
        assert!(app.try_call(name, request).unwrap_err().message.contains(field), "{field}");
    }
}

#[test]
fn a_revision_changes_what_it_names_and_judges_a_captured_text_again() {
    let mut app = App::new();
    app.say(&mut Chat::new("a"), "I'm allergic to peanuts.");
    let id = app.memories()[0]["id"].take();
    let mut revise = |mut changes: Value| {
        changes["memoryId"] = id.clone();
        app.call("revise", changes)["memory"].take()
    };
    assert_eq!(revise(json!({ "text": "I like peanuts.", "reason": "Edited" }))["kind"], "fact");
    let pinned =
        revise(json!({ "kind": "profile", "metadata": { "pinned": true }, "expiresAt": "2030-01-01" }));
    assert_eq!([&pinned["text"], &pinned["kind"]], ["I like peanuts.", "profile"]);
    let lasting = revise(json!({ "expiresAt": null }));
    assert_eq!((lasting.get("expiresAt"), &lasting["metadata"]), (None, &json!({ "pinned": true })));
}

#[test]
fn a_shared_scope_is_read_labelled_and_never_written() {
    let (mut app, team) = (App::new(), json!({ "userId": "team-ops" }));
    let shared =
        app.call("remember", json!({ "scope": team, "text": "We deploy on Tuesdays with Zyxflow." }));
    app.remember("I deploy from my laptop.");
    let mut chat = Chat { options: json!({ "sharedScopes": [team] }), ..Chat::new("a") };

    let turn = app.say(&mut chat, "I live in Lisbon. How do we deploy?");

    assert!(
        turn.block.contains("- (shared by team-ops) We deploy") && turn.block.contains("- I deploy"),
        "{}",
        turn.block
    );
    assert_eq!(texts(&app.call("export", json!({ "scope": team }))["memories"]).len(), 1);
    let found = app.call("recall", json!({ "query": "Zyxflow", "sharedScopes": [team] }));
    assert_eq!(found["memories"][0]["sharedFrom"], team);
    assert_eq!(app.other().say(&mut chat.clone(), "Thanks").messages[0], turn.messages[0]);

    let mut removed = Chat { options: json!({}), ..chat.clone() };
    assert!(!app.say(&mut removed, "Thanks again").prompt().contains("Zyxflow"));
    app.other().call("forget", json!({ "scope": team, "memoryId": shared["memories"][0]["id"] }));
    assert!(!app.rows().contains("Zyxflow") && !app.say(&mut chat, "Cheers").prompt().contains("Zyxflow"));
}

#[test]
fn memories_with_one_id_in_two_scopes_do_not_hide_each_other() {
    let (mut app, team) = (App::new(), json!({ "userId": "team-ops" }));
    for (scope, text) in
        [(ada(), "My tortoise is called Quillon."), (team.clone(), "We deploy with Zyxflow.")]
    {
        let memories = json!([{ "id": "1", "text": text, "kind": "fact", "at": "2026-01-01" }]);
        let data = json!({ "format": "carryover", "version": 1, "memories": memories, "directives": [] });
        app.call("import", json!({ "scope": scope, "data": data }));
    }
    let options = json!({ "sharedScopes": [team], "recall": "matches" });
    let mut chat = Chat { options, ..Chat::new("a") };

    let first = app.say(&mut chat, "What does my tortoise eat?").block;
    assert_eq!([first.contains("Quillon"), first.contains("Zyxflow")], [true, false]);
    assert!(app.say(&mut chat, "What do we deploy with?").block.contains("Zyxflow"));

    let messages = [user("What does my tortoise eat?")];
    let asked = json!({ "messages": messages, "sharedScopes": [team], "recall": "matches" });
    let verdicts = app.call("explain", asked)["memories"].take();
    assert_eq!(texts(&verdicts), ["My tortoise is called Quillon.", "We deploy with Zyxflow."]);
    assert_eq!([&verdicts[0]["shown"], &verdicts[1]["shown"]], [true, false]);
}

#[test]
fn a_search_of_the_list_needs_no_accents() {
    let mut app = App::new();
    app.remember("Frau Müller moved from Zürich to São Paulo.");
    for search in ["muller", "ZURI", "sao", "zürich"] {
        assert_eq!(texts(&app.call("list", json!({ "search": search }))["memories"]).len(), 1, "{search}");
    }
}

#[test]
fn a_repeat_adds_to_the_metadata() {
    let mut app = App::new();
    for metadata in [json!({ "source": "form", "page": 1 }), json!({ "page": 2 }), json!({})] {
        app.call("remember", json!({ "text": "I live in Lisbon.", "metadata": metadata }));
    }
    assert_eq!(app.memories()[0]["metadata"], json!({ "source": "form", "page": 2 }));
}

#[test]
fn a_filter_finds_a_number_in_any_spelling_and_an_id_that_looks_random() {
    let (mut app, id) = (App::new(), "1QxiMVs7XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upzk");
    let key = format!("sk-proj-{id}");
    let metadata =
        json!({ "rank": 1.0, "docId": id, "note": id, "keyId": key, "secret_id": id, "JSESSIONID": id });
    app.call("remember", json!({ "text": "I live in Lisbon.", "metadata": metadata }));
    assert_eq!(listed(&mut app, json!({ "where": { "rank": 1, "docId": id } })).len(), 1);
    let kept = app.memories()[0]["metadata"].take();
    assert_eq!(["note", "keyId", "secret_id", "JSESSIONID"].map(|key| &kept[key]), ["[secret]"; 4]);
}

#[test]
fn new_text_keeps_a_chosen_expiry_and_renews_the_policys() {
    for policy in [json!({}), json!({ "expireAfterDays": 10 })] {
        let mut app = App::with(&[], json!({ "policy": policy }));
        let chosen = app.now + 5 * DAY;
        let memories = json!([{ "text": "I am in Rome.", "expiresAt": chosen }, { "text": "I like tea." }]);
        let saved = app.call("remember", json!({ "memories": memories }))["memories"].take();
        app.now = app.now + DAY;
        let expiries = [0, 1].map(|at| {
            let request =
                json!({ "memoryId": saved[at]["id"], "text": format!("Note {at}"), "reason": "Typo" });
            app.call("revise", request)["memory"]["expiresAt"].clone()
        });
        let renewed = policy.get("expireAfterDays").map(|_| app.now + 10 * DAY);
        assert_eq!(expiries, [json!(chosen), json!(renewed)]);
    }
}

#[test]
fn restore_undoes_the_whole_withdrawal_and_a_cursor_finds_the_memories() {
    let mut app = App::new();
    let all = ["I have asthma.", "I have asthma. I live in Oslo.", "I row.", "I ski."];
    let ids = all.map(|text| app.remember(text));
    let cursor = app.call("list", json!({ "limit": 2 }))["cursor"].take();
    app.call("withdraw", json!({ "memoryId": ids[0] }));
    assert_eq!(app.withdrawn().len(), 2);
    app.call("restore", json!({ "memoryId": ids[0] }));
    assert_eq!(listed(&mut app, json!({ "cursor": cursor })), [all[1], all[0]]);
}
