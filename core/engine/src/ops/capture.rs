use carryover_model::Result;
use carryover_model::api::{CaptureRequest, Captured};

use crate::runtime::Op;
use crate::storage::{MEMORIES, Receipt, Since};
use crate::write::{self, Idempotency};

pub async fn capture(op: &Op, request: &CaptureRequest) -> Result<Captured> {
    let CaptureRequest { scope, messages, idempotency_key, queued_at, age_ms } = request;
    let queued_at = age_ms.map(|age| op.started_at() + -i64::from(age)).or(*queued_at);
    let cached = op.cached(scope)?;
    let idempotency = Idempotency::optional("capture", idempotency_key.as_deref(), messages)?;
    if idempotency.is_some() {
        op.require_store("idempotencyKey")?;
    }
    let mut parts = Idempotency::parts(idempotency.as_ref());
    parts.push(MEMORIES.to_owned());
    // Read first, so that an erasure during a slow hook counts as later.
    let read = cached.load_parts(op, &parts).await;
    let since = queued_at.map_or(Since::read(&cached.state()), Since::queued_at);
    let (mut messages, mut backdrop) = write::screen(op, scope, messages).await?;
    read?;
    cached.settle(op).await?;
    backdrop.since = since;
    // A receipt has the answer, so `extract` need not be paid for again.
    if idempotency.as_ref().is_some_and(|it| cached.state().get::<Receipt>(&it.id.to_string()).is_some()) {
        messages.clear();
    }

    let mut distilled = write::distill(op, &cached, scope, (&messages, &backdrop)).await?;
    op.home().deliver(op, &cached, &op.new_id(), &messages, &mut distilled).await?;
    // Some vendors give only an id.
    distilled.delivered.retain(|memory| !memory.text.is_empty());
    parts.append(&mut write::sent::parts(&distilled));
    let writing = cached.transact_on(op, &parts, |draft| {
        Idempotency::once(idempotency.as_ref(), draft, |draft| Ok(distilled.admit(draft)))
    });
    let captured = writing.await?;
    op.trace_capture(&cached.key, &captured);
    op.later_index(&cached);
    Ok(captured)
}
