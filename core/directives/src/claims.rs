//! Tells which of several parallel calls shows a directive: the first whose advice is ready.

use std::collections::VecDeque;

use carryover_text::Digest;

/// A batch is over in moments, so only the latest claims matter. To lose one only shows a directive twice.
const MOST_CLAIMS: usize = 512;

/// The directives that recent calls have shown, which are not in the conversation yet.
#[derive(Default)]
pub struct Claims(VecDeque<(Digest, u32)>);

/// One of the calls that a model made at once.
#[derive(Clone, Copy)]
pub struct Claimant<'a> {
    pub batch: &'a str,
    pub call: u32,
}

impl Claims {
    /// Whether another call of the batch shows the directive with this id.
    pub fn is_taken(&self, claimant: Claimant, id: &str) -> bool {
        let key = Digest::of(&[claimant.batch, id]);
        self.0.iter().find(|(other, _)| *other == key).is_some_and(|&(_, call)| call != claimant.call)
    }

    /// An earlier claim to the same directive stands.
    pub fn claim(&mut self, claimant: Claimant, id: &str) {
        if self.0.len() == MOST_CLAIMS {
            self.0.pop_front();
        }
        self.0.push_back((Digest::of(&[claimant.batch, id]), claimant.call));
    }
}
