//! What an engine keeps of each scope between operations, within `cacheBytes`.

use std::cell::{Cell, Ref, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use carryover_directives::Claims;
use carryover_meaning::Table;
use carryover_model::store::ScopeKey;
use carryover_text::Timestamp;
use carryover_text::time::MINUTE;
use rustc_hash::FxHashMap;

use super::{Queued, State};

/// One scope: its cached rows, and the writes that it still owes the store.
#[derive(Default)]
pub struct CachedScope {
    pub key: ScopeKey,
    pub state: RefCell<State>,
    pub pending: RefCell<Vec<Rc<Queued>>>,
    /// Held by the operation that is writing, so that the others wait instead of losing a race.
    pub writing: Lease,
    pub indexing: Lease,
    /// Held by the operation that reads the memories of a cold scope, so that the others share them.
    pub loading: Lease,
    /// Held by the operation that waits to try refused writes again.
    pub retrying: Lease,
    /// Whether this engine has queued a job that waits for its turn to end.
    pub holds_jobs: Cell<bool>,
    /// Whether its pending writes were refused, and nobody is trying them again.
    pub is_stalled: Cell<bool>,
    /// Whether a query has found that `embed` is no longer the model of the stored vectors.
    pub model_changed: Cell<bool>,
    /// When the store was last read to replay a tool call's directives.
    pub replayed_at: Cell<Timestamp>,
    /// Which of the tool calls under way show which directives.
    pub claims: RefCell<Claims>,
    used: Cell<bool>,
    used_at: Cell<Timestamp>,
    bytes: Cell<u64>,
}

/// A lock that lapses, since a host may drop its holder. It is polled, since on Workers one request may not
/// wait for another.
#[derive(Default)]
pub struct Lease(Cell<Option<Timestamp>>);

pub struct Leased<'a>(&'a Lease, Timestamp);

impl Lease {
    pub fn take(&self, now: Timestamp, millis: i64) -> Option<Leased<'_>> {
        self.0.get().is_none_or(|until| until <= now).then(|| {
            self.0.set(Some(now + millis));
            Leased(self, now + millis)
        })
    }
}

impl Drop for Leased<'_> {
    fn drop(&mut self) {
        self.0.0.update(|until| until.filter(|&until| until != self.1));
    }
}

impl CachedScope {
    pub fn new(key: &ScopeKey, table: Option<Table>) -> Self {
        Self { key: key.clone(), state: State::new(table).into(), ..Self::default() }
    }

    pub fn state(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    fn measure(&self) -> u64 {
        const EMPTY: usize = size_of::<CachedScope>() + 1024;
        const QUEUED: usize = 4096;
        (EMPTY + self.state().heap_bytes() + QUEUED * self.pending.borrow().len()) as u64
    }

    pub fn is_unsaved(&self) -> bool {
        !self.pending.borrow().is_empty() || self.holds_jobs.get()
    }
}

/// A large scope is slow to read again, so small ones do not evict it until it has been idle for this long.
const HEAVY_PATIENCE: i64 = 10 * MINUTE;
/// The cache's limit, divided by this, is both the size of a large scope and the least room for the others.
const HEAVY_SHARE: u64 = 8;

/// Evicts by second chance: a scope stays if it was used since its last turn in the queue.
pub struct Cache(RefCell<Scopes>);

#[derive(Default)]
struct Scopes {
    by_key: FxHashMap<ScopeKey, Rc<CachedScope>>,
    queue: VecDeque<Rc<CachedScope>>,
    /// The scopes whose size may have changed, the most recently used last.
    open: Vec<Rc<CachedScope>>,
    /// The scopes that may owe the store something.
    unsaved: Vec<ScopeKey>,
    /// The largest scope of late.
    heaviest: Option<ScopeKey>,
    bytes: u64,
    limit: u64,
    table: Option<Table>,
}

impl Cache {
    pub fn new(limit: u64, table: Option<Table>) -> Self {
        Self(RefCell::new(Scopes { limit, table, ..Scopes::default() }))
    }

