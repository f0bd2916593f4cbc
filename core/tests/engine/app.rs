//! A chat app on one engine, for tests that read as conversations.

use std::cell::RefCell;
use std::rc::Rc;

use carryover_core::{Effect, Engine, Error, Failure, Notice, Reply, Span, Timestamp, json as wire};
use serde_json::{Value, json};

use crate::host::{START, Store, engine};

pub const DAY: i64 = 86_400_000;

type Hook = Box<dyn FnMut(&Effect) -> Option<Reply>>;

pub struct App {
    pub store: Rc<RefCell<Store>>,
    pub engine: Engine,
    pub now: Timestamp,
    /// Answers an effect in place of the store.
    pub hook: Hook,
    pub effects: Vec<Effect>,
    /// How many of those came before the last answer, and how many bytes of rows they read.
    pub waited: (usize, usize),
    pub errors: Vec<Error>,
    pub spans: Vec<Span>,
    config: Value,
}

/// One conversation, whose history is kept as an app keeps it.
#[derive(Clone)]
pub struct Chat {
    pub scope: Value,
    pub messages: Vec<Value>,
    pub options: Value,
    pub answer: &'static str,
}

/// What the model was sent.
pub struct Turn {
    pub block: String,
    pub messages: Vec<Value>,
    pub id: String,
}

pub fn ada() -> Value {
    json!({ "userId": "ada" })
}

pub fn user(text: &str) -> Value {
    json!({ "role": "user", "content": text })
}

pub fn assistant(text: &str) -> Value {
    json!({ "role": "assistant", "content": text })
}

pub fn down() -> Reply {
    Reply::Failed(Failure { message: "down".into(), code: None })
}

pub fn texts(memories: &Value) -> Vec<String> {
    memories.as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap().to_owned()).collect()
}

impl Chat {
    /// With `""`, it has no `sessionId`.
    pub fn new(session: &str) -> Self {
        let scope = json!({ "userId": "ada", "sessionId": (!session.is_empty()).then_some(session) });
        Self { scope, messages: Vec::new(), options: json!({}), answer: "OK." }
    }

    /// Takes back the last exchange, as before a regeneration or an edit.
    pub fn rewind(&mut self) {
        self.messages.truncate(self.messages.len() - 2);
    }
}

impl Turn {
    pub fn prompt(&self) -> String {
        json!(self.messages).to_string()
    }
}

impl App {
    pub fn new() -> Self {
        Self::with(&[], json!({}))
    }

    /// `hooks` are what the host offers besides a store and a trace.
    pub fn with(hooks: &[&str], mut config: Value) -> Self {
        config["host"] = json!([&["store", "select", "trace"], hooks].concat());
        Self::on(Rc::default(), config, START)
    }

    /// Another instance on the same store, with nothing cached.
    pub fn other(&self) -> Self {
        Self::on(Rc::clone(&self.store), self.config.clone(), self.now)
    }

    pub fn on(store: Rc<RefCell<Store>>, config: Value, now: Timestamp) -> Self {
        let seed = (Rc::strong_count(&store) as u64) << 32
            | store.borrow().rows().map(|row| row.version).sum::<u64>();
        let (effects, waited, errors, spans) = Default::default();
        Self {
            engine: engine(config.clone(), seed),
            store,
            now,
            hook: Box::new(|_| None),
            effects,
            waited,
            errors,
            spans,
            config,
        }
    }

    /// Runs an operation and its background work. Ada's scope is the default.
    pub fn try_call(&mut self, name: &str, mut request: Value) -> Result<Value, Error> {
        if request.is_object() && !matches!(name, "forgetUser" | "forgetTenant" | "drainJobs") {
            request.as_object_mut().unwrap().entry("scope").or_insert_with(ada);
        }
        let mut step = self.engine.start(self.now, wire::from_value(&json!({ name: request }))?);
        let mut result = None;
        self.waited = (0, 0);
        loop {
            for notice in step.notices {
                match notice {
                    Notice::Error(error) => self.errors.push(error),
                    Notice::Span(span) => self.spans.push(span),
                }
            }
            result = result.or(step.result);
            let Some(effect) = step.effect else { break };
            let reply = (self.hook)(&effect).unwrap_or_else(|| self.store.borrow_mut().perform(&effect));
            if let (None, Reply::Select(page) | Reply::Read(page)) = (&result, &reply) {
                let bytes =
                    page.rows.iter().map(|row| row.key.len() + row.value.as_ref().map_or(0, String::len));
                self.waited = (self.waited.0 + 1, self.waited.1 + bytes.sum::<usize>());
            }
            if let Effect::Sleep(millis) | Effect::Linger(millis) = effect {
                self.now = self.now + i64::from(millis);
            }
            self.effects.push(effect);
            step = self.engine.resume(self.now, step.task, reply);
        }
        result.unwrap().map(|response| json!(response)[name].take())
    }

    pub fn call(&mut self, name: &str, request: Value) -> Value {
        self.try_call(name, request).unwrap()
    }

    pub fn remember(&mut self, text: &str) -> String {
        self.call("remember", json!({ "text": text }))["memories"][0]["id"].as_str().unwrap().to_owned()
    }

    /// Sends the chat as it stands.
    pub fn begin(&mut self, chat: &Chat) -> Turn {
        self.now = self.now + 1000;
        let request = json!({ "scope": chat.scope, "messages": chat.messages, "options": chat.options });
        let mut begun = self.call("beginTurn", request);
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let messages = wire::from_value(&begun["messages"].take()).unwrap();
        Turn { block: text(&begun["context"]["content"]), messages, id: text(&begun["turnId"]) }
    }

    pub fn finish(&mut self, chat: &mut Chat, turn: &Turn) {
        self.call(
            "finishTurn",
            json!({ "scope": chat.scope, "turnId": turn.id, "assistantText": chat.answer }),
        );
        chat.messages.push(assistant(chat.answer));
    }

    pub fn say(&mut self, chat: &mut Chat, text: &str) -> Turn {
        chat.messages.push(user(text));
        let turn = self.begin(chat);
        self.finish(chat, &turn);
        turn
    }

    /// The block for the first message of a new conversation, which is not captured.
    pub fn ask(&mut self, text: &str) -> String {
        self.begin(&Chat {
            messages: vec![user(text)],
            options: json!({ "capture": false }),
            ..Chat::new("")
        })
        .block
    }

    pub fn memories(&mut self) -> Value {
        self.call("export", json!({}))["memories"].take()
    }

    pub fn stored(&mut self) -> Vec<String> {
        texts(&self.memories())
    }

    pub fn withdrawn(&mut self) -> Vec<String> {
        texts(&self.call("list", json!({ "withdrawn": true }))["memories"])
    }

    /// Every key and value in the store.
    pub fn rows(&self) -> String {
        json!(self.store.borrow().rows().collect::<Vec<_>>()).to_string()
    }

    /// Everything that has left the engine.
    pub fn sent(&self) -> String {
        json!(self.effects).to_string()
    }
}
