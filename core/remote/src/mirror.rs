//! A passing copy of memories that live elsewhere, which the engine can list and search like its own.

use std::rc::Rc;

use carryover_engine::storage::{CachedScope, StoredMemory};

/// Later than any version of the store, and than any place in the write order.
const LATEST: u64 = u64::MAX;

/// A scope like `cached` that holds each of these texts once.
pub fn of(cached: &CachedScope, memories: Vec<StoredMemory>) -> CachedScope {
    let mirror = CachedScope::new(&cached.key, cached.state().memories.table());
    let mut state = mirror.state.borrow_mut();
    state.next_order = LATEST;
    for mut stored in memories {
        if let Some(twin) = state.memories.repeated_by(&stored.memory) {
            let mut twin = StoredMemory::clone(twin);
            twin.add_sources(&stored);
            stored = twin;
        }
        // The id decides among those of one date, so that a cursor outlasts other writes.
        stored.order = stored
            .memory
            .id
            .bytes()
            .fold(0, |hash: u32, byte| hash.wrapping_mul(31) ^ u32::from(byte))
            .into();
        state.memories.insert_at(Rc::new(stored), LATEST);
    }
    drop(state);
    mirror
}
