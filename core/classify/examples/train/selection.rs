//! Chooses the features that get a row.

use std::collections::{BTreeMap, BTreeSet};

use carryover_classify::internals::{BUCKETS, Bucket, WAYS, address, find};

use crate::corpus::Line;
use crate::features;
use crate::network::{Network, dot};

/// A feature, with how much it deserves a row.
pub type Merit = (u32, f32);

/// The features of more than one line, each with its number of lines.
pub fn recurring(lines: &[Line]) -> Vec<Merit> {
    let mut counts = BTreeMap::new();
    for feature in lines.iter().flat_map(|line| BTreeSet::from_iter(features(&line.text))) {
        *counts.entry(feature).or_insert(0.0) += 1.0;
    }
    counts.into_iter().filter(|&(_, count)| count > 1.0).collect()
}

/// The vocabulary that fits the weights file: the features that `teachers` lean on hardest and most often.
pub fn most_useful(recurring: &[Merit], teachers: &[Network]) -> Vec<Bucket> {
    let merit = |&(feature, count): &Merit| {
        let rows = teachers.iter().filter_map(|teacher| teacher.row(feature));
        (feature, rows.map(|row| dot(row, row)).sum::<f32>() * count.sqrt())
    };
    vocabulary(recurring.iter().map(merit).collect(), BUCKETS)
}

/// Fills each bucket with its best features.
pub fn vocabulary(mut merits: Vec<Merit>, buckets: usize) -> Vec<Bucket> {
    merits.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut vocabulary = vec![[0; WAYS]; buckets];
    let mut filled = vec![0; buckets];
    for (feature, _) in merits {
        let (bucket, tag) = address(feature, buckets);
        if filled[bucket] < WAYS && find(&vocabulary, feature).is_none() {
            vocabulary[bucket][filled[bucket]] = tag;
            filled[bucket] += 1;
        }
    }
    vocabulary
}
