//! The backend kind `carryover`: everything lives on our own server, and whole operations are forwarded to it.

mod outbox;
mod privacy;
mod reply;
mod tools;
mod turn;

pub(crate) use outbox::{Outbox, flush};
pub(crate) use tools::copy_directives;
pub(crate) use turn::{close, context_for, plan};

use crate::api::{BackendKind, Capability, Config, Response, Scope};
use crate::http::{self, Call};
use crate::json::{self, Value};
use crate::runtime::Op;
use crate::server::{PREFIX, Reach, Route};
use crate::storage::ScopeKey;
use crate::{Error, ErrorCode, Result, limits};

const EXPORT_BYTES: u32 = 128_000_000;

/// A second call would add the messages again, or lose the summary.
const NOT_REPEATABLE: [&str; 2] = ["appendSession", "endSession"];

impl Config {
    /// Whether everything lives on a Carryover server.
    pub(crate) fn is_remote(&self) -> bool {
        self.backend.as_ref().is_some_and(|backend| backend.kind == BackendKind::Carryover)
    }

    /// Refuses the settings that only the server could apply, which would otherwise be ignored.
    pub(crate) fn check_remote(&self) -> Result<()> {
        let belongs_to_server = self.has(Capability::Embed)
            || self.has(Capability::Extract)
            || self.keeps_assistant_text()
            || self.lifetime().is_some()
            || self.backend.as_ref().is_some_and(|backend| backend.scope.is_some());
        if !self.is_remote() || !belongs_to_server {
            return Ok(());
        }
        let message = "With the backend `carryover`, the server has `embed`, `extract`, `policy.assistantText` and \
                       `policy.expireAfterDays`, and its token stands for `backend.scope`.";
        Err(Error::new(ErrorCode::Unsupported, message))
    }
}

/// Reads the server's answer to one operation.
pub(crate) type Reader = fn(&Value) -> Result<Response>;

/// Has the server run an operation whose request is `body`.
pub(crate) async fn forward(op: &Op, route: Route, body: Value, read: Reader) -> Result<Response> {
    read(&call(op, &route, body).await?).map_err(|_| reply::wrong_shape())
}

async fn call(op: &Op, route: &Route, mut body: Value) -> Result<Value> {
    let name = route.name.as_str();
    let scope = body.get("scope").map(json::from_value::<Scope>).transpose()?;
    let key = scope.as_ref().map(Scope::key).transpose()?;
    let vetoed = privacy::screen_request(op, scope.as_ref(), &mut body).await?;
    // Every other write finds its own earlier result.
    if let Value::Object(fields) = &mut body
        && name == "capture"
        && fields.get("idempotencyKey").is_none()
    {
        fields.insert("idempotencyKey".to_owned(), op.new_id().into());
    }

    let id = |field| body.get(field).and_then(Value::as_str);
    let is_touched = |other: &ScopeKey| match route.reach {
        Reach::Tenant => {
            other.tenant == id("tenantId").unwrap_or("") && id("userId").is_none_or(|user| other.user == user)
        }
        _ => key.as_ref() == Some(other),
    };
    // What earlier turns owe goes first, so that this operation sees it. An erasure goes ahead regardless.
    let wipes = route.reach == Reach::Tenant || name == "forgetAll";
    if let Err(error) = outbox::deliver(op, &is_touched).await
        && !wipes
    {
        return Err(error);
    }
    let mut answer = post(op, name, json::to_string(&body)).await?;
    if wipes && answer.get("forgotten").is_some() {
        op.outbox().discard(&is_touched);
    }
    privacy::screen_reply(&mut answer, &vetoed);
    Ok(answer)
}

/// Sends one operation, and gives the answer.
async fn post(op: &Op, name: &str, body: String) -> Result<Value> {
    let (Some(backend), Some(route)) = (&op.config().backend, Route::of(name)) else {
        return Err(Error::new(ErrorCode::Unsupported, "No server has this operation."));
    };
    limits::at_most("body", body.len(), route.body_limit(), "bytes")?;
    let mut call = Call::new("POST", &[PREFIX, name].concat(), Some(body));
    call.repeatable = !NOT_REPEATABLE.contains(&name);
    if name == "export" {
        call.max_bytes = EXPORT_BYTES;
    }
    reply::read(&http::exchange(op, backend, &call).await?, backend)
}
