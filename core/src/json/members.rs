//! The fields or variants of a derived type, packed into a string. A table of them would be twice the size.

/// Each name follows one byte: its length, plus 32 times its [`Presence`].
#[derive(Clone, Copy)]
pub(crate) struct Members(pub &'static str);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Presence {
    Required,
    Optional,
    OmittedIfNull,
    /// If it is `[]` or `false`.
    OmittedIfEmpty,
}

impl Members {
    /// Only the field that names the variant of a tagged enum.
    pub const TAG: Self = Self("\x04type");

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.map(|(name, _)| name)
    }

    pub fn index_of(self, wanted: &str) -> Option<usize> {
        self.find(&mut |_, name, _| name.len() == wanted.len() && name == wanted.as_bytes())
    }

    /// The first required field whose bit is not in `seen`.
    pub fn first_missing(self, seen: u32) -> Option<&'static str> {
        self.names().nth(self.find(&mut |index, _, is_required| is_required && seen >> index & 1 == 0)?)
    }

    /// This is the inner loop of reading, so it works on bytes.
    #[inline(always)]
    fn find(self, is_wanted: &mut impl FnMut(usize, &[u8], bool) -> bool) -> Option<usize> {
        let (mut rest, mut index) = (self.0.as_bytes(), 0);
        while let [header, tail @ ..] = rest {
            let (name, later) = tail.split_at_checked(usize::from(header % 32))?;
            if is_wanted(index, name, header / 32 == Presence::Required as u8) {
                return Some(index);
            }
            (rest, index) = (later, index + 1);
        }
        None
    }
}

impl Iterator for Members {
    type Item = (&'static str, Presence);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let header = *self.0.as_bytes().first()?;
        let (entry, rest) = self.0.split_at_checked(1 + usize::from(header % 32))?;
        self.0 = rest;
        let presence = match header / 32 {
            0 => Presence::Required,
            1 => Presence::Optional,
            2 => Presence::OmittedIfNull,
            _ => Presence::OmittedIfEmpty,
        };
        Some((entry.get(1..)?, presence))
    }
}
