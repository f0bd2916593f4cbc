//! Reads one conversation, in order.

use std::borrow::Cow;

use carryover_classify::{Facet, statement};
use serde::{Deserialize, Serialize};

use crate::{Skip, Statement, is_off_the_record, select};

/// Stands between the text parts of one message.
pub const PART_BREAK: &str = "\n\u{c}\n";

/// What lasts from one message to the next.
#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Setting {
    fiction: bool,
}

/// Reads one conversation, in order. All text is already masked for secrets.
#[derive(Clone, Default)]
pub struct Reader {
    setting: Setting,
}

/// What one message of the user's says and asks.
#[derive(Clone, PartialEq, Debug)]
pub struct Reading {
    pub own_words: String,
    pub statements: Result<Vec<Statement>, Skip>,
    pub private: bool,
    pub forget: Option<ForgetRequest>,
}

impl Reader {
    pub fn new(setting: Setting) -> Self {
        Self { setting }
    }

    pub fn setting(&self) -> Setting {
        self.setting
    }

    pub fn assistant(&mut self, _text: &str) {}

    pub fn user(&mut self, text: &str) -> Reading {
        let private = is_off_the_record(text);
        let forget = (!private && statement(text).asks_to_forget()).then(|| ForgetRequest(text.to_owned()));
        let statements = match forget {
            _ if private => Err(Skip::Private),
            Some(_) => Err(Skip::Forget),
            None => select(text),
        };
        Reading { own_words: text.to_owned(), statements, private, forget }
    }
}

pub fn own_words(message: &str) -> Cow<'_, str> {
    message.into()
}

pub fn is_profile(text: &str) -> bool {
    select(text).is_ok_and(|statements| statements.iter().any(|statement| statement.profile))
}

pub fn is_profile_note(text: &str) -> bool {
    is_profile(text)
}

#[derive(Clone, PartialEq, Debug)]
pub struct ForgetRequest(String);

#[derive(Clone, Copy, Debug)]
pub struct Suspect<'a> {
    pub text: &'a str,
    pub facet: Facet,
    pub closeness: Option<f32>,
    pub just_said: bool,
}

#[derive(Clone, PartialEq, Debug)]
pub enum Pick {
    These(Vec<usize>),
    Unclear,
    Nothing,
}

impl ForgetRequest {
    pub fn topic(&self) -> &str {
        &self.0
    }

    pub fn pick(&self, candidates: &[Suspect]) -> Pick {
        if candidates.is_empty() { Pick::Nothing } else { Pick::Unclear }
    }
}
