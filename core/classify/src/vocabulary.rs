//! Which features have a row of weights.
//!
//! A feature's hash names a bucket and a tag. A bucket holds the tags of the most useful features that fall in it, so
//! the many other features are ignored instead of adding noise to a shared row.

/// The features in a bucket. An unknown feature is mistaken for one of them once in 64 times.
pub const WAYS: usize = 4;

/// The tags of a bucket's features.
pub type Bucket = [u8; WAYS];

/// The bucket, among `buckets`, and the tag of a feature.
pub fn address(feature: u32, buckets: usize) -> (usize, u8) {
    (((u64::from(feature) * buckets as u64) >> 32) as usize, feature as u8)
}

/// The number of a feature's row.
pub fn find(vocabulary: &[Bucket], feature: u32) -> Option<usize> {
    let (bucket, tag) = address(feature, vocabulary.len());
    let way = vocabulary.get(bucket)?.iter().position(|&held| held == tag)?;
    Some(bucket * WAYS + way)
}
