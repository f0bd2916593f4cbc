//! A write that the store refuses is not waited for, and is not lost.

use std::sync::atomic::Ordering;

use carryover_host::{Memory, Turn, call};

use crate::doubles::{Transcript, Watched};
use crate::support::{asking, config, open, stored_texts, turn};
use crate::wit::memories::Scope;

const SAID: &str = "I keep two beehives on my roof.";

#[test]
fn a_refused_write_is_saved_by_a_flush_or_by_anyones_next_turn() {
    let chances: [fn(&mut Memory); 3] = [
        |it| call!(it, call_flush()).unwrap(),
        |it| drop(turn(it, "Hello!")),
        |it| Turn::begin(it, &(), &Scope::user("bob"), &asking("Hello!"), None).finish(Some("Hello.")),
    ];
    for chance in chances {
        let store = Watched::new(&Transcript::default());
        let (mut memory, mut witness) = (open(config(), store.imports()), open(config(), store.imports()));
        store.is_full.store(true, Ordering::Relaxed);
        turn(&mut memory, SAID);
        assert!(store.transcript.take().iter().any(|line| line.contains("the disk is full")));

        store.is_full.store(false, Ordering::Relaxed);
        assert!(stored_texts(&mut witness).is_empty());
        chance(&mut memory);
        assert_eq!(stored_texts(&mut witness), [SAID]);
    }
}
