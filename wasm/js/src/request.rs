//! Turns the core's request into a standard `Request`, for the host's `fetch` to send.

use gloo_net::http::{Method, RequestBuilder};
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, Request, RequestRedirect};

/// `headers` has a line for each name and each value. Gives nothing if the runtime refuses the URL.
#[wasm_bindgen(js_name = buildRequest)]
pub fn build_request(
    method: &str,
    url: &str,
    headers: &str,
    body: Option<String>,
    signal: &AbortSignal,
) -> Option<Request> {
    let methods = [Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE];
    let mut builder = RequestBuilder::new(url)
        .method(methods.into_iter().find(|known| known.as_str() == method)?)
        // The key must follow no redirect, and workerd refuses `Error`.
        .redirect(RequestRedirect::Manual)
        .abort_signal(Some(signal));
    let mut lines = headers.split('\n');
    while let (Some(name), Some(value)) = (lines.next(), lines.next()) {
        builder = builder.header(name, value);
    }
    builder.body(body).ok().map(Request::from)
}
