//! A backend's address and key.

use std::cell::Cell;

use carryover_model::api::Backend;
use carryover_model::{Error, ErrorCode, HttpResponse, Result};
use carryover_text::Timestamp;

/// The header that carries a key, and what comes before the key in it.
pub type Credential = (&'static str, &'static str);

pub const BEARER: Credential = ("authorization", "Bearer ");

pub struct Endpoint {
    /// Without a final slash.
    pub(super) url: String,
    /// Without the line end that a key read from a file has.
    pub(super) key: String,
    pub(super) credential: Credential,
    /// The cause of a failure, where this backend's status does not tell it.
    pub cause: fn(&HttpResponse) -> Option<ErrorCode>,
    /// Until when the backend has asked not to be called.
    pub pause: Cell<Timestamp>,
}

impl Endpoint {
    /// `hosted_url` serves where `backend` names no other.
    pub fn new(backend: &Backend, hosted_url: &str, credential: Credential, needs_key: bool) -> Result<Self> {
        let url = backend.base_url.as_deref().unwrap_or(hosted_url).trim().trim_end_matches('/');
        let key = backend.api_key.as_ref().map_or("", |key| key.0.trim());
        let refuse = |message| Err(Error::invalid(message));
        if !is_base_url(url) {
            return refuse(
                "`backend.baseUrl` must be an http or https URL, with no password, query or fragment.",
            );
        }
        if key.is_empty() && needs_key {
            return refuse("`backend.apiKey` is missing.");
        }
        if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return refuse("`backend.apiKey` holds a space, or a character that a header cannot.");
        }
        Ok(Self {
            url: url.to_owned(),
            key: key.to_owned(),
            credential,
            cause: |_| None,
            pause: Cell::default(),
        })
    }
}

fn is_base_url(url: &str) -> bool {
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://")).unwrap_or("");
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"@?#\\".contains(&byte);
    !rest.is_empty() && !rest.starts_with('/') && rest.bytes().all(is_plain)
}
