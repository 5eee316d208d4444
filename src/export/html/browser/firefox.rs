//! [`Firefox`], driven by Marionette, whose messages are JSON after its length and a colon.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};

use super::driver::{Driver, Key, PATIENCE, find_program};

/// Marionette turns most background requests off by itself, but only once it has started.
const PREFERENCES: &str = r#"
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("app.normandy.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.startup.page", 0);
user_pref("browser.chrome.site_icons", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("general.smoothScroll", false);
"#;
/// Marionette sends no events, so the pages' errors are read from the browser's own console. That needs system access.
const PAGE_ERRORS: &str = "return Services.console.getMessageArray()
    .filter(entry => entry instanceof Ci.nsIScriptError && entry.logLevel === entry.error)
    .filter(entry => /^(file|http):/.test(entry.sourceName) || entry.category.startsWith('CSP'))
    .map(entry => entry.message)";

pub struct Firefox {
    connection: BufReader<TcpStream>,
    last_id: u64,
    process: Process,
}

/// It ends Firefox even if the start fails halfway.
struct Process(Child);

impl Firefox {
    pub fn start(profile: &Path) -> Self {
        fs::create_dir(profile).unwrap();
        fs::write(profile.join("user.js"), PREFERENCES).unwrap();
        let child = Command::new(find_program(&["firefox-esr", "firefox"]))
            .args(["--headless", "--marionette", "--remote-allow-system-access", "--no-remote", "--profile"])
            .arg(profile)
            .env("HOME", profile)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        let mut process = Process(child.unwrap());
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, process.port(profile))).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut browser = Self { connection: BufReader::new(stream), last_id: 0, process };
        assert_eq!(browser.receive()["marionetteProtocol"], 3);
        browser.call("WebDriver:NewSession", json!({"timeouts": {"script": PATIENCE.as_millis() as u64}}));
        browser.call("WebDriver:SetWindowRect", json!({"width": 1360, "height": 900}));
        browser
    }

    fn send(&mut self, method: &str, params: &Value) -> std::io::Result<()> {
        self.last_id += 1;
        let command = json!([0, self.last_id, method, params]).to_string();
        self.connection.get_mut().write_all(format!("{}:{command}", command.len()).as_bytes())
    }

    fn receive(&mut self) -> Value {
        let mut length = Vec::new();
        self.connection.read_until(b':', &mut length).expect("firefox stopped answering");
        let length =
            String::from_utf8_lossy(&length).trim_end_matches(':').parse().expect("firefox has ended");
        let mut message = vec![0; length];
        self.connection.read_exact(&mut message).unwrap();
        serde_json::from_slice(&message).unwrap()
    }

    fn run(&mut self, script: &str) -> Value {
        self.call("WebDriver:ExecuteScript", json!({"script": script, "args": []}))["value"].take()
    }

    fn check_for_errors(&mut self) {
        self.call("Marionette:SetContext", json!({"value": "chrome"}));
        let errors = self.run(PAGE_ERRORS);
        self.call("Marionette:SetContext", json!({"value": "content"}));
        assert!(errors == json!([]), "{errors}");
    }

    fn perform(&mut self, device: &str, actions: Value) {
        self.call(
            "WebDriver:PerformActions",
            json!({"actions": [{"type": device, "id": device, "actions": actions}]}),
        );
    }
}

impl Driver for Firefox {
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, &params).unwrap();
        let mut answer = self.receive();
        assert!(answer[1] == self.last_id && answer[2].is_null(), "{method} {params}: {answer}");
        answer[3].take()
    }

    fn visit(&mut self, address: &str) {
        self.call("WebDriver:Navigate", json!({"url": address}));
        self.check_for_errors();
    }

    fn resize(&mut self, width: u32, height: u32) {
        self.call("WebDriver:SetWindowRect", json!({"width": width, "height": height}));
    }

    fn reload(&mut self) {
        self.call("WebDriver:Refresh", json!({}));
        self.check_for_errors();
    }

    /// Firefox does not count a failed request as an error.
    fn allow_failed_requests(&mut self) {}

    fn eval(&mut self, promise: &str) -> Value {
        let value = self.run(&format!("return {promise}"));
        self.check_for_errors();
        value
    }

    fn click(&mut self, x: f64, y: f64) {
        let actions = json!([
            {"type": "pointerMove", "x": x, "y": y},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]);
        self.perform("pointer", actions);
    }

    fn enter(&mut self, text: &str) {
        let characters =
            text.chars().map(|typed| if typed == '\n' { Key::named("Enter").character } else { typed });
        self.perform("key", characters.flat_map(|typed| [down(typed), up(typed)]).collect());
    }

    fn press(&mut self, held: &[Key], key: Key) {
        let characters = held.iter().chain([&key]).map(|key| key.character);
        self.perform("key", characters.clone().map(down).chain(characters.rev().map(up)).collect());
    }
}

fn down(character: char) -> Value {
    json!({"type": "keyDown", "value": character})
}

fn up(character: char) -> Value {
    json!({"type": "keyUp", "value": character})
}

impl Drop for Firefox {
    fn drop(&mut self) {
        // Asked to quit, Firefox ends its children and stops writing to the profile.
        if self.send("Marionette:Quit", &json!({"flags": ["eForceQuit"]})).is_ok() {
            wait_for(Duration::from_secs(20), || self.process.0.try_wait().ok().flatten());
        }
    }
}

impl Process {
    /// Marionette takes a free port, and writes its number into the profile.
    fn port(&mut self, profile: &Path) -> u16 {
        let port = wait_for(PATIENCE, || {
            assert_eq!(self.0.try_wait().unwrap(), None, "firefox ended at its start");
            fs::read_to_string(profile.join("MarionetteActivePort")).ok()?.parse().ok()
        });
        port.expect("firefox did not start to listen")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn wait_for<T>(most: Duration, mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    while started.elapsed() < most {
        if let Some(found) = look() {
            return Some(found);
        }
        thread::sleep(Duration::from_millis(50));
    }
    None
}
