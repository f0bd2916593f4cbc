//! What the tool wrappers need of the server. Calls are matched on this side, so their arguments never leave.

use std::rc::Rc;

use crate::Result;
use crate::api::{Directives, Scope, ScopeRequest, perform};
use crate::directives::DirectiveSet;
use crate::runtime::Op;
use crate::storage::Shelf;

/// Gives a shelf the server's directives. After a failure it has none, since any may have been forgotten.
pub async fn copy_directives(op: &Op, scope: &Scope, shelf: &Shelf) -> Result<()> {
    let listed = perform!(op, ListDirectives(ScopeRequest { scope: scope.clone() }));
    let copy = &mut shelf.state.borrow_mut().directives;
    *copy = DirectiveSet::default();
    let Directives { directives } = listed?;
    for directive in directives {
        copy.insert(Rc::new(directive));
    }
    Ok(())
}
