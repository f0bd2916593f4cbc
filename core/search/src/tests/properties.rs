//! Seeded tests of what must hold for any input.

use carryover_text::{fold, is_word_char};
use fastrand::Rng;
use unicode_normalization::UnicodeNormalization;

use super::*;

const PHRASES: [&str; 22] = [
    "I work at",
    "I now live in",
    "my dog is",
    "Ada",
    "Ben",
    "Acme",
    "Lisbon",
    "tea",
    "pets",
    "she",
    "you",
    "did",
    "what",
    "recommend",
    "yesterday",
    "switched",
    "not",
    "?",
    ".",
    "東京",
    "getUser",
    "3 May",
];

fn sentence(rng: &mut Rng) -> String {
    (0..rng.usize(1..7)).map(|_| PHRASES[rng.usize(..PHRASES.len())]).collect::<Vec<_>>().join(" ")
}

fn any_text(rng: &mut Rng) -> String {
    let length = [3, 40, 900][rng.usize(..3)];
    (0..rng.usize(..length))
        .map(|_| match rng.u8(..6) {
            0 => rng.char(..).to_string(),
            1 => rng.char('\u{80}'..='\u{3200}').to_string(),
            2 => PHRASES[rng.usize(..PHRASES.len())].to_owned(),
            3 => rng.u32(..3000).to_string(),
            _ => rng.char('\0'..='~').to_string(),
        })
        .collect()
}

fn any_vector(rng: &mut Rng) -> Vector {
    Vector::quantize(&[1.0, rng.f32(), rng.f32() - 0.5, rng.f32() * 3.0]).unwrap()
}

struct Memory {
    text: String,
    subject: Option<&'static str>,
    session: Option<&'static str>,
    at: i64,
    order: u64,
    vector: Option<Vector>,
}

impl Memory {
    fn random(rng: &mut Rng, order: u64) -> Memory {
        Memory {
            text: sentence(rng),
            subject: [None, Some("Ada"), Some("Ben"), Some("Ada Ben")][rng.usize(..4)],
            session: [None, Some("one"), Some("two")][rng.usize(..3)],
            at: NOW - rng.i64(..=3).rem_euclid(4) * DAY,
            order,
            vector: rng.bool().then(|| any_vector(rng)),
        }
    }

    fn document(&self) -> Document<'_> {
        Document {
            text: &self.text,
            subject: self.subject,
            session: self.session,
            at: self.at,
            order: self.order,
        }
    }

    fn enter(&self, index: &mut Index) -> DocId {
        let doc = index.insert(&self.document());
        self.vector.iter().for_each(|vector| assert!(index.set_vector(doc, vector)));
        doc
    }
}

#[test]
fn any_history_of_edits_ranks_as_a_fresh_build() {
    let mut hits = 0;
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let mut edited = Index::default();
        let mut live: Vec<(DocId, Memory)> = Vec::new();
        for order in 0..rng.u64(1..400) {
            if live.is_empty() || rng.u8(..3) > 0 {
                let memory = Memory::random(rng, order);
                live.push((memory.enter(&mut edited), memory));
                continue;
            }
            let place = rng.usize(..live.len());
            let (doc, old) = live.remove(place);
            edited.remove(doc, &old.document());
            if rng.bool() {
                let revised = Memory::random(rng, old.order);
                live.insert(place, (revised.enter(&mut edited), revised));
            }
        }
        let mut fresh = Index::default();
        live.iter().for_each(|(_, memory)| _ = memory.enter(&mut fresh));
        let edited_id = |doc: DocId| live[doc as usize].0;
        for _ in 0..20 {
            let mut query = query(&sentence(rng));
            if rng.bool() {
                query.set_vector(any_vector(rng));
            }
            let limit = rng.usize(..60);
            let mut expected = fresh.search(&query, limit);
            for hit in &mut expected.hits {
                (hit.doc, hit.replaced_by) = (edited_id(hit.doc), hit.replaced_by.map(edited_id));
            }
            hits += expected.hits.len();
            assert_eq!(edited.search(&query, limit), expected, "seed {seed}: {}", query.text());
        }
    }
    assert!(hits > 5000);
}

#[test]
fn any_text_gives_a_well_formed_ranking() {
    let rng = &mut Rng::with_seed(1);
    let mut index = Index::default();
    for order in 0..300 {
        let (text, subject, message) = (any_text(rng), any_text(rng), any_text(rng));
        let at = [i64::MIN, i64::MAX, NOW, rng.i64(..)][rng.usize(..4)];
        index.insert(&Document {
            text: &text,
            subject: rng.bool().then_some(&subject),
            session: None,
            at,
            order,
        });
        let profile = if rng.bool() { RetrievalProfile::Chat } else { RetrievalProfile::Coding };
        let query = Query::new(&message, &[&text, &subject], at, profile);
        assert!(query.text().len() <= 1000);
        let Ranking { hits, evidence } = index.search(&query, 20);
        assert!(hits.len() <= 20 && (!hits.is_empty() || evidence == Evidence::None));
        assert!(hits.iter().all(|hit| hit.score.is_finite() && hit.score > 0.0));
        assert!(hits.is_sorted_by(|a, b| a.score >= b.score));
        assert!(hits.iter().all(|hit| hits.iter().filter(|other| other.doc == hit.doc).count() == 1));
    }
}

#[test]
fn runs_are_those_of_a_plain_split() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..300 {
        let text = any_text(rng) + &"w".repeat(rng.usize(..20));
        let mut at = 0;
        let found = std::iter::from_fn(|| {
            let run = runs::next_run(&text, at);
            at = run.end;
            text.get(run.start..run.end).filter(|run| !run.is_empty())
        });
        let expected = text.split(|c: char| !is_word_char(c) && !fold::is_dropped(c));
        assert!(found.eq(expected.filter(|run| !run.is_empty())), "{text}");
    }
}

#[test]
fn folding_is_stable_and_the_same_for_composed_and_decomposed_letters() {
    for letter in ('\0'..='\u{d7a3}').filter(|c| c.is_alphabetic()).map(String::from) {
        let folded = fold(&letter);
        assert_eq!(fold(&folded), folded, "{letter}");
        assert_eq!(fold(&letter.nfd().collect::<String>()), folded, "{letter}");
    }
}

#[test]
fn heap_bytes_follow_the_contents() {
    let mut scope = Scope::default().padded(2000);
    let words_only = scope.index.heap_bytes();
    assert!((2000 * 80..2000 * 300).contains(&words_only), "{words_only}");
    scope.index.set_vector(7, &Vector::quantize(&[1.0; 4096]).unwrap());
    assert!(scope.index.heap_bytes() >= words_only + 4096);
    scope.index.clear_vectors();
    assert_eq!(scope.index.heap_bytes(), words_only);
}
