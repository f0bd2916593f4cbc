use carryover_text::time;
use macro_rules_attribute::apply;

use super::{Backend, RecallMode};
use crate::{Error, Input, Names, Result};

/// How an engine is set up.
#[apply(Input!)]
#[derive(Default)]
pub struct Config {
    /// The most tokens in one block, frame included. Default: 1,200.
    pub token_budget: Option<u32>,
    /// The most tokens of blocks that one conversation carries. Default: 8 times the token budget.
    pub replay_budget: Option<u32>,
    /// The longest that memory may delay a turn. Default: 1,500.
    pub timeout_ms: Option<u32>,
    /// The size of the cache of scopes; the scope in use may exceed it. Default: 32,000,000.
    pub cache_bytes: Option<u64>,
    /// Default: `auto`.
    pub recall: Option<RecallMode>,
    pub policy: Option<Policy>,
    /// A memory API to keep memories in. The host must then perform `Fetch` effects.
    pub backend: Option<Backend>,
    /// What the host can do for the engine.
    pub host: Vec<Capability>,
}

/// Rules for what is written.
#[apply(Input!)]
#[derive(Default)]
pub struct Policy {
    /// Whether the assistant's own text may become a memory. Default: false.
    pub assistant_text: Option<bool>,
    /// Erases each new memory this long after it was last said. Default: never.
    pub expire_after_days: Option<f64>,
}

/// Something that a host supplies. The engine asks for nothing else.
#[apply(Names!)]
pub enum Capability {
    Store,
    /// The store can read some keys and leave the others.
    Select,
    CountTokens,
    Embed,
    Extract,
    Llm,
    Judge,
    Mask,
    Veto,
    Trace,
    /// The host can wait in the background, so that a refused write is tried again.
    Linger,
}

impl Config {
    pub fn check(&self) -> Result<()> {
        if self.timeout_ms == Some(0) {
            return Err(Error::invalid("`timeoutMs` must be positive."));
        }
        if self.has(Capability::Extract) && self.has(Capability::Llm) {
            return Err(Error::invalid("Give `llm` or `extract`, not both: each decides what is kept."));
        }
        let days = self.policy.as_ref().and_then(|policy| policy.expire_after_days);
        if days.is_some_and(|days| !(days > 0.0 && days <= 36_500.0)) {
            return Err(Error::invalid("`policy.expireAfterDays` must be above 0 and at most 36,500."));
        }
        Ok(())
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.host.contains(&capability)
    }

    /// Whether the host's own model decides what is kept.
    pub fn has_extractor(&self) -> bool {
        self.has(Capability::Extract) || self.has(Capability::Llm)
    }

    /// The budget of one block, given what the call asked for.
    pub fn budget(&self, asked: Option<u32>) -> u32 {
        asked.or(self.token_budget).unwrap_or(1200)
    }

    pub fn recall_mode(&self, asked: Option<RecallMode>) -> RecallMode {
        asked.or(self.recall).unwrap_or_default()
    }

    pub fn replay_budget(&self, budget: u32) -> u32 {
        self.replay_budget.unwrap_or(budget.max(self.budget(None)).saturating_mul(8))
    }

    pub fn timeout(&self) -> i64 {
        self.timeout_ms.unwrap_or(1500).into()
    }

    pub fn cache_bytes(&self) -> u64 {
        self.cache_bytes.unwrap_or(32_000_000)
    }

    pub fn keeps_assistant_text(&self) -> bool {
        self.policy.as_ref().and_then(|policy| policy.assistant_text).unwrap_or(false)
    }

    /// How long a new memory lives, in milliseconds.
    pub fn lifetime(&self) -> Option<i64> {
        Some((self.policy.as_ref()?.expire_after_days? * time::DAY as f64) as i64)
    }
}
