//! The ten thousand commonest pieces of English that are one token, as a Bloom filter.

use super::tables::COMMON;

const PROBES: usize = 6;

/// Whether these bytes are such a piece. One other piece in a hundred passes for one.
pub fn is_common(piece: impl Iterator<Item = u8>) -> bool {
    let mut hash =
        piece.fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (0..PROBES).all(|_| {
        hash = (hash ^ hash >> 15).wrapping_mul(0x9e37_79b1);
        let bit = (hash >> 8) as usize % (COMMON.len() * 8);
        COMMON.get(bit / 8).is_some_and(|bits| bits >> (bit % 8) & 1 == 1)
    })
}
