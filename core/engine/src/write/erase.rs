//! Takes a memory out of everything that holds its text, and keeps it from coming back.

use std::rc::Rc;

use carryover_model::api::{Message, Origin, Session};
use carryover_text::Digest;

use crate::storage::{Draft, Meta, Moment, StoredJob, StoredMemory, Tombstone, Turn, blank_blocks, said};

/// After a wipe, only the latest memories could still be resent by a conversation under way.
pub const REMEMBERED_OF_A_WIPE: usize = 500;

pub const SUMMARY_TITLE: &str = "Session summary:";

/// Leaves a tombstone, which holds no text.
pub(super) fn bury(draft: &mut Draft, of: Digest) {
    draft.put(Tombstone { of, at: draft.now });
}

/// Keeps a memory that lives elsewhere from being shown or captured again.
pub fn bury_memory(draft: &mut Draft, stored: &StoredMemory) {
    stored.marks().chain([stored.identity()]).for_each(|digest| bury(draft, digest));
}

pub fn erase_memory(draft: &mut Draft, stored: &StoredMemory) {
    draft.erase = true;
    draft.delete::<StoredMemory>(&stored.memory.id);
    bury(draft, stored.identity());
    for text in stored.texts() {
        bury(draft, said(text));
        // A merged duplicate may still be in a block.
        let mut earlier = stored.clone();
        text.clone_into(&mut earlier.memory.text);
        if draft.repeated_by(&earlier).is_none() {
            bury(draft, earlier.identity());
        }
    }
    retract(draft, stored);
    // The answer to a turn under way may well repeat what has just been forgotten.
    for turn in draft.all::<Turn>().into_iter().filter(|turn| turn.capture && !turn.finished) {
        draft.put(Turn { capture: false, ..Turn::clone(&turn) });
    }
    blank_blocks(draft);
}

/// Keeps a text that is being corrected from being captured again, or from living on in a copy.
pub fn retract(draft: &mut Draft, old: &StoredMemory) {
    old.marks().for_each(|digest| bury(draft, digest));
    scrub_copies(draft, old);
}

/// Takes a memory's texts out of sessions, jobs and summaries.
fn scrub_copies(draft: &mut Draft, stored: &StoredMemory) {
    for session in draft.all::<Session>() {
        if let Some(messages) = scrub_messages(&session.messages, stored) {
            draft.put(Session { messages, ..Session::clone(&session) });
        }
    }
    for mut job in draft.all::<StoredJob>().into_iter().map(Rc::unwrap_or_clone) {
        let scrubbed = scrub_messages(&job.messages, stored);
        let reason = job.job.reason.as_deref().and_then(|reason| scrub(reason, stored));
        if scrubbed.is_none() && reason.is_none() && !job.held {
            continue;
        }
        job.messages = scrubbed.unwrap_or(job.messages);
        job.job.reason = reason.or(job.job.reason);
        if job.job.due_at.is_some() {
            job.release(draft.now);
        }
        draft.put(job);
    }
    let summaries = draft.state.memories.iter().filter(|other| other.memory.origin == Some(Origin::Summary));
    for summary in summaries.filter(|summary| summary.memory.id != stored.memory.id) {
        let mut scrubbed = StoredMemory { embedding: None, ..StoredMemory::clone(summary) };
        let shares_source = summary.sources.iter().any(|source| stored.sources.contains(source));
        match scrub(&summary.memory.text, stored) {
            Some(rest) if !SUMMARY_TITLE.starts_with(&rest) => {
                scrubbed.memory.text = rest;
                draft.put(scrubbed);
            }
            None if !shares_source => continue,
            _ => draft.delete::<StoredMemory>(&summary.memory.id),
        }
        bury(draft, summary.identity());
    }
}

/// Erases the whole scope, and gives the number of memories and directives that it had.
pub fn wipe(draft: &mut Draft) -> usize {
    let state = draft.state;
    let mut gone: Vec<Digest> = draft.all::<Tombstone>().iter().map(|tombstone| tombstone.of).collect();
    for stored in state.memories.iter().rev().take(REMEMBERED_OF_A_WIPE) {
        gone.extend(stored.marks());
    }
    for job in draft.all::<StoredJob>() {
        gone.extend(job.messages.iter().filter(|it| !it.content.is_empty()).map(|it| said(&it.content)));
    }

    gone.append(&mut super::sent::all(draft));
    draft.erase = true;
    draft.delete_everything();
    gone.into_iter().for_each(|digest| bury(draft, digest));
    let now = state.moment(draft.now);
    draft.put(Meta::wiped_at(Moment { version: now.version + 1, ..now }));
    state.memories.len() + state.directives.len()
}

/// `None` if nothing had to change. A message that the memory was drawn from, in other words, is emptied.
fn scrub_messages(messages: &[Message], stored: &StoredMemory) -> Option<Vec<Message>> {
    let scrubbed = messages.iter().map(|message| {
        let is_source = || stored.sources.contains(&said(&message.content)).then(String::new);
        let content = scrub(&message.content, stored).or_else(is_source);
        Message { content: content.unwrap_or_else(|| message.content.clone()), ..message.clone() }
    });
    Some(scrubbed.collect()).filter(|scrubbed| scrubbed != messages)
}

/// What is left of `text` without the memory's texts, or `None` if it holds none of them.
fn scrub(text: &str, stored: &StoredMemory) -> Option<String> {
    let rest = stored.texts().into_iter().fold(text.to_owned(), |rest, erased| without_phrase(&rest, erased));
    (rest.len() < text.len()).then(|| rest.trim().to_owned())
}

/// Removes `phrase` wherever it is not part of a longer word, whatever its case or final stop.
fn without_phrase(text: &str, phrase: &str) -> String {
    let phrase = phrase.trim().trim_end_matches(['.', '!', '。']).to_ascii_lowercase();
    let joined = |a: Option<u8>, b: Option<u8>| {
        [a, b].iter().all(|it| it.is_some_and(|it| it.is_ascii_alphanumeric()))
    };
    let (mut kept, mut from) = (String::new(), 0);
    for (start, _) in text.to_ascii_lowercase().match_indices(&phrase) {
        let (before, after) = (text.split_at(start).0, text.split_at(start + phrase.len()).1);
        let inside_word = joined(before.bytes().next_back(), phrase.bytes().next())
            || joined(phrase.bytes().next_back(), after.bytes().next());
        if !inside_word {
            kept += before.split_at(from).1;
            from = start + phrase.len();
        }
    }
    kept += text.split_at(from).1;
    if from > 0 && !kept.contains(|c: char| !c.is_ascii_punctuation() && !c.is_whitespace()) {
        kept.clear();
    }
    kept
}
