//! Seeded tests of what must hold for any input.

use carryover_classify::Label;
use carryover_text::{fold, is_word_char};
use fastrand::Rng;
use unicode_normalization::UnicodeNormalization;

use super::*;
use crate::digits::{Reader, Writer};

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
    "now",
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
    lasting: u8,
    facet: Facet,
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
            lasting: rng.u8(..=100),
            facet: Facet::ALL[rng.usize(5..12)],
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
            lasting: self.lasting,
            passing: 30,
            facet: self.facet,
            corrects: self.lasting < 10,
        }
    }

    fn enter(&self, index: &mut Index) -> DocId {
        let doc = index.insert(&self.document());
        self.vector.iter().for_each(|vector| assert!(index.set_vector(doc, vector)));
        doc
    }
}

fn any_extent(rng: &mut Rng) -> Extent {
    let breadth = [Breadth::Search, Breadth::Matches, Breadth::Helpful][rng.usize(..3)];
    Extent { breadth, limit: rng.usize(..60), room: rng.usize(..2000) }
}

fn sealed<'a>(table: Option<Table>, documents: impl Iterator<Item = Document<'a>>) -> String {
    let mut out = Writer::default();
    Segment::write(table, documents, &mut out);
    out.0
}

/// An index that has been through inserts, segments, removals and compactions, with its live memories.
fn any_history(rng: &mut Rng, table: Option<Table>) -> (Index, Vec<(DocId, Memory)>) {
    let mut index = Index::new(table);
    let mut live: Vec<(DocId, Memory)> = Vec::new();
    for order in 0..rng.u64(1..400) {
        let place = rng.usize(..live.len().max(1));
        match rng.u8(..if live.is_empty() { 1 } else { 30 }) {
            0..18 => {
                let memory = Memory::random(rng, order);
                live.push((memory.enter(&mut index), memory));
            }
            18..22 => index.remove(live.remove(place).0),
            22..26 => {
                let revised = Memory::random(rng, live[place].1.order);
                index.remove(live[place].0);
                live[place] = (revised.enter(&mut index), revised);
            }
            26..29 => {
                let end = rng.usize(place..live.len()) + 1;
                // An index without a table opens what was sealed with one.
                let text = sealed(Table::new(ENGLISH), live[place..end].iter().map(|(_, it)| it.document()));
                let first = index.entries.len() as DocId;
                index.append(Segment::read(table, &mut Reader(text.as_bytes())).unwrap());
                for (new, (doc, memory)) in (first..).zip(&mut live[place..end]) {
                    index.remove(std::mem::replace(doc, new));
                    memory.vector.iter().for_each(|vector| assert!(index.set_vector(new, vector)));
                }
            }
            29 if rng.bool() => _ = index.search(&query(&sentence(rng)), any_extent(rng), None),
            _ => {
                let former = index.compact();
                live.iter_mut().for_each(|(doc, _)| *doc = former.binary_search(doc).unwrap() as DocId);
            }
        }
    }
    (index, live)
}

#[test]
fn any_history_of_edits_and_segments_ranks_as_a_fresh_build() {
    let mut hits = 0;
    for seed in 0..40 {
        let (rng, table) = (&mut Rng::with_seed(seed), Table::new(ENGLISH).filter(|_| seed % 4 > 0));
        let (mut edited, live) = any_history(rng, table);
        let mut fresh = Index::new(table);
        live.iter().for_each(|(_, memory)| _ = memory.enter(&mut fresh));
        for _ in 0..20 {
            let (mut query, extent) = (query(&sentence(rng)), any_extent(rng));
            if rng.bool() {
                query.set_vector(any_vector(rng));
            }
            let mut expected = fresh.search(&query, extent, None);
            for hit in &mut expected {
                hit.doc = live[hit.doc as usize].0;
                hit.successor.iter_mut().for_each(|it| it.doc = live[it.doc as usize].0);
            }
            hits += expected.len();
            assert_eq!(edited.search(&query, extent, None), expected, "seed {seed}: {}", query.text());
        }
    }
    assert!(hits > 5000);
}

#[test]
fn a_segment_is_written_as_its_version_always_was() {
    let texts =
        ["Ada doesn't work at Acme now.", "When did you last use getUser?", "我明天在東京", "Вчера, 3 May"];
    let text = sealed(None, texts.into_iter().map(|text| Document { subject: Some("Ben"), ..plain(text) }));
    assert_eq!(
        hash(text.as_bytes()),
        6697365196539466040,
        "stored segments would be misread: raise their version"
    );
}

#[test]
fn a_filter_applies_before_the_limit() {
    let mut scope = Scope::default().padded(500);
    let hits = scope.index.search(&query("kettle"), Extent::search(3), Some(&|doc| doc < 20));
    assert_eq!(hits.iter().map(|hit| hit.doc).collect::<Vec<_>>(), [18, 9, 0]);
}

#[test]
fn any_text_gives_a_well_formed_ranking() {
    let rng = &mut Rng::with_seed(1);
    let mut index = Index::new(Table::new(ENGLISH));
    for order in 0..300 {
        let (text, subject, message) = (any_text(rng), any_text(rng), any_text(rng));
        let at = [i64::MIN, i64::MAX, NOW, rng.i64(..)][rng.usize(..4)];
        let (subject, lasting, passing) = (rng.bool().then_some(&*subject), rng.u8(..), rng.u8(..));
        index.insert(&Document { subject, at, order, lasting, passing, ..plain(&text) });
        let profile = if rng.bool() { RetrievalProfile::Chat } else { RetrievalProfile::Coding };
        let query = Query::new(&message, &[&text, subject.unwrap_or_default()], at, profile);
        assert!(query.text().len() <= 1000);
        let extent = any_extent(rng);
        let hits = index.search(&query, extent, None);
        assert!(hits.len() <= extent.limit);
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
