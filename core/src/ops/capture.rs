use crate::api::{CaptureRequest, Captured};
use crate::lean::List;
use crate::runtime::Op;
use crate::storage::Receipt;
use crate::write::{self, Idempotency};
use crate::{Result, backends};

pub async fn capture(op: &Op, request: &CaptureRequest) -> Result<Captured> {
    let CaptureRequest { scope, messages, idempotency_key, queued_at } = request;
    let shelf = op.shelf(scope)?;
    let idempotency = Idempotency::optional("capture", idempotency_key.as_deref(), messages)?;
    if idempotency.is_some() {
        op.config().require_store("idempotencyKey")?;
    }
    let mut messages = write::screen(op, messages).await?;

    shelf.refresh(op).await?;
    if shelf.state().meta.wiped.zip(*queued_at).is_some_and(|(wiped, queued_at)| wiped.at > queued_at) {
        messages.clear();
    }
    if idempotency.as_ref().is_some_and(|it| shelf.state().get::<Receipt>(&it.id.to_string()).is_some()) {
        // The receipt has the answer, so `extract` need not be paid for again.
        messages.clear();
    }
    let mut distilled = write::distill(op, &shelf, scope, &messages).await?;
    if op.config().vendor().is_some() {
        backends::deliver(op, &shelf, &op.new_id(), &messages, &mut distilled).await?;
        // Some vendors give only an id.
        distilled.delivered.keep(|memory| !memory.text.is_empty());
    }
    let writing = shelf.transact(op, |draft| {
        Idempotency::once(idempotency.as_ref(), draft, &mut |draft| Ok(distilled.admit(draft)))
    });
    let captured = writing.await?;
    captured.trace(op, &shelf.key);
    op.later_embed(&shelf);
    Ok(captured)
}
