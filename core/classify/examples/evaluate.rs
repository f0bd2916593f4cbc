//! Prints the figures of the committed weights on the held-out lines, and the time that a line takes.

#[path = "common/corpus.rs"]
mod corpus;
#[path = "common/report.rs"]
mod report;

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use carryover_classify::internals::MODEL;
use carryover_classify::statement;

fn main() -> Result<(), Box<dyn Error>> {
    let lines = corpus::read(&["held-out/statements", "held-out/requests"])?;
    let pass = |_| {
        let start = Instant::now();
        for line in &lines {
            black_box(statement(black_box(&line.text)));
        }
        start.elapsed()
    };
    let fastest = (0..20).map(pass).min().unwrap_or_default().div_f64(lines.len() as f64);

    let outcomes = report::Outcomes::new(&MODEL, lines);
    println!("{outcomes}\nA line takes {fastest:.1?}.");
    Ok(())
}
