//! Remembers which messages a vendor was sent. Its memories are in its own words, so nothing else would keep a
//! resent message from bringing back what was erased.

use std::rc::Rc;

use carryover_model::{api, limits};
use carryover_text::{Digest, Timestamp};

use super::{Distilled, bury, erase_memory};
use crate::storage::{Draft, Kept, Outline, Receipt, StoredMemory, part_of};

const PREFIX: &str = "sent-";

/// The parts of the scope that [`note_sent`] reads.
pub fn parts(distilled: &Distilled) -> Vec<String> {
    distilled.sent.iter().map(|&(message, _)| part_of::<Receipt>(&receipt_id(message))).collect()
}

/// The id of the receipt for a message.
pub fn receipt_id(message: Digest) -> String {
    format!("{PREFIX}{message}")
}

/// A receipt for each message. It names the memories that were made only where they are surely that message's.
pub fn note_sent(draft: &mut Draft, messages: &[(Digest, Option<Outline>)], made: &[api::MemoryRecord]) {
    for &(content, outline) in messages {
        let mut memory_ids: Vec<_> =
            made.iter().filter(|_| messages.len() == 1).map(|it| it.id.clone()).collect();
        let id = receipt_id(content);
        draft.get::<Receipt>(&id).inspect(|earlier| memory_ids.extend_from_slice(&earlier.memory_ids));
        memory_ids.truncate(limits::RECALL);
        draft.put(Receipt { id, content, at: draft.now, memory_ids, skipped: Vec::new(), outline });
    }
}

/// Every message that was sent, with its date.
pub fn outlines(draft: &Draft) -> Vec<(Timestamp, Outline)> {
    receipts(draft).iter().filter_map(|sent| Some((sent.at, sent.outline?))).collect()
}

/// Erases the store's copies of a vendor's memory, and bars a resend of each message that it may come from.
pub fn erase_with_sources(draft: &mut Draft, stored: &StoredMemory) {
    let is_named = |sent: &Rc<Receipt>| {
        sent.memory_ids.contains(&stored.memory.id) || stored.sources.contains(&sent.content)
    };
    let mut sent = receipts(draft);
    let is_known = !stored.sources.is_empty() || sent.iter().any(is_named);
    sent.retain(|it| if is_known { is_named(it) } else { it.memory_ids.is_empty() });
    let sources = sent.iter().map(|it| it.content).chain(stored.sources.iter().copied()).collect();
    erase_memory(draft, &StoredMemory { sources, ..stored.clone() });
    for sent in sent {
        bury(draft, sent.content, sent.outline.as_slice());
    }
}

fn receipts(draft: &Draft) -> Vec<Rc<Receipt>> {
    draft.records(&Receipt::key(PREFIX)).into_iter().filter_map(Receipt::from_record).collect()
}
