//! Finds the words of an erased memory wherever else they are kept, and takes them out.

use std::rc::Rc;

use carryover_model::api::{MemoryRecord, Message, Origin, Session};
use carryover_text::phrase::Phrase;

use super::erase::bury;
use super::proposal::ASSISTANT;
use crate::storage::{Draft, FinishedJob, Memories, StoredJob, StoredMemory, Withdrawn, said};

pub const SUMMARY_TITLE: &str = "Session summary:";

pub(super) struct Eraser<'a> {
    erased: &'a StoredMemory,
    phrases: Vec<Phrase>,
}

impl<'a> Eraser<'a> {
    /// A text that the memory once had is left out if one of `memories` has said it again since it was replaced.
    pub fn of(erased: &'a StoredMemory, memories: &Memories) -> Self {
        let replaced = erased.memory.history.iter().flatten().rev().filter_map(|revision| {
            let phrase = Phrase::new(revision.previous_text.as_deref()?);
            let says_again = |other: &Rc<StoredMemory>| {
                other.memory.at > revision.at
                    && other.memory.id != erased.memory.id
                    && phrase.is_in(&other.memory.text)
            };
            (!memories.iter().any(says_again)).then_some(phrase)
        });
        Self { erased, phrases: [Phrase::new(&erased.memory.text)].into_iter().chain(replaced).collect() }
    }

    pub fn is_summary(stored: &StoredMemory) -> bool {
        stored.memory.origin == Some(Origin::Summary)
    }

    /// Whether `other` says the same words. From two people, they are two statements.
    pub fn is_repeated_in(&self, other: &StoredMemory) -> bool {
        self.reaches(other) && self.phrases.iter().any(|phrase| phrase.is_in(&other.memory.text))
    }

    fn reaches(&self, other: &StoredMemory) -> bool {
        let (erased, other) = (&self.erased.memory, &other.memory);
        // The subject of a captured memory is its speaker, who may be the user under their own name.
        let is_spoken = |memory: &MemoryRecord| memory.origin == Some(Origin::Capture);
        let may_be_one_person = match (erased.subject.as_deref(), other.subject.as_deref()) {
            (None, None) | (_, Some(ASSISTANT)) => true,
            (Some(one), Some(another)) => one == another,
            (Some(name), None) => {
                is_spoken(erased) || other.origin == Some(Origin::Summary) || other.text.contains(name)
            }
            (None, Some(_)) => is_spoken(other),
        };
        may_be_one_person && other.id != erased.id
    }

    /// Scrubs sessions and jobs.
    pub fn scrub_messages(&self, draft: &mut Draft) {
        draft.erase = true;
        for mut session in draft.all::<Session>().into_iter().map(Rc::unwrap_or_clone) {
            if self.scrub_all(&mut session.messages) {
                draft.put(session);
            }
        }
        for mut job in draft.all::<StoredJob>().into_iter().map(Rc::unwrap_or_clone) {
            // What led up to a message may hold the same fact in any words.
            let had_context = !std::mem::take(&mut job.backdrop.earlier).is_empty();
            if self.scrub_all(&mut job.messages)
                | self.scrub_note(&mut job.job.reason)
                | had_context
                | job.held
            {
                if job.job.due_at.is_some() {
                    job.release(draft.now);
                }
                draft.put(job);
            }
        }
        for mut finished in draft.all::<FinishedJob>().into_iter().map(Rc::unwrap_or_clone) {
            if self.scrub_note(&mut finished.0.job.reason) {
                draft.put(finished);
            }
        }
    }

