//! Plain loops for three things that `Vec` does cleverly. Its versions are copied whole into every caller, which
//! comes to many kilobytes of wasm.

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
