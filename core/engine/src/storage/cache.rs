//! What an engine keeps of each scope between operations, within `cacheBytes`.

use std::cell::{Cell, Ref, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use carryover_meaning::Table;
use carryover_model::store::ScopeKey;
use carryover_text::Timestamp;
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
    pub embedding: Lease,
    /// Whether this engine has queued a job that waits for its turn to end.
    pub holds_jobs: Cell<bool>,
    /// Whether a query has found that `embed` is no longer the model of the stored vectors.
    pub model_changed: Cell<bool>,
    /// When the store was last read to replay a tool call's directives.
    pub replayed_at: Cell<Timestamp>,
    used: Cell<bool>,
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
    pub fn state(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    fn measure(&self) -> u64 {
        const EMPTY: usize = size_of::<CachedScope>() + 1024;
        const QUEUED: usize = 4096;
        (EMPTY + self.state().heap_bytes() + QUEUED * self.pending.borrow().len()) as u64
    }

    fn is_unsaved(&self) -> bool {
        !self.pending.borrow().is_empty() || self.holds_jobs.get()
    }
}

/// Evicts by second chance: a scope stays if it was used since its last turn in the queue.
pub struct Cache(RefCell<Scopes>);

#[derive(Default)]
struct Scopes {
    by_key: FxHashMap<ScopeKey, Rc<CachedScope>>,
    queue: VecDeque<Rc<CachedScope>>,
    /// The scopes whose size may have changed, the most recently used last.
    open: Vec<Rc<CachedScope>>,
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
            let state = State::new(scopes.table).into();
            let cached = Rc::new(CachedScope { key: key.clone(), state, ..CachedScope::default() });
            scopes.queue.push_back(Rc::clone(&cached));
            cached
        });
        cached.used.set(true);
        scopes.open.retain(|other| !Rc::ptr_eq(other, cached));
        scopes.open.push(Rc::clone(cached));
        Rc::clone(cached)
    }

    /// The scopes that owe the store something.
    pub fn unsaved(&self) -> Vec<ScopeKey> {
        self.keys(CachedScope::is_unsaved)
    }

    pub fn keys(&self, is_wanted: impl Fn(&CachedScope) -> bool) -> Vec<ScopeKey> {
        self.0
            .borrow()
            .queue
            .iter()
            .filter(|cached| is_wanted(cached))
            .map(|cached| cached.key.clone())
            .collect()
    }

    pub fn bytes(&self) -> u64 {
        self.0.borrow().bytes
    }

    /// Evicts until the cache fits, and gives the number of queued writes that had to go.
    pub fn trim(&self) -> usize {
        // The map, the queue and one more.
        const HELD_BY_THE_CACHE: usize = 3;
        let scopes = &mut *self.0.borrow_mut();
        let latest = scopes.open.last().cloned();
        scopes.open.retain(|cached| {
            scopes.bytes = scopes.bytes + cached.measure() - cached.bytes.replace(cached.measure());
            Rc::strong_count(cached) > HELD_BY_THE_CACHE
        });

        let mut lost = 0;
        let round = scopes.queue.len();
        for visit in 0..3 * round {
            let Some(cached) = scopes.queue.pop_front_if(|_| scopes.bytes > scopes.limit) else { break };
            // Queued writes are given up only in the last round, when nothing else is left to evict.
            let spared = cached.used.take() || (visit < 2 * round && cached.is_unsaved());
            if spared || Rc::strong_count(&cached) >= HELD_BY_THE_CACHE {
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
