//! Finds a word by its hash, which takes a third of the space that its spelling would.

const BUCKETS: usize = 1024;

/// Takes `count` items of `N` bytes from the front.
pub fn take<const N: usize>(bytes: &mut &'static [u8], count: usize) -> Option<&'static [[u8; N]]> {
    Some(bytes.split_off(..count * N)?.as_chunks().0)
}

/// FNV-1a, from a seed under which no two words of the table collide.
pub fn hash(seed: u32, word: &[u8]) -> u32 {
    word.iter().fold(seed, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// A set of words, numbered from 0.
#[derive(Clone, Copy)]
pub struct Index {
    starts: &'static [[u8; 2]],
    fingerprints: &'static [[u8; 2]],
}

impl Index {
    pub fn read(bytes: &mut &'static [u8]) -> Option<Index> {
        let starts = take(bytes, BUCKETS + 1)?;
        let fingerprints = take(bytes, u16::from_le_bytes(*starts.last()?).into())?;
        Some(Index { starts, fingerprints })
    }

    pub fn len(&self) -> usize {
        self.fingerprints.len()
    }

    pub fn find(&self, hash: u32) -> Option<usize> {
        let [start, end] = self.starts.get(hash as usize % BUCKETS..)?.first_chunk()?;
        let (start, end) = (u16::from_le_bytes(*start).into(), u16::from_le_bytes(*end).into());
        let bucket: &[[u8; 2]] = self.fingerprints.get(start..end)?;
        let wanted = (hash >> 16) as u16;
        Some(start + bucket.iter().position(|&found| u16::from_le_bytes(found) == wanted)?)
    }
}
