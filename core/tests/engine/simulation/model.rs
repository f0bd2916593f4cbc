//! What callers were told, and so what must be true. Each fact has a word of its own.

#[derive(Clone, Default)]
pub struct Fact {
    pub user: &'static str,
    pub id: Option<String>,
    /// Counts the times that it was said. What was known of an earlier time does not hold for a later.
    pub saying: u32,
    /// The conversation in which it was last said, if that was in a turn.
    pub session: Option<String>,
    /// Its write was acknowledged.
    pub kept: bool,
    /// The store's history is known to have it before any later erasure: a turn that said it has read the store.
    pub placed: bool,
    /// An erasure or a withdrawal may have reached it.
    pub doomed: bool,
    /// A withdrawal that reached it was acknowledged.
    pub hidden: bool,
    /// An erasure that reached it was acknowledged.
    pub erased: bool,
    /// An erasure of it is under way, or has failed and may still arrive.
    pub threats: u32,
}

#[derive(Clone, Default)]
pub struct Model {
    pub facts: Vec<Fact>,
    /// The users who have a wipe under way, or one that has failed and may still arrive.
    pub wiping: Vec<&'static str>,
    pub has_wiped: bool,
}

pub fn text(fact: usize) -> String {
    format!("I own a boat called q{fact}z.")
}

impl Model {
    pub fn add(&mut self, user: &'static str) -> usize {
        self.facts.push(Fact { user, doomed: self.wiping.contains(&user), ..Fact::default() });
        self.facts.len() - 1
    }

    pub fn restate(&mut self, index: usize) {
        let Fact { user, saying, threats, .. } = self.facts[index];
        let doomed = threats > 0 || self.wiping.contains(&user);
        self.facts[index] = Fact { user, saying: saying + 1, threats, doomed, ..Fact::default() };
    }

    /// The facts that have not been said again between this state and the `later` one.
    pub fn unchanged<'a>(&'a self, later: &'a Self) -> impl Iterator<Item = (usize, &'a Fact)> {
        self.facts.iter().enumerate().filter(|&(index, fact)| later.facts[index].saying == fact.saying)
    }

    /// Checks that `shown`, which was asked for in this state, holds nothing out of use and nothing of another user.
    pub fn check_shown(&self, later: &Self, user: &str, shown: &str) {
        for (index, fact) in self.unchanged(later).filter(|&(index, _)| shown.contains(&text(index))) {
            assert_eq!(fact.user, user, "fact {index} crossed over");
            assert!(!(fact.erased || fact.hidden), "fact {index} came back");
        }
    }

    /// Checks an export that was asked for in this state, and answered in the `later` one.
    pub fn check_export(&self, later: &Self, user: &str, texts: &[String]) {
        self.check_shown(later, user, &texts.concat());
        for (index, fact) in self.unchanged(later).filter(|(_, fact)| fact.user == user) {
            let copies = texts.iter().filter(|it| **it == text(index)).count();
            assert!(copies <= 1, "fact {index} was doubled");
            assert!(copies == 1 || !fact.kept || later.facts[index].doomed, "fact {index} was lost");
        }
    }
}
