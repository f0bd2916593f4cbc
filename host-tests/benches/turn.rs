//! A warm turn over 10,000 memories, in wasmtime and in the native core. Run it with `make bench-component`.
//!
//! Both sides take the same turns, one after the other, each on a SQLite database in RAM, so that no disk hides
//! the difference. It fails if the component's median is more than twice the core's.

#[path = "../../wasm/component/src/convert/mod.rs"]
mod convert;
#[path = "../tests/component/native.rs"]
mod native;

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use carryover_core::Timestamp;
use carryover_core::api::{BeginTurnRequest, FinishTurnRequest, RememberRequest, Request, Response};
use carryover_host::{Imports, Limits, Memory, Runtime, SqliteStore, Turn, call, wit};
use convert::IntoCore;
use native::Native;
use wit::memories::{NewMemory, Role, Scope};
use wit::settings::Config;
use wit::turns::ChatMessage;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const MEMORIES: usize = 10_000;
const WARM_UP: usize = 50;
const TURNS: usize = 500;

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

fn imports() -> Result<Imports> {
    Ok(Imports { store: Box::new(SqliteStore::in_memory()?), ..Imports::default() })
}

fn now() -> Result<Timestamp> {
    Ok(Timestamp(SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as i64))
}

fn component_turn(memory: &mut Memory, scope: &Scope, messages: &[ChatMessage]) -> Sample {
    let start = Instant::now();
    let turn = Turn::begin(memory, &(), scope, messages);
    let (begin, tokens) = (start.elapsed(), turn.begun.context.estimated_tokens);
    turn.finish(Some("Noted."));
    (begin, start.elapsed(), tokens)
}

fn native_turn(core: &mut Native, scope: &Scope, messages: &[ChatMessage]) -> Result<Sample> {
    let (scope, now) = (scope.clone().into_core()?, now()?);
    let request =
        BeginTurnRequest { scope: scope.clone(), messages: messages.to_vec().into_core()?, options: None };
    let start = Instant::now();
    let Some(Ok(Response::BeginTurn(begun))) = core.answer(now, Request::BeginTurn(request)) else {
        return Err("the native turn failed".into());
    };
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

fn median_ms(samples: &[Sample], part: fn(&Sample) -> Duration) -> f64 {
    let mut times: Vec<_> = samples.iter().skip(WARM_UP).map(part).collect();
    times.select_nth_unstable(TURNS / 2).1.as_secs_f64() * 1000.0
}

fn main() -> Result<()> {
    let runtime = Runtime::new(Path::new("../dist/carryover.component.wasm"), Path::new("../target/tmp"))?;
    let mut memory = Memory::open(&runtime, Config::default(), imports()?, Limits::default())?;
    let mut core = Native::new(Config::default().into_core()?, 1, imports()?)?;
    let (mut rng, scope, today) = (fastrand::Rng::with_seed(1), Scope::user("ada"), now()?);

    let fact = |age: usize| {
        let (text, at) = (format!("My {}.", words(&mut rng, 12)), Some(today.0 - age as i64 * 3_600_000));
        NewMemory { text, at, subject: None, session_id: None, kind: None }
    };
    let facts: Vec<_> = (0..MEMORIES).rev().map(fact).collect();
    call!(memory, call_remember(&scope, &facts, None))??;
    let (own, memories) = (scope.clone().into_core()?, Some(facts.into_core()?));
    core.answer(today, Request::Remember(RememberRequest { scope: own, memories, ..Default::default() }))
        .transpose()?;
    core.catch_up(today);

    let (mut in_wasm, mut natively) = (Vec::new(), Vec::new());
    for _ in 0..WARM_UP + TURNS {
        let said = format!("I like {}. What about my {}?", words(&mut rng, 4), words(&mut rng, 4));
        let messages = [ChatMessage::new(Role::User, &said)];
        in_wasm.push(component_turn(&mut memory, &scope, &messages));
        natively.push(native_turn(&mut core, &scope, &messages)?);
    }

    let tokens = |samples: &[Sample]| samples.iter().map(|it| it.2 as usize).sum::<usize>() / samples.len();
    println!("Median of {TURNS} warm turns over {MEMORIES} memories");
    println!("Mean block: {} tokens natively, {} in wasmtime", tokens(&natively), tokens(&in_wasm));
    let compare = |name: &str, part: fn(&Sample) -> Duration| {
        let (native, wasm) = (median_ms(&natively, part), median_ms(&in_wasm, part));
        println!("{name:<12} native {native:.3} ms   wasmtime {wasm:.3} ms   ratio {:.2}", wasm / native);
        wasm / native
    };
    if compare("begin-turn", |it| it.0).max(compare("whole turn", |it| it.1)) > 2.0 {
        return Err("the component takes more than twice as long as the native core".into());
    }
    Ok(())
}