    /// Scrubs the other memories that are `wanted`. One that has no other words goes.
    pub fn scrub_memories(&self, draft: &mut Draft, is_wanted: fn(&StoredMemory) -> bool) {
        let is_reached =
            |other: &StoredMemory| is_wanted(other) && self.reaches(other) && self.touches(other);
        for id in draft.state.memories.iter().filter(|it| is_reached(it)).map(|it| &it.memory.id) {
            let Some(other) = draft.get::<StoredMemory>(id) else { continue };
            bury(draft, other.identity(), &[]);
            match self.rest_of(&other) {
                Some(rest) if draft.repeated_by(&rest).is_none_or(|twin| twin.memory.id == *id) => {
                    super::unbury(draft, &rest);
                    draft.put(rest);
                }
                _ => draft.delete::<StoredMemory>(id),
            }
        }
        for withdrawn in draft.all::<Withdrawn>().into_iter().filter(|it| is_reached(&it.stored)) {
            match self.rest_of(&withdrawn.stored) {
                Some(stored) => drop(draft.put(Withdrawn { stored, ..*withdrawn })),
                None => draft.delete::<Withdrawn>(&withdrawn.stored.memory.id),
            }
        }
    }

    fn touches(&self, other: &StoredMemory) -> bool {
        let memory = &other.memory;
        let notes = memory.history.iter().flatten().flat_map(|it| it.evidence.iter().chain([&it.reason]));
        let labels = other.all_metadata().flat_map(|it| it.0.values()).filter_map(|value| value.as_str());
        let mut texts = other.texts().into_iter().chain(notes.map(String::as_str)).chain(labels);
        self.is_summed_up_in(other) || texts.any(|text| self.phrases.iter().any(|phrase| phrase.is_in(text)))
    }

    /// A summary of the same message may hold the fact in other words.
    fn is_summed_up_in(&self, other: &StoredMemory) -> bool {
        Self::is_summary(other) && other.sources.iter().any(|source| self.erased.sources.contains(source))
    }

    fn rest_of(&self, other: &StoredMemory) -> Option<StoredMemory> {
        let mut rest = other.clone();
        let remainder = carryover_policy::remainder(&other.memory.text, &self.erased.memory.text);
        if remainder.as_ref() == Some(&other.memory.text) {
            return Some(rest);
        }
        rest.memory.text = remainder.unwrap_or(rest.memory.text);
        if self.scrub(&mut rest.memory.text) || rest.memory.text != other.memory.text {
            (rest.embedding, rest.appraised) = (None, None);
        } else if self.is_summed_up_in(other) {
            return None;
        }
        for revision in rest.memory.history.iter_mut().flatten() {
            self.scrub(&mut revision.reason);
            self.scrub_note(&mut revision.evidence);
            self.scrub_note(&mut revision.previous_text);
        }
        for label in rest.all_metadata_mut().flat_map(|it| it.strings_mut()) {
            self.scrub(label);
        }
        // An imported note opens with the headings that it stood under.
        let after_rest = other.memory.text.strip_prefix(rest.memory.text.trim_end_matches(['.', ':']));
        let is_empty = rest.memory.text.is_empty()
            || (other.memory.is_imported() && after_rest.is_some_and(|it| it.starts_with(": ")))
            || (Self::is_summary(other) && SUMMARY_TITLE.starts_with(&rest.memory.text));
        (!is_empty).then_some(rest)
    }

    /// A message that the memory was drawn from, in other words, is emptied.
    fn scrub_all(&self, messages: &mut [Message]) -> bool {
        let mut changed = false;
        for Message { content, .. } in messages {
            let is_source = self.erased.sources.contains(&said(content));
            if self.scrub(content) {
                changed = true;
            } else if is_source {
                content.clear();
                changed = true;
            }
        }
        changed
    }

    fn scrub_note(&self, note: &mut Option<String>) -> bool {
        let changed = note.as_mut().is_some_and(|text| self.scrub(text));
        note.take_if(|text| changed && text.is_empty());
        changed
    }

    /// Tells whether anything was taken out.
    fn scrub(&self, text: &mut String) -> bool {
        let before = text.len();
        for phrase in &self.phrases {
            if let Some(rest) = phrase.without(text) {
                *text = rest;
            }
        }
        text.len() != before
    }
}
