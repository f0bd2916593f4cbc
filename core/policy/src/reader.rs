//! Reads one conversation, in order.

use carryover_classify::{Act, Class};
use carryover_text::time::HOUR;
use carryover_text::{Timestamp, head};
use serde::{Deserialize, Serialize};

use crate::answer::Asked;
use crate::sentence::Message;
use crate::statements::{self, Context};
use crate::structure::{OwnText, actions, is_slash_command};
use crate::voice::{self, Frame};
use crate::withhold::{self, Privacy};
use crate::{ForgetRequest, MAX_STATEMENT_BYTES, Skip, Statement, appraise};

/// A longer reply has done the work, and is not waiting for a text.
const INVITATION_BYTES: usize = 300;
/// People leave a role-play without a word, and some apps have one endless conversation.
const END_OF_PLAY: i64 = 6 * HOUR;

/// What lasts from one message to the next: fiction, a draft, and "what follows is off the record".
#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Setting {
    frame: Frame,
    /// When the user last spoke in a role-play.
    #[serde(skip_serializing_if = "Option::is_none")]
    played_at: Option<Timestamp>,
    privacy: Privacy,
}

/// Reads one conversation, in order. All text is already masked for secrets.
#[derive(Clone, Default)]
pub struct Reader {
    setting: Setting,
    asked: Asked,
    /// The statements of the user's previous message.
    previous: Vec<Statement>,
    /// Its words, if it only asked for something.
    last_request: String,
    /// That message had a stage direction.
    acted: bool,
}

/// What one message of the user's says and asks.
#[derive(Clone, PartialEq, Debug)]
pub struct Reading {
    /// See [`crate::own_words`]. In fiction or a draft it is still the request's text.
    pub own_words: String,
    /// The same without any sentence of fiction, a draft or somebody else's. `None` if it has no such sentence.
    pub as_themselves: Option<String>,
    /// Never `Ok` of none.
    pub statements: Result<Vec<Statement>, Skip>,
    /// The message must go to no store, hook or vendor.
    pub private: bool,
    pub forget: Option<ForgetRequest>,
}

impl Reader {
    pub fn new(setting: Setting) -> Self {
        Self { setting, ..Self::default() }
    }

    pub fn setting(&self) -> Setting {
        self.setting
    }

    pub fn assistant(&mut self, text: &str) {
        self.asked = Asked::in_reply(text);
        if self.setting.frame == Frame::Announced && text.len() > INVITATION_BYTES {
            self.setting.frame = Frame::Real;
        }
        // When both sides act, a role-play is under way, though only the app's prompt may have opened it.
        if self.acted && !actions(head(text, MAX_STATEMENT_BYTES)).is_empty() {
            self.setting.frame = Frame::Fiction;
        }
    }

    /// As [`Self::user`], for a message whose time may be known.
    pub fn user_at(&mut self, text: &str, at: Option<Timestamp>) -> Reading {
        if self.setting.played_at.zip(at).is_some_and(|(played_at, at)| at - played_at >= END_OF_PLAY) {
            self.setting.frame.pause();
        }
        let reading = self.user(text);
        if self.setting.frame == Frame::Fiction || self.acted {
            self.setting.played_at = at.or(self.setting.played_at);
        }
        reading
    }

    pub fn user(&mut self, text: &str) -> Reading {
        let own = OwnText::of(text);
        let own_words = own.words();
        // An app's message changes nothing, but may be the text that was announced.
        if own_words.is_empty() {
            if self.setting.frame == Frame::Announced {
                self.setting.frame = Frame::Real;
            }
            let reason = if text.trim_matches(is_blank).is_empty() { Skip::Empty } else { Skip::NotOwnWords };
            return Reading {
                own_words,
                as_themselves: None,
                statements: Err(reason),
                private: false,
                forget: None,
            };
        }

        let mut message = Message::read(&own.text);
        let voices = voice::attribute(&mut message, &mut self.setting.frame);
        let wishes = withhold::wishes(&message, &voices);
        let remarks_privately =
            own.remark.as_deref().is_some_and(|remark| Self::default().user(remark).private);
        let private = self.is_off_the_record(&message) || wishes.private || remarks_privately;
        self.setting.privacy = match self.setting.privacy {
            Privacy::Conversation if private => Privacy::Conversation,
            _ => wishes.later,
        };

        let asked = std::mem::take(&mut self.asked);
        let statements = if private {
            Err(Skip::Private)
        } else if wishes.forget.is_some() {
            let replacement =
                wishes.replacement.map(|span| Self::default().user(message.cut(&span)).statements);
            replacement.and_then(Result::ok).ok_or(Skip::Forget)
        } else if is_slash_command(&own_words) {
            Err(Skip::Command)
        } else if asks_to_remember_code(&message) && self.setting.frame != Frame::Fiction {
            Ok(vec![Statement {
                text: own_words.clone(),
                speaker: None,
                profile: false,
                appraisal: appraise(&own_words),
            }])
        } else {
            statements::select(
                &message,
                &voices,
                &Context { asked: &asked, previous: &self.previous, last_request: &self.last_request },
            )
        };
        self.previous = statements.clone().unwrap_or_default();
        let is_request = matches!(statements, Err(Skip::Question | Skip::Command));
        self.last_request =
            if is_request { head(&own_words, MAX_STATEMENT_BYTES).to_owned() } else { String::new() };
        self.acted = message.has_action;
        let as_themselves = voice::as_themselves(&message, &voices);
        Reading { own_words, as_themselves, statements, private, forget: wishes.forget }
    }

    /// Whether an earlier request not to keep covers `message`.
    fn is_off_the_record(&self, message: &Message) -> bool {
        match self.setting.privacy {
            Privacy::None => false,
            Privacy::Next => true,
            Privacy::Conversation => !message.sentences.iter().any(|sentence| {
                let whole = &sentence.whole;
                whole.act(Act::Reality) >= 0.5 && whole.has(&[Class::Keep, Class::Remember, Class::Memory])
            }),
        }
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// Code is kept when the user asks for just that.
fn asks_to_remember_code(message: &Message) -> bool {
    let asks = message.sentences.first().is_some_and(|first| {
        first.whole.opens_with(&[Class::Remember]) && first.before_gap && !message.is_question(&first.whole)
    });
    asks && message.has_bulk && message.text.len() <= MAX_STATEMENT_BYTES
}
