use carryover_core::{Result, api};

use super::{IntoCore, IntoWit};
use crate::wit::settings as wit;

records! {
    wit::Config = api::Config { host, backend, token_budget, replay_budget, timeout_ms, cache_bytes, policy }
    wit::Policy = api::Policy { assistant_text, expire_after_days }
    wit::Backend = api::Backend { kind, base_url, api_key, project_id, scope }
}

enums! {
    wit::Capability = api::Capability { Store, CountTokens, Embed, Extract, Judge, Mask, Veto, Trace }
    wit::BackendKind = api::BackendKind { Carryover, Goodmemory, Xtrace, Memmesh, Mem0, Mem0Oss, Supermemory }
}

impl IntoWit<String> for api::ApiKey {
    fn into_wit(self) -> String {
        self.0
    }
}

impl IntoCore<api::ApiKey> for String {
    fn into_core(self) -> Result<api::ApiKey> {
        Ok(api::ApiKey(self))
    }
}
