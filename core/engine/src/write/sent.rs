//! Remembers which messages a vendor was sent. Its memories are in its own words, so nothing else would keep a
//! resent message from bringing back what was erased.

use std::rc::Rc;

use carryover_model::{api, limits};
use carryover_text::Digest;

use crate::storage::{Draft, Kept, Receipt};

const PREFIX: &str = "sent-";

/// A receipt for each message. It names the memories that were made only where they are surely that message's.
pub fn note_sent(draft: &mut Draft, messages: &[Digest], made: &[api::MemoryRecord]) {
    for &content in messages {
        let mut memory_ids: Vec<_> =
            made.iter().filter(|_| messages.len() == 1).map(|it| it.id.clone()).collect();
        let id = format!("{PREFIX}{content}");
        draft.get::<Receipt>(&id).inspect(|earlier| memory_ids.extend_from_slice(&earlier.memory_ids));
        memory_ids.truncate(limits::RECALL);
        draft.put(Receipt { id, content, at: draft.now, memory_ids, skipped: Vec::new() });
    }
}

/// Every message that was sent.
pub fn all(draft: &Draft) -> Vec<Digest> {
    receipts(draft).iter().map(|sent| sent.content).collect()
}

/// The messages that the memory `id` may have been drawn from.
pub fn sources_of(draft: &Draft, id: &str) -> Vec<Digest> {
    let (naming, others): (Vec<_>, Vec<_>) =
        receipts(draft).into_iter().partition(|sent| sent.memory_ids.iter().any(|other| other == id));
    let unattributed = others.iter().filter(|sent| naming.is_empty() && sent.memory_ids.is_empty());
    naming.iter().chain(unattributed).map(|sent| sent.content).collect()
}

fn receipts(draft: &Draft) -> Vec<Rc<Receipt>> {
    draft.records(&Receipt::key(PREFIX)).into_iter().filter_map(Receipt::from_record).collect()
}
