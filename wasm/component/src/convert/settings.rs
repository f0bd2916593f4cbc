use carryover_core::{Result, api};

use super::IntoCore;
use crate::wit::settings as wit;

records! {
    inward
    wit::Config = api::Config { host, backend, token_budget, replay_budget, timeout_ms, cache_bytes, recall, policy }
    wit::Policy = api::Policy { assistant_text, expire_after_days }
    wit::Backend = api::Backend { kind, base_url, api_key, project_id, scope }
}

// There is no `Linger`. A wait between retries would hold up the host's thread, and every other user's turn with it.
enums! {
    inward
    wit::Capability = api::Capability { Store, Select, CountTokens, Embed, Extract, Llm, Judge, Mask, Veto, Trace }
    wit::BackendKind = api::BackendKind { Carryover, Goodmemory, Xtrace, Memmesh, Mem0, Mem0Oss, Supermemory }
}

impl IntoCore<api::ApiKey> for String {
    fn into_core(self) -> Result<api::ApiKey> {
        Ok(api::ApiKey(self))
    }
}
