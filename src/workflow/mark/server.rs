//! [`Server`]: the HTTP side of the marking page. No path names a file.

use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::CONTENT_TYPE;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};

use super::changes::Change;
use super::class::Class;
use super::guard::Guard;
use crate::export::html::marking::{self, Code};
use crate::fault;

/// One action for each of 10,000 students fits.
const LONGEST_BODY: usize = 8 << 20;
/// Anybody on the machine can connect, and must not use up the descriptors that saving needs.
const MOST_CONNECTIONS: usize = 256;
/// How often the files are looked at. A shared folder gives no events.
const LOOKING_INTERVAL: Duration = Duration::from_millis(500);
/// The page takes a silence of three times this for a lost connection.
const LONGEST_POLL: Duration = Duration::from_secs(10);

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
];

type Response = hyper::Response<Full<Bytes>>;

pub struct Server {
    listener: TcpListener,
    port: u16,
    shared: Arc<Shared>,
}

struct Shared {
    guard: Guard,
    class: Mutex<Class>,
    revision: watch::Sender<u64>,
}

/// Asks for what has changed after a revision. Every revision is after 0.
#[derive(Deserialize)]
struct Poll {
    since: u64,
    #[serde(default)]
    waits: bool,
}

#[derive(Deserialize)]
struct WorkWanted {
    student: String,
    /// The code to compare theirs with.
    #[serde(default)]
    earlier: Code,
}

#[derive(Deserialize)]
struct Save {
    since: u64,
    change: Change,
}

struct Refusal(StatusCode, String);

impl Server {
    pub(super) fn bind(class: Class, port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
        listener.set_nonblocking(true)?;
        let revision = watch::Sender::new(class.revision());
        let shared = Arc::new(Shared { guard: Guard::new(), class: Mutex::new(class), revision });
        Ok(Self { port: listener.local_addr()?.port(), listener, shared })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.shared.guard.token)
    }

    /// It returns only if it cannot start.
    pub fn run(self) -> Result<()> {
        let shared = self.shared.clone();
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(LOOKING_INTERVAL);
                shared.with_class(Class::refresh);
            }
        });
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(self.accept())
    }

    async fn accept(self) -> Result<()> {
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        let permits = Arc::new(Semaphore::new(MOST_CONNECTIONS));
        loop {
            let permit = permits.clone().acquire_owned().await?;
            let Ok((stream, _)) = listener.accept().await else {
                sleep(LOOKING_INTERVAL).await;
                continue;
            };
            let shared = self.shared.clone();
            let service = service_fn(move |request| answer(shared.clone(), request));
            tokio::spawn(async move {
                let _ = stream.set_nodelay(true);
                // The timer closes a connection that sends no request. A broken one concerns nobody else.
                let _ = http1::Builder::new()
                    .timer(TokioTimer::new())
                    .serve_connection(TokioIo::new(stream), service)
                    .await;
                drop(permit);
            });
        }
    }
}

impl Shared {
    /// Wakes the waiting pages if the work changed anything.
    fn with_class<T>(&self, work: impl FnOnce(&mut Class) -> T) -> T {
        let mut class = self.class.lock();
        let result = work(&mut class);
        self.revision.send_if_modified(|told| std::mem::replace(told, class.revision()) != class.revision());
        result
    }
}

async fn answer(shared: Arc<Shared>, request: Request<Incoming>) -> Result<Response, Infallible> {
    let refuse = |Refusal(status, text)| response(status, "text/plain", text);
    Ok(route(shared, request).await.unwrap_or_else(refuse))
}

async fn route(shared: Arc<Shared>, request: Request<Incoming>) -> Result<Response, Refusal> {
    let path = shared.guard.admit(&request).map_err(|why| Refusal(StatusCode::FORBIDDEN, why.into()))?;
    match (request.method(), path) {
        (&Method::GET, "") => Ok(response(StatusCode::OK, "text/html", marking::page())),
        (&Method::GET, "page.js") => Ok(response(StatusCode::OK, "text/javascript", marking::SCRIPT)),
        (&Method::GET, "page.css") => Ok(response(StatusCode::OK, "text/css", marking::STYLE)),
        (&Method::POST, "update") => {
            let Poll { since, waits } = body_of(request).await?;
            if waits {
                let mut revision = shared.revision.subscribe();
                let _ = timeout(LONGEST_POLL, revision.wait_for(|now| *now > since)).await;
            }
            json_from(shared, move |class| class.update(since)).await
        }
        (&Method::POST, "work") => {
            let WorkWanted { student, earlier } = body_of(request).await?;
            json_from(shared, move |class| class.work(&student, &earlier)).await
        }
        (&Method::POST, "save") => {
            let Save { since, change } = body_of(request).await?;
            json_from(shared, move |class| class.save(change).and_then(|()| class.update(since))).await
        }
        _ => Err(Refusal(StatusCode::NOT_FOUND, "There is no such page.".into())),
    }
}

async fn body_of<T: DeserializeOwned>(request: Request<Incoming>) -> Result<T, Refusal> {
    let too_long =
        |_| Refusal(StatusCode::PAYLOAD_TOO_LARGE, "The request is too long, or was cut short.".into());
    let body = Limited::new(request.into_body(), LONGEST_BODY).collect().await.map_err(too_long)?;
    serde_json::from_slice(&body.to_bytes())
        .map_err(|error| Refusal(StatusCode::BAD_REQUEST, error.to_string()))
}

/// The work may wait for the disk, so it gets a thread of its own.
async fn json_from(
    shared: Arc<Shared>,
    work: impl FnOnce(&mut Class) -> Result<String> + Send + 'static,
) -> Result<Response, Refusal> {
    match tokio::task::spawn_blocking(move || shared.with_class(work)).await {
        Ok(Ok(json)) => Ok(response(StatusCode::OK, "application/json", json)),
        Ok(Err(error)) => Err(Refusal(StatusCode::CONFLICT, fault::describe(&error))),
        Err(panic) => Err(Refusal(StatusCode::INTERNAL_SERVER_ERROR, panic.to_string())),
    }
}

fn response(status: StatusCode, kind: &str, body: impl Into<Bytes>) -> Response {
    let mut builder =
        hyper::Response::builder().status(status).header(CONTENT_TYPE, format!("{kind}; charset=utf-8"));
    for (name, value) in HEADERS {
        builder = builder.header(name, value);
    }
    builder.body(Full::new(body.into())).expect("the headers are constants")
}
