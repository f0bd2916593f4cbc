//! What a throwaway engine is asked while a Worker starts, so that the first real turn finds its code compiled.

use wasm_bindgen::prelude::*;

/// Enough for the scope to be stored and searched as large ones are.
const MEMORIES: usize = 300;

const FACTS: [&str; 6] = [
    "I'm allergic to sesame",
    "My sister Inês lives in Porto",
    "I moved to Lisbon last March",
    "We cook fish for dinner on Fridays",
    "I work as a nurse at the harbour clinic",
    "My dog is called Biscuit",
];

const SCOPE: &str = r#""scope":{"userId":"ada"}"#;
const OPENING: &str = r#"{"role":"system","content":"Be brief."},
    {"role":"user","content":[{"type":"text","text":"I don't eat pork. What should I cook for my sister tomorrow?"}]}"#;
const FOLLOW_UP: &str =
    r#"{"role":"assistant","content":"Try cod."},{"role":"user","content":"Any good restaurants near me?"}"#;

/// A JSON list of lists of requests. Each list is for a new engine on the same store, and so starts cold.
/// The driver puts the last turn's id in place of `TURN`.
#[wasm_bindgen]
pub fn rehearsal() -> String {
    let memory = |(number, fact)| format!(r#"{{"text":"{fact}, says note {number}."}}"#);
    let memories = (0..MEMORIES).zip(FACTS.iter().cycle()).map(memory).collect::<Vec<_>>().join(",");
    let finish = format!(r#"{{"finishTurn":{{{SCOPE},"turnId":"TURN","assistantText":"Try cod."}}}}"#);
    format!(
        r#"[[{{"remember":{{{SCOPE},"memories":[{memories}]}}}}],
        [{{"openStep":{{{SCOPE},"messages":[{OPENING}]}}}},{finish}],
        [{{"openStep":{{{SCOPE},"messages":[{OPENING},{FOLLOW_UP}]}}}},{finish}],
        [{{"contextFor":{{{SCOPE},"messages":[{FOLLOW_UP}]}}}}]]"#
    )
}
