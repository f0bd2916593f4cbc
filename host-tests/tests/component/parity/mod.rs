//! The same scenarios give the same bytes from the native core, the npm package and the component.
//!
//! A transcript holds every result, and every commit, backend request, span and reported error, in order.

mod scenarios;
mod script;
mod typed;

use std::sync::LazyLock;

use carryover_core::json;
use carryover_host::call;
use script::{Scenario, recording};
use serde_json::Value;
use wasmtime_wasi::{Deterministic, WasiCtx};

use crate::convert::IntoWit;
use crate::support::{Clock, Transcript, node, open};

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
        let (transcript, clock) = (Transcript::default(), Clock::default());
        let mut imports = recording(&transcript, &scenario.replies);
        let seed = Deterministic::new(u64::from(scenario.seed).to_be_bytes().into());
        imports.wasi = WasiCtx::builder().wall_clock(clock.clone()).secure_random(seed).build();
        let mut memory = open(scenario.config.clone().into_wit(), imports);
        for (now, request) in &scenario.steps {
            clock.set(now.0);
            let result = typed::run(&mut memory, json::from_value(request).unwrap());
            call!(memory, call_catch_up()).unwrap();
            transcript.add("result", &json::to_string(&result));
        }
        assert_same(scenario, &transcript.take());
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
        r#""code":"backend_failed""#,
        r#""status":"succeeded""#,
        r#"{"import":{"memories""#,
        scenarios::FROM_A_BACKEND,
        "京都",
    ];
    for sign in signs {
        let reached =
            SCENARIOS.iter().filter(|it| it.transcript.iter().any(|line| line.contains(sign))).count();
        assert!(reached >= 5, "only {reached} scenarios show {sign}");
    }
}
