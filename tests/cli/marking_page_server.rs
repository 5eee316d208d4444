//! The server of `grader mark`, over plain HTTP.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::{Value, json};

use crate::marking_page_support::{Served, exported, graded_class, hand_in};
use crate::support::{Course, assert_has, items, path_with, wait_until};

fn class() -> Course {
    graded_class(&[("ada", "echo $((a + b))"), ("ben", "echo $((a - b))")])
}

struct Client {
    host: String,
    /// With its slashes.
    token: String,
}

impl Client {
    fn of(served: &Served) -> Self {
        let rest = served.address.strip_prefix("http://").unwrap();
        let (host, token) = rest.split_at(rest.find('/').unwrap());
        Self { host: host.into(), token: token.into() }
    }

    /// The status and the whole answer. Each of the headers ends its line.
    fn send(&self, start: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let request = format!(
            "{start} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        // The server may refuse a request and hang up before it has read all of it.
        let _ = stream.write_all(request.as_bytes());
        let mut answer = Vec::new();
        let _ = stream.read_to_end(&mut answer);
        let answer = String::from_utf8(answer).unwrap();
        (answer[9..12].parse().unwrap(), answer)
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.send(&format!("GET {path}"), &format!("Host: {}\r\n", self.host), "")
    }

    fn post(&self, path: &str, body: &Value) -> Result<Value, (u16, String)> {
        let start = format!("POST {}{path}", self.token);
        let (status, answer) = self.send(&start, &format!("Host: {}\r\n", self.host), &body.to_string());
        let body = answer.split_once("\r\n\r\n").unwrap().1;
        if status == 200 { Ok(serde_json::from_str(body).unwrap()) } else { Err((status, body.into())) }
    }

    fn everything(&self) -> Value {
        self.post("update", &json!({"since": 0})).unwrap()
    }

    fn save(&self, change: Value) -> Result<Value, (u16, String)> {
        self.post("save", &json!({"since": 0, "change": change}))
    }

    /// On Ada's style, for the code that she has now.
    fn change_of(&self, act: Value) -> Value {
        let code = self.everything()["outline"]["students"][0]["code"][1].take();
        json!({"kind": "actions", "drafts": [{"student": "ada", "part": "style", "act": act, "code": code}]})
    }

    #[track_caller]
    fn assert_refuses(&self, change: Value, why: &str) {
        let (status, text) = self.save(change).unwrap_err();
        assert_eq!(status, 409);
        assert_has(&text, &[why]);
    }
}

fn item(points: i32) -> Value {
    json!({"id": "names", "part": "style", "text": "Names", "points": points})
}

#[test]
fn only_a_request_with_the_token_and_from_the_page_gets_in() {
    let course = class();
    let served = Served::start(&course, "-a hw");
    let client = Client::of(&served);
    let Client { host, token } = &client;
    assert!(host.starts_with("127.0.0.1:") && token.len() == 34, "{}", served.address);
    assert_ne!(*token, Client::of(&Served::start(&course, "-a hw")).token);

    let (status, page) = client.get(token);
    assert_eq!(status, 200);
    assert_has(
        &page,
        &["default-src 'none'; script-src 'self'", "frame-ancestors 'none'", "referrer-policy: no-referrer"],
    );
    for path in ["/", "//", "/page.js", &format!("{}/", &token[..32]), &format!("{}0/", &token[..33])] {
        assert_eq!(client.get(path).0, 403, "{path}");
    }
    for path in ["grader.toml", "../grader.toml", "%2e%2e/grader.toml", "report/hw/report.json", "save"] {
        assert_eq!(client.get(&format!("{token}{path}")).0, 404, "{path}");
    }

    let body =
        json!({"since": 0, "change": client.change_of(json!({"kind": "done", "done": true}))}).to_string();
    let save = |headers: &str| client.send(&format!("POST {token}save"), headers, &body).0;
    for headers in [
        String::new(),
        "Host: course.invalid\r\n".into(),
        "Host: localhost.course.invalid:80\r\n".into(),
        "Host: localhost:80@course.invalid\r\n".into(),
        format!("Host: {host}\r\nHost: course.invalid\r\n"),
        format!("Host: {host}\r\nOrigin: http://course.invalid\r\n"),
        format!("Host: {host}\r\nOrigin: http://127.0.0.1:1\r\n"),
        format!("Host: {host}\r\nOrigin: null\r\n"),
    ] {
        assert_eq!(save(&headers), 403, "{headers}");
    }
    assert!(!course.path("marking").exists());
    // This is how it arrives through ssh.
    assert_eq!(save("Host: localhost:8123\r\nOrigin: http://localhost:8123\r\n"), 200);
}

#[test]
fn a_bad_request_is_refused_and_the_next_is_served() {
    let course = class();
    let served = Served::start(&course, "-a hw");
    let client = Client::of(&served);
    assert_eq!(client.post("save", &json!({"since": "now"})).unwrap_err().0, 400);
    assert_eq!(client.post("update", &json!("x".repeat(8 << 20))).unwrap_err().0, 413);
    assert_eq!(client.post("work", &json!({"student": "../ada"})).unwrap_err().0, 409);
    let comment = json!({"kind": "comment", "comment": "1", "text": "x".repeat(10_001)});
    client.assert_refuses(client.change_of(comment), "at most 10000 characters");
    client.assert_refuses(
        client.change_of(json!({"kind": "item", "item": "none", "given": true})),
        "no longer has that item",
    );
    let work =
        client.post("work", &json!({"student": "ada", "earlier": {"sum": "../../../grader.toml"}})).unwrap();
    assert_eq!(work["programs"][0]["lacksEarlierCode"], true);
}

#[test]
fn what_was_answered_survives_a_kill() {
    let course = class();
    let served = Served::start(&course, "-a hw --as ann");
    let client = Client::of(&served);
    client.save(json!({"kind": "item", "after": item(-2)})).unwrap();
    client.save(client.change_of(json!({"kind": "item", "item": "names", "given": true}))).unwrap();
    client.save(client.change_of(json!({"kind": "done", "done": true}))).unwrap();
    drop(served);
    assert_eq!(exported(&course), ["ada 100 18", "ben 33.33 ?"]);
    assert_eq!(course.read("marking/hw/ann.jsonl").lines().count(), 2);
}

#[test]
fn a_change_is_refused_if_the_page_showed_what_no_longer_holds() {
    let course = class();
    let served = Served::start(&course, "-a hw");
    let client = Client::of(&served);
    client.save(json!({"kind": "item", "after": item(-2)})).unwrap();
    let for_old_code = client.change_of(json!({"kind": "done", "done": true}));
    hand_in(&course, "ada", "echo $((b + a))");
    course.grade("-a hw");
    client.assert_refuses(for_old_code, "code has changed");

    course.write("marking/hw/rubric.toml", course.read("marking/hw/rubric.toml").replace("-2", "-3"));
    client
        .assert_refuses(json!({"kind": "item", "before": item(-2), "after": item(-1)}), "changed that item");
    client.save(client.change_of(json!({"kind": "item", "item": "names", "given": true}))).unwrap();
    client.assert_refuses(json!({"kind": "item", "before": item(-3)}), "given to 1 student");
}

#[test]
fn a_broken_rubric_stops_saving_until_it_is_mended() {
    let course = class();
    let served = Served::start(&course, "-a hw");
    let client = Client::of(&served);
    let done = client.change_of(json!({"kind": "done", "done": true}));
    let rubric = "[[item]]\nid = \"a\"\npart = \"style\"\ntext = \"A\"\npoints = -1\n";
    for broken in [rubric.replace("-1", ""), rubric.replace("style", "stile")] {
        course.write("marking/hw/rubric.toml", broken);
        client.assert_refuses(done.clone(), "rubric.toml");
        assert!(client.everything()["trouble"].is_string());
    }
    course.write("marking/hw/rubric.toml", rubric);
    let update = client.save(done).unwrap();
    assert!(update["trouble"].is_null());
    assert_eq!(items(&update, "items").len(), 1);
}

#[test]
fn a_poll_brings_only_what_another_marker_changed() {
    let course = class();
    let servers = ["ann", "bob"].map(|marker| Served::start(&course, &format!("-a hw --as {marker}")));
    let [ann, bob] = servers.each_ref().map(Client::of);
    bob.save(bob.change_of(json!({"kind": "done", "done": false}))).unwrap();
    let since = ann.save(ann.change_of(json!({"kind": "confirm"}))).unwrap()["revision"].take();
    bob.save(bob.change_of(json!({"kind": "done", "done": true}))).unwrap();
    let update = ann.post("update", &json!({"since": since, "waits": true})).unwrap();
    assert!(update["outline"].is_null());
    assert_eq!(items(&update, "marks").len(), 1);
    assert_eq!(update["marks"][0]["parts"][1]["score"], 20.0);
}

#[test]
fn the_browser_gets_the_address_in_a_private_file() {
    let course = class();
    course.write("bin/xdg-open", "#!/bin/sh\necho \"$@\" > part && mv part opened\n");
    fs::set_permissions(course.path("bin/xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = course.command("mark -a hw");
    command.env("PATH", path_with(&course.path("bin")));
    let served = Served::spawn(command);
    wait_until("the browser is started", || course.path("opened").exists());
    let arguments = course.read("opened");
    assert!(!arguments.contains(Client::of(&served).token.trim_matches('/')));
    let file = Path::new(arguments.trim());
    assert_has(&fs::read_to_string(file).unwrap(), &[&served.address]);
    assert_eq!(file.parent().unwrap().metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn the_command_says_why_it_cannot_start() {
    let course = class();
    course.run("mark").exits(2).says(&["--assignment"]);
    course.run("mark -a hw --share 3/2").exits(2).says(&["K from 1 to N"]);
    course.run("mark -a hw --as ' '").exits(2).says(&["needs a name"]);
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    course.run(&format!("mark -a hw --port {port}")).exits(2).says(&["choose another with --port"]);
    fs::remove_dir_all(course.path("report")).unwrap();
    course.run("mark -a hw").exits(2).says(&["run `grader grade -a hw` first"]);
}
