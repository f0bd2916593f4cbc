//! The commonest pieces that are one token, ten thousand of English and three thousand of other languages,
//! as a Bloom filter.

use super::tables::COMMON;

const PROBES: usize = 6;
/// Beyond ASCII, few pieces are one token and less margin covers a mistake.
const WIDE_PROBES: usize = 9;

/// Whether these bytes are such a piece. One other piece in a hundred passes for one, or in a thousand beyond ASCII.
pub fn is_common(piece: impl Iterator<Item = u8> + Clone) -> bool {
    let probes = if piece.clone().all(|byte| byte.is_ascii()) { PROBES } else { WIDE_PROBES };
    let mut hash =
        piece.fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (0..probes).all(|_| {
        hash = (hash ^ hash >> 15).wrapping_mul(0x9e37_79b1);
        let bit = (hash >> 8) as usize % (COMMON.len() * 8);
        COMMON.get(bit / 8).is_some_and(|bits| bits >> (bit % 8) & 1 == 1)
    })
}
