//! One scope, as its vendor knows it.

use super::row::Page;
use super::vendors::{self, Ask, Vendor};
use crate::api::{Backend, Scope};
use crate::http::{self, Call};
use crate::lean::List;
use crate::runtime::Op;
use crate::storage::ScopeKey;
use crate::{Digest, Error, ErrorCode, Result, write};

/// Starts every derived id, and no other.
const DERIVED: &str = "carryover-";
const LONGEST_PLAIN_ID: usize = 100;

pub struct Account<'a> {
    pub(super) op: &'a Op,
    pub(super) key: &'a ScopeKey,
    pub(super) backend: &'a Backend,
    vendor: &'static Vendor,
}

impl<'a> Account<'a> {
    /// `None` if memories live in the store. It fails if the backend is bound to another scope.
    pub fn of(op: &'a Op, key: &'a ScopeKey) -> Result<Option<Self>> {
        let Some(backend) = op.config().vendor() else { return Ok(None) };
        if backend.scope.as_ref().map(Scope::key).transpose()?.is_some_and(|bound| bound != *key) {
            return Err(Error::new(ErrorCode::Forbidden, "This backend serves only `backend.scope`."));
        }
        Ok(vendors::of(backend.kind).map(|vendor| Self { op, key, backend, vendor }))
    }

    /// The vendor's name for the scope.
    pub(super) fn owner(&self) -> String {
        self.backend.project_id.clone().unwrap_or_else(|| owner_id(self.key, self.vendor.id_punctuation))
    }

    pub(super) fn call(&self, ask: Ask) -> Option<Call> {
        (self.vendor.request)(ask, &self.owner())
    }

    /// Fails with `unsupported` if the vendor has no such request.
    pub(super) fn require(&self, operation: &str, ask: Ask) -> Result<Call> {
        self.call(ask).ok_or_else(|| unsupported(self.vendor, operation))
    }

    /// The vendor's answer, masked, and without any row that it says is someone else's.
    pub(super) async fn ask(&self, ask: Ask<'_>) -> Result<Page> {
        let response = http::exchange(self.op, self.backend, &self.require("this", ask)?).await?;
        // A page of HTML is no word from the vendor that a memory is gone.
        let is_gone = response.status == 404 && response.body.starts_with('{');
        if is_gone && matches!(ask, Ask::Get(_) | Ask::Delete(_)) {
            return Ok(Page::default());
        }
        let mut page = (self.vendor.read)(ask, &response.json(self.backend)?)
            .ok_or_else(|| self.error(ErrorCode::BackendBadReply, "gave a reply of the wrong shape"))?;
        // An id reaches anyone's memory, so there the vendor must name the owner.
        let is_scoped = !matches!(ask, Ask::Get(_));
        let own = self.owner();
        page.cut_short |= !is_scoped && page.rows.iter().any(|row| row.owner.is_none());
        page.rows.keep(|row| row.owner.as_ref().map_or(is_scoped, |owner| *owner == own));

        let mut texts = Vec::new();
        for row in &mut page.rows {
            texts.push(&mut row.memory.text);
            texts.add_all(&mut row.memory.subject);
            if let Some(directive) = &mut row.directive {
                texts.append(&mut directive.fields_mut());
            }
        }
        write::mask_all(self.op, texts).await?;
        Ok(page)
    }

    /// The same, for a change that the vendor must not decline.
    pub(super) async fn change(&self, ask: Ask<'_>) -> Result<Page> {
        let page = self.ask(ask).await?;
        if page.declined { Err(self.declined()) } else { Ok(page) }
    }

    pub(super) fn declined(&self) -> Error {
        self.error(ErrorCode::BackendRejected, "declined the change")
    }

    pub(super) fn error(&self, code: ErrorCode, what: &str) -> Error {
        Error::new(code, &[self.vendor.name, " ", what, "."].concat())
    }
}

/// Fails with `unsupported` if memories live with any vendor.
pub fn refuse(op: &Op, operation: &str) -> Result<()> {
    let vendor = op.config().vendor().and_then(|backend| vendors::of(backend.kind));
    vendor.map_or(Ok(()), |vendor| Err(unsupported(vendor, operation)))
}

fn unsupported(vendor: &Vendor, operation: &str) -> Error {
    Error::new(ErrorCode::Unsupported, &[vendor.name, " does not support `", operation, "`."].concat())
}

/// A plain user id stands for itself, so that what the vendor already has is found. Anything else becomes a
/// whole SHA-256, under a prefix that no plain id may have.
fn owner_id(ScopeKey { tenant, workspace, user }: &ScopeKey, punctuation: &[u8]) -> String {
    let is_plain = user.len() <= LONGEST_PLAIN_ID
        && user.starts_with(|first: char| first.is_ascii_alphanumeric())
        && user.bytes().all(|byte| byte.is_ascii_alphanumeric() || punctuation.contains(&byte))
        && !user.to_ascii_lowercase().starts_with(DERIVED);
    if is_plain && tenant.is_empty() && workspace.is_empty() {
        user.clone()
    } else {
        [DERIVED, &Digest::wide(&[tenant, workspace, user])].concat()
    }
}
