//! What the tool wrappers need of the server. Calls are matched on this side, so their arguments never leave.

use std::rc::Rc;

use super::{call, reply};
use crate::Result;
use crate::api::{Directives, Scope};
use crate::directives::DirectiveSet;
use crate::json::{self, FromJson, Value, json};
use crate::runtime::Op;
use crate::server::Route;
use crate::storage::Shelf;

/// Has the server run an operation, and reads its answer.
pub async fn answer<T: FromJson>(op: &Op, name: &str, body: Value) -> Result<T> {
    let route = Route::of(name).ok_or_else(reply::wrong_shape)?;
    json::from_value(&call(op, &route, body).await?).map_err(|_| reply::wrong_shape())
}

/// Gives a shelf the server's directives. After a failure it has none, since any may have been forgotten.
pub async fn copy_directives(op: &Op, scope: &Scope, shelf: &Shelf) -> Result<()> {
    let listed = answer(op, "listDirectives", json!({ "scope": scope })).await;
    let copy = &mut shelf.state.borrow_mut().directives;
    *copy = DirectiveSet::default();
    let Directives { directives } = listed?;
    for directive in directives {
        copy.insert(Rc::new(directive));
    }
    Ok(())
}
