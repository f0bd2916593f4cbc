//! Remembers which messages a vendor was sent. Its memories are in its own words, so nothing else would keep a
//! resent message from bringing back what was erased.

use std::rc::Rc;

use crate::lean::Listed;
use crate::storage::{Draft, Kept, Receipt};
use crate::{Digest, api};

const PREFIX: &str = "sent-";

/// A receipt for each message. It names the memories that were made only where they are surely that message's.
pub fn note_sent(draft: &mut Draft, messages: &[Digest], made: &[api::MemoryRecord]) {
    for &content in messages {
        let mut memory_ids = made.iter().filter(|_| messages.len() == 1).map(|it| it.id.clone()).list();
        let id = format!("{PREFIX}{content}");
        draft.get::<Receipt>(&id).inspect(|earlier| memory_ids.extend_from_slice(&earlier.memory_ids));
        memory_ids.truncate(crate::limits::RECALL);
        draft.put(Receipt { id, content, at: draft.now, memory_ids, skipped: Vec::new() });
    }
}

/// The messages that the memory `id` may have been drawn from, or with no id every message.
pub fn sources(draft: &Draft, id: Option<&str>) -> Vec<Digest> {
    let all: Vec<Rc<Receipt>> =
        draft.records(&Receipt::key(PREFIX)).into_iter().filter_map(Receipt::from_record).list();
    let names_it = |sent: &Receipt| sent.memory_ids.iter().any(|other| Some(other.as_str()) == id);
    let is_known = all.iter().any(|sent| names_it(sent));
    let may_be_source = |sent: &&Rc<Receipt>| {
        id.is_none() || if is_known { names_it(sent) } else { sent.memory_ids.is_empty() }
    };
    all.iter().filter(may_be_source).map(|sent| sent.content).list()
}
