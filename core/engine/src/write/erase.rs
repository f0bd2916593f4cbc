//! Takes a memory out of everything that holds its text, and keeps it from coming back.
//!
//! A draft that erases must have every part of its scope.

use carryover_text::Digest;

use super::scrub::Eraser;
use crate::sort::sort_by;
use crate::storage::{
    Draft, Meta, Moment, Outline, RETENTION, StoredJob, StoredMemory, Tombstone, Turn, Wiped, Withdrawn,
    blank_blocks, gist, said,
};

/// After a wipe, only the latest messages could still be resent by a conversation under way.
const MOST_OUTLINES: usize = 500;

/// Leaves a tombstone, which holds no text.
pub fn bury(draft: &mut Draft, of: Digest, outlines: &[Outline]) {
    bury_at(draft, of, outlines, draft.moment());
}

fn bury_at(draft: &mut Draft, of: Digest, outlines: &[Outline], Moment { version, at }: Moment) {
    draft.put(Tombstone { of, at, version, outlines: outlines.to_vec() });
}

/// Keeps a memory from being shown or captured again, by any write that began before `moment`.
pub fn bury_memory(draft: &mut Draft, stored: &StoredMemory, moment: Moment) {
    stored.marks().for_each(|mark| bury_at(draft, mark, &stored.outlines, moment));
    bury_at(draft, stored.identity(), &[], moment);
    let mut meta = draft.meta();
    if meta.erased.is_none_or(|last| last.version < moment.version) {
        meta.erased = Some(moment);
        draft.put(meta);
    }
}

pub fn erase_memory(draft: &mut Draft, stored: &StoredMemory) {
    draft.delete::<StoredMemory>(&stored.memory.id);
    draft.delete::<Withdrawn>(&stored.memory.id);
    bury_memory(draft, stored, draft.moment());
    for text in stored.texts() {
        [said(text), gist(text)].into_iter().for_each(|mark| bury(draft, mark, &stored.outlines));
        // A merged duplicate may still be in a block.
        let mut earlier = stored.clone();
        text.clone_into(&mut earlier.memory.text);
        bury(draft, earlier.identity(), &[]);
    }
    let eraser = Eraser::of(stored, &draft.state.memories);
    eraser.scrub_messages(draft);
    eraser.scrub_memories(draft, |_| true);
    blank_blocks(draft);
}

/// Keeps a text that is being corrected from being captured again, or from living on in a copy.
pub fn retract(draft: &mut Draft, old: &StoredMemory) {
    old.marks().for_each(|mark| bury(draft, mark, &old.outlines));
    let eraser = Eraser::of(old, &draft.state.memories);
    eraser.scrub_messages(draft);
    eraser.scrub_memories(draft, Eraser::is_summary);
}

/// Erases the whole scope, and gives the number of memories and directives that it had.
pub fn wipe(draft: &mut Draft) -> usize {
    let (state, now) = (draft.state, draft.now);
    let (turns, withdrawn) = (draft.all::<Turn>(), draft.all::<Withdrawn>());
    let mut dated: Vec<_> = turns.iter().flat_map(|turn| turn.outline.map(|it| (turn.used_at, it))).collect();
    for stored in state.memories.iter().rev().take(MOST_OUTLINES) {
        dated.extend(stored.outlines.iter().map(|&it| (stored.memory.at, it)));
    }
    for job in draft.all::<StoredJob>() {
        dated.extend(job.backdrop.outlines.iter().map(|&it| (now, it)));
    }
    for tombstone in draft.all::<Tombstone>() {
        dated.extend(tombstone.outlines.iter().map(|&it| (tombstone.at, it)));
    }
    dated.extend(super::sent::outlines(draft));
    if let Some(earlier) = draft.get::<Wiped>("").filter(|earlier| now < earlier.at + RETENTION) {
        dated.extend(earlier.outlines.iter().map(|&it| (earlier.at, it)));
    }
    sort_by(&mut dated, |(at, _)| [at.0]);
    let mut outlines = Vec::new();
    for (_, outline) in dated.into_iter().rev() {
        if outlines.len() < MOST_OUTLINES && !outlines.iter().any(|&later| outline.shares_place_with(later)) {
            outlines.push(outline);
        }
    }

    draft.erase = true;
    draft.delete_everything();
    if !outlines.is_empty() {
        draft.put(Wiped { at: now, outlines });
    }
    draft.put(Meta::wiped_at(draft.moment()));
    state.memories.count() + withdrawn.iter().filter(|it| !it.is_remote).count() + state.directives.len()
}
