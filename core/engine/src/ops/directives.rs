//! Adds, lists, recalls and renders directives.

use std::rc::Rc;

use carryover_directives::{Directive, Match, Rendered, Symbols};
use carryover_model::api::{
    AddDirectiveRequest, AddedDirective, Capability, DirectiveMode, Directives, JudgeInput,
    RecallDirectivesRequest, RecalledDirectives, RenderDirectivesRequest, Scope, ScopeRequest,
};
use carryover_model::{Error, ErrorCode, Result, SpanName, limits};
use carryover_text::{Digest, head, tokens};

use crate::hooks::mask_all;
use crate::runtime::{Op, ask};
use crate::storage::CachedScope;
use crate::write::Start;

const MOST_MATCHES: usize = 100;
const MOST_TASK_BYTES: usize = 8000;

/// A scope, and what the cache has of it.
pub(super) type Reached<'a> = (&'a Scope, Rc<CachedScope>);

/// The id comes from the content, so an app may add its standing directives at every start.
pub async fn add(op: &Op, request: &AddDirectiveRequest) -> Result<AddedDirective> {
    let AddDirectiveRequest { scope, kind, text, triggers, because, steps, hold } = request;
    let cached = op.cached(scope)?;
    op.require_store("addDirective")?;
    let hold = hold.unwrap_or(false);
    let given = Directive {
        kind: *kind,
        text: text.clone(),
        triggers: triggers.clone(),
        because: because.clone(),
        steps: steps.clone().unwrap_or_default(),
        hold,
        ..Directive::default()
    };
    let mut new = given.checked().map_err(|cause| Error::invalid(&cause))?;
    let start = Start::of(op, &cached).await?;
    mask_all(op, new.fields_mut()).await?;
    let entry = carryover_directives::entry(&new);
    let content =
        [if hold { "hold" } else { "" }, &entry].into_iter().chain(new.triggers.iter().map(String::as_str));
    new.id = Digest::of(&content.collect::<Vec<_>>()).to_string();
    new.at = op.now().to_string();

    // Any commit reads the scope's memories, which a repeat can do without.
    cached.load_parts(op, &[]).await?;
    let known = cached.state().directives.get(&new.id).cloned();
    let directive = match known {
        Some(directive) => directive,
        None => {
            let adding = cached.transact(op, |draft| {
                start.unless_wiped(draft.state)?;
                Ok(draft.get(&new.id).unwrap_or_else(|| draft.put(new.clone())))
            });
            Rc::unwrap_or_clone(adding.await?)
        }
    };
    op.trace(SpanName::Write, &cached.key, Some(&directive.id));
    Ok(AddedDirective { directive })
}

pub async fn list(op: &Op, ScopeRequest { scope }: &ScopeRequest) -> Result<Directives> {
    let cached = op.cached(scope)?;
    cached.load_parts(op, &[]).await?;
    let mut directives: Vec<Directive> = cached.state().directives.iter().cloned().collect();
    directives.append(&mut op.home().directives(op, &cached.key).await?);
    Ok(Directives { directives })
}

pub async fn recall(op: &Op, request: &RecallDirectivesRequest) -> Result<RecalledDirectives> {
    let (symbols, scopes) = (symbols_of(request)?, scopes_of(op, request)?);
    wants_judge(op, request)?;
    for (scope, cached) in &scopes {
        op.home().load_directives(op, scope, cached).await?;
    }
    let mut matches = matching(&scopes, &symbols, |_| true);
    add_fired(&mut matches, op.home().fired(op, request).await?, |_| true);
    let matches = judged(op, request, matches).await;
    let context = fit(op, &matches, request.token_budget).await?.content;
    Ok(RecalledDirectives { directives: matches.iter().map(Match::to_directive).collect(), context })
}

pub async fn render(op: &Op, request: &RenderDirectivesRequest) -> Result<String> {
    limits::at_most("directives", request.directives.len(), 10 * limits::RECALL, "directives")?;
    let mut matches = Vec::new();
    for mut directive in request.directives.iter().cloned() {
        limits::text("text", &directive.text, limits::MESSAGE_CHARS)?;
        mask_all(op, directive.fields_mut()).await?;
        matches.push(Match { directive: Rc::new(directive), trigger: None });
    }
    Ok(fit(op, &matches, request.token_budget).await?.content)
}

