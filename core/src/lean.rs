//! Collections with little code. The standard library copies its clever versions into every caller, and a hash
//! table for every type, which comes to many kilobytes of wasm.

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

pub trait Listed: Iterator + Sized {
    /// As `collect`, into a `Vec`.
    fn list(self) -> Vec<Self::Item> {
        let mut list = Vec::new();
        list.add_all(self);
        list
    }
}

impl<I: Iterator> Listed for I {}

pub trait List<T> {
    /// As `extend`.
    fn add_all(&mut self, items: impl IntoIterator<Item = T>);

    /// As `retain`.
    fn keep(&mut self, is_kept: impl FnMut(&T) -> bool);
}

impl<T> List<T> for Vec<T> {
    fn add_all(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.push(item);
        }
    }

    fn keep(&mut self, mut is_kept: impl FnMut(&T) -> bool) {
        #[inline(never)]
        fn retain<T>(list: &mut Vec<T>, is_kept: &mut dyn FnMut(&T) -> bool) {
            list.retain(is_kept);
        }
        retain(self, &mut is_kept);
    }
}

/// Numbers keys in the order in which they first come. With a `Vec` beside it, it is a map of any type.
#[derive(Default)]
pub struct Places(HashMap<String, usize, FxBuildHasher>);

impl Places {
    pub fn get(&self, key: &str) -> Option<usize> {
        self.0.get(key).copied()
    }

    /// A new key gets the next place.
    pub fn of(&mut self, key: &str) -> usize {
        self.get(key).unwrap_or_else(|| {
            let place = self.0.len();
            self.0.insert(key.to_owned(), place);
            place
        })
    }
}
