//! Reads the conversations of ChatGPT and Claude through the write policy.

use carryover_model::Result;
use carryover_model::api::{ImportSource, Message, Scope, SkipReason};
use carryover_text::{Timestamp, secrets};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fields::{field, items, missing, text, time};
use super::reader::Reader;
use crate::{hearing, write};

/// The ends of an answer are enough to tell what the user replies to.
const ANSWER_END_BYTES: usize = 500;
/// How Claude begins the id that stands for no parent.
const CLAUDE_ROOT: &str = "00000000-0000-4000";

/// ChatGPT's custom instructions.
#[derive(Serialize, Deserialize)]
pub struct Settings {
    about_user: String,
    about_replies: String,
    at: Option<Timestamp>,
}

impl Reader<'_> {
    pub(super) async fn conversation(&mut self, chat: &Value, from: ImportSource) -> Result<()> {
        let is_chatgpt = from == ImportSource::Chatgpt;
        let mut branch = if is_chatgpt { chatgpt_branch(chat)? } else { claude_branch(chat)? };
        self.check_owner("account", text(chat, "account/uuid"))?;
        if field(chat, "is_do_not_remember").as_bool() == Some(true) {
            return Ok(());
        }
        let clock = if is_chatgpt { "create_time" } else { "created_at" };
        let (mut messages, mut at) = (Vec::new(), time(chat, clock)?);
        while let Some(entry) = branch.pop() {
            at = time(entry, clock)?.or(at);
            self.hold_settings(entry, at);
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

    /// ChatGPT copies what the user wrote in its settings into every conversation, and only the latest still holds.
    fn hold_settings(&mut self, entry: &Value, at: Option<Timestamp>) {
        let given = field(entry, "metadata/user_context_message_data");
        if given.is_object() && self.cursor.settings.as_ref().is_none_or(|held| held.at < at) {
            let page = |key| secrets::mask(text(given, key).unwrap_or("")).into_owned();
            let (about_user, about_replies) = (page("about_user_message"), page("about_model_message"));
            self.cursor.settings = Some(Settings { about_user, about_replies, at });
        }
    }

    /// For the end of the file.
    pub(super) fn add_settings(&mut self) -> Result<()> {
        let Some(Settings { about_user, about_replies, at }) = self.cursor.settings.take() else {
            return Ok(());
        };
        self.markdown(&about_user, at)?;
        self.wishes(&about_replies, at)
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
