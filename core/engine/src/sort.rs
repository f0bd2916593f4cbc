//! Sorting by up to three numbers. With one type of key, the wasm has one copy of the sort and not a dozen.

/// Stable, and asks for each item's key once.
pub fn sort_by<T, const N: usize>(items: &mut [T], mut key: impl FnMut(&T) -> [i64; N]) {
    items.sort_by_cached_key(|item| {
        let mut numbers = key(item).into_iter();
        [(); 3].map(|()| numbers.next().unwrap_or(0))
    });
}
