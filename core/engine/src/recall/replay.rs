//! Records a block, and renders it again.

use std::rc::Rc;

use carryover_model::api::{MemoryRecord, Output};
use carryover_model::store::ScopeKey;
use carryover_text::time::DAY;
use carryover_text::{Digest, Timestamp};

use super::render::Renderer;
use super::{Fitted, Sources};
use crate::storage::{Address, Block, Outcome, Recipe, StoredMemory};

impl Fitted {
    /// Its record, unless it is empty. With `is_remote`, its memories are not in the store, so it keeps their text.
    pub fn record(&self, is_remote: bool) -> Option<Block> {
        let Self { context, memories, .. } = self;
        let (tokens, memory_ids) = (context.estimated_tokens, context.memory_ids.clone());
        let mut block = Block { tokens, memory_ids, ..Block::default() };
        if is_remote {
            block.content = Some(context.content.clone());
            block.shown = memories.iter().map(|stored| stored.identity()).collect();
        } else {
            let mut shared: Vec<(ScopeKey, Vec<u32>)> = Vec::new();
            for (place, key) in
                (0..).zip(memories).filter_map(|(at, it)| Some((at, it.shared_from.as_deref()?)))
            {
                match shared.iter_mut().find(|(other, _)| other == key) {
                    Some((_, places)) => places.push(place),
                    None => shared.push((key.clone(), vec![place])),
                }
            }
            let days = memories.iter().map(|stored| stored.memory.local_time().day()).collect();
            block.recipe = Some(Recipe { days, shared, digest: Digest::of(&[&context.content]) });
        }
        (!context.content.is_empty()).then_some(block)
    }
}

impl Sources {
    /// The text of a recorded block, unless one of its memories has changed or may no longer be shown.
    pub fn replay(&self, block: &Block, outcome: Option<Outcome>, now: Timestamp) -> Option<String> {
        let Some(Recipe { days, digest, .. }) = &block.recipe else {
            let is_withdrawn = |id: &String| self.own.withdraws(id);
            let is_intact = block.is_intact(now, |it| self.own.state().is_gone(it));
            return block.content.clone().filter(|_| is_intact && !block.memory_ids.iter().any(is_withdrawn));
        };
        let line = |(address, day): (Address, &i64)| {
            let stored = self.memory(address, now)?;
            let (text, subject) = (stored.memory.text.clone(), stored.memory.subject.clone());
            let memory = MemoryRecord { text, subject, at: Timestamp(day * DAY), ..MemoryRecord::default() };
            Some(Rc::new(StoredMemory { shared_from: stored.shared_from.clone(), ..memory.into() }))
        };
        let memories: Vec<_> = block.addresses().zip(days).map(line).collect::<Option<_>>()?;
        let content = Renderer { output: Output::Prompt, outcome }.render(&memories);
        (Digest::of(&[&content]) == *digest).then_some(content)
    }
}
