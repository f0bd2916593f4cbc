//! Performs the core's effects through the host's imports.

use std::time::Duration;

use carryover_core::store::{Read, Select};
use carryover_core::{Effect, Reply};

use crate::convert::{IntoWit, reply};
use crate::wit::{hooks, http, store};

pub fn perform(effect: Effect, timeout_ms: u32) -> Reply {
    match effect {
        Effect::Read(Read { scope, since, limit }) => {
            reply(Reply::Read, store::read(&scope.into_wit(), since, limit, timeout_ms))
        }
        Effect::Select(Select { scope, ranges, limit }) => {
            let ranges: Vec<_> = ranges.into_wit();
            reply(Reply::Select, store::select(&scope.into_wit(), &ranges, limit, timeout_ms))
        }
        Effect::Commit(commit) => reply(Reply::Commit, store::commit(&commit.into_wit(), timeout_ms)),
        Effect::List(filter) => reply(Reply::List, store::list_scopes(&filter.into_wit(), timeout_ms)),
        Effect::Fetch(request) => reply(Reply::Fetch, http::fetch(&request.into_wit(), timeout_ms)),
        Effect::CountTokens(text) => reply(Reply::CountTokens, hooks::count_tokens(&text, timeout_ms)),
        Effect::Embed(texts) => reply(Reply::Embed, hooks::embed(&texts, timeout_ms)),
        Effect::Extract(input) => reply(Reply::Extract, hooks::extract(&input.into_wit(), timeout_ms)),
        Effect::Llm(input) => reply(Reply::Llm, hooks::llm(&input.system, &input.prompt, timeout_ms)),
        Effect::Judge(input) => reply(Reply::Judge, hooks::judge(&input.into_wit(), timeout_ms)),
        Effect::Mask(texts) => reply(Reply::Mask, hooks::mask(&texts, timeout_ms)),
        Effect::Veto(candidates) => {
            let candidates: Vec<_> = candidates.into_wit();
            reply(Reply::Veto, hooks::veto(&candidates, timeout_ms))
        }
        // No setting asks for it.
        Effect::Linger(_) => Reply::Linger(false),
        // There is no other work to let run first.
        Effect::Sleep(0) => Reply::Sleep(()),
        Effect::Sleep(millis) => {
            std::thread::sleep(Duration::from_millis(millis.into()));
            Reply::Sleep(())
        }
    }
}
