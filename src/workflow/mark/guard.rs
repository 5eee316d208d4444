//! [`Guard`]: lets in only the marker's own page. Other accounts and other sites can reach a loopback port too.

use constant_time_eq::constant_time_eq;
use hyper::Request;
use hyper::header::{HOST, ORIGIN};
use itertools::Itertools;

use crate::marking::new_id;

pub struct Guard {
    /// It is the first segment of every path. A cookie would also go to other accounts' ports.
    pub token: String,
}

impl Guard {
    pub fn new() -> Self {
        Self { token: new_id() + &new_id() }
    }

    /// The rest of the path after the token, or else why the request is refused.
    pub fn admit<'a, B>(&self, request: &'a Request<B>) -> Result<&'a str, &'static str> {
        let headers = request.headers();
        let host = headers.get_all(HOST).iter().exactly_one().ok().and_then(|host| host.to_str().ok());
        let host = host.filter(|host| is_loopback(host) && request.uri().authority().is_none());
        let host = host.ok_or("This page answers only as 127.0.0.1 or localhost.")?;
        let own_origin = format!("http://{host}");
        if headers.get_all(ORIGIN).iter().any(|origin| origin != &own_origin) {
            return Err("This page answers no other site.");
        }
        let segments = request.uri().path().strip_prefix('/').and_then(|path| path.split_once('/'));
        let admitted =
            segments.filter(|(token, _)| constant_time_eq(token.as_bytes(), self.token.as_bytes()));
        let (_, rest) =
            admitted.ok_or("Open the whole address that `grader mark` printed. It is new at each start.")?;
        Ok(rest)
    }
}

/// Any port will do, since ssh may forward from another.
fn is_loopback(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    matches!(name, "127.0.0.1" | "localhost") && port.parse::<u16>().is_ok()
}
