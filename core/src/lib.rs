//! Every decision that Carryover makes, with no IO, clock or entropy of its own.

pub mod directives;
pub mod search;
pub mod secrets;
pub mod tokens;
