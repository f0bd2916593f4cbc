//! Reads the end of a conversation once, for recall and capture alike: what is the user's own, and what they ask
//! of memory.

use std::borrow::Cow;

use carryover_model::api::Message;
use carryover_model::conversation::{Conversation, Exchange};
use carryover_model::limits;
use carryover_policy::{Reader, Reading, Setting, Skip};
use carryover_text::{Timestamp, secrets};

/// How many earlier exchanges help to read the latest.
pub const CONTEXT: usize = 3;
/// How far back to look for the start of a role-play, where no record tells.
const MOST_EXCHANGES: usize = 200;
/// A turn cannot refuse a long message, so it keeps both ends, where the user's own words usually are.
const END_BYTES: usize = limits::JOB_CHARS / 5;
const CONTEXT_END_BYTES: usize = 2000;

pub struct Hearing {
    /// The conversation as recall may use it: masked at its end, and with nothing there that was said in private.
    pub conversation: Conversation,
    /// The last exchanges before the user's half, since any that was private.
    pub context: Vec<Lead>,
    /// Every message of the user's since the last answer.
    pub half: Vec<Spoken>,
    /// The write policy's state before the half, and after it.
    pub before: Setting,
    pub after: Setting,
}

/// An exchange that leads up to the user's half.
pub struct Lead {
    pub exchange: usize,
    /// The write policy's state before it.
    pub setting: Setting,
    pub said: Message,
    pub answer: Message,
}

pub struct Spoken {
    pub exchange: usize,
    /// Masked.
    pub message: Message,
    pub reading: Reading,
}

/// What a conversation's records add to its text.
#[derive(Default)]
pub struct Known {
    /// The first exchange of the user's half.
    pub half: usize,
    pub resume: Resume,
    /// When each exchange was said.
    pub times: Vec<Option<Timestamp>>,
}

/// Where the write policy's state is known.
#[derive(Default)]
pub struct Resume {
    pub exchange: usize,
    pub setting: Setting,
}

/// Reads a message of the user's, with its time.
pub fn read(reader: &mut Reader, message: &Message) -> Reading {
    reader.user_at(&message.content, message.at.map(|at| at.instant))
}

/// The first exchange of the user's half, which is at least `earliest`.
pub fn start_of_half(conversation: &Conversation, earliest: usize) -> usize {
    let latest = conversation.exchanges.len().saturating_sub(1);
    let answered = conversation.exchanges.iter().take(latest).rposition(Exchange::is_answered);
    answered.map_or(0, |at| at + 1).max(earliest).max(latest.saturating_sub(MOST_EXCHANGES)).min(latest)
}

/// A message with its secrets masked, and cut to its two ends if it is very long.
pub fn message(role: &str, text: &str) -> Message {
    cut(role, text, END_BYTES)
}

/// What a vendor may read of a message: what the user says as themselves, with the question that a short answer
/// answers, and no request to forget.
pub fn plain_words(reading: &Reading) -> String {
    let words = reading.as_themselves.as_ref().unwrap_or(&reading.own_words);
    let statements: Vec<&str> = reading.statements.iter().flatten().map(|it| it.text.as_str()).collect();
    let is_plain = reading.forget.is_none()
        && !matches!(reading.statements, Err(Skip::Private | Skip::Fiction))
        && statements.iter().all(|text| words.contains(text));
    if is_plain { words.clone() } else { statements.join(" ") }
}

fn cut(role: &str, text: &str, end_bytes: usize) -> Message {
    let content = Cow::into_owned(secrets::mask_ends(text, end_bytes));
    Message { role: role.to_owned(), content, ..Message::default() }
}

/// What the user says in reply to the assistant's `question`, which may be the label of a secret.
fn reply(question: &str, text: &str, end_bytes: usize) -> Message {
    let message = cut("user", text, end_bytes);
    Message { content: secrets::mask_answer(question, &message.content).into_owned(), ..message }
}

