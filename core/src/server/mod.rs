//! The HTTP API: `POST …/v1/{operation}`, with the operation's request and response as JSON bodies.

mod grant;
#[cfg(feature = "openapi")]
pub mod openapi;
mod proxy;
mod status;

use carryover_engine::runtime::Op;
use carryover_model::api::{HttpAnswer, HttpCall, Scope};
use carryover_model::{Error, ErrorCode, Reach, Result, Route, json, limits};
use grant::Grant;
use serde_json::Value;
use status::Refusal;

use crate::operations::{Request, SERVED};

const CONTINUE: u32 = 100;

/// The route of the operation with this name, if it is served.
fn route_of(name: &str) -> Option<Route> {
    SERVED
        .iter()
        .find(|(variant, _)| variant.eq_ignore_ascii_case(name))
        .map(|&(it, reach)| Route::new(it, reach))
}

fn find_route(call: &HttpCall) -> Result<Route, Refusal> {
    let name = call.path.split(Route::PREFIX).skip(1).last().unwrap_or("");
    let Some(route) = route_of(name).filter(|route| route.name == name) else {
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

/// The body, as text and parsed.
fn read_body<'a>(route: &Route, received: u32, body: Option<&'a str>) -> Result<(&'a str, Value)> {
    limits::at_most("body", received as usize, route.body_limit(), "bytes")?;
    if route.reach == Reach::Engine {
        return Ok(("null", Value::Null));
    }
    let text = body.ok_or_else(|| Error::invalid("The body is not UTF-8."))?;
    match json::parse(text)? {
        body @ Value::Object(_) => Ok((text, body)),
        _ => Err(Error::invalid("The body must be a JSON object.")),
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
    let go_on = |body, limit, passage| {
        Ok(Admitted::Waiting(HttpAnswer { status: CONTINUE, body, limit: limit as u32, passage }))
    };
    if let Some(headers) = &call.proxied_headers {
        return go_on(String::new(), proxy::BODY_BYTES, Some(proxy::admit(grant, call, headers)?));
    }
    let route = find_route(call)?;
    let waiting = |body| go_on(body, route.body_limit(), None);
    let Some(received) = call.received else { return waiting(String::new()) };
    let (text, body) = read_body(&route, received, call.body.as_deref())?;

    // The typed read refuses a repeated key, so none can mean one thing here and another there.
    let is_allowed = grant.allows(route.reach, &body);
    let scope = body.get("scope").filter(|scope| scope.as_object().is_some());
    let access = match route.reach {
        Reach::Tenant => &body,
        _ => scope.unwrap_or(&call.grant),
    };
    let access = json::to_string(access);
    let request = json::parse_input(&["{\"", &route.name, "\":", text, "}"].concat())?;
    check_ids(&body)?;
    if !is_allowed {
        return Err(Refusal::forbidden());
    }
    if call.dry_run == Some(true) { waiting(access) } else { Ok(Admitted::Ready(Box::new(request))) }
}

/// Checks every scope in a request. A turn would only report a bad id, and its caller cannot hear `onError`.
fn check_ids(body: &Value) -> Result<()> {
    let check =
        |scope: &Value| json::from_value::<Option<Scope>>(scope)?.map_or(Ok(()), |it| it.key().map(drop));
    let items = |holder: &str, list: &str| body.get(holder)?.get(list)?.as_array();
    check(&body["scope"])?;
    let shared = body["sharedScopes"].as_array().or(items("options", "sharedScopes"));
    limits::each("sharedScopes", shared.into_iter().flatten(), check)?;
    limits::each("memories", items("recall", "memories").into_iter().flatten(), |it| check(&it["sharedFrom"]))
}
