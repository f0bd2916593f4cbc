//! Directives around a tool call: what is new to the conversation, whether the call is held, and replay.

use carryover_directives::{Claimant, Directive, Match, Shown};
use carryover_model::api::{Advice, AdviceRequest};
use carryover_model::{Error, ErrorCode, Result};
use carryover_text::Digest;

use super::directives::{Reached, add_fired, best, fit, judged, matching, scopes_of, symbols_of};
use crate::runtime::Op;
use crate::storage::{Advised, Record, Since, part_of};
use crate::write::upkeep;

/// A conversation's results are replayed one after another. Within this many milliseconds they share one read.
const REPLAY_BURST: i64 = 50;

/// A scope that cannot be read is reported. The others still advise, and so do its holds that are in the cache.
pub async fn advise(op: &Op, request: &AdviceRequest) -> Result<Advice> {
    let op = &op.on_deadline(request.started_at);
    let recall = &request.recall;
    let (symbols, scopes) = (symbols_of(recall)?, scopes_of(op, recall)?);
    let has_run = recall.action.as_ref().is_some_and(|action| action.output.is_some());
    let stops = |directive: &Directive| directive.hold && !has_run;

    // Some time is kept for counting tokens.
    let (reading, mut matches) = (op.within(op.time_left() * 9 / 10), Vec::new());
    for (scope, cached) in &scopes {
        let is_fresh = op.or_report(op.home().load_directives(&reading, scope, cached).await).is_some();
        let fired = cached.state().directives.matching(&symbols);
        matches.extend(fired.into_iter().filter(|found| is_fresh || stops(&found.directive)));
    }

    let (own, shown) =
        (op.cached(&recall.scope)?, Shown::within(request.texts.as_deref().unwrap_or_default()));
    let claimant = request.batch.as_deref().map(|batch| Claimant { batch, call: request.place.unwrap_or(0) });
    // The model has not yet read what goes with a parallel call, so that lifts no hold.
    let is_taken =
        |it: &Directive| !stops(it) && claimant.is_some_and(|us| own.claims.borrow().is_taken(us, &it.id));
    let is_new = |it: &Directive| !is_taken(it) && !shown.holds(it);
    let mut matches = best(matches, is_new);
    add_fired(
        &mut matches,
        op.or_report(op.home().fired(&reading, recall).await).unwrap_or_default(),
        is_new,
    );
    let mut matches = judged(op, recall, matches).await;
    // A parallel call may claim a directive whenever this one waits for the host.
    let rendered = loop {
        matches.retain(|found| !is_taken(&found.directive));
        let rendered = fit(op, &matches, recall.token_budget).await?;
        if !rendered.included.iter().any(|found| is_taken(&found.directive)) {
            break rendered;
        }
    };
    if let Some(claimant) = claimant {
        rendered
            .included
            .iter()
            .for_each(|found| own.claims.borrow_mut().claim(claimant, &found.directive.id));
    }

    let any_stops = |matches: &[Match]| matches.iter().any(|found| stops(&found.directive));
    let held = any_stops(&rendered.included).then(|| held(&rendered.content));
    let directives: Vec<Directive> = rendered.included.iter().map(Match::to_directive).collect();
    if held.is_none() && any_stops(&matches) {
        op.report(Error::new(
            ErrorCode::TooLarge,
            "A hold does not fit `tokenBudget`, so the call was not held.",
        ));
    }
    if held.is_none() && !directives.is_empty() {
        record(op, request, &rendered.included)?;
    }
    Ok(Advice { directives, context: rendered.content, held })
}

/// The block that went with a call, less whatever has been forgotten since. While the store is down, the
/// cache serves, since a prompt that changes costs its cache and its signed thinking.
pub async fn replay(op: &Op, request: &AdviceRequest) -> Result<String> {
    let op = &op.on_deadline(request.started_at);
    let scopes = scopes_of(op, &request.recall)?;
    let (Some(id), Some((own, shared))) = (record_id(request), scopes.split_first()) else {
        return Ok(String::new());
    };
    refresh(op, own).await;
    let (_, own) = own;
    let part = part_of::<Advised>(&id);
    if !own.state().has_parts(&[&part]) {
        op.or_report(own.load_parts(op, &[part]).await);
    }
    let queued = own.queued::<Advised>().into_iter().rfind(|advised| advised.id == id);
    let Some(advised) = queued.or_else(|| own.state().get(&id)) else { return Ok(String::new()) };
    for reached in shared {
        refresh(op, reached).await;
    }
    let mut matches =
        matching(&scopes, &symbols_of(&request.recall)?, |it| advised.directive_ids.contains(&it.id));
    matches.extend(advised.fired.iter().map(|it| Match { directive: it.clone().into(), trigger: None }));
    Ok(carryover_directives::render(&matches, u32::MAX).content)
}

/// The block is added as it is, since the hold only lifts when those very words come back.
fn held(block: &str) -> Error {
    let mut error = Error::new(ErrorCode::Held, "This call was held and did not run. Read this first:");
    error.0.message = [&error.message, block, ""].join("\n");
    error
}

async fn refresh(op: &Op, (scope, cached): &Reached<'_>) {
    if !(0..REPLAY_BURST).contains(&(op.now() - cached.replayed_at.get())) {
        op.or_report(op.home().load_directives(op, scope, cached).await);
        cached.replayed_at.set(op.now());
    }
}

fn record_id(request: &AdviceRequest) -> Option<String> {
    Some(Digest::of(&[&request.recall.action.as_ref()?.tool, request.call_id.as_ref()?]).to_string())
}

fn record(op: &Op, request: &AdviceRequest, matches: &[Match]) -> Result<()> {
    let Some(id) = record_id(request) else { return Ok(()) };
    let cached = op.cached(&request.recall.scope)?;
    let directive_ids: Vec<_> = matches.iter().map(|found| found.directive.id.clone()).collect();
    let fired: Vec<_> =
        matches.iter().filter(|found| found.trigger.is_none()).map(Match::to_directive).collect();
    let record = Record::Advised(Advised { id, directive_ids, fired, at: op.now() }.into());
    let since = Since::unread(&cached.state(), op.now());
    cached.queue(op, record, since);
    upkeep::after_turn(op, &cached);
    Ok(())
}
