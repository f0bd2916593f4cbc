//! Short fingerprints, so that text can be recognised without being kept.

use std::fmt;

use sha2::{Digest as _, Sha256};

use crate::json::{ToJson, Writer, from_json};

/// The first 64 bits of a SHA-256. Digests are only compared within one scope, where that is plenty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(type = "string"))]
pub struct Digest(u64);

impl Digest {
    /// Each part is framed by its length, so no two lists share an input.
    pub(crate) fn of(parts: &[&str]) -> Self {
        Self(sha256(parts).iter().take(8).fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    /// All 256 bits, in hex, for a name that must hold across scopes whose ids someone may have chosen.
    pub(crate) fn wide(parts: &[&str]) -> String {
        sha256(parts).iter().fold(String::new(), |hex, byte| hex + &format!("{byte:02x}"))
    }

    pub(crate) fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

fn sha256(parts: &[&str]) -> [u8; 32] {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_be_bytes());
        hasher.update(part);
    }
    hasher.finalize().into()
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl ToJson for Digest {
    fn write(&self, out: &mut Writer) {
        out.format(format_args!("\"{self}\""));
    }
}

from_json! {
    Digest: |scanner| Self(u64::from_str_radix(&scanner.string()?, 16).map_err(|_| scanner.bad("not a digest"))?);
}
