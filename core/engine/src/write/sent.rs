//! Remembers which messages a vendor was sent. Its memories are in its own words, so nothing else would keep a
//! resent message from bringing back what was erased.

use std::rc::Rc;

use carryover_model::{api, limits};
use carryover_text::{Digest, Timestamp};

use super::Distilled;
use crate::storage::{Draft, Kept, Outline, Receipt, StoredMemory, part_of};

const PREFIX: &str = "sent-";

/// The parts of the scope that [`note_sent`] reads.
pub fn parts(distilled: &Distilled) -> Vec<String> {
    distilled.sent.iter().map(|(content, _)| part_of::<Receipt>(&format!("{PREFIX}{content}"))).collect()
}

/// A receipt for each message. It names the memories that were made only where they are surely that message's.
pub fn note_sent(draft: &mut Draft, messages: &[(Digest, Option<Outline>)], made: &[api::MemoryRecord]) {
    for &(content, outline) in messages {
        let mut memory_ids: Vec<_> =
            made.iter().filter(|_| messages.len() == 1).map(|it| it.id.clone()).collect();
        let id = format!("{PREFIX}{content}");
        draft.get::<Receipt>(&id).inspect(|earlier| memory_ids.extend_from_slice(&earlier.memory_ids));
        memory_ids.truncate(limits::RECALL);
        draft.put(Receipt { id, content, at: draft.now, memory_ids, skipped: Vec::new(), outline });
    }
}

/// Every message that was sent, with its date.
pub fn outlines(draft: &Draft) -> Vec<(Timestamp, Outline)> {
    receipts(draft).iter().filter_map(|sent| Some((sent.at, sent.outline?))).collect()
}

/// A vendor's memory, with the messages that it may have been drawn from.
pub fn with_sources(draft: &Draft, memory: api::MemoryRecord) -> StoredMemory {
    let (naming, others): (Vec<_>, Vec<_>) =
        receipts(draft).into_iter().partition(|sent| sent.memory_ids.contains(&memory.id));
    let unattributed = others.iter().filter(|sent| naming.is_empty() && sent.memory_ids.is_empty());
    let sent: Vec<_> = naming.iter().chain(unattributed).collect();
    let (sources, outlines) =
        (sent.iter().map(|it| it.content).collect(), sent.iter().filter_map(|it| it.outline).collect());
    StoredMemory { sources, outlines, ..memory.into() }
}

fn receipts(draft: &Draft) -> Vec<Rc<Receipt>> {
    draft.records(&Receipt::key(PREFIX)).into_iter().filter_map(Receipt::from_record).collect()
}
