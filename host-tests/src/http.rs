//! The `http` import, on ureq.

use std::io::ErrorKind;
use std::time::Duration;

use ureq::{Agent, AsSendBody, Error};

use crate::wit::errors::Failure;
use crate::wit::http::{Host, Request, Response};

/// An HTTP and HTTPS client that keeps its connections. It follows no redirect and uses no proxy.
pub struct HttpClient(Agent);

impl Default for HttpClient {
    fn default() -> Self {
        // It fails only if the process has chosen a provider already, and that one will do.
        #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds in seconds")]
        rustls::crypto::ring::default_provider().install_default().ok();
        Self(Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None).build().into())
    }
}

impl Host for HttpClient {
    fn fetch(&mut self, request: Request, timeout_ms: u32) -> Result<Response, Failure> {
        let sent = match &request.body {
            Some(body) => self.send(&request, body.as_str(), timeout_ms),
            None => self.send(&request, (), timeout_ms),
        };
        let (head, body) = sent.map_err(|error| failure(error, Failure::Other))?.into_parts();
        let body = body.into_with_config().limit(request.max_bytes.into()).read_to_vec();
        let body = body.map_err(|error| failure(error, Failure::BadReply))?;

        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let headers = head.headers.iter().map(|(name, value)| (name.to_string(), text(value.as_bytes())));
        Ok(Response { status: head.status.as_u16(), headers: headers.collect(), body: text(&body) })
    }
}

impl HttpClient {
    fn send(
        &self,
        request: &Request,
        body: impl AsSendBody,
        timeout_ms: u32,
    ) -> Result<ureq::http::Response<ureq::Body>, Error> {
        let mut builder = ureq::http::Request::builder().method(request.method.as_str()).uri(&request.url);
        for (name, value) in &request.headers {
            builder = builder.header(name, value);
        }
        let timeout = Duration::from_millis(timeout_ms.into());
        self.0.run(self.0.configure_request(builder.body(body)?).timeout_global(Some(timeout)).build())
    }
}

fn failure(error: Error, otherwise: fn(String) -> Failure) -> Failure {
    match &error {
        Error::Timeout(_) => Failure::TimedOut,
        Error::HostNotFound | Error::ConnectionFailed => Failure::Unreachable(error.to_string()),
        Error::Io(io) if io.kind() == ErrorKind::ConnectionRefused => Failure::Unreachable(error.to_string()),
        _ => otherwise(error.to_string()),
    }
}
