//! Picks the highest scores, in an order that does not depend on how the index was built.

use std::collections::BinaryHeap;

use super::DocId;
use super::index::Index;

/// A memory with a score above zero.
#[derive(Clone, Copy)]
pub(super) struct Scored {
    pub doc: DocId,
    pub score: f32,
}

const BUCKETS: usize = 512;

/// Rises with the score, in 16 steps for each doubling.
#[inline(always)]
fn bucket(score: f32) -> usize {
    ((score.to_bits() >> 19) as usize).saturating_sub(111 << 4).min(BUCKETS - 1)
}

/// The best `count`, best first. Of equals, the one written last wins.
/// Past the first `least`, they also end once they have `room` tokens.
pub(super) fn best(
    scored: &[Scored],
    index: &Index,
    count: usize,
    least: usize,
    mut room: usize,
) -> Vec<Scored> {
    // A histogram rules out nearly everything in one pass, with no comparisons.
    let mut sizes = [0u32; BUCKETS];
    for item in scored {
        if let Some(size) = sizes.get_mut(bucket(item.score)) {
            *size += 1;
        }
    }
    let mut above = 0;
    let lowest = sizes.iter().rposition(|&size| {
        above += size as usize;
        above >= count
    });
    let lowest = lowest.unwrap_or(0);
    let mut keys = Vec::with_capacity(above);
    for item in scored.iter().filter(|item| bucket(item.score) >= lowest) {
        let order = index.entries.get(item.doc as usize).map_or(0, |entry| entry.order);
        keys.push((u64::from(item.score.to_bits()) << 32 | order & u64::from(u32::MAX), item.doc));
    }
    let mut heap = BinaryHeap::from(keys);
    let mut ranked = Vec::with_capacity(heap.len());
    while ranked.len() < count
        && (ranked.len() < least || room > 0)
        && let Some((key, doc)) = heap.pop()
    {
        room = room.saturating_sub(index.summary(doc).size.into());
        ranked.push(Scored { doc, score: f32::from_bits((key >> 32) as u32) });
    }
    ranked
}
