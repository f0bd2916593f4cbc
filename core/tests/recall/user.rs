//! One user, with a clock of their own.

use carryover_core::{Engine, Timestamp, json};
use serde_json::{Value, json};

use crate::host::{START, Store, engine};

const DAY: i64 = 86_400_000;

/// Lasting facts that no test asks about.
const BACKGROUND: [&str; 12] = [
    "I collect stamps from Iceland.",
    "My favourite composer is Sibelius.",
    "I'm learning to knit.",
    "I love foggy mornings.",
    "My grandfather was a lighthouse keeper.",
    "I read a lot of poetry.",
    "I can't stand horror films.",
    "My aunt breeds canaries.",
    "I do the crossword every day.",
    "I'm fond of old maps.",
    "I enjoy birdwatching.",
    "I always wear odd socks.",
];

pub struct User {
    store: Store,
    engine: Engine,
    now: Timestamp,
    /// The `tokenBudget` and `recall` of each question.
    options: Value,
}

impl User {
    pub fn new() -> User {
        User::of(engine(json!({ "host": ["store"] }), 1))
    }

    /// As `carryover/lite` has it.
    pub fn without_table() -> User {
        User::of(
            Engine::with_table(json::from_value(&json!({ "host": ["store"] })).unwrap(), 1, None).unwrap(),
        )
    }

    fn of(engine: Engine) -> User {
        User { store: Store::default(), engine, now: START, options: json!({}) }
    }

    pub fn budget(mut self, tokens: u32) -> User {
        self.options["tokenBudget"] = json!(tokens);
        self
    }

    pub fn strict(mut self) -> User {
        self.options["recall"] = json!("matches");
        self
    }

    pub fn days_later(mut self, days: i64) -> User {
        self.now = self.now + days * DAY;
        self
    }

    /// Stores each text as it is, on a day of its own.
    pub fn told(mut self, texts: &[&str]) -> User {
        for text in texts {
            self = self.days_later(1);
            self.run("remember", json!({ "text": text }));
        }
        self
    }

    /// Adds far more than a block can hold: other facts, and a great deal of task talk.
    pub fn crowded(mut self) -> User {
        let talk = (0..300).map(|line| format!("fix the typo on line {line} and run it again"));
        let texts = BACKGROUND.map(String::from).into_iter().chain(talk);
        self.run(
            "remember",
            json!({ "memories": texts.map(|text| json!({ "text": text })).collect::<Vec<_>>() }),
        );
        self
    }

    /// Says each text in one conversation, through the write policy.
    pub fn said(mut self, texts: &[&str]) -> User {
        let (scope, mut messages) =
            (json!({ "userId": "ada", "sessionId": self.now.0.to_string() }), Vec::new());
        for text in texts {
            messages.push(json!({ "role": "user", "content": text }));
            let turn = self.run("beginTurn", json!({ "scope": scope, "messages": messages }));
            self.run(
                "finishTurn",
                json!({ "scope": scope, "turnId": turn["turnId"], "assistantText": "Noted." }),
            );
            messages.push(json!({ "role": "assistant", "content": "Noted." }));
        }
        self.days_later(1)
    }

    /// The block for the first message of a new conversation.
    pub fn ask(&mut self, message: &str) -> String {
        self.ask_after(&[], message)
    }

    /// `earlier` has the user's and the assistant's messages by turns.
    pub fn ask_after(&mut self, earlier: &[&str], message: &str) -> String {
        let messages = earlier.iter().chain([&message]).zip(["user", "assistant"].iter().cycle());
        let mut request = self.options.clone();
        request["messages"] = messages.map(|(text, role)| json!({ "role": role, "content": text })).collect();
        self.run("contextFor", request)["content"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn assert_shown(&mut self, message: &str, texts: &[&str]) {
        let block = self.ask(message);
        assert!(
            texts.iter().all(|text| block.contains(text)),
            "{message:?} needs {texts:?}, and got {block:?}"
        );
    }

    pub fn run(&mut self, operation: &str, mut request: Value) -> Value {
        request.as_object_mut().unwrap().entry("scope").or_insert(json!({ "userId": "ada" }));
        json!(self.store.run(&mut self.engine, self.now, json!({ operation: request })).unwrap())[operation]
            .take()
    }
}
