use carryover_model::Result;
use carryover_model::api::{CaptureRequest, Captured};

use crate::runtime::Op;
use crate::storage::Receipt;
use crate::write::{self, Idempotency};

pub async fn capture(op: &Op, request: &CaptureRequest) -> Result<Captured> {
    let CaptureRequest { scope, messages, idempotency_key, queued_at } = request;
    let cached = op.cached(scope)?;
    let idempotency = Idempotency::optional("capture", idempotency_key.as_deref(), messages)?;
    if idempotency.is_some() {
        op.require_store("idempotencyKey")?;
    }
    let mut messages = write::screen(op, messages).await?;

    cached.refresh(op).await?;
    if cached.state().meta.wiped.zip(*queued_at).is_some_and(|(wiped, queued_at)| wiped.at > queued_at) {
        messages.clear();
    }
    if idempotency.as_ref().is_some_and(|it| cached.state().get::<Receipt>(&it.id.to_string()).is_some()) {
        // The receipt has the answer, so `extract` need not be paid for again.
        messages.clear();
    }
    let mut distilled = write::distill(op, &cached, scope, &messages).await?;
    op.home().deliver(op, &cached, &op.new_id(), &messages, &mut distilled).await?;
    // Some vendors give only an id.
    distilled.delivered.retain(|memory| !memory.text.is_empty());
    let writing = cached.transact(op, |draft| {
        Idempotency::once(idempotency.as_ref(), draft, |draft| Ok(distilled.admit(draft)))
    });
    let captured = writing.await?;
    op.trace_capture(&cached.key, &captured);
    op.later_embed(&cached);
    Ok(captured)
}
