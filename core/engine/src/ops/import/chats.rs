//! Reads the conversations of ChatGPT and Claude through the write policy.

use carryover_model::Result;
use carryover_model::api::{ImportSource, MemoryKind, Message, Scope, SkipReason};
use carryover_policy::{Facet, appraise};
use carryover_text::{Timestamp, secrets};
use serde_json::Value;

use super::notes::{field, items, missing, text, time};
use super::reader::Reader;
use crate::{hearing, write};

/// An answer is never kept. Its ends are enough to tell what the user replies to.
const ANSWER_END_BYTES: usize = 500;
/// How Claude begins the id that stands for no parent.
const CLAUDE_ROOT: &str = "00000000-0000-4000";

impl Reader<'_> {
    pub(super) async fn conversation(&mut self, chat: &Value, from: ImportSource) -> Result<()> {
        let is_chatgpt = from == ImportSource::Chatgpt;
        let mut branch = if is_chatgpt { chatgpt_branch(chat)? } else { claude_branch(chat)? };
        if field(chat, "is_do_not_remember").as_bool() == Some(true) {
            return Ok(());
        }
        let clock = if is_chatgpt { "create_time" } else { "created_at" };
        let (mut messages, mut at) = (Vec::new(), time(chat, clock)?);
        while let Some(entry) = branch.pop() {
            at = time(entry, clock)?.or(at);
            // ChatGPT copies what the user wrote in its settings into every conversation.
            self.settings(field(entry, "metadata/user_context_message_data"), at)?;
            let (role, words) = if is_chatgpt { chatgpt_words(entry) } else { claude_words(entry) };
            let message = match role {
                _ if words.trim().is_empty() => continue,
                "user" | "human" => hearing::message("user", &words),
                "assistant" => hearing::message(role, &secrets::mask_ends(&words, ANSWER_END_BYTES)),
                _ => continue,
            };
            messages.push(Message { at: at.map(Into::into), ..message });
        }

        let id = ["conversation_id", "id", "uuid"].iter().find_map(|key| text(chat, key));
        let scope = Scope { session_id: id.map(str::to_owned), ..self.scope.clone() };
        let (op, cached) = (&self.apart, self.apart.cached(&scope)?);
        let (messages, backdrop) = write::screen(op, &scope, &messages).await?;
        let distilled = write::distill(op, &cached, &scope, (&messages, &backdrop)).await?;
        for (index, message) in (0..).zip(messages) {
            let is_barred = distilled.skipped.iter().any(|it| {
                it.index == index && !matches!(it.reason, SkipReason::ForgetRequest | SkipReason::Forgotten)
            });
            if message.is_user() && !is_barred && names_what_to_forget(&message) {
                self.cursor.forget_requests.push(message);
            }
        }
        distilled.proposals.into_iter().try_for_each(|proposal| self.push(proposal.stored.memory))
    }

    fn settings(&mut self, settings: &Value, at: Option<Timestamp>) -> Result<()> {
        for (key, is_of_replies) in [("about_user_message", false), ("about_model_message", true)] {
            let Some(page) = text(settings, key).filter(|page| self.is_new(&[key, page])) else { continue };
            let earlier = self.batch.memories.len();
            self.markdown(page, at)?;
            // The field itself says that a wish is a standing one, so its words need not.
            for memory in self.batch.memories.iter_mut().skip(earlier) {
                if is_of_replies && appraise(&memory.text).facet == Facet::Replies {
                    memory.kind = MemoryKind::Profile;
                }
            }
        }
        Ok(())
    }

    /// What Claude's own memory has written down.
    pub(super) fn claude_memory(&mut self, account: &Value) -> Result<()> {
        let files = items(account, "memory_files");
        if account.get("conversations_memory").is_none() && files.is_empty() {
            return Err(missing("chat_messages"));
        }
        self.markdown(text(account, "conversations_memory").unwrap_or(""), None)?;
        for (_, page) in field(account, "project_memories").as_object().into_iter().flatten() {
            self.markdown(page.as_str().unwrap_or(""), None)?;
        }
        for file in files {
            self.markdown(text(file, "content").unwrap_or(""), time(file, "updated_at")?)?;
        }
        Ok(())
    }
}

/// Only such a request can mean something from another conversation. "Forget that" cannot.
fn names_what_to_forget(message: &Message) -> bool {
    carryover_policy::Reader::default().user(&message.content).forget.is_some_and(|it| !it.points_back())
}

/// The messages that the user last saw, newest first. An edit or a retry leaves the others on a dead branch.
fn chatgpt_branch(chat: &Value) -> Result<Vec<&Value>> {
    let nodes = field(chat, "mapping").as_object().ok_or_else(|| missing("mapping"))?;
    let mut node = text(chat, "current_node").and_then(|id| nodes.get(id));
    if node.is_none() {
        let mut latest = None;
        for leaf in nodes.values().filter(|it| items(it, "children").is_empty()) {
            let at = time(leaf, "message/create_time")?;
            if at >= latest {
                (node, latest) = (Some(leaf), at);
            }
        }
    }
    let ancestors = std::iter::successors(node, |node| nodes.get(text(node, "parent")?));
    Ok(ancestors.take(nodes.len()).map(|node| field(node, "message")).collect())
}

/// The same for Claude, whose older exports name no parents.
fn claude_branch(chat: &Value) -> Result<Vec<&Value>> {
    let mut earlier =
        field(chat, "chat_messages").as_array().ok_or_else(|| missing("chat_messages"))?.as_slice();
    let (mut branch, mut wanted) = (Vec::new(), text(chat, "current_leaf_message_uuid"));
    while !wanted.is_some_and(|id| id.starts_with(CLAUDE_ROOT)) {
        let named = wanted.and_then(|_| earlier.iter().rposition(|it| text(it, "uuid") == wanted));
        let upto = named.and_then(|place| earlier.get(..=place)).unwrap_or(earlier);
        let Some((message, before)) = upto.split_last() else { break };
        branch.push(message);
        (earlier, wanted) = (before, text(message, "parent_message_uuid"));
    }
    Ok(branch)
}

/// A message's role, and what the user could see of it.
fn chatgpt_words(message: &Value) -> (&str, String) {
    let is_shown = field(message, "metadata/is_visually_hidden_from_conversation").as_bool() != Some(true)
        && text(message, "recipient").is_none_or(|recipient| recipient == "all")
        && matches!(text(message, "content/content_type"), None | Some("text" | "multimodal_text"));
    let parts = if is_shown { items(message, "content/parts") } else { &[] };
    // Speech has its transcript in `text`.
    let texts: Vec<_> =
        parts.iter().filter_map(|part| part.as_str().or_else(|| text(part, "text"))).collect();
    (text(message, "author/role").unwrap_or(""), texts.join("\n\n"))
}

fn claude_words(message: &Value) -> (&str, String) {
    let blocks = items(message, "content").iter().filter(|block| text(block, "type") == Some("text"));
    let mut texts: Vec<_> = blocks.filter_map(|block| text(block, "text")).collect();
    if texts.is_empty() {
        texts.extend(text(message, "text"));
    }
    (text(message, "sender").unwrap_or(""), texts.join("\n\n"))
}
