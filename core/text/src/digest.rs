//! Short fingerprints, so that text can be recognised without being kept.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha2::{Digest as _, Sha256};

/// The first 64 bits of a SHA-256. Digests are only compared within one scope, where that is plenty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(type = "string"))]
#[cfg_attr(
    feature = "openapi",
    derive(schemars::JsonSchema),
    schemars(inline, with = "String", description = "Hexadecimal.")
)]
pub struct Digest(u64);

impl Digest {
    /// Each part is framed by its length, so no two lists share an input.
    pub fn of(parts: &[&str]) -> Self {
        Self(sha256(parts).iter().take(8).fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    /// All 256 bits, in hex, for a name that must hold across scopes whose ids someone may have chosen.
    pub fn wide(parts: &[&str]) -> String {
        sha256(parts).iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn from_bits(bits: u64) -> Self {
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

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let hex = String::deserialize(deserializer)?;
        u64::from_str_radix(&hex, 16).map(Self).map_err(|_| de::Error::custom("expected a digest"))
    }
}
