//! Sends the sentence model's held-out statements through the reader, each as a conversation's first message.

use std::error::Error;
use std::fs;

use carryover_policy::Reader;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../classify/held-out/statements");

fn main() -> Result<(), Box<dyn Error>> {
    let mut figures = [
        ("Requests to forget or not to keep that were honoured", 0, 0),
        ("Requests to forget that were read as such", 0, 0),
        ("Look-alikes that gave a request to forget", 0, 0),
        ("Look-alikes that were taken to be private", 0, 0),
        ("Requests to forget that gave a doubtful one", 0, 0),
        ("Look-alikes that gave a doubtful one", 0, 0),
    ];
    for entry in fs::read_dir(FOLDER)? {
        let path = entry?.path();
        let has_lookalikes = path.to_string_lossy().ends_with("-lookalikes.txt");
        let mut act = "";
        for line in fs::read_to_string(path)?.lines().filter(|line| !line.trim().is_empty()) {
            if line.starts_with("# ") {
                act = line.rsplit(' ').next().unwrap_or_default();
                continue;
            }
            let reading = Reader::default().user(line);
            let is_doubtful = reading.forget.as_ref().is_some_and(|it| it.is_doubtful());
            let (forgets, is_request) =
                (reading.forget.is_some() && !is_doubtful, matches!(act, "forget" | "private"));
            let is_lookalike = has_lookalikes && !is_request;
            let outcomes = [
                (is_request, forgets || reading.private),
                (act == "forget", forgets),
                (is_lookalike, forgets),
                (is_lookalike, reading.private),
                (act == "forget", is_doubtful),
                (is_lookalike, is_doubtful),
            ];
            for ((_, hits, cases), (counts, hit)) in figures.iter_mut().zip(outcomes) {
                *hits += u32::from(counts && hit);
                *cases += u32::from(counts);
            }
        }
    }
    for (figure, hits, cases) in figures {
        println!("{figure}: {hits} of {cases} ({:.1}%)", 100.0 * f64::from(hits) / f64::from(cases));
    }
    Ok(())
}
