//! Warm and cold turns over 10,000 memories, in wasmtime and in the native core. Run it with `make bench-component`.
//!
//! Both sides take the same turns, one after the other. Warm turns use a SQLite database in RAM, and a cold turn is
//! timed only until it has its block, so that no disk write hides the difference. It fails if the component's median
//! for a warm turn is more than twice the core's.

#[path = "../../wasm/component/src/convert/mod.rs"]
mod convert;
#[path = "../tests/component/native.rs"]
mod native;

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use carryover_core::api::{BeginTurnRequest, FinishTurnRequest, RememberRequest, Request, Response};
use carryover_core::{Timestamp, json};
use carryover_host::{Imports, Limits, Memory, Runtime, SqliteStore, Turn, call, wit};
use convert::IntoCore;
use native::Native;
use serde_json::json;
use wit::memories::{NewMemory, Scope};
use wit::settings::Config;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const MEMORIES: usize = 10_000;
const WARM_UP: usize = 50;
const WARM_TURNS: usize = 500;
const COLD_TURNS: usize = 30;

/// How long `begin-turn` took, how long the whole turn took, and the size of its block.
type Sample = (Duration, Duration, u32);

/// Made-up words whose frequencies fall off as a language's do.
fn words(rng: &mut fastrand::Rng, count: usize) -> String {
    let word = |_| {
        let mut rank = fastrand::Rng::with_seed(8000_f64.powf(rng.f64()) as u64);
        let syllable = |_| [rank.choice("bdfgklmnprtvz".as_bytes()), rank.choice("aiou".as_bytes())];
        (0..3).flat_map(syllable).flatten().map(|&letter| char::from(letter)).collect::<String>()
    };
    (0..count).map(word).collect::<Vec<_>>().join(" ")
}

fn asking(rng: &mut fastrand::Rng) -> String {
    let said = format!("I like {}. What about my {}?", words(rng, 4), words(rng, 4));
    json!([{ "role": "user", "content": said }]).to_string()
}

fn imports(file: Option<&Path>) -> Result<Imports> {
    let store = file.map_or_else(SqliteStore::in_memory, SqliteStore::open)?;
    Ok(Imports { store: Box::new(store), ..Imports::default() })
}

fn now() -> Result<Timestamp> {
    Ok(Timestamp(SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as i64))
}

/// Both turns are timed from `start`, and from messages in JSON to messages in JSON.
fn component_turn(start: Instant, memory: &mut Memory, scope: &Scope, messages: &str) -> Result<Sample> {
    let turn = Turn::begin(memory, &(), scope, messages, None);
    let (begin, tokens) = (start.elapsed(), turn.begun.context.estimated_tokens);
    if let Some(error) = turn.begun.errors.first() {
        return Err(error.clone().into());
    }
    turn.finish(Some("Noted."));
    Ok((begin, start.elapsed(), tokens))
}

fn native_turn(start: Instant, core: &mut Native, scope: &Scope, messages: &str) -> Result<Sample> {
    let (scope, now) = (scope.clone().into_core()?, now()?);
    let request = BeginTurnRequest { scope: scope.clone(), messages: json::parse(messages)?, options: None };
    let Some(Ok(Response::BeginTurn(begun))) = core.answer(now, Request::BeginTurn(request)) else {
        return Err("the native turn failed".into());
    };
    std::hint::black_box(json::to_string(&begun.messages));
    let begin = start.elapsed();
    core.catch_up(now);
    let assistant_text = Some("Noted.".into());
    core.answer(
        now,
        Request::FinishTurn(FinishTurnRequest { scope, turn_id: begun.turn_id, assistant_text }),
    );
    core.catch_up(now);
    Ok((begin, start.elapsed(), begun.context.estimated_tokens))
}

/// Prints both sides' medians, and gives their ratio.
fn compare(name: &str, pairs: &[[Sample; 2]], part: fn(&Sample) -> Duration) -> f64 {
    let median_ms =
        |mut times: Vec<Duration>| times.select_nth_unstable(pairs.len() / 2).1.as_secs_f64() * 1000.0;
    let (native, wasm) = pairs.iter().map(|[native, wasm]| (part(native), part(wasm))).unzip();
    let (native, wasm) = (median_ms(native), median_ms(wasm));
    let tokens = pairs.iter().map(|[_, wasm]| wasm.2 as usize).sum::<usize>() / pairs.len();
    println!(
        "{name:<16} native {native:.3} ms   wasmtime {wasm:.3} ms   ratio {:.2}   mean block {tokens} tokens",
        wasm / native
    );
    wasm / native
}

fn main() -> Result<()> {
    let runtime = Runtime::new(Path::new("../dist/carryover.component.wasm"), Path::new("../target/tmp"))?;
    let in_wasm = |file| -> Result<Memory> {
        Ok(Memory::open(&runtime, Config::default(), imports(file)?, Limits::default())?)
    };
    let natively = |file| -> Result<Native> {
        Ok(Native::new(Config::default().into_core()?, fastrand::u64(..), imports(file)?)?)
    };
    let (mut rng, scope, today) = (fastrand::Rng::with_seed(1), Scope::user("ada"), now()?);
    let fact = |age: usize| {
        let (text, at) = (format!("My {}.", words(&mut rng, 12)), Some(today.0 - age as i64 * 3_600_000));
        NewMemory { text, at, ..NewMemory::default() }
    };
    let facts: Vec<_> = (0..MEMORIES).rev().map(fact).collect();
    let fill = |mut core: Native| -> Result<Native> {
        let (scope, memories) = (scope.clone().into_core()?, Some(facts.clone().into_core()?));
        core.answer(today, Request::Remember(RememberRequest { scope, memories, ..Default::default() }))
            .transpose()?;
        core.catch_up(today);
        Ok(core)
    };

    let (mut core, mut memory, mut warm) = (fill(natively(None)?)?, in_wasm(None)?, Vec::new());
    call!(memory, call_remember(&scope, &facts, None))??;
    for _ in 0..WARM_UP + WARM_TURNS {
        let messages = asking(&mut rng);
        warm.push([
            native_turn(Instant::now(), &mut core, &scope, &messages)?,
            component_turn(Instant::now(), &mut memory, &scope, &messages)?,
        ]);
    }
    warm.drain(..WARM_UP);

    // Each cold turn opens the file and starts an instance, in that time. The component is already compiled.
    let folder = tempfile::tempdir()?;
    let files = ["native", "wasm"].map(|name| folder.path().join(name));
    let [native_file, wasm_file] = files.each_ref().map(|file| Some(file.as_path()));
    for file in [native_file, wasm_file] {
        fill(natively(file)?)?;
    }
    let mut cold = Vec::new();
    for _ in 0..COLD_TURNS {
        let messages = asking(&mut rng);
        let native = native_turn(Instant::now(), &mut natively(native_file)?, &scope, &messages)?;
        cold.push([native, component_turn(Instant::now(), &mut in_wasm(wasm_file)?, &scope, &messages)?]);
    }

    println!("Medians of {WARM_TURNS} warm turns and {COLD_TURNS} cold ones, over {MEMORIES} memories");
    let ratios = [compare("warm begin-turn", &warm, |it| it.0), compare("warm whole turn", &warm, |it| it.1)];
    compare("cold begin-turn", &cold, |it| it.0);
    if ratios.iter().any(|&ratio| ratio > 2.0) {
        return Err("the component takes more than twice as long as the native core".into());
    }
    Ok(())
}
