//! Directives around a tool call: what is new to the conversation, whether the call is held, and replay.

use super::directives::{fit, judged, matching};
use crate::api::{Advice, AdviceRequest};
use crate::directives::{self, Directive, Match, Shown};
use crate::lean::{List, Listed};
use crate::runtime::Op;
use crate::storage::{Advised, Queued, Record, Shelf};
use crate::{Digest, Error, ErrorCode, Result, backends};

/// A conversation's results are replayed one after another. Within this many milliseconds they share one read.
const REPLAY_BURST: i64 = 50;

/// A scope that cannot be read is reported, and the others still advise.
pub async fn advise(op: &Op, request: &AdviceRequest) -> Result<Advice> {
    let op = &op.on_deadline(request.started_at);
    let recall = &request.recall;
    let (symbols, mut shelves) = (recall.symbols()?, Vec::new());
    for shelf in recall.shelves(op)? {
        shelves.add_all(op.or_report(recall.load(op, &shelf).await).map(|()| shelf));
    }

    let shown = Shown::within(request.texts.as_deref().unwrap_or_default());
    let alongside = request.alongside.as_deref().unwrap_or_default();
    let has_run = recall.action.as_ref().is_some_and(|action| action.output.is_some());
    let stops = |directive: &Directive| directive.hold && !has_run;
    // The model has not yet read what goes with a parallel call, so that lifts no hold.
    let is_new = |it: &Directive| (stops(it) || !alongside.contains(&it.id)) && !shown.holds(it);
    let mut matches = matching(&shelves, &symbols, &is_new);
    op.or_report(backends::add_fired(op, recall, &is_new, &mut matches).await);
    let matches = judged(op, recall, matches).await;
    let rendered = fit(op, &matches, recall.token_budget).await?;

    let any_stops = |matches: &[Match]| matches.iter().any(|found| stops(&found.directive));
    let held = any_stops(&rendered.included).then(|| held(&rendered.content));
    let directives: Vec<Directive> = rendered.included.iter().map(Match::to_directive).list();
    if held.is_none() && any_stops(&matches) {
        op.report(Error::new(
            ErrorCode::TooLarge,
            "A hold does not fit `tokenBudget`, so the call was not held.",
        ));
    }
    // A call that asks again, having learnt what its neighbours show, must replace its first record.
    if held.is_none() && !(directives.is_empty() && alongside.is_empty()) {
        request.record(op, &rendered.included)?;
    }
    Ok(Advice { directives, context: rendered.content, held })
}

/// The block that went with a call, less whatever has been forgotten since. While the store is down, the
/// cache serves, since a prompt that changes costs its cache and its signed thinking.
pub async fn replay(op: &Op, request: &AdviceRequest) -> Result<String> {
    let op = &op.on_deadline(request.started_at);
    let shelves = request.recall.shelves(op)?;
    let (Some(id), Some((own, shared))) = (request.record_id(), shelves.split_first()) else {
        return Ok(String::new());
    };
    request.refresh(op, own).await;
    let queued = own.queued::<Advised>().into_iter().rfind(|advised| advised.id == id);
    let Some(advised) = queued.or_else(|| own.state().get(&id)) else { return Ok(String::new()) };
    for shelf in shared {
        request.refresh(op, shelf).await;
    }
    let mut matches =
        matching(&shelves, &request.recall.symbols()?, &|it| advised.directive_ids.contains(&it.id));
    matches.add_all(advised.fired.iter().map(|it| Match { directive: it.clone().into(), trigger: None }));
    Ok(directives::render(&matches, u32::MAX).content)
}

/// The block is added as it is, since the hold only lifts when those very words come back.
fn held(block: &str) -> Error {
    let mut error = Error::new(ErrorCode::Held, "This call was held and did not run. Read this first:");
    error.0.message = [&error.message, block, ""].join("\n");
    error
}

impl AdviceRequest {
    async fn refresh(&self, op: &Op, shelf: &Shelf) {
        if !(0..REPLAY_BURST).contains(&(op.now() - shelf.replayed_at.get())) {
            op.or_report(self.recall.load(op, shelf).await);
            shelf.replayed_at.set(op.now());
        }
    }

    fn record_id(&self) -> Option<String> {
        Some(Digest::of(&[&self.recall.action.as_ref()?.tool, self.call_id.as_ref()?]).to_string())
    }

    fn record(&self, op: &Op, matches: &[Match]) -> Result<()> {
        let Some(id) = self.record_id() else { return Ok(()) };
        let shelf = op.shelf(&self.recall.scope)?;
        let directive_ids = matches.iter().map(|found| found.directive.id.clone()).list();
        let fired = matches.iter().filter(|found| found.trigger.is_none()).map(Match::to_directive).list();
        let record = Record::Advised(Advised { id, directive_ids, fired, at: op.now() }.into());
        let since = shelf.state().moment(op.now());
        shelf.queue(op, Queued { record, since, answers: None });
        op.later(async move |op| {
            op.sleep(0).await;
            shelf.settle(op).await
        });
        Ok(())
    }
}