impl Hearing {
    /// `user_text` stands for the whole half.
    pub fn of(conversation: &Conversation, user_text: Option<&str>, known: &Known) -> Self {
        let (half, resume) = (known.half, &known.resume);
        let time_of = |exchange: usize| known.times.get(exchange).copied().flatten();
        let (mut conversation, mut reader) = (conversation.clone(), Reader::new(resume.setting));
        let mut asked = cut("assistant", &conversation.greeting, CONTEXT_END_BYTES).content;
        reader.assistant(&asked);
        let mut context = Vec::new();
        let first = resume.exchange.max(half.saturating_sub(MOST_EXCHANGES));
        for (index, exchange) in conversation.exchanges.iter_mut().enumerate().take(half) {
            if exchange.said.len() > 2 * END_BYTES {
                exchange.said = message("user", &exchange.said).content;
            }
            // It is not read, so nobody knows whether it was private.
            if index < first {
                (exchange.own_words, asked) = (Some(String::new()), std::mem::take(&mut exchange.answer));
                continue;
            }
            let (subject, at) = (exchange.speaker.clone(), time_of(index).map(Into::into));
            let said = Message { subject, at, ..reply(&asked, &exchange.said, CONTEXT_END_BYTES) };
            let answer = cut("assistant", &exchange.answer, CONTEXT_END_BYTES);
            let (setting, reading) = (reader.setting(), read(&mut reader, &said));
            reader.assistant(&answer.content);
            asked.clone_from(&answer.content);
            if reading.private {
                (exchange.own_words, exchange.answer) = (Some(String::new()), String::new());
                context.clear();
            } else {
                exchange.plain_words = plain_words(&reading);
                (exchange.own_words, exchange.answer) = (Some(reading.own_words), answer.content.clone());
                context.push(Lead { exchange: index, setting, said, answer });
            }
        }
        context.drain(..context.len().saturating_sub(CONTEXT));

        let (before, latest) = (reader.setting(), conversation.exchanges.len().saturating_sub(1));
        // The messages of one half share the room that a job has.
        let end_bytes = END_BYTES / (latest + 1 - half);
        let mut spoken = Vec::new();
        for (index, exchange) in conversation.exchanges.iter_mut().enumerate().skip(half) {
            let text =
                user_text.map_or(exchange.said.as_str(), |text| if index == latest { text } else { "" });
            let (subject, at) = (exchange.speaker.clone(), time_of(index).map(Into::into));
            let message = Message { subject, at, ..reply(&asked, text, end_bytes) };
            if user_text.is_none() {
                exchange.said.clone_from(&message.content);
            }
            exchange.own_words = Some(String::new());
            if !message.content.trim().is_empty() {
                spoken.push(Spoken { exchange: index, reading: read(&mut reader, &message), message });
            }
        }
        let own_words: Vec<&str> = spoken.iter().map(|it| it.reading.own_words.as_str()).collect();
        let plain: Vec<String> = spoken.iter().map(|it| plain_words(&it.reading)).collect();
        if let Some(latest) = conversation.exchanges.last_mut() {
            latest.plain_words = plain.join("\n");
            latest.own_words = Some(own_words.join("\n").trim().to_owned());
        }
        Self { conversation, context, half: spoken, before, after: reader.setting() }
    }

    /// A conversation that has no record.
    pub fn afresh(conversation: &Conversation, user_text: Option<&str>) -> Self {
        Self::of(conversation, user_text, &Known { half: start_of_half(conversation, 0), ..Known::default() })
    }

    /// Only the user's own words, told by structure alone. That is enough for a recall which keeps nothing and calls
    /// no hook, and spares it the sentence model.
    pub fn skim(mut conversation: Conversation) -> Self {
        let (half, latest) =
            (start_of_half(&conversation, 0), conversation.exchanges.len().saturating_sub(1));
        let mut own_words = Vec::new();
        for (index, exchange) in conversation.exchanges.iter_mut().enumerate() {
            if index + CONTEXT >= half || exchange.said.len() > 2 * END_BYTES {
                exchange.said = message("user", &exchange.said).content;
                exchange.answer = cut("assistant", &exchange.answer, CONTEXT_END_BYTES).content;
                exchange.own_words = Some(carryover_policy::own_words(&exchange.said).into_owned());
            }
            if index >= half {
                own_words.extend(exchange.own_words.replace(String::new()));
            }
            if index == latest {
                exchange.own_words = Some(own_words.join("\n").trim().to_owned());
            }
        }
        let (context, half, before, after) = Default::default();
        Self { conversation, context, half, before, after }
    }

    /// Whether the user asked that this half is not kept. Asked of one message, it holds for them all.
    pub fn is_private(&self) -> bool {
        self.half.iter().any(|spoken| spoken.reading.private)
    }
}
