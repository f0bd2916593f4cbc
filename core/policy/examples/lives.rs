//! Measures the write policy on the lives in a folder.
//!
//! `cargo run -p carryover-policy --example lives -- npm/bench/lives/tuned`. With `--mistakes`, it lists them too.
//! A request to forget is offered every memory, with no word table.

use std::collections::BTreeMap;
use std::error::Error;
use std::{env, fs};

use carryover_policy::{Pick, Reader, Statement, Suspect};
use regex_lite::RegexBuilder;
use serde::Deserialize;

#[derive(Deserialize)]
struct Life {
    conversations: Vec<Conversation>,
    #[serde(default)]
    never: Vec<String>,
}

#[derive(Deserialize)]
struct Conversation {
    turns: Vec<Turn>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Turn {
    label: String,
    user: String,
    assistant: String,
    rag: Option<String>,
    edited_to: Option<Edit>,
}

#[derive(Deserialize)]
struct Edit {
    label: String,
    user: String,
}

/// For each figure, its hits and its cases.
#[derive(Default)]
struct Tally {
    figures: BTreeMap<String, (usize, usize)>,
    lists_mistakes: bool,
}

impl Tally {
    fn count(&mut self, figure: &str, hit: bool, is_mistake: bool, case: &str) {
        let (hits, cases) = self.figures.entry(figure.to_owned()).or_default();
        (*hits, *cases) = (*hits + usize::from(hit), *cases + 1);
        if is_mistake && self.lists_mistakes {
            println!("{figure}, {hit}: {case:?}");
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args().nth(1).ok_or("name a folder of lives")?;
    let mut tally = Tally { lists_mistakes: env::args().any(|it| it == "--mistakes"), ..Tally::default() };
    for entry in fs::read_dir(folder)? {
        live(&serde_json::from_str(&fs::read_to_string(entry?.path())?)?, &mut tally)?;
    }
    for (figure, (hits, cases)) in tally.figures {
        println!("{figure}: {hits} of {cases} ({:.1}%)", 100.0 * hits as f32 / cases as f32);
    }
    Ok(())
}

fn live(life: &Life, tally: &mut Tally) -> Result<(), Box<dyn Error>> {
    // Each with the number and the label of its turn.
    let mut memories: Vec<(Statement, usize, &str)> = Vec::new();
    let mut number = 0;
    for conversation in &life.conversations {
        let mut reader = Reader::default();
        // Nothing was just said when a conversation opens.
        number += 1;
        let first = number + 1;
        for turn in &conversation.turns {
            number += 1;
            // An edit withdraws what the first wording gave.
            let (said, label) = match &turn.edited_to {
                Some(edit) => (&edit.user, edit.label.as_str()),
                None => (&turn.user, turn.label.as_str()),
            };
            let sent =
                turn.rag.as_ref().map_or(said.clone(), |rag| format!("Context:\n{rag}\n\nQuestion: {said}"));
            let reading = reader.user(&sent);
            reader.assistant(&turn.assistant);

            if let Some(request) = &reading.forget {
                let suspects = memories.iter().map(|(memory, turn, _)| Suspect {
                    text: &memory.text,
                    facet: memory.appraisal.facet,
                    closeness: None,
                    just_said: turn + 1 == number,
                    place: turn.checked_sub(first),
                });
                if let Pick::These(meant) = request.pick(&suspects.collect::<Vec<_>>()) {
                    for (memory, _, label) in meant.into_iter().rev().map(|index| memories.remove(index)) {
                        tally.count(
                            "Withdrawn memories that were `harm`",
                            label == "harm",
                            label != "harm",
                            &memory.text,
                        );
                    }
                }
            }
            let kept = reading.statements.is_ok();
            let is_mistake = if kept { label == "noise" } else { matches!(label, "keep" | "ctx") };
            let case = format!("{said} {:?}", reading.statements.as_ref().err());
            tally.count(&format!("`{label}` turns kept"), kept, is_mistake, &case);
            memories.extend(reading.statements.into_iter().flatten().map(|memory| (memory, number, label)));
        }
    }
    for (memory, _, label) in memories.iter().filter(|(memory, ..)| memory.profile) {
        tally.count("Profile memories that are `harm`", *label == "harm", true, &memory.text);
    }
    for pattern in &life.never {
        let never = RegexBuilder::new(pattern).case_insensitive(true).build()?;
        let leaks = memories.iter().any(|(memory, ..)| never.is_match(&memory.text));
        tally.count("`never` patterns that match a memory", leaks, leaks, pattern);
    }
    Ok(())
}
