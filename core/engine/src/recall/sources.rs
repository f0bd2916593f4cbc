//! The scopes that one call reads: the user's own, and those that are shared with them.

use std::rc::Rc;

use carryover_model::api::{MemoryRecord, RecallMode, RecallRequest, Scope};
use carryover_model::store::ScopeKey;
use carryover_model::{Error, Result, limits};
use carryover_search::Reason;
use carryover_text::Timestamp;
use carryover_text::zone::Zone;

use super::{Wanted, gather};
use crate::runtime::Op;
use crate::storage::{Address, CachedScope, Found, StoredMemory};

pub struct Sources {
    pub own: Rc<CachedScope>,
    shared: Vec<Rc<CachedScope>>,
    pub zone: Option<Zone>,
}

impl Sources {
    pub fn new(op: &Op, scope: &Scope, shared: Option<&[Scope]>, time_zone: Option<&str>) -> Result<Self> {
        let unknown = || Error::invalid("`timeZone` is no IANA time zone, such as `Europe/Lisbon`.");
        let zone = time_zone.map(|name| Zone::named(name).ok_or_else(unknown)).transpose()?;
        let mut sources = Self { own: op.cached(scope)?, shared: Vec::new(), zone };
        let shared = shared.unwrap_or_default();
        limits::at_most("sharedScopes", shared.len(), limits::SHARED_SCOPES, "scopes")?;
        limits::each("sharedScopes", shared, |scope| {
            op.home().require_local("sharedScopes")?;
            let cached = op.cached(scope)?;
            if !sources.all().any(|other| other.key == cached.key) {
                sources.shared.push(cached);
            }
            Ok(())
        })?;
        Ok(sources)
    }

    pub fn all(&self) -> impl Iterator<Item = &Rc<CachedScope>> {
        [&self.own].into_iter().chain(&self.shared)
    }

    pub async fn load(&self, op: &Op) -> Result<()> {
        for cached in self.all() {
            op.home().load(op, cached).await?;
        }
        op.later_index(&self.own);
        Ok(())
    }

    /// Reads the shared scopes for a turn, which goes on without any that is out of reach.
    pub async fn load_shared(&mut self, op: &Op) {
        for cached in std::mem::take(&mut self.shared) {
            self.shared.extend(op.or_report(cached.load(op).await).map(|()| cached));
        }
    }

    /// The memory at this address, if it may be shown.
    pub fn memory(&self, (shared, id): Address, now: Timestamp) -> Option<Rc<StoredMemory>> {
        let find = |key: &ScopeKey| self.shared.iter().find(|cached| cached.key == *key);
        let cached = shared.map_or(Some(&self.own), find)?;
        Some(self.as_shown(cached, cached.shown_memory(id, now)?))
    }

    /// What deserves a place in a block, best first. The user's own profile leads.
    pub async fn offer(&self, op: &Op, wanted: &Wanted<'_>) -> Result<Vec<Found>> {
        let mut lists = Vec::new();
        for cached in self.all() {
            lists.push(self.show(cached, gather(op, cached, wanted).await?));
        }
        let own = lists.first().map_or(&[][..], Vec::as_slice);
        let profile =
            own.iter().take_while(|it| matches!(it.reason, Reason::Profile | Reason::Corrected)).count();
        let mut found: Vec<Found> =
            lists.first_mut().into_iter().flat_map(|own| own.drain(..profile)).collect();
        found.append(&mut in_turns(lists));
        Ok(found)
    }

    /// What a block can have when the memories are late: the copy of the profile.
    pub async fn offer_profile(&self, op: &Op, wanted: &Wanted<'_>) -> Result<Vec<Found>> {
        let copy = CachedScope::new(&self.own.key, None);
        for stored in self.own.state().copied_profile().into_iter().rev() {
            copy.state.borrow_mut().memories.insert(stored);
        }
        let wanted = Wanted { mode: RecallMode::Matches, ..*wanted };
        Ok(self.show(&self.own, gather(&op.discreet(true), &copy, &wanted).await?))
    }

    /// At most `limit` answers to a search, best first.
    pub async fn search(&self, op: &Op, request: &RecallRequest, limit: usize) -> Result<Vec<Found>> {
        let mut lists = Vec::new();
        for cached in self.all() {
            lists.push(self.show(cached, op.home().search(op, cached, request, limit).await?));
        }
        Ok(in_turns(lists).into_iter().take(limit).collect())
    }

    /// Memories of `cached`, with their source and their day as this call sees them.
    pub fn show(&self, cached: &CachedScope, mut found: Vec<Found>) -> Vec<Found> {
        found.retain(|it| !cached.is_being_withdrawn(&it.stored.memory.id));
        for it in &mut found {
            it.successor.take_if(|successor| cached.is_being_withdrawn(&successor.memory.id));
            for stored in it.successor.iter_mut().chain([&mut it.stored]) {
                *stored = self.as_shown(cached, Rc::clone(stored));
            }
        }
        found
    }

    fn as_shown(&self, cached: &CachedScope, stored: Rc<StoredMemory>) -> Rc<StoredMemory> {
        let shared_from = (cached.key != self.own.key).then(|| Rc::new(cached.key.clone()));
        let utc_offset =
            stored.memory.utc_offset.or(self.zone.map(|zone| zone.offset_minutes(stored.memory.at)));
        if shared_from.is_none() && utc_offset == stored.memory.utc_offset {
            return stored;
        }
        let memory = MemoryRecord { utc_offset, ..stored.memory.clone() };
        Rc::new(StoredMemory { order: stored.order, shared_from, ..memory.into() })
    }
}

/// Scores are comparable only within one scope, so the lists take turns.
fn in_turns(lists: Vec<Vec<Found>>) -> Vec<Found> {
    let (total, mut lists): (usize, Vec<_>) =
        (lists.iter().map(Vec::len).sum(), lists.into_iter().map(Vec::into_iter).collect());
    let mut found = Vec::with_capacity(total);
    while found.len() < total {
        found.extend(lists.iter_mut().filter_map(Iterator::next));
    }
    found
}
