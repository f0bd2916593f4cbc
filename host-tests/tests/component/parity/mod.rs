//! The same scenarios give the same bytes from the native core, the npm package and the component.
//!
//! A transcript holds every result, and every commit, selected key, backend request, span and reported error, in order.

mod conversations;
mod memories;
mod scenarios;
mod script;
mod typed;

use std::sync::LazyLock;

use carryover_core::json;
use carryover_host::call;
use script::{Scenario, add_result};
use serde_json::Value;
use wasmtime_wasi::{Deterministic, WasiCtx};

use crate::doubles::{Clock, Transcript, Watched};
use crate::support::{node, open};

static SCENARIOS: LazyLock<Vec<Scenario>> = LazyLock::new(|| (0..240).map(scenarios::generate).collect());

fn assert_same(scenario: &Scenario, transcript: &[String]) {
    for (index, (line, native)) in transcript.iter().zip(&scenario.transcript).enumerate() {
        assert_eq!(line, native, "line {index} of scenario {}", scenario.seed);
    }
    assert_eq!(transcript.len(), scenario.transcript.len(), "lines in scenario {}", scenario.seed);
}

#[test]
fn the_component_gives_the_native_cores_bytes() {
    for scenario in SCENARIOS.iter() {
        let (store, clock) = (Watched::new(&Transcript::default()), Clock::default());
        let mut lines = Vec::new();
        for instance in &scenario.instances {
            let mut imports = scenario.imports(&store);
            let seed = Deterministic::new(u64::from(instance.seed).to_be_bytes().into());
            imports.wasi = WasiCtx::builder().wall_clock(clock.clone()).secure_random(seed).build();
            let mut memory = open(scenario.config.clone(), imports);
            for (now, request) in &instance.steps {
                clock.set(now.0);
                let result = typed::run(&mut memory, json::from_value(request).unwrap());
                call!(memory, call_catch_up()).unwrap();
                add_result(&store.transcript, &result);
            }
            lines.extend(store.transcript.take());
            // Dropping flushes once more, which the other hosts are not asked to do.
            drop(memory);
            store.transcript.take();
        }
        assert_same(scenario, &lines);
    }
}

#[test]
fn the_npm_package_gives_the_native_cores_bytes() {
    let input: Vec<Value> = SCENARIOS.iter().map(Scenario::to_json).collect();
    let transcripts: Vec<Vec<String>> =
        json::parse(&node("parity.ts", &[], &json::to_string(&input))).unwrap();
    assert_eq!(transcripts.len(), SCENARIOS.len());
    for (scenario, transcript) in SCENARIOS.iter().zip(&transcripts) {
        assert_same(scenario, transcript);
    }
}

/// Three hosts that all refused everything would agree too.
#[test]
fn the_scenarios_reach_what_they_are_meant_to() {
    let signs = [
        r#"{"beginTurn":{"messages""#,
        r#""memoryIds":[""#,
        r#""dropped":[""#,
        r#""score":"#,
        r#""erase":true"#,
        r#"{"recallDirectives":{"directives":[{"#,
        r#""code":"held""#,
        r#""code":"invalid_input""#,
        r#""code":"backend_"#,
        r#""status":"succeeded""#,
        r#"{"import":{"memories""#,
        r#""cause":"meaning""#,
        r#""cause":"withdrawn""#,
        r#""sharedFrom":"#,
        r#""cursor":"#,
        r#""utcOffset":-480"#,
        r#"{\"earlier\":"#,
        r#""name":"restoration""#,
        r#""reason":"forget_request""#,
        r#""reason":"not_own_words""#,
        r#"{"forgetSession":{"forgotten":"#,
        r#"{"openVendorCall":{"body":"#,
        r#""fresh":false"#,
        r#"{"repairVendorCall":{"body":"#,
        r#"{"closeStep":{"finished":true"#,
        r#"{"runMemoryTool":{"memories":[{"#,
        r#"{"runMemoryTool":{"forgotten":true"#,
        "Heard, after",
        conversations::TAKEN_BACK,
        scenarios::FROM_A_BACKEND,
        scenarios::IMPORTED,
        "京都",
    ];
    let is_reached = |shows: &dyn Fn(&String) -> bool| {
        SCENARIOS.iter().filter(|it| it.transcript.iter().any(shows)).count() >= 5
    };
    let missed: Vec<_> = signs.into_iter().filter(|sign| !is_reached(&|line| line.contains(sign))).collect();
    assert!(missed.is_empty(), "few scenarios show {missed:?}");
    assert!(
        is_reached(&|line| line.starts_with("selected") && line.contains("index/")),
        "few open a stored index"
    );
}
