//! A vendor's own directives, which come after those in the store.

use std::rc::Rc;

use super::Account;
use super::row::Row;
use super::vendors::Ask;
use crate::api::{BackendKind, RecallDirectivesRequest};
use crate::directives::{Directive, Match};
use crate::json::{self, Value, json};
use crate::lean::{List, Listed};
use crate::runtime::Op;
use crate::storage::ScopeKey;
use crate::{Result, limits, secrets, write};

const MOST_MATCHES: usize = 5;
/// How much of one argument, or of the end of an output, is sent.
const VALUE_BYTES: usize = 2000;

/// Adds the wanted directives that the vendor fires for a call, in the scope and the shared ones.
pub async fn add_fired(
    op: &Op,
    request: &RecallDirectivesRequest,
    wanted: &dyn Fn(&Directive) -> bool,
    matches: &mut Vec<Match>,
) -> Result<()> {
    if !has_directives(op) {
        return Ok(());
    }
    // Some time is kept for the store's directives, which may hold the call.
    let op = &op.within(op.time_left() * 2 / 3);
    let signal = signal(op, request).await?;
    for scope in [&request.scope].into_iter().chain(request.shared_scopes.iter().flatten()) {
        let shelf = op.shelf(scope)?;
        let Some(account) = Account::of(op, &shelf.key)? else { continue };
        for directive in shown(account.ask(Ask::Trigger(&signal)).await?.rows).take(MOST_MATCHES) {
            if wanted(&directive) && !matches.iter().any(|other| other.directive.reads_like(&directive)) {
                matches.push(Match { directive: Rc::new(directive), trigger: None });
            }
        }
    }
    Ok(())
}

/// The vendor's directives in a scope.
pub async fn listed(op: &Op, key: &ScopeKey) -> Result<Vec<Directive>> {
    if has_directives(op)
        && let Some(account) = Account::of(op, key)?
    {
        return Ok(shown(account.list().await?.rows).list());
    }
    Ok(Vec::new())
}

fn has_directives(op: &Op) -> bool {
    op.config().vendor().is_some_and(|backend| backend.kind == BackendKind::Xtrace)
}

fn shown(rows: Vec<Row>) -> impl Iterator<Item = Directive> {
    rows.into_iter().filter(Row::is_shown).filter_map(|row| row.directive)
}

/// `{ action, entities }`, masked and cut to size.
async fn signal(op: &Op, request: &RecallDirectivesRequest) -> Result<Value> {
    let entities = request.entities.iter().flatten().map(|entity| entity.as_str().into());
    let mut signal = json!({ "entities": Value::Array(entities.list()) });
    if let (Some(action), Some(fields)) = (&request.action, signal.as_object_mut()) {
        // Masked first as one text, since a secret may be known only by the name of its field.
        let args = action.args.as_ref().map(Value::to_string).unwrap_or_default();
        let args = secrets::mask(&args);
        let object = json::parse::<Value>(&args).ok().filter(|args| args.as_object().is_some());
        let mut output = match &action.output {
            Some(Value::String(text)) => text.clone(),
            other => other.as_ref().map(Value::to_string).unwrap_or_default(),
        };
        write::mask_all(op, vec![&mut output]).await?;
        let output = output.split_off(output.ceil_char_boundary(output.len().saturating_sub(VALUE_BYTES)));
        let args = object.unwrap_or_else(|| json!({ "input": args }));
        fields.insert("action".to_owned(), json!({ "tool": action.tool, "args": args, "output": output }));
    }
    write::mask_all(op, strings(&mut signal)).await?;
    for text in strings(&mut signal) {
        text.truncate(limits::clip(text, VALUE_BYTES).len());
    }
    Ok(signal)
}

fn strings(value: &mut Value) -> Vec<&mut String> {
    let (mut found, mut pending) = (Vec::new(), vec![value]);
    while let Some(value) = pending.pop() {
        match value {
            Value::String(text) => found.push(text),
            Value::Array(items) => pending.add_all(items),
            Value::Object(fields) => pending.add_all(fields.iter_mut().map(|(_, value)| value)),
            _ => {}
        }
    }
    found
}
