//! What the index knows of one memory, apart from its terms and its meaning.

use carryover_classify::Facet;

use super::flags::*;
use super::lexicon::{Term, Word, hash, pair};
use super::period::day_of;
use super::prior::appeal;
use super::words::{flags_of, is_talk};
use super::{DocId, Document};

/// Stands for no neighbour. No entry has this id, so looking it up finds nothing.
pub(super) const NOBODY: DocId = DocId::MAX;
/// So that a few long memories, which may not fit a block at all, cannot use up a search's room.
const MOST_SIZE: usize = 50;
/// The least that a line of a block takes besides its words.
const LINE_TOKENS: usize = 2;
/// A memory that is less likely than this to tell of the user is task talk, in percent.
const LEAST_WORTH: u8 = 35;
/// The share of its doubt that a memory in the first person is spared.
const FIRST_PERSON_WORTH: f32 = 0.25;
/// For how many days a plan or a passing state is current: if it is for about today, if it names a month, otherwise.
const IMMINENT_DAYS: i32 = 3;
const DISTANT_DAYS: i32 = 60;
const PASSING_DAYS: i32 = 14;

/// What a memory is worth on a given day.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Standing {
    /// It tells of the user, and may well still hold.
    Current,
    /// It is a plan or a passing state whose time is over.
    Past,
    /// It tells nothing of the user.
    TaskTalk,
}

/// What every match is weighed by. Kept apart from [`Entry`], and small, to stay in the cache.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub flags: Flags,
    /// A number from [`super::speakers::Speakers`].
    pub speaker: u32,
    pub day: i32,
    /// The part of its prior that no query changes.
    pub appeal: f32,
    pub lasting: u8,
    pub passing: u8,
    pub facet: Facet,
    /// How many terms it has.
    pub length: u8,
    /// The fewest tokens that it can take in a block.
    pub size: u8,
}

impl Summary {
    pub const ABSENT: Summary = Summary {
        flags: 0,
        speaker: 0,
        day: 0,
        appeal: 0.0,
        lasting: 0,
        passing: 0,
        facet: Facet::Other,
        length: 0,
        size: 0,
    };

    pub fn new(document: &Document, words: &[Word], speaker: u32) -> Summary {
        let count = |flags| words.iter().filter(|word| word.is(flags)).count();
        let flag = |applies, flag| if applies { flag } else { 0 };
        let flags = flags_of(words) & !(ME | ENGLISH);
        let flags = flags
            | LIVE
            | flag(document.session.is_some(), IN_SESSION)
            | flag(is_talk(words, flags), TALK)
            | flag(document.corrects, CORRECTS);
        let length = (words.len() - count(STOP)).min(200) as u8;
        // Fragments overlap, so it takes about three to make a token.
        let size = (LINE_TOKENS + words.len() - count(FRAGMENT) * 2 / 3).min(MOST_SIZE) as u8;
        let lasting = document.lasting.min(100);
        let (passing, facet) = (document.passing.min(100 - lasting), document.facet);
        let (day, appeal) = (day_of(document.at), appeal(flags, length));
        Summary { flags, speaker, day, appeal, lasting, passing, facet, length, size }
    }

    /// Whether it has any of `flags`.
    #[inline(always)]
    pub fn is(&self, flags: Flags) -> bool {
        self.flags & flags != 0
    }

    #[inline(always)]
    pub fn tells_of_user(&self) -> bool {
        self.lasting + self.passing >= LEAST_WORTH
    }

    pub fn is_lasting(&self) -> bool {
        self.lasting >= self.passing && self.tells_of_user()
    }

    #[inline(always)]
    pub fn standing(&self, today: i32) -> Standing {
        if !self.tells_of_user() {
            Standing::TaskTalk
        } else if self.passing > 2 * self.lasting && self.is_over(today) {
            Standing::Past
        } else {
            Standing::Current
        }
    }

    /// From 0 to 1: how likely it is to tell of the user as they are today.
    #[inline(always)]
    pub fn worth(&self, today: i32) -> f32 {
        let by_model = f32::from(self.lasting + if self.is_over(today) { 0 } else { self.passing }) * 0.01;
        by_model + (1.0 - by_model) * if self.is(SELF | OWN) { FIRST_PERSON_WORTH } else { 0.0 }
    }

    /// Whether its time has gone by, if it is a plan or a passing state.
    #[inline(always)]
    fn is_over(&self, today: i32) -> bool {
        let usual = if self.is(IMMINENT) { IMMINENT_DAYS } else { PASSING_DAYS };
        today - self.day > if self.is(MONTH) { DISTANT_DAYS } else { usual }
    }
}

/// A few bits of each of a statement's first telling words, and 0 where it has no more.
pub(super) type Keys = [u16; 5];
pub(super) const KEY_BITS: usize = 12;

/// A memory's place in time and in its conversation.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub at: i64,
    pub order: u64,
    /// Its session, or its day if it has none.
    pub thread: Term,
    pub previous: DocId,
    pub next: DocId,
    pub keys: Keys,
}

impl Entry {
    pub fn new(document: &Document, words: &[Word]) -> Entry {
        let day = pair(0, day_of(document.at) as Term);
        let thread = document.session.map_or(day, |session| hash(session.as_bytes()));
        let mut keys = Keys::default();
        for word in words.iter().filter(|word| word.is_telling()) {
            let key = ((pair(0, word.term) >> (64 - KEY_BITS)) as u16).max(1);
            let Some(place) = keys.iter_mut().find(|known| [0, key].contains(known)) else { break };
            *place = key;
        }
        Entry { at: document.at, order: document.order, thread, previous: NOBODY, next: NOBODY, keys }
    }
}
