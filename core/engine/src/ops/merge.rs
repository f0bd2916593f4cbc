use std::rc::Rc;

use carryover_model::api::{Cluster, MemoryKind, MergeRequest, Merged, Revision};
use carryover_model::{Result, SpanName};
use carryover_text::duplicates;

use crate::runtime::Op;
use crate::storage::{CachedScope, Draft, StoredMemory};
use crate::write;

pub async fn merge(op: &Op, MergeRequest { scope, dry_run }: &MergeRequest) -> Result<Merged> {
    op.home().merge(op, &*op.cached(scope)?, dry_run.unwrap_or(true)).await
}

pub(crate) async fn merge_here(op: &Op, cached: &CachedScope, dry_run: bool) -> Result<Merged> {
    cached.settle(op).await?;
    let merging = cached.transact(op, |draft| {
        let mut clusters = Vec::new();
        for mut duplicates in near_duplicates(draft) {
            let Some(newest) = duplicates.pop() else { continue };
            let kept = if dry_run { newest } else { join(draft, &newest, &duplicates) };
            clusters.push(Cluster {
                kept: kept.view(),
                duplicates: duplicates.iter().map(|it| it.view()).collect(),
            });
        }
        Ok(clusters)
    });
    let clusters = merging.await?;
    if !dry_run {
        op.trace(
            SpanName::Merge,
            &cached.key,
            clusters.iter().flat_map(|it| &it.duplicates).map(|memory| &memory.id),
        );
    }
    Ok(Merged { dry_run, clusters, cluster_count: None })
}

/// Each group is oldest first. The same words from two people are two statements.
fn near_duplicates(draft: &Draft) -> Vec<Vec<Rc<StoredMemory>>> {
    let mut memories: Vec<_> =
        draft.state.memories.iter().filter(|it| !it.is_expired(draft.now)).cloned().collect();
    StoredMemory::sort(&mut memories);
    let texts: Vec<&str> = memories.iter().map(|stored| stored.memory.text.as_str()).collect();
    let mut groups: Vec<Vec<_>> = Vec::new();
    for cluster in duplicates::clusters(&texts) {
        let mut members: Vec<_> =
            cluster.into_iter().filter_map(|index| memories.get(index)).cloned().collect();
        while let Some(subject) = members.first().map(|first| first.memory.subject.clone()) {
            groups.push(members.extract_if(.., |it| it.memory.subject == subject).collect());
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}

/// The duplicates become history, so that forgetting the survivor reaches them too.
fn join(draft: &mut Draft, newest: &StoredMemory, duplicates: &[Rc<StoredMemory>]) -> Rc<StoredMemory> {
    let mut kept = newest.clone();
    for duplicate in duplicates {
        for text in duplicate.texts() {
            let reason = "merged with a near-duplicate".to_owned();
            kept.add_revision(Revision {
                at: draft.now,
                reason,
                evidence: None,
                previous_text: Some(text.to_owned()),
            });
        }
        kept.add_sources(duplicate);
        kept.add_teachers(duplicate, false);
        kept.memory.expires_at = write::longer_life(kept.memory.expires_at, duplicate.memory.expires_at);
        let older = duplicate.memory.metadata.clone();
        kept.memory.metadata = match kept.memory.metadata.take() {
            Some(metadata) => Some(metadata.over(older)),
            None => older,
        };
        if duplicate.memory.kind == MemoryKind::Profile {
            kept.memory.kind = MemoryKind::Profile;
        }
        draft.delete::<StoredMemory>(&duplicate.memory.id);
    }
    draft.put(kept)
}
