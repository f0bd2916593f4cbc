//! What an engine keeps of each scope between operations, within `cacheBytes`.

use std::cell::{Cell, Ref, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::{Moment, Record, ScopeKey, State};
use crate::Timestamp;
use crate::lean::{List, Listed};

/// One scope: its cached rows, and the writes that it still owes the store.
#[derive(Default)]
pub struct Shelf {
    pub key: ScopeKey,
    pub state: RefCell<State>,
    pub outbox: RefCell<Vec<Rc<Queued>>>,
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

/// A write that a turn made off the response path.
pub struct Queued {
    pub record: Record,
    pub since: Moment,
    /// The turn whose answer it holds.
    pub answers: Option<String>,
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

impl Shelf {
    pub fn state(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    fn measure(&self) -> u64 {
        const EMPTY: usize = size_of::<Shelf>() + 1024;
        const QUEUED: usize = 4096;
        (EMPTY + self.state().heap_bytes() + QUEUED * self.outbox.borrow().len()) as u64
    }

    fn is_unsaved(&self) -> bool {
        !self.outbox.borrow().is_empty() || self.holds_jobs.get()
    }
}

/// Evicts by second chance: a scope stays if it was used since its last turn in the queue.
pub struct Cache(RefCell<Shelves>);

#[derive(Default)]
struct Shelves {
    by_key: HashMap<ScopeKey, Rc<Shelf>, FxBuildHasher>,
    queue: VecDeque<Rc<Shelf>>,
    /// The shelves whose size may have changed, the most recently used last.
    open: Vec<Rc<Shelf>>,
    bytes: u64,
    limit: u64,
}

impl Cache {
    pub fn new(limit: u64) -> Self {
        Self(RefCell::new(Shelves { limit, ..Shelves::default() }))
    }

    pub fn shelf(&self, key: &ScopeKey) -> Rc<Shelf> {
        let shelves = &mut *self.0.borrow_mut();
        let shelf = shelves.by_key.entry(key.clone()).or_insert_with(|| {
            let shelf = Rc::new(Shelf { key: key.clone(), ..Shelf::default() });
            shelves.queue.push_back(Rc::clone(&shelf));
            shelf
        });
        shelf.used.set(true);
        shelves.open.keep(|other| !Rc::ptr_eq(other, shelf));
        shelves.open.push(Rc::clone(shelf));
        Rc::clone(shelf)
    }

    /// The scopes that owe the store something.
    pub fn unsaved(&self) -> Vec<ScopeKey> {
        self.keys(&Shelf::is_unsaved)
    }

    pub fn keys(&self, is_wanted: &dyn Fn(&Shelf) -> bool) -> Vec<ScopeKey> {
        self.0.borrow().queue.iter().filter(|shelf| is_wanted(shelf)).map(|shelf| shelf.key.clone()).list()
    }

    pub fn bytes(&self) -> u64 {
        self.0.borrow().bytes
    }

    /// Evicts until the cache fits, and gives the number of queued writes that had to go.
    pub fn trim(&self) -> usize {
        // The map, the queue and one more.
        const HELD_BY_THE_CACHE: usize = 3;
        let shelves = &mut *self.0.borrow_mut();
        let latest = shelves.open.last().cloned();
        shelves.open.keep(|shelf| {
            shelves.bytes = shelves.bytes + shelf.measure() - shelf.bytes.replace(shelf.measure());
            Rc::strong_count(shelf) > HELD_BY_THE_CACHE
        });

        let mut lost = 0;
        let round = shelves.queue.len();
        for visit in 0..3 * round {
            let Some(shelf) = shelves.queue.pop_front_if(|_| shelves.bytes > shelves.limit) else { break };
            // Queued writes are given up only in the last round, when nothing else is left to evict.
            let spared = shelf.used.take() || (visit < 2 * round && shelf.is_unsaved());
            if spared || Rc::strong_count(&shelf) >= HELD_BY_THE_CACHE {
                shelves.queue.push_back(shelf);
            } else {
                lost += shelf.outbox.borrow().len();
                shelves.bytes -= shelf.bytes.get();
                shelves.by_key.remove(&shelf.key);
            }
        }
        drop(latest);
        lost
    }
}
