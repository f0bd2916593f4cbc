//! Sealed memories behave as those that were inserted.

use carryover_meaning::ENGLISH;
use carryover_model::api::MemoryKind;
use carryover_model::json;
use carryover_search::{Breadth, Extent, Query, RetrievalProfile, Vector};
use fastrand::Rng;

use super::*;
use crate::storage::StoredVector;

const PHRASES: [&str; 10] =
    ["I work at", "we moved to", "Acme", "Porto", "my dog", "what is", "tomorrow", "東京", "\"\0\n", "no"];

fn sentence(rng: &mut Rng) -> String {
    (0..rng.usize(1..6)).map(|_| PHRASES[rng.usize(..PHRASES.len())]).collect::<Vec<_>>().join(" ")
}

fn model(number: u64) -> Digest {
    Digest::from_bits(number)
}

fn any_memory(rng: &mut Rng, order: u64) -> StoredMemory {
    let memory = MemoryRecord {
        id: format!("m{order}"),
        text: format!("{} {order}", sentence(rng)),
        kind: if rng.u8(..10) == 0 { MemoryKind::Profile } else { MemoryKind::Fact },
        at: Timestamp(rng.i64(0..1 << 33)),
        session_id: rng.bool().then(|| "one".to_owned()),
        expires_at: (rng.u8(..5) == 0).then(|| Timestamp(rng.i64(0..100))),
        ..MemoryRecord::default()
    };
    let vector = StoredVector(Vector::quantize(&[rng.f32(), 1.0, rng.f32()]).into());
    let embedding = rng.bool().then(|| Embedding { model: model(rng.u64(1..3)), vector });
    StoredMemory { order, embedding, ..memory.into() }
}

fn empty() -> Memories {
    let mut memories = Memories::new(Table::new(ENGLISH));
    memories.use_model(Some(model(1)));
    memories
}

/// Each has its order as its version.
fn inserted(rng: &mut Rng, count: u64) -> Memories {
    let mut memories = empty();
    (0..count).for_each(|order| memories.insert_at(Rc::new(any_memory(rng, order)), order));
    memories
}

fn ids(memories: Vec<Rc<StoredMemory>>) -> Vec<String> {
    let mut ids: Vec<_> = memories.iter().map(|it| it.memory.id.clone()).collect();
    ids.sort();
    ids
}

/// All that a caller can learn.
fn observe(memories: &mut Memories, seed: u64) -> Vec<String> {
    let rng = &mut Rng::with_seed(seed);
    let mut seen = vec![format!(
        "{:?}",
        (
            (memories.count(), memories.next_order(), memories.earliest_expiry(), memories.count_after(40)),
            [memories.profiles(), memories.expired(Timestamp(50)), memories.with_versions(10..30)].map(ids),
            ids(memories.unembedded().cloned().collect()),
        )
    )];
    for _ in 0..5 {
        let mut query = Query::new(&sentence(rng), &[], 1 << 33, RetrievalProfile::Chat);
        if rng.bool() {
            query.set_vector(Vector::quantize(&[rng.f32(), 1.0, 0.0]).unwrap());
        }
        let found = memories.search(&query, Extent { breadth: Breadth::Helpful, limit: 20, room: 200 }, None);
        seen.extend(found.iter().map(|it| json::to_string(&it.recalled())));
    }
    for id in ids(memories.iter().cloned().collect()) {
        let stored = StoredMemory::clone(memories.get(&id).unwrap());
        assert_eq!(memories.repeated_by(&stored.memory).unwrap().memory.id, id);
        memories.restore_vector(&stored);
        seen.push(format!("{:?} {}", memories.version_of(&id), json::to_string(&stored)));
    }
    seen
}

#[test]
fn any_history_of_segments_leaves_what_inserts_would() {
    for seed in 0..10 {
        let rng = &mut Rng::with_seed(seed);
        let (mut live, mut sealed) = (inserted(rng, 80), empty());
        for round in 0..4 {
            let all: Vec<_> = live.iter().cloned().collect();
            for members in all.chunks(rng.usize(1..50)) {
                let row = live.seal(members);
                assert!(!row.contains('\0') && sealed.open(&row));
            }
            for _ in 0..10 {
                let (order, removed) = (rng.u64(..90), format!("m{}", rng.u64(..90)));
                let revised = any_memory(rng, order);
                for memories in [&mut live, &mut sealed] {
                    memories.insert_at(Rc::new(revised.clone()), 100);
                    memories.remove(&removed);
                    memories.use_model(Some(model(1 + round / 2)));
                }
            }
            assert_eq!(observe(&mut sealed, seed), observe(&mut live, seed), "seed {seed}");
        }
    }
}

#[test]
fn opening_parses_nothing_and_removal_frees_everything() {
    let live = inserted(&mut Rng::with_seed(1), 200);
    let mut sealed = empty();
    assert!(sealed.open(&live.seal(&live.iter().cloned().collect::<Vec<_>>())));
    let unparsed = sealed.bytes.get();
    assert!(
        sealed.earliest_expiry().is_some() && !sealed.all_embedded() && sealed.version_of("m7") == Some(7)
    );
    assert_eq!((sealed.count(), sealed.count_after(149), sealed.bytes.get()), (200, 50, unparsed));
    let touched = sealed.get("m7").unwrap().heap_bytes();
    assert_eq!(sealed.bytes.get(), unparsed + touched);
    (0..200).for_each(|order| sealed.remove(&format!("m{order}")));
    assert_eq!(sealed.bytes.get(), 0);
}

#[test]
fn a_row_that_cannot_be_trusted_changes_nothing() {
    let live = inserted(&mut Rng::with_seed(2), 5);
    let members: Vec<_> = live.iter().cloned().collect();
    let (row, mut memories) = (live.seal(&members), empty());
    for (at, old) in row.char_indices() {
        let mut damaged = row.clone();
        damaged.replace_range(at..at + old.len_utf8(), if old == '1' { "2" } else { "1" });
        assert!(!memories.open(&damaged) && !memories.open(row.split_at(at).0), "{at}");
    }
    let mut lite = Memories::new(None);
    lite.use_model(Some(model(1)));
    assert!(lite.open(&row) && !memories.open(&lite.seal(&members)));
    memories.use_model(Some(model(2)));
    assert!(!memories.open(&row));
    assert_eq!(memories.count(), 0);
}
