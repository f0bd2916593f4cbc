//! Triggers as paths through a trie whose nodes are named by the hash of the symbols that lead to them.

use carryover_text::{is_word_char, secrets};

use super::symbols::{HASH_SEED, Symbols, chain};

/// The node at which every path starts.
pub(super) const ROOT: u64 = HASH_SEED;
/// The edge between a command and its closing flags, which a call may give later and in any order.
pub(super) const THEN_FLAGS: u64 = 1;

/// Why a trigger could never fire as its author means it to.
pub(super) fn flaw(trigger: &str) -> Option<&'static str> {
    let literal = literal(trigger);
    if !literal.contains(is_word_char) {
        Some("has no letter or digit")
    } else if secrets::mask(trigger) != trigger {
        // Once masked, it would fire on every secret or on none.
        Some("holds a secret, which is never stored: give another part of the call, such as the host's name")
    } else if literal.trim_start_matches('*').contains('*') && !literal.contains(' ')
        || literal.starts_with('*') && !literal.starts_with("*.")
    {
        Some("is a pattern, but triggers match literally: give a folder (migrations/) or an ending (*.sql)")
    } else {
        None
    }
}

/// The nodes from the root to the trigger's end.
pub(super) fn path(trigger: &str) -> Vec<u64> {
    let mut symbols = Symbols::default();
    symbols.split(literal(trigger));
    let sequence = symbols.sequence.get(usize::from(trigger.starts_with("*."))..).unwrap_or_default();
    let last_plain = sequence.iter().rposition(|symbol| !symbol.is_flag);

    let mut nodes = Vec::new();
    let mut follow = |edge| nodes.push(chain(nodes.last().copied().unwrap_or(ROOT), edge));
    for (at, symbol) in sequence.iter().enumerate() {
        if last_plain.is_some_and(|last| at == last + 1) {
            follow(THEN_FLAGS);
        }
        follow(symbol.hash);
    }
    nodes
}

/// Drops the punctuation that ends `deploy()` or a quoted sentence, but not the argument of `git add .`.
fn literal(trigger: &str) -> &str {
    let bare = trigger.strip_suffix("()").unwrap_or(trigger).trim_end_matches(['.', ',', ':', ';', '!']);
    if bare.ends_with(' ') { trigger } else { bare }
}
