//! The HTTP API: `POST …/v1/{operation}`, with the operation's request and response as JSON bodies.

mod grant;
#[cfg(feature = "openapi")]
pub mod openapi;
mod status;

use grant::Grant;
use status::Refusal;

use crate::api::{HttpAnswer, HttpCall, Request, SERVED, Scope};
use crate::json::{self, Value};
use crate::runtime::Op;
use crate::{Error, ErrorCode, Result, limits};

/// What comes before an operation's name in its path. Whatever comes before that is the host's.
pub const PREFIX: &str = "/v1/";

const CONTINUE: u32 = 100;

/// Whose memory an operation touches, which decides who may ask for it.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Nobody's.
    Nothing,
    /// That of its `scope`, and for reading that of its `sharedScopes`. With no `scope`, everybody's.
    Scope,
    /// The same. Its request may hold prompts or tool results, so a client composes it of smaller calls.
    Composed,
    /// The directives of its `scope`, for reading.
    Directives,
    /// Any scope under its `tenantId`.
    Tenant,
    /// Everybody's. It takes no body.
    Engine,
}

impl Reach {
    /// Whether a client sends the whole request to its server.
    pub(crate) const fn is_forwarded(self) -> bool {
        matches!(self, Self::Scope | Self::Directives | Self::Tenant)
    }
}

/// One operation that is served.
pub struct Route {
    /// As in JSON and in the path.
    pub name: String,
    pub reach: Reach,
}

impl Route {
    /// The route of the operation whose variant has this name, if it is served.
    pub fn of(variant: &str) -> Option<Self> {
        let (variant, reach) = SERVED.iter().find(|(name, _)| name.eq_ignore_ascii_case(variant))?;
        let (initial, rest) = variant.split_at(1);
        Some(Self { name: initial.to_ascii_lowercase() + rest, reach: *reach })
    }

    /// The most bytes in a request's body.
    pub fn body_limit(&self) -> usize {
        if self.name == "import" { limits::IMPORT_BODY_BYTES } else { limits::BODY_BYTES }
    }

    fn find(call: &HttpCall) -> Result<Self, Refusal> {
        let name = call.path.split(PREFIX).skip(1).last().unwrap_or("");
        let Some(route) = Self::of(name).filter(|route| route.name == name) else {
            return Err(Refusal::new(404, ErrorCode::Unsupported, "No operation has this path."));
        };
        if call.method != "POST" {
            return Err(Refusal::new(405, ErrorCode::InvalidInput, "Every operation is a POST."));
        }
        // No page can send this type to another origin without asking first, so a cookie cannot be abused.
        let media_type = call.content_type.split(';').next().unwrap_or("").trim();
        if route.reach != Reach::Engine && !media_type.eq_ignore_ascii_case("application/json") {
            return Err(Refusal::new(415, ErrorCode::InvalidInput, "The body must be application/json."));
        }
        Ok(route)
    }

    fn read(&self, received: u32, body: Option<&str>) -> Result<Value> {
        limits::at_most("body", received as usize, self.body_limit(), "bytes")?;
        if self.reach == Reach::Engine {
            return Ok(Value::Null);
        }
        match json::parse(body.ok_or_else(|| Error::invalid("The body is not UTF-8."))?)? {
            body @ Value::Object(_) => Ok(body),
            _ => Err(Error::invalid("The body must be a JSON object.")),
        }
    }
}

/// How far a call has come.
enum Admitted {
    /// The host must come back with more.
    Waiting(HttpAnswer),
    Ready(Box<Request>),
}

/// Never fails: a failure is an answer too.
pub(crate) async fn serve(op: &Op, call: &HttpCall) -> Result<HttpAnswer> {
    let grant = Grant::read(op, &call.grant);
    let is_trusted = matches!(grant, Ok(Grant::All));
    let outcome = match grant.and_then(|grant| admit(&grant, call)) {
        Ok(Admitted::Waiting(answer)) => return Ok(answer),
        Ok(Admitted::Ready(request)) => request.run(op).await.map_err(Refusal::from),
        Err(refusal) => Err(refusal),
    };
    Ok(match outcome {
        Ok(response) => status::success(&response),
        Err(refusal) => refusal.answer(op, is_trusted),
    })
}

fn admit(grant: &Grant, call: &HttpCall) -> Result<Admitted, Refusal> {
    let route = Route::find(call)?;
    let waiting =
        |body| Ok(Admitted::Waiting(HttpAnswer { status: CONTINUE, body, limit: route.body_limit() as u32 }));
    let Some(received) = call.received else { return waiting(String::new()) };
    let body = route.read(received, call.body.as_deref())?;

    // The typed read refuses a repeated key, so none can mean one thing here and another there.
    let is_allowed = grant.allows(route.reach, &body);
    let scope = body.get("scope").filter(|scope| scope.as_object().is_some());
    let access = match route.reach {
        Reach::Tenant => &body,
        _ => scope.unwrap_or(&call.grant),
    };
    let access = json::to_string(access);
    let request = json::parse_input(&["{\"", &route.name, "\":", &json::to_string(&body), "}"].concat())?;
    // A turn would only report a bad id, and its caller cannot hear the server's `onError`.
    if let Some(scope) = scope {
        json::from_value::<Scope>(scope)?.key()?;
    }
    if !is_allowed {
        return Err(Refusal::forbidden());
    }
    if call.dry_run == Some(true) { waiting(access) } else { Ok(Admitted::Ready(Box::new(request))) }
}
