//! The word lists. They hold only the cues for skipping a sentence or for marking it as profile, so a
//! sentence in a language that they lack is kept as an ordinary statement.

mod grammar;
mod person;
mod requests;

pub use grammar::*;
pub use person::*;
pub use requests::*;
