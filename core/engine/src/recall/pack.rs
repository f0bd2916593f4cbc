//! Fits whole memories into a token budget, best first.

use std::rc::Rc;

use carryover_model::api::{Capability, Context, MemoryRecord, Output, Recall, RecalledMemory};
use carryover_model::{Result, limits};
use carryover_text::{secrets, tokens};

use super::render::Renderer;
use crate::runtime::{Op, ask};
use crate::sort::sort_by;
use crate::storage::{Address, Found, StoredMemory};

/// How often the host's `countTokens` is asked about one block, at most.
const COUNTS: u32 = 8;
/// The bytes in a token of plain English, with a little to spare.
const PLAIN_TOKEN_BYTES: usize = 5;

/// A block, with the memories in it.
#[derive(Default)]
pub struct Fitted {
    pub context: Context,
    pub memories: Vec<Rc<StoredMemory>>,
    weight: u32,
}

impl Fitted {
    pub fn holds(&self, stored: &Rc<StoredMemory>) -> bool {
        holds(&self.memories, stored)
    }
}

/// Fits recalled memories into `budget` tokens by the built-in estimate.
pub fn assemble(recall: Recall, budget: u32, output: Output) -> Result<Context> {
    Ok(pack(&from_recall(&recall)?, tokens::capacity(budget), output.into()).context)
}

/// Memories from outside the store, made safe to show.
pub fn from_recall(recall: &Recall) -> Result<Vec<Found>> {
    limits::at_most("recall.memories", recall.memories.len(), 10 * limits::RECALL, "memories")?;
    let mask = |text: &str| secrets::mask(text).into_owned();
    let stored = (0..).zip(&recall.memories).map(|(order, it)| {
        let (id, text, subject) = (it.id.clone(), mask(&it.text), it.subject.as_deref().map(mask));
        let &RecalledMemory { kind, at, utc_offset, .. } = it;
        let memory = MemoryRecord { id, text, subject, kind, at, utc_offset, ..MemoryRecord::default() };
        let shared_from = it.shared_from.as_ref().and_then(|scope| scope.key().ok()).map(Rc::new);
        Rc::new(StoredMemory { order, shared_from, ..memory.into() })
    });
    let stored: Vec<_> = stored.collect();
    let at = |address: Address| stored.iter().find(|other| other.address() == address).cloned();
    let found = recall.memories.iter().zip(&stored).filter(|(it, _)| !it.text.trim().is_empty()).map(
        |(it, stored)| {
            let successor = it.replaced_by.as_ref().and_then(|id| at((stored.shared_from.as_deref(), id)));
            Found { score: it.score, successor, ..Rc::clone(stored).into() }
        },
    );
    Ok(found.collect())
}

/// Packs by the estimate, and then, if the host can count tokens, until its count fits.
pub async fn fit(op: &Op, found: &[Found], budget: u32, renderer: Renderer) -> Result<Fitted> {
    let mut fitted = pack(found, tokens::capacity(budget), renderer);
    if !op.has(Capability::CountTokens) {
        return Ok(fitted);
    }
    if fitted.context.content.is_empty() {
        // The estimate errs high, so the host may find room where it finds none.
        fitted = pack(found, tokens::capacity(budget).saturating_mul(2), renderer);
    }
    let mut best = pack(found, 0, renderer);
    let mut too_heavy = u32::MAX;
    for round in 0..COUNTS {
        if fitted.weight <= best.weight {
            break;
        }
        let (weight, count) = (fitted.weight, ask!(op, CountTokens(fitted.context.content.clone())).await?);
        if count <= budget {
            fitted.context.estimated_tokens = count;
            best = fitted;
            if best.context.dropped.is_empty() || count >= budget - budget / 10 {
                break;
            }
        } else {
            too_heavy = weight;
        }
        let in_proportion = u64::from(weight) * u64::from(budget) / u64::from(count.max(1));
        // Counts that are far from proportional would otherwise use up the rounds.
        let ceiling = if round < COUNTS / 2 { too_heavy - 1 } else { too_heavy / 2 };
        fitted = pack(found, in_proportion.min(ceiling.into()) as u32, renderer);
    }
    Ok(best)
}

/// Takes each memory that still fits `capacity`, along with its successor.
pub(super) fn select(found: &[Found], capacity: u32, output: Output) -> (Vec<Rc<StoredMemory>>, u32) {
    let renderer = Renderer::from(output);
    let heading = renderer.heading_weight();
    let (mut chosen, mut days) = (Vec::new(), Vec::new());
    let mut weight = 0_u32;
    for Found { stored, successor, .. } in found {
        let (count_before, weight_before) = (chosen.len(), weight);
        for stored in successor.iter().chain([stored]) {
            if holds(&chosen, stored) {
                continue;
            }
            let (day, room) = (stored.memory.local_time().day(), capacity.saturating_sub(weight));
            // Weighing takes time, so the last of the room is offered only to texts that may be short enough.
            let is_hopeless = room < capacity / 16
                && stored.memory.text.len() > (room / tokens::WEIGHT_PER_TOKEN) as usize * PLAIN_TOKEN_BYTES;
            let line = if is_hopeless { u32::MAX } else { renderer.line_weight(stored) };
            weight = weight.saturating_add(line).saturating_add(heading * u32::from(!days.contains(&day)));
            chosen.push(Rc::clone(stored));
            days.push(day);
        }
        if weight > capacity {
            chosen.truncate(count_before);
            days.truncate(count_before);
            weight = weight_before;
        }
    }
    (chosen, weight)
}

fn holds(memories: &[Rc<StoredMemory>], stored: &Rc<StoredMemory>) -> bool {
    let is_copy =
        |other: &StoredMemory| other.memory.id == stored.memory.id && other.memory.text == stored.memory.text;
    memories.iter().any(|other| Rc::ptr_eq(other, stored) || (other.order == stored.order && is_copy(other)))
}

fn pack(found: &[Found], capacity: u32, mut renderer: Renderer) -> Fitted {
    renderer.outcome = renderer.outcome.filter(|_| renderer.frame_weight() <= capacity);
    let frame = renderer.frame_weight();
    let (mut memories, weight) = select(found, capacity.saturating_sub(frame), renderer.output);
    // By the speaker's day first, so that no date heads two runs of lines.
    sort_by(&mut memories, |it| [it.memory.local_time().day(), it.memory.at.0, it.order.cast_signed()]);
    let weight = if memories.is_empty() && renderer.outcome.is_none() { 0 } else { weight + frame };
    let left_out = found.iter().filter(|it| !holds(&memories, &it.stored));
    let context = Context {
        content: renderer.render(&memories),
        memory_ids: memories.iter().map(|stored| stored.memory.id.clone()).collect(),
        estimated_tokens: weight.div_ceil(tokens::WEIGHT_PER_TOKEN),
        dropped: left_out.map(|it| it.stored.memory.id.clone()).collect(),
    };
    Fitted { context, weight, memories }
}