pub(super) fn symbols_of(request: &RecallDirectivesRequest) -> Result<Symbols> {
    let symbols = Symbols::of(request.action.as_ref(), request.entities.as_deref().unwrap_or_default());
    if symbols.is_empty() {
        return Err(Error::invalid(
            "Directives fire on symbols, so give a non-empty `action` or `entities`.",
        ));
    }
    Ok(symbols)
}

/// The request's own scope, and then the shared ones.
pub(super) fn scopes_of<'a>(op: &Op, request: &'a RecallDirectivesRequest) -> Result<Vec<Reached<'a>>> {
    let shared = request.shared_scopes.as_deref().unwrap_or_default();
    limits::at_most("sharedScopes", shared.len(), limits::SHARED_SCOPES, "scopes")?;
    [&request.scope].into_iter().chain(shared).map(|scope| Ok((scope, op.cached(scope)?))).collect()
}

fn wants_judge(op: &Op, request: &RecallDirectivesRequest) -> Result<bool> {
    let composes = request.mode == Some(DirectiveMode::Compose);
    if composes && !op.has(Capability::Judge) {
        return Err(Error::new(ErrorCode::Unsupported, "Mode `compose` needs the `judge` option."));
    }
    Ok(composes)
}

/// Adds the wanted directives that a vendor fires, where they say something new.
pub(super) fn add_fired(matches: &mut Vec<Match>, fired: Vec<Match>, wanted: impl Fn(&Directive) -> bool) {
    for found in fired {
        if wanted(&found.directive) && !matches.iter().any(|it| it.directive.reads_like(&found.directive)) {
            matches.push(found);
        }
    }
}

/// The best wanted matches on all the scopes.
pub(super) fn matching(
    scopes: &[Reached],
    symbols: &Symbols,
    wanted: impl Fn(&Directive) -> bool,
) -> Vec<Match> {
    best(scopes.iter().flat_map(|(_, cached)| cached.state().directives.matching(symbols)).collect(), wanted)
}

/// The best that are wanted. Advice that several directives give comes once.
pub(super) fn best(mut all: Vec<Match>, wanted: impl Fn(&Directive) -> bool) -> Vec<Match> {
    let mut best: Vec<Match> = Vec::new();
    Match::sort(&mut all);
    for found in all {
        let is_repeat = || best.iter().any(|other| other.directive.reads_like(&found.directive));
        if best.len() < MOST_MATCHES && wanted(&found.directive) && !is_repeat() {
            best.push(found);
        }
    }
    best
}

/// In mode `compose`, leaves the holds and what `judge` picks. If it fails, the exact matches stand.
pub(super) async fn judged(
    op: &Op,
    request: &RecallDirectivesRequest,
    mut matches: Vec<Match>,
) -> Vec<Match> {
    // Some time is kept for counting tokens.
    let op = op.within(op.time_left() * 3 / 4);
    if let Some(ids) = op.or_report(ask_judge(&op, request, &matches).await).flatten() {
        matches.retain(|found| found.directive.hold || ids.contains(&found.directive.id));
    }
    matches
}

async fn ask_judge(
    op: &Op,
    request: &RecallDirectivesRequest,
    matches: &[Match],
) -> Result<Option<Vec<String>>> {
    let open = || matches.iter().filter(|found| !found.directive.hold);
    if !wants_judge(op, request)? || open().next().is_none() {
        return Ok(None);
    }
    let (mut task, mut tool) = (request.task.clone(), request.action.as_ref().map(|it| it.tool.clone()));
    mask_all(op, task.iter_mut().chain(&mut tool).collect()).await?;
    let task = task.map(|task| head(&task, MOST_TASK_BYTES).to_owned());
    let input = JudgeInput { task, tool, directives: open().map(Match::to_directive).collect() };
    ask!(op, Judge(input)).await.map(Some)
}

/// Renders by the estimate, or by the host's count if it has `countTokens`.
pub(super) async fn fit(op: &Op, matches: &[Match], asked: Option<u32>) -> Result<Rendered> {
    let budget = op.config().budget(asked);
    let mut rendered = carryover_directives::render(matches, tokens::capacity(budget));
    while op.has(Capability::CountTokens) && !rendered.included.is_empty() {
        let count = ask!(op, CountTokens(rendered.content.clone())).await?;
        if count <= budget {
            break;
        }
        let in_proportion = u64::from(rendered.weight) * u64::from(budget) / u64::from(count);
        rendered = carryover_directives::render(matches, in_proportion as u32);
    }
    Ok(rendered)
}
