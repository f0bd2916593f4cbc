//! Which calls may go on to a model's vendor, for whom, and with which headers.

use carryover_model::Error;
use carryover_model::api::{HttpCall, Passage, Scope};

use super::{Grant, Refusal};

/// The largest body that gets memory. A larger one goes on as it is.
pub const BODY_BYTES: usize = 32_000_000;

const OURS: &str = "carryover-";

/// The headers that go on. One that ends in `-` stands for all that begin so. Gateways choose a host by headers
/// of their own, so a list of those that must stay behind could never be whole.
const PASSED: &str = "accept anthropic- api-key authorization content-encoding content-length content-type \
    idempotency-key openai- traceparent tracestate user-agent x-api-key x-client-request-id x-stainless-";

pub fn admit(grant: &Grant, call: &HttpCall, headers: &[(String, String)]) -> Result<Passage, Refusal> {
    if !stays_below(&call.path) {
        return Err(Error::invalid("This path could lead outside the upstream's URL.").into());
    }
    let mut scope = Scope::default();
    if let Grant::Tenant(tenant) = grant {
        scope.tenant_id = Some(tenant.clone());
    }
    let mut token = None;
    for (name, value) in headers {
        match name.strip_prefix(OURS) {
            None => {}
            Some("token") => token = Some(value.as_str()),
            Some("user") => scope.user_id = text_of(name, value)?,
            Some("tenant") => scope.tenant_id = Some(text_of(name, value)?),
            Some("workspace") => scope.workspace_id = Some(text_of(name, value)?),
            Some("session") => scope.session_id = Some(text_of(name, value)?),
            // Were a misspelt tenant ignored, the call would get somebody else's memory.
            Some(_) => return Err(bad_header(name, "is not known").into()),
        }
    }
    if scope.user_id.is_empty() {
        return Err(bad_header("carryover-user", "is missing").into());
    }
    if !grant.owns(&scope.key()?) {
        return Err(Refusal::forbidden());
    }

    let mut headers = headers.to_vec();
    headers.retain(|(name, value)| {
        let is_asked_for = call.pass_headers.as_ref().is_some_and(|names| names.contains(name));
        // A caller may have given our token as the vendor's key too.
        let is_ours = name.starts_with(OURS) || token.is_some_and(|token| value.contains(token));
        (is_passed(name) || is_asked_for) && !is_ours
    });
    Ok(Passage { scope, headers })
}

fn is_passed(name: &str) -> bool {
    PASSED.split(' ').any(|passed| name == passed || (passed.ends_with('-') && name.starts_with(passed)))
}

/// Whether no server could read the path as leaving the one that it is added to, however it decodes it.
/// The only escapes are those of `/`, `:` and `@`, which models have in their names.
fn stays_below(path: &str) -> bool {
    let bytes = path.as_bytes();
    bytes.first() == Some(&b'/')
        && bytes.iter().enumerate().all(|(at, byte)| match bytes.get(at..) {
            Some([b'.', b'.', ..] | [b'/', b'/', ..]) => false,
            Some([b'%', b'2', b'f' | b'F', ..] | [b'%', b'3', b'a' | b'A', ..] | [b'%', b'4', b'0', ..]) => {
                true
            }
            _ => byte.is_ascii_alphanumeric() || b"/-_.~:@".contains(byte),
        })
}

/// An id must be the one that the API knows the user by, or erasing the user would miss what the proxy kept.
fn text_of(name: &str, value: &str) -> Result<String, Error> {
    let bytes = value.chars().map(|byte| u8::try_from(byte).unwrap_or(u8::MAX)).collect();
    String::from_utf8(bytes).map_err(|_| bad_header(name, "is not UTF-8"))
}

fn bad_header(name: &str, fault: &str) -> Error {
    Error::invalid(&["The header `", name, "` ", fault, "."].concat())
}

#[test]
fn only_plain_paths_stay_below() {
    for path in ["/", "/v1/chat/completions", "/v1/models/ft:gpt-4.1:acme", "/v1/models/meta%2Fllama%3A8b"] {
        assert!(stays_below(path), "{path}");
    }
    for path in
        ["", "@b", "//b", "/..", "/a/..;/b", "/..%2fb", "/%2e%2e", "/%252e", "/%c0%ae", "/a\\b", "/%5c", "/%"]
    {
        assert!(!stays_below(path), "{path}");
    }
}
