//! A conversation as the server may see it. The whole history is screened, since all of it is sent.

use carryover_engine::runtime::Op;
use carryover_model::api::{Scope, TurnOptions};
use carryover_model::conversation::Conversation;
use carryover_model::{Result, json};
use carryover_policy::ForgetRequest;
use carryover_text::Digest;
use serde_json::{Value, json};

use super::Server;
use super::messages::{self, Outgoing};

const MOST_CONFIDED: usize = 1000;

pub struct Screened {
    pub conversation: Conversation,
    /// Whether the user's half is private.
    pub is_private: bool,
    /// What it then asks to forget, which the server cannot read.
    pub requests: Vec<ForgetRequest>,
}

impl Server {
    /// Also screens the texts in `options`.
    pub(super) async fn screen(
        &self,
        op: &Op,
        scope: &Scope,
        conversation: &Conversation,
        options: &mut TurnOptions,
    ) -> Result<Screened> {
        let whose = json::to_string(scope);
        let mark = |said: &str| Digest::of(&[&whose, said]);
        // The greeting carries the call's subject to the mask.
        let mut all = vec![Outgoing::new("assistant", &conversation.greeting, options.subject.as_ref())];
        let latest = conversation.exchanges.len().saturating_sub(1);
        for (place, exchange) in conversation.exchanges.iter().enumerate() {
            let speaker = exchange.speaker.as_ref().or(options.subject.as_ref());
            all.push(Outgoing::new("user", &exchange.said, speaker));
            if place < latest && self.confided.borrow().contains(&mark(&exchange.said)) {
                all.last_mut().map(Outgoing::withhold);
            }
            all.extend(
                options
                    .user_text
                    .iter()
                    .filter(|_| place == latest)
                    .map(|it| Outgoing::new("user", it, speaker)),
            );
            let role = if exchange.is_answered() { "assistant" } else { "none" };
            all.push(Outgoing::new(role, &exchange.answer, None));
        }
        messages::find_private(&mut all);

        let (mut is_private, mut requests) = (false, Vec::new());
        // Asked of one message, privacy holds for all since the last answer.
        for half in all.split_mut(|it| it.message.is_assistant()).filter(|half| !half.is_empty()) {
            is_private = half.iter().any(|it| it.stand_in.is_some());
            requests = half.iter_mut().filter_map(|it| it.forget.take()).collect();
            half.iter_mut().filter(|it| is_private && it.message.is_user()).for_each(Outgoing::withhold);
        }
        messages::screen(op, scope, &mut all).await?;

        let mut conversation = conversation.clone();
        let mut all = all.into_iter().map(|it| it.message);
        let mut next = || all.next().unwrap_or_default();
        let opening = next();
        (conversation.greeting, options.subject) = (opening.content, opening.subject);
        for (place, exchange) in conversation.exchanges.iter_mut().enumerate() {
            let message = next();
            if let Some(text) = options.user_text.as_mut().filter(|_| place == latest) {
                *text = next().content;
                // As history it will come without `userText`, and may not read as private then.
                let mut confided = self.confided.borrow_mut();
                confided.extend(is_private.then(|| mark(&exchange.said)));
                let excess = confided.len().saturating_sub(MOST_CONFIDED);
                confided.drain(..excess);
            }
            exchange.speaker = message.subject.filter(|_| exchange.speaker.is_some());
            (exchange.said, exchange.answer) = (message.content, next().content);
        }
        Ok(Screened { conversation, is_private, requests })
    }

    /// Leaves in a request for `contextFor` or `explain` only the screened text of the user and the assistant.
    pub(super) async fn screen_context(&self, op: &Op, scope: &Scope, body: &mut Value) -> Result<()> {
        let given = body["messages"].as_array().map_or(&[][..], Vec::as_slice);
        Conversation::check(given)?;
        let Screened { conversation, .. } =
            self.screen(op, scope, &Conversation::read(given, None).0, &mut TurnOptions::default()).await?;
        let answer = |text: &str| json!({ "role": "assistant", "content": text });
        let mut messages = vec![answer(&conversation.greeting)];
        for exchange in &conversation.exchanges {
            messages.push(json!({ "role": "user", "content": exchange.said, "subject": exchange.speaker }));
            messages.extend(exchange.is_answered().then(|| answer(&exchange.answer)));
        }
        if let Value::Object(fields) = body {
            fields.insert("messages".to_owned(), Value::Array(messages));
            fields.entry("tokenBudget").or_insert(op.config().budget(None).into());
            if let Some(recall) = op.config().recall {
                fields.entry("recall").or_insert(json!(recall));
            }
        }
        Ok(())
    }
}