    pub fn scope(&self, key: &ScopeKey) -> Rc<CachedScope> {
        let scopes = &mut *self.0.borrow_mut();
        let cached = scopes.by_key.entry(key.clone()).or_insert_with(|| {
            let cached = Rc::new(CachedScope::new(key, scopes.table));
            scopes.queue.push_back(Rc::clone(&cached));
            cached
        });
        cached.used.set(true);
        scopes.open.retain(|other| !Rc::ptr_eq(other, cached));
        scopes.open.push(Rc::clone(cached));
        Rc::clone(cached)
    }

    /// The scopes that owe the store something.
    pub fn unsaved(&self) -> Vec<Rc<CachedScope>> {
        let Scopes { unsaved, by_key, .. } = &mut *self.0.borrow_mut();
        unsaved.retain(|key| by_key.get(key).is_some_and(|cached| cached.is_unsaved()));
        unsaved.iter().filter_map(|key| by_key.get(key).cloned()).collect()
    }

    pub fn note_unsaved(&self, key: &ScopeKey) {
        let unsaved = &mut self.0.borrow_mut().unsaved;
        if !unsaved.contains(key) {
            unsaved.push(key.clone());
        }
    }

    /// The scope for work that passes over many. One that is not cached is not added, and so evicts nothing.
    pub fn visit(&self, key: &ScopeKey) -> Rc<CachedScope> {
        if self.0.borrow().by_key.contains_key(key) {
            return self.scope(key);
        }
        Rc::new(CachedScope::new(key, self.0.borrow().table))
    }

    pub fn keys(&self) -> Vec<ScopeKey> {
        self.0.borrow().queue.iter().map(|cached| cached.key.clone()).collect()
    }

    pub fn bytes(&self) -> u64 {
        self.0.borrow().bytes
    }

    /// Evicts until the cache fits, and gives the number of queued writes that had to go.
    pub fn trim(&self, now: Timestamp) -> usize {
        // The map, the queue and one more.
        const HELD_BY_THE_CACHE: usize = 3;
        let scopes = &mut *self.0.borrow_mut();
        let latest = scopes.open.last().cloned();
        let heaviest = scopes.heaviest.as_ref().and_then(|key| scopes.by_key.get(key));
        let mut heaviest = heaviest
            .filter(|it| now - it.used_at.get() < HEAVY_PATIENCE)
            .map(|it| (it.key.clone(), it.measure()));
        scopes.open.retain(|cached| {
            cached.used_at.set(now);
            if cached.measure() > heaviest.as_ref().map_or(scopes.limit / HEAVY_SHARE, |&(_, bytes)| bytes) {
                heaviest = Some((cached.key.clone(), cached.measure()));
            }
            scopes.bytes = scopes.bytes + cached.measure() - cached.bytes.replace(cached.measure());
            Rc::strong_count(cached) > HELD_BY_THE_CACHE
        });

        let limit =
            scopes.limit.max(heaviest.as_ref().map_or(0, |(_, bytes)| bytes + scopes.limit / HEAVY_SHARE));
        scopes.heaviest = heaviest.map(|(key, _)| key);
        let mut lost = 0;
        let round = scopes.queue.len();
        for visit in 0..3 * round {
            let Some(cached) = scopes.queue.pop_front_if(|_| scopes.bytes > limit) else { break };
            // Queued writes are given up only in the last round, when nothing else is left to evict.
            let spared = cached.used.take() || (visit < 2 * round && cached.is_unsaved());
            if spared
                || scopes.heaviest.as_ref() == Some(&cached.key)
                || Rc::strong_count(&cached) >= HELD_BY_THE_CACHE
            {
                scopes.queue.push_back(cached);
            } else {
                lost += cached.pending.borrow().len();
                scopes.bytes -= cached.bytes.get();
                scopes.by_key.remove(&cached.key);
            }
        }
        drop(latest);
        lost
    }
}
