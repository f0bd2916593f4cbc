//! The stored format: each row is one record, as JSON, under a key that starts with its kind.

use std::rc::Rc;

use carryover_directives::Directive;
use carryover_model::api::{Session, Skipped};
use carryover_model::json;
use carryover_text::time::DAY;
use carryover_text::{Digest, Timestamp};
use macro_rules_attribute::apply;

use super::derived::{ProfileCopy, Segment};
use super::{
    FinishedJob, Moment, Outline, StoredJob, StoredMemory, StoredVector, Tombstone, Turn, Wiped, Withdrawn,
};
use crate::Stored;

/// Raised whenever an older release could not safely read or rewrite the rows.
pub(super) const FORMAT: u32 = 2;

/// How long bookkeeping outlives its last use.
pub const RETENTION: i64 = 30 * DAY;

/// A type that has rows of its own.
pub trait Kept: Sized {
    const PREFIX: &str;

    fn into_record(self: Rc<Self>) -> Record;
    fn from_record(record: Record) -> Option<Rc<Self>>;

    fn key(id: &str) -> String {
        [Self::PREFIX, id].concat()
    }
}

macro_rules! records {
    ($($name:ident($kept:ty) = $prefix:literal + |$value:pat_param| $id:expr;)*) => {
        /// A row's value, parsed.
        #[derive(Clone)]
        pub enum Record {
            $($name(Rc<$kept>),)*
        }

        impl Record {
            pub fn key(&self) -> String {
                match self {
                    $(Self::$name($value) => <$kept>::key($id),)*
                }
            }

            pub fn encode(&self) -> String {
                match self {
                    $(Self::$name(value) => json::to_string(value),)*
                }
            }

            /// `None` if the row is damaged or from a newer format.
            pub fn decode(key: &str, text: &str) -> Option<Self> {
                let record = $(if key.starts_with($prefix) { Self::$name(json::parse(text).ok()?) } else)* {
                    return None;
                };
                (!matches!(&record, Self::Meta(meta) if meta.format > FORMAT)).then_some(record)
            }
        }

        $(impl Kept for $kept {
            const PREFIX: &str = $prefix;

            fn into_record(self: Rc<Self>) -> Record {
                Record::$name(self)
            }

            fn from_record(record: Record) -> Option<Rc<Self>> {
                if let Record::$name(value) = record { Some(value) } else { None }
            }
        })*
    };
}

records! {
    Memory(StoredMemory) = "memory/" + |stored| &stored.memory.id;
    Withdrawn(Withdrawn) = "withdrawn/" + |withdrawn| &withdrawn.stored.memory.id;
    Directive(Directive) = "directive/" + |directive| &directive.id;
    Turn(Turn) = "turn/" + |turn| &turn.id;
    Job(StoredJob) = "job/" + |stored| &stored.job.id;
    FinishedJob(FinishedJob) = "ran/" + |finished| &finished.0.job.id;
    Session(Session) = "session/" + |session| &session.session_id;
    Tombstone(Tombstone) = "gone/" + |tombstone| &tombstone.of.to_string();
    Wiped(Wiped) = "wiped" + |_| "";
    Receipt(Receipt) = "receipt/" + |receipt| &receipt.id;
    Advised(Advised) = "advised/" + |advised| &advised.id;
    Profile(ProfileCopy) = "profile" + |_| "";
    Meta(Meta) = "meta" + |_| "";
}

impl Record {
    /// When it has outlived its use.
    pub fn expires_at(&self) -> Option<Timestamp> {
        match self {
            Self::Memory(stored) => stored.memory.expires_at,
            Self::Turn(turn) => Some(turn.due_at()),
            Self::Withdrawn(withdrawn) => withdrawn.due_at().filter(|_| !withdrawn.is_remote),
            Self::Job(stored) => stored.job.due_at.is_none().then_some(stored.job.created_at + RETENTION),
            Self::FinishedJob(finished) => Some(finished.0.job.created_at + RETENTION),
            Self::Wiped(wiped) => Some(wiped.at + RETENTION),
            Self::Session(session) => Some(session.updated_at + RETENTION),
            Self::Tombstone(tombstone) => Some(tombstone.at + RETENTION),
            Self::Receipt(receipt) => Some(receipt.at + RETENTION),
            Self::Advised(advised) => Some(advised.at + RETENTION),
            Self::Directive(_) | Self::Profile(_) | Self::Meta(_) => None,
        }
    }
}

/// What a call with an idempotency key did.
#[apply(Stored!)]
pub struct Receipt {
    pub id: String,
    pub content: Digest,
    pub at: Timestamp,
    pub memory_ids: Vec<String>,
    pub skipped: Vec<Skipped>,
    /// Of a message that a vendor was sent.
    pub outline: Option<Outline>,
}

/// Which directives went with a tool call. The store's are only named, so forgetting one takes it out of every replay.
#[apply(Stored!)]
pub struct Advised {
    pub id: String,
    pub directive_ids: Vec<String>,
    /// Those of them that a vendor fired, whole, since the store has no other copy to replay.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fired: Vec<Directive>,
    pub at: Timestamp,
}

/// The one record about the scope itself.
#[apply(Stored!)]
pub struct Meta {
    pub(super) format: u32,
    /// The last `forgetAll`.
    pub wiped: Option<Moment>,
    /// The last erasure or withdrawal of a single memory.
    pub erased: Option<Moment>,
    pub model: Option<Model>,
    /// Nothing expires before this.
    pub(super) expiry_at: Option<Timestamp>,
    /// When expired rows were last deleted.
    pub(super) tidied_at: Option<Timestamp>,
    /// The stored index, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) segments: Vec<Segment>,
}

impl Default for Meta {
    fn default() -> Self {
        Self {
            format: FORMAT,
            wiped: None,
            erased: None,
            model: None,
            expiry_at: None,
            tidied_at: None,
            segments: Vec::new(),
        }
    }
}

impl Meta {
    pub fn wiped_at(moment: Moment) -> Self {
        Self { wiped: Some(moment), ..Self::default() }
    }
}

/// An embedding model, known by the vector that it gives for a fixed text.
#[apply(Stored!)]
pub struct Model {
    pub id: Digest,
    pub probe: StoredVector,
}
