//! For `make bench-speed`: prints the bytes that an index takes from the allocator, which the package cannot tell
//! apart from the records beside it. Each line of input has a time, a session, a subject and a text, parted by tabs.

use std::alloc::System;
use std::error::Error;
use std::io;

use cap::Cap;
use carryover_classify::Facet;
use carryover_meaning::{ENGLISH, Table};
use carryover_search::{Document, Index};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

fn main() -> Result<(), Box<dyn Error>> {
    let input = io::read_to_string(io::stdin())?;
    let (before, mut index) = (HEAP.allocated(), Index::new(Table::new(ENGLISH)));
    for (order, line) in (0..).zip(input.lines()) {
        let [at, session, subject, text] = *line.splitn(4, '\t').collect::<Vec<_>>() else {
            return Err("a line has too few fields".into());
        };
        index.insert(&Document {
            text,
            subject: Some(subject),
            session: Some(session),
            at: at.parse()?,
            order,
            lasting: 100,
            passing: 0,
            facet: Facet::Other,
            corrects: false,
        });
    }
    println!("{}", HEAP.allocated() - before);
    Ok(())
}
