//! Every decision that Carryover makes, with no IO, clock or entropy of its own.

pub mod directives;
pub mod duplicates;
pub mod search;
pub mod secrets;
pub mod statements;
pub mod tokens;
