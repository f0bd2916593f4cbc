//! Vectors from the host's `embed`.
//!
//! A model does not say its name, so every call also embeds a fixed probe. Vectors are compared only with
//! those that came with the same probe.

use std::rc::Rc;

use carryover_model::api::Capability;
use carryover_model::{Error, ErrorCode, Result, json};
use carryover_search::Vector;
use carryover_text::{Digest, head};

use super::mask_all;
use crate::runtime::{Op, ask};
use crate::storage::{CachedScope, Embedding, MEMORIES, Model, State, StoredMemory, StoredVector};

const PROBE: &str = "A short note to recognise this model by.";
/// Quantised and batched runs of one model differ a little. Different models hardly agree at all.
const SAME_MODEL: f32 = 0.95;
const BATCH: usize = 64;
const TEXT_BYTES: usize = 4000;
const MOST_DIMENSIONS: usize = 8192;

/// The vector of a masked query, if the scope has vectors that it can be compared with.
/// It leaves a third of the time, so that a slow model still ends in an answer from words.
pub async fn embed_query(op: &Op, cached: &CachedScope, query: &str) -> Result<Option<Vector>> {
    if !op.has(Capability::Embed) || query.is_empty() {
        return Ok(None);
    }
    op.later_index(cached);
    if cached.state().meta.model.is_none() {
        return Ok(None);
    }
    let op = op.within(op.time_left().min(op.config().timeout()) * 2 / 3);
    let mut query = query.to_owned();
    mask_all(&op, vec![&mut query]).await?;
    let (probe, mut vectors) = embed(&op, vec![query]).await?;
    let comparable = model_of(&cached.state(), &probe).is_some();
    cached.model_changed.set(!comparable);
    Ok(vectors.pop().flatten().filter(|_| comparable))
}

/// Embeds the memories that have no vector from the current model, oldest first.
pub async fn embed_backlog(op: &Op, cached: &CachedScope) -> Result<()> {
    let mut model_changes = 0;
    // An instance with another model may be doing the same, and the two must not take turns for ever.
    while op.has(Capability::Embed) && model_changes < 2 {
        let Some(_lease) = cached.indexing.take(op.now(), 2 * op.time_left()) else { break };
        let batch = backlog(&cached.state(), cached.model_changed.take());
        if batch.is_empty() {
            break;
        }
        op.sleep(0).await;
        let (probe, vectors) =
            embed(op, batch.iter().map(|stored| stored.memory.text.clone()).collect()).await?;
        let saving = cached.transact(op, |draft| {
            let known = model_of(draft.state, &probe);
            let model = known.unwrap_or_else(|| {
                let probe = StoredVector(Some(probe.clone()).into());
                let (id, mut meta) = (Digest::of(&[&json::to_string(&probe)]), draft.meta());
                meta.model = Some(Model { id, probe });
                draft.put(meta);
                id
            });
            for (embedded, vector) in batch.iter().zip(&vectors) {
                let current = draft.get::<StoredMemory>(&embedded.memory.id);
                if let Some(current) = current.filter(|current| current.memory.text == embedded.memory.text) {
                    let vector = StoredVector(vector.clone().into());
                    draft.put(StoredMemory {
                        embedding: Some(Embedding { model, vector }),
                        ..Rc::unwrap_or_clone(current)
                    });
                }
            }
            Ok(known.is_none())
        });
        model_changes += u32::from(saving.await?);
    }
    Ok(())
}

fn backlog(state: &State, model_changed: bool) -> Vec<Rc<StoredMemory>> {
    if !state.has_parts(&[MEMORIES]) || (state.memories.all_embedded() && !model_changed) {
        return Vec::new();
    }
    if model_changed {
        return state.memories.iter().take(BATCH).cloned().collect();
    }
    state.memories.unembedded().take(BATCH).cloned().collect()
}

/// The scope's model, if it is the one that gave `probe`.
fn model_of(state: &State, probe: &Vector) -> Option<Digest> {
    let model = state.meta.model.as_ref()?;
    let known = model.probe.0.borrow().clone()?;
    (known.dimensions() == probe.dimensions() && known.cosine(probe) >= SAME_MODEL).then_some(model.id)
}

/// The probe's vector, and each text's. A text in which the model finds nothing has none.
async fn embed(op: &Op, mut texts: Vec<String>) -> Result<(Vector, Vec<Option<Vector>>)> {
    for text in &mut texts {
        text.truncate(head(text, TEXT_BYTES).len());
    }
    texts.push(PROBE.to_owned());
    let count = texts.len();
    let mut vectors = ask!(op, Embed(texts)).await?;
    let size = vectors.first().map_or(0, Vec::len);
    let is_sound = |vector: &Vec<f32>| vector.len() == size && vector.iter().all(|value| value.is_finite());
    let sound =
        vectors.len() == count && (1..=MOST_DIMENSIONS).contains(&size) && vectors.iter().all(is_sound);
    // A model that knows few words may give the probe no direction, and is then known by its size alone.
    let probe = vectors
        .pop()
        .filter(|_| sound)
        .and_then(|probe| Vector::quantize(&probe).or_else(|| Vector::quantize(&vec![1.0; size])));
    let message = "`embed` must give one finite vector for each text, all of one size up to 8,192.";
    let probe = probe.ok_or_else(|| Error::new(ErrorCode::HookFailed, message))?;
    Ok((probe, vectors.iter().map(|vector| Vector::quantize(vector)).collect()))
}
