//! Turns over the host's `fetch`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::{io, thread};

use carryover_host::{Imports, Memory};
use tempfile::TempDir;

use crate::doubles::Transcript;
use crate::support::{asking, asking_with, config, open, open_file, root, stored_texts, turn};
use crate::wit::errors::Error;
use crate::wit::settings::{Backend, BackendKind, Config};

const TOKEN: &str = "a-token-for-this-test-only";
const FACT: &str = "My sister Maya lives in Lisbon.";
const QUESTION: &str = "Where does my sister Maya live?";

/// `carryover serve`, on a free port.
struct Server {
    child: Child,
    url: String,
    folder: TempDir,
}

impl Server {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut child = Command::new("node")
            .arg(root().join("dist/npm/cli/main.js"))
            .args(["serve", "--port", "0"])
            .env("CARRYOVER_TOKEN", TOKEN)
            .current_dir(folder.path())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { child, url: line.trim_start_matches("Listening on ").into(), folder }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn remote(url: &str, key: &str, timeout_ms: Option<u32>) -> (Memory, Transcript) {
    let (kind, heard) = (BackendKind::Carryover, Transcript::default());
    let backend = Backend {
        kind,
        base_url: Some(url.into()),
        api_key: Some(key.into()),
        project_id: None,
        scope: None,
    };
    let config = Config { host: vec![], backend: Some(backend), timeout_ms, ..config() };
    (open(config, Imports { observer: Box::new(heard.clone()), ..Imports::default() }), heard)
}

/// A server that answers every request with these bytes, and then says no more.
fn answering(response: &'static str, hangs_up: bool) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            thread::spawn(move || {
                stream.read_exact(&mut [0])?;
                stream.write_all(response.as_bytes())?;
                if hangs_up {
                    stream.shutdown(std::net::Shutdown::Write)?;
                }
                io::copy(&mut stream, &mut io::sink())
            });
        }
    });
    url
}

/// The error of a turn that must have come back unchanged.
fn failure_of(url: &str, key: &str, timeout_ms: Option<u32>) -> Error {
    let (mut memory, heard) = remote(url, key, timeout_ms);
    let mut begun = turn(&mut memory, QUESTION);
    assert_eq!(begun.messages, asking(QUESTION));
    let heard = heard.take();
    assert!(!heard.is_empty() && !heard.concat().contains(key));
    begun.errors.remove(0)
}

#[test]
fn a_turn_completes_against_carryover_serve() {
    let server = Server::start();
    let (mut first, heard) = remote(&server.url, TOKEN, config().timeout_ms);
    turn(&mut first, FACT);
    let begun = turn(&mut remote(&server.url, TOKEN, config().timeout_ms).0, QUESTION);
    assert!(begun.context.content.contains(FACT));
    assert_eq!(begun.messages, asking_with(QUESTION, &begun.context.content));
    assert_eq!(stored_texts(&mut first), [FACT]);
    assert_eq!((begun.errors, heard.take()), (vec![], vec![]));
    assert_eq!(stored_texts(&mut open_file(&server.folder.path().join(".carryover/memory.sqlite"))), [FACT]);

    let refused = failure_of(&server.url, "not-the-right-token", config().timeout_ms);
    assert!(matches!(refused, Error::BackendUnauthorized(_)), "{refused}");
}

#[test]
fn a_hung_fetch_returns_the_turn_unchanged_with_the_error() {
    for sent in ["", "HTTP/1.1 200 OK\r\ncontent-length: 100\r\n\r\n{"] {
        let error = failure_of(&answering(sent, false), TOKEN, Some(200));
        assert!(matches!(error, Error::Timeout(_)), "{error}");
    }
}

#[test]
fn a_failing_fetch_returns_the_turn_unchanged_with_the_error() {
    let failure = |url: &str| failure_of(url, TOKEN, config().timeout_ms);
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    assert!(matches!(failure(&format!("http://{closed}")), Error::BackendUnreachable(_)));

    for broken in ["", "HTTP/1.1 503 Unavailable\r\nconnection: close\r\ncontent-length: 0\r\n\r\n"] {
        let error = failure(&answering(broken, true));
        assert!(matches!(error, Error::BackendFailed(_)), "{error}");
    }
    for unreadable in [
        "HTTP/1.1 200 OK\r\ncontent-length: 100\r\n\r\n{",
        "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n<html>",
        "HTTP/1.1 307 Moved\r\nlocation: /elsewhere\r\nconnection: close\r\ncontent-length: 0\r\n\r\n",
    ] {
        let error = failure(&answering(unreadable, true));
        assert!(matches!(error, Error::BackendBadReply(_)), "{error}");
    }
}
