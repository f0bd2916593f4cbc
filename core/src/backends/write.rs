//! Sends memories and messages to a vendor.

use super::Account;
use super::vendors::Ask;
use crate::api::{BackendKind, Captured, MemoryRecord, Merged, Message, SkipReason, Skipped};
use crate::lean::{List, Listed};
use crate::runtime::Op;
use crate::storage::{Receipt, Shelf, StoredMemory};
use crate::write::{self, Distilled, Idempotency};
use crate::{Digest, Error, ErrorCode, Result, SpanName, limits};

/// Each is a request of its own.
const MOST_MEMORIES: usize = 100;
const POLLS: u32 = 8;
const POLL_MS: u32 = 200;

impl Account<'_> {
    /// Stores masked memories one by one, and gives them with the vendor's ids.
    pub async fn remember(
        &self,
        shelf: &Shelf,
        mut new: Vec<StoredMemory>,
        idempotency: Option<&Idempotency>,
    ) -> Result<Vec<MemoryRecord>> {
        self.require("remember", Ask::Remember(&MemoryRecord::default()))?;
        limits::at_most("memories", new.len(), MOST_MEMORIES, "memories")?;
        if let Some(ids) = self.receipt(shelf, idempotency).await? {
            let left = new.into_iter().zip(ids).filter(|(it, _)| !shelf.state().is_gone(it.identity()));
            return Ok(left.map(|(it, id)| MemoryRecord { id, ..it.memory }).list());
        }
        for stored in &mut new {
            stored.memory.id = self.store(&stored.memory).await?;
        }
        self.note_written(shelf, &new, idempotency).await;
        self.op.trace(SpanName::Write, self.key, new.iter().map(|stored| &stored.memory.id));
        Ok(new.into_iter().map(|stored| stored.memory).list())
    }

    /// The vendor says how many clusters there are, and not what is in them.
    pub async fn merge(&self, dry_run: bool) -> Result<Merged> {
        self.require("merge", Ask::Merge { dry_run })?;
        let count = self.change(Ask::Merge { dry_run }).await?.count;
        Ok(Merged { dry_run, clusters: Vec::new(), cluster_count: Some(count) })
    }

    /// The ids that an earlier call with the same key wrote.
    pub(super) async fn receipt(
        &self,
        shelf: &Shelf,
        idempotency: Option<&Idempotency>,
    ) -> Result<Option<Vec<String>>> {
        let Some(idempotency) = idempotency else { return Ok(None) };
        self.op.config().require_store("idempotencyKey")?;
        shelf.load(self.op).await?;
        let Some(receipt) = shelf.state().get::<Receipt>(&idempotency.id.to_string()) else {
            return Ok(None);
        };
        idempotency.check(receipt.content)?;
        Ok(Some(receipt.memory_ids.clone()))
    }

    /// Lifts their tombstones, and keeps the receipt. The write has been made, so a failure is only reported.
    pub(super) async fn note_written(
        &self,
        shelf: &Shelf,
        new: &[StoredMemory],
        idempotency: Option<&Idempotency>,
    ) {
        let noting = shelf.transact(self.op, |draft| {
            Idempotency::once(idempotency, draft, &mut |draft| {
                new.iter().for_each(|stored| write::unbury(draft, stored));
                Ok(Captured { memories: new.iter().map(StoredMemory::view).list(), skipped: Vec::new() })
            })
        });
        self.op.or_report(noting.await);
    }

    async fn store(&self, memory: &MemoryRecord) -> Result<String> {
        let mut page = self.change(Ask::Remember(memory)).await?;
        for poll in 1..=POLLS {
            let Some(ticket) = page.next.take_if(|_| page.rows.is_empty()) else { break };
            self.op.sleep(poll * POLL_MS).await;
            page = self.change(Ask::Poll(&ticket)).await?;
        }
        match (page.rows.pop(), page.next) {
            (Some(row), _) => Ok(row.memory.id),
            (None, Some(_)) => {
                Err(self.error(ErrorCode::Timeout, "has queued the memory, and not yet stored it"))
            }
            (None, None) => Err(self.declined()),
        }
    }
}

/// Sends the messages that `distilled` proposes, if memories live with a vendor. `id` names the write.
pub async fn deliver(
    op: &Op,
    shelf: &Shelf,
    id: &str,
    messages: &[Message],
    distilled: &mut Distilled,
) -> Result<()> {
    let Some(account) = Account::of(op, &shelf.key)? else { return Ok(()) };
    let mut proposed = std::mem::take(&mut distilled.proposals).into_iter().peekable();
    let (mut wanted, mut answers_vetoed) = (Vec::new(), false);
    let mut vetoed = distilled.skipped.clone();
    vetoed.keep(|skipped| skipped.reason == SkipReason::Vetoed);
    let mut vetoed = vetoed.iter().peekable();
    for (index, message) in (0..).zip(messages) {
        let is_vetoed = vetoed.next_if(|skipped| skipped.index == index).is_some();
        if message.is_user() {
            answers_vetoed = is_vetoed;
        }
        match proposed.next_if(|proposal| proposal.index == index) {
            // An answer may well repeat what was vetoed.
            Some(_) if answers_vetoed => {
                distilled.skipped.push(Skipped { index, reason: SkipReason::Vetoed })
            }
            Some(_) => wanted.push(message.clone()),
            None => {}
        }
    }

    let id = &Digest::wide(&[&account.owner(), id]);
    // Some vendors take one message at a time.
    let takes_all = account.call(Ask::Capture { messages: &wanted, id }).is_some();
    for (sent, messages) in wanted.chunks(if takes_all { usize::MAX } else { 1 }).enumerate() {
        match account.change(Ask::Capture { messages, id }).await {
            Ok(page) => distilled.delivered.add_all(page.rows.into_iter().map(|row| row.memory)),
            Err(error) if sent == 0 => return Err(error),
            Err(_) => return Err(account.error(ErrorCode::BackendFailed, "took only some of the messages")),
        }
    }
    distilled.sent = wanted.iter().filter(|it| it.is_user()).map(|it| write::said(&it.content)).list();

    // A wipe could not list what was still on its way.
    if shelf.load(op).await.is_ok() && shelf.state().was_wiped_since(distilled.since) {
        while let Some(memory) = distilled.delivered.pop() {
            account.change(Ask::Delete(&memory.id)).await?;
        }
    }
    Ok(())
}

/// Whether a delivery that failed so may be made again: it had no effect, or a second would do no harm.
pub fn may_retry(op: &Op, error: &Error) -> bool {
    let Some(backend) = op.config().vendor() else { return true };
    match error.code {
        ErrorCode::BackendUnreachable | ErrorCode::BackendUnauthorized | ErrorCode::BackendRateLimited => {
            true
        }
        ErrorCode::BackendRejected | ErrorCode::Forbidden => false,
        // It merges a fact that is written twice.
        _ => backend.kind == BackendKind::Goodmemory,
    }
}
