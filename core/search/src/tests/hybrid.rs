//! Vectors, with a made-up model whose unrelated texts sit at a chosen cosine.

use super::*;

const DIMENSIONS: usize = 384;
/// The usual cosine between unrelated texts, for three kinds of model.
const MODELS: [f32; 3] = [0.0, 0.2, 0.75];

fn noise(seed: u64) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..DIMENSIONS).map(|_| rng.f32() - 0.5).collect()
}

/// Texts on one `topic` share half of what the model does not give to every text.
fn embed(usual: f32, topic: u64, text: u64) -> Vector {
    let (shared, own) = (usual.sqrt(), ((1.0 - usual) / 2.0).sqrt());
    let parts = noise(0).into_iter().zip(noise(topic << 32)).zip(noise(text));
    Vector::quantize(
        &parts.map(|((all, topic), text)| shared * all + own * (topic + text)).collect::<Vec<_>>(),
    )
    .unwrap()
}

fn embedded(message: &str, vector: Vector) -> Query {
    let mut query = query(message);
    query.set_vector(vector);
    query
}

#[test]
fn meaning_finds_what_words_miss_with_any_model() {
    let fact = "Heights terrify me";
    for usual in MODELS {
        for size in [1, 5, 50, 1000] {
            let mut scope = Scope::of(&[fact]).padded(size);
            for doc in 0..size as u64 {
                scope.index.set_vector(doc as DocId, &embed(usual, doc + 1, doc + 1));
            }
            let related = embedded("Would I enjoy a zip line?", embed(usual, 1, 9999));
            assert_eq!(scope.shown_for(&related).first(), Some(&fact), "{usual} among {size}");
            let unrelated = embedded("explain photosynthesis", embed(usual, 9999, 9999));
            assert_eq!(scope.shown_for(&unrelated), [""; 0], "{usual} among {size}");
            scope.index.clear_vectors();
            assert_eq!(scope.shown_for(&related), [""; 0]);
        }
    }
}

#[test]
fn with_no_shared_word_the_order_is_that_of_the_cosines() {
    let mut scope = Scope::of(&["Thanks, you too!", "I sold 3 lamps yesterday"]).padded(3000);
    let vectors: Vec<_> = (1..=3000).map(|text| embed(0.0, text, text)).collect();
    (0..).zip(&vectors).for_each(|(doc, vector)| assert!(scope.index.set_vector(doc, vector)));
    let wanted = embed(0.0, 9999, 9999);
    let hits = scope.search(&embedded("zymurgy", wanted.clone()), 10);
    let mut nearest: Vec<DocId> = (0..3000).collect();
    nearest.sort_by(|&a, &b| {
        wanted.cosine(&vectors[b as usize]).total_cmp(&wanted.cosine(&vectors[a as usize]))
    });
    assert_eq!(hits.iter().map(|hit| hit.doc).collect::<Vec<_>>(), nearest[..10]);
}

#[test]
fn words_still_find_a_memory_with_no_vector_or_one_of_another_size() {
    let mut scope = Scope::of(&["I work at Acme", "I keep bees"]).padded(200);
    for doc in 2..200 {
        scope.index.set_vector(doc, &embed(0.2, doc.into(), doc.into()));
    }
    assert!(!scope.index.set_vector(1, &Vector::quantize(&[1.0, 2.0]).unwrap()));
    assert_eq!(scope.shown_for(&embedded("where do I work?", embed(0.2, 999, 999)))[0], "I work at Acme");
    assert_eq!(scope.shown_for(&embedded("my bees", embed(0.2, 999, 999)))[0], "I keep bees");
}

#[test]
fn quantizing_keeps_the_cosine_and_survives_storage() {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    for seed in 1..50 {
        let a = noise(seed);
        let b: Vec<f32> = a.iter().zip(noise(seed + 100)).map(|(a, b)| a + b * seed as f32 / 10.0).collect();
        let (small_a, small_b) = (Vector::quantize(&a).unwrap(), Vector::quantize(&b).unwrap());
        assert!((small_a.cosine(&small_b) - dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()).abs() < 0.002);
        assert_eq!(Vector::from_bytes(&small_a.to_bytes()), Some(small_a));
    }
}

#[test]
fn unusable_embeddings_are_refused() {
    for values in [&[][..], &[0.0, 0.0], &[1.0, f32::NAN], &[f32::INFINITY], &vec![1.0; 65_537]] {
        assert_eq!(Vector::quantize(values), None);
    }
    assert_eq!(Vector::from_bytes(&[0, 0]), None);
    assert!(Vector::quantize(&[f32::MAX, f32::MIN]).is_some() && Vector::quantize(&[1e-42]).is_some());
}
