//! Sends one call to the backend: one deadline over every attempt, and retries only where they are safe.

use carryover_engine::runtime::Op;
use carryover_model::{Effect, Error, ErrorCode, HttpRequest, HttpResponse, Reply, Result};
use carryover_text::Timestamp;

use super::{Endpoint, status};

const MOST_ATTEMPTS: u32 = 3;
/// The second retry waits twice as long. Each wait is stretched by up to as much again, at random.
const FIRST_RETRY_MS: u64 = 50;
const REPLY_BYTES: u32 = 8_000_000;

/// A request, before it has the backend's address and key.
pub struct Call {
    pub method: &'static str,
    /// From the first slash on, already encoded.
    pub path: String,
    pub headers: Vec<(String, String)>,
    /// JSON.
    pub body: Option<String>,
    /// Whether the backend may safely get it twice. If not, it is sent again only when it surely had no effect.
    pub repeatable: bool,
    pub max_bytes: u32,
    /// When it was first tried, if its body is an object that takes `ageMs`.
    pub first_tried: Option<Timestamp>,
}

/// For a reply that holds a whole scope.
pub const EXPORT_BYTES: u32 = 128_000_000;

impl Call {
    /// A call that is not repeatable.
    pub fn new(method: &'static str, path: &str, body: Option<String>) -> Self {
        let (path, headers) = (path.to_owned(), Vec::new());
        Self { method, path, headers, body, repeatable: false, max_bytes: REPLY_BYTES, first_tried: None }
    }

    pub fn repeatable(self) -> Self {
        Self { repeatable: true, ..self }
    }

    fn request(&self, endpoint: &Endpoint, now: Timestamp) -> Result<HttpRequest> {
        let mut headers = self.headers.clone();
        let mut add = |name: &str, value: &str| headers.push((name.to_owned(), value.to_owned()));
        let (header, scheme) = endpoint.credential;
        if !endpoint.key.is_empty() {
            add(header, &[scheme, &endpoint.key].concat());
        }
        add("accept", "application/json");
        if self.body.is_some() {
            add("content-type", "application/json");
        }
        for (name, value) in &headers {
            if !value.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
                return Err(Error::invalid(&format!("The header `{name}` cannot hold its value.")));
            }
        }
        let (method, url) = (self.method.to_owned(), format!("{}{}", endpoint.url, self.path));
        let mut body = self.body.clone();
        if let Some((body, first_tried)) = body.as_mut().zip(self.first_tried.filter(|&at| at < now)) {
            body.insert_str(1, &format!("\"ageMs\":{},", (now - first_tried).min(u32::MAX.into())));
        }
        Ok(HttpRequest { method, url, headers, body, max_bytes: self.max_bytes })
    }
}

impl Endpoint {
    /// The last response, whatever its status. [`Self::json`] turns a bad one into an error.
    pub async fn exchange(&self, op: &Op, call: &Call) -> Result<HttpResponse> {
        let op = op.within(op.time_left());
        let mut outcome =
            Err(Error::new(ErrorCode::BackendRateLimited, "The backend has asked for a pause."));
        let mut backoff = 0;
        for attempt in 0..MOST_ATTEMPTS {
            let wait = (self.pause.get() - op.now()).max(backoff);
            if wait > 0 {
                // An attempt that starts with little time left would only turn a clear error into a timeout.
                if wait > op.time_left() / 2 {
                    break;
                }
                op.sleep(wait as u32).await;
            }
            outcome = self.fetch(&op, call.request(self, op.now())?).await;
            if !self.is_worth_retrying(&op, call, &outcome) {
                break;
            }
            let base = FIRST_RETRY_MS << attempt;
            backoff = (base + op.random() % base) as i64;
        }
        outcome
    }

    async fn fetch(&self, op: &Op, request: HttpRequest) -> Result<HttpResponse> {
        let fetching = op.ask(Effect::Fetch(request), |reply| match reply {
            Reply::Fetch(response) => Some(Ok(std::mem::take(response))),
            Reply::Failed(failure) => Some(Err(failure.clone())),
            _ => None,
        });
        match fetching.await? {
            Ok(response) => Ok(response),
            Err(failure) => {
                let code = failure.code.unwrap_or(ErrorCode::BackendFailed);
                Err(self.quoting(code, "The request to the backend failed", &failure.message))
            }
        }
    }

    /// Also takes note of a `Retry-After`, which holds for every call of this engine.
    fn is_worth_retrying(&self, op: &Op, call: &Call, outcome: &Result<HttpResponse>) -> bool {
        let code = match outcome {
            Ok(response) => {
                if let Some(until) = status::retry_after(response, op.now()) {
                    self.pause.set(until);
                }
                self.error_code(response)
            }
            Err(error) => Some(error.code),
        };
        match code {
            Some(ErrorCode::BackendUnreachable | ErrorCode::BackendRateLimited) => true,
            Some(ErrorCode::BackendFailed) => call.repeatable,
            _ => false,
        }
    }
}
