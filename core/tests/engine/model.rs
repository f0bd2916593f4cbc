//! What callers were told, and so what must be true. Each fact has a word of its own.

use carryover_core::Timestamp;

/// A turn's write that was queued this soon after a wipe may count as queued before it.
const WIPE_MARGIN: i64 = 6000;

#[derive(Clone)]
pub struct Fact {
    pub user: &'static str,
    pub id: Option<String>,
    /// Its write was acknowledged.
    pub kept: bool,
    /// An erasure may have reached it.
    pub doomed: bool,
    /// An erasure that reached it was acknowledged.
    pub erased: bool,
}

#[derive(Clone, Default)]
pub struct Model {
    pub facts: Vec<Fact>,
    pub wipes_under_way: u32,
    pub last_wipe: Timestamp,
}

pub fn text(fact: usize) -> String {
    format!("I own a boat called q{fact}z.")
}

impl Model {
    pub fn add(&mut self, user: &'static str, now: Timestamp) -> usize {
        let doomed = self.wipes_under_way > 0 || now - self.last_wipe < WIPE_MARGIN;
        self.facts.push(Fact { user, id: None, kept: false, doomed, erased: false });
        self.facts.len() - 1
    }

    /// Checks that `shown`, which was asked for in this state, holds nothing erased and nothing of another user.
    pub fn check_shown(&self, user: &str, shown: &str) {
        for (index, fact) in self.facts.iter().enumerate().filter(|&(index, _)| shown.contains(&text(index)))
        {
            assert_eq!(fact.user, user, "fact {index} crossed over");
            assert!(!fact.erased, "fact {index} came back");
        }
    }

    /// Checks an export that was asked for in this state, and answered in the `later` one.
    pub fn check_export(&self, later: &Self, user: &str, texts: &[String]) {
        self.check_shown(user, &texts.concat());
        for (index, fact) in self.facts.iter().enumerate().filter(|(_, fact)| fact.user == user) {
            let copies = texts.iter().filter(|it| **it == text(index)).count();
            assert!(copies <= 1, "fact {index} was doubled");
            assert!(copies == 1 || !fact.kept || later.facts[index].doomed, "fact {index} was lost");
        }
    }
}
