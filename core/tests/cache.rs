//! `cacheBytes`, against what the allocator really hands out. It is a program of its own, since it counts them all.

use std::alloc::System;

use cap::Cap;
use carryover_core::store::Page;
use carryover_core::{Effect, Engine, Reply, Timestamp, json};
use carryover_search::Query;
use serde_json::json;

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

#[test]
fn ten_thousand_scopes_stay_under_cache_bytes() {
    const CACHE_BYTES: usize = 2_000_000;
    let config = json::from_value(&json!({ "host": ["store"], "cacheBytes": CACHE_BYTES })).unwrap();
    let mut engine = Engine::new(config, 1).unwrap();
    // The word tables are made once, whatever the cache holds.
    Query::new("boats", &[], 0, Default::default());
    let (before, mut most) = (HEAP.allocated(), 0);
    for user in 0..10_000 {
        let memories: Vec<_> =
            (0..=user % 7).map(|n| json!({ "text": format!("I own {n} boats in port {user}.") })).collect();
        let request =
            json!({ "remember": { "scope": { "userId": user.to_string() }, "memories": memories } });
        let mut step = engine.start(Timestamp(0), json::from_value(&request).unwrap());
        while let Some(effect) = step.effect {
            let reply =
                if let Effect::Read(_) = effect { Reply::Read(Page::default()) } else { Reply::Commit(true) };
            step = engine.resume(Timestamp(0), step.task, reply);
        }
        step.result.unwrap().unwrap();
        most = most.max(HEAP.allocated() - before);
    }
    assert!((CACHE_BYTES / 3..=CACHE_BYTES).contains(&most), "the engine held up to {most} bytes");
}
