//! Adds, lists, recalls and renders directives.

use std::rc::Rc;

use crate::api::{
    AddDirectiveRequest, AddedDirective, Capability, DirectiveMode, Directives, JudgeInput,
    RecallDirectivesRequest, RecalledDirectives, RenderDirectivesRequest, ScopeRequest,
};
use crate::directives::{self, Directive, Match, Rendered, Symbols};
use crate::lean::{List, Listed};
use crate::runtime::{Op, ask};
use crate::storage::Shelf;
use crate::{Digest, Error, ErrorCode, Result, SpanName, backends, limits, remote, tokens, write};

const MOST_SHARED_SCOPES: usize = 16;
const MOST_MATCHES: usize = 100;
const MOST_TASK_BYTES: usize = 8000;

/// The id comes from the content, so an app may add its standing directives at every start.
pub async fn add(op: &Op, request: &AddDirectiveRequest) -> Result<AddedDirective> {
    let AddDirectiveRequest { scope, kind, text, triggers, because, steps, hold } = request;
    let shelf = op.shelf(scope)?;
    op.config().require_store("addDirective")?;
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
    write::mask_all(op, new.fields_mut()).await?;
    let entry = directives::entry(&new);
    let content =
        [if hold { "hold" } else { "" }, &entry].into_iter().chain(new.triggers.iter().map(String::as_str));
    new.id = Digest::of(&content.list()).to_string();
    new.at = op.now().to_string();

    shelf.settle(op).await?;
    let adding = shelf.transact(op, |draft| Ok(draft.get(&new.id).unwrap_or_else(|| draft.put(new.clone()))));
    let directive = Rc::unwrap_or_clone(adding.await?);
    op.trace(SpanName::Write, &shelf.key, Some(&directive.id));
    Ok(AddedDirective { directive })
}

pub async fn list(op: &Op, ScopeRequest { scope }: &ScopeRequest) -> Result<Directives> {
    let shelf = op.shelf(scope)?;
    shelf.refresh(op).await?;
    let mut directives: Vec<Directive> = shelf.state().directives.iter().cloned().list();
    directives.append(&mut backends::listed(op, &shelf.key).await?);
    Ok(Directives { directives })
}

pub async fn recall(op: &Op, request: &RecallDirectivesRequest) -> Result<RecalledDirectives> {
    let (symbols, shelves) = (request.symbols()?, request.shelves(op)?);
    request.wants_judge(op)?;
    for shelf in &shelves {
        request.load(op, shelf).await?;
    }
    let mut matches = matching(&shelves, &symbols, &|_| true);
    backends::add_fired(op, request, &|_| true, &mut matches).await?;
    let matches = judged(op, request, matches).await;
    let context = fit(op, &matches, request.token_budget).await?.content;
    Ok(RecalledDirectives { directives: matches.iter().map(Match::to_directive).list(), context })
}

pub async fn render(op: &Op, request: &RenderDirectivesRequest) -> Result<String> {
    limits::at_most("directives", request.directives.len(), 10 * limits::RECALL, "directives")?;
    let mut matches = Vec::new();
    for mut directive in request.directives.iter().cloned() {
        limits::text("text", &directive.text, limits::MESSAGE_CHARS)?;
        write::mask_all(op, directive.fields_mut()).await?;
        matches.push(Match { directive: Rc::new(directive), trigger: None });
    }
    Ok(fit(op, &matches, request.token_budget).await?.content)
}

impl RecallDirectivesRequest {
    pub(super) fn symbols(&self) -> Result<Symbols> {
        let symbols = Symbols::of(self.action.as_ref(), self.entities.as_deref().unwrap_or_default());
        if symbols.is_empty() {
            return Err(Error::invalid(
                "Directives fire on symbols, so give a non-empty `action` or `entities`.",
            ));
        }
        Ok(symbols)
    }

    /// The scope's own shelf, and then the shared ones.
    pub(super) fn shelves(&self, op: &Op) -> Result<Vec<Rc<Shelf>>> {
        let shared = self.shared_scopes.as_deref().unwrap_or_default();
        limits::at_most("sharedScopes", shared.len(), MOST_SHARED_SCOPES, "scopes")?;
        [&self.scope].into_iter().chain(shared).map(|scope| op.shelf(scope)).collect()
    }

    /// A server's directives are matched here, so that no tool call is sent to it.
    pub(super) async fn load(&self, op: &Op, shelf: &Shelf) -> Result<()> {
        shelf.load(op).await?;
        for scope in [&self.scope].into_iter().chain(self.shared_scopes.iter().flatten()) {
            if op.config().is_remote() && scope.key()? == shelf.key {
                return remote::copy_directives(op, scope, shelf).await;
            }
        }
        Ok(())
    }

    fn wants_judge(&self, op: &Op) -> Result<bool> {
        let composes = self.mode == Some(DirectiveMode::Compose);
        if composes && !op.has(Capability::Judge) {
            return Err(Error::new(ErrorCode::Unsupported, "Mode `compose` needs the `judge` option."));
        }
        Ok(composes)
    }
}

/// The best wanted matches on all the shelves. Advice that several directives give comes once.
pub(super) fn matching(
    shelves: &[Rc<Shelf>],
    symbols: &Symbols,
    wanted: &dyn Fn(&Directive) -> bool,
) -> Vec<Match> {
    let mut all = Vec::new();
    for shelf in shelves {
        all.add_all(shelf.state().directives.matching(symbols));
    }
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
        matches.keep(|found| found.directive.hold || ids.contains(&found.directive.id));
    }
    matches
}

async fn ask_judge(
    op: &Op,
    request: &RecallDirectivesRequest,
    matches: &[Match],
) -> Result<Option<Vec<String>>> {
    let open = || matches.iter().filter(|found| !found.directive.hold);
    if !request.wants_judge(op)? || open().next().is_none() {
        return Ok(None);
    }
    let (mut task, mut tool) = (request.task.clone(), request.action.as_ref().map(|it| it.tool.clone()));
    write::mask_all(op, task.iter_mut().chain(&mut tool).list()).await?;
    let task = task.map(|task| limits::clip(&task, MOST_TASK_BYTES).to_owned());
    let input = JudgeInput { task, tool, directives: open().map(Match::to_directive).list() };
    ask!(op, Judge(input)).await.map(Some)
}

/// Renders by the estimate, or by the host's count if it has `countTokens`.
pub(super) async fn fit(op: &Op, matches: &[Match], asked: Option<u32>) -> Result<Rendered> {
    let budget = op.config().budget(asked);
    let mut rendered = directives::render(matches, tokens::capacity(budget));
    while op.has(Capability::CountTokens) && !rendered.included.is_empty() {
        let count = ask!(op, CountTokens(rendered.content.clone())).await?;
        if count <= budget {
            break;
        }
        let in_proportion = u64::from(rendered.weight) * u64::from(budget) / u64::from(count);
        rendered = directives::render(matches, in_proportion as u32);
    }
    Ok(rendered)
}
