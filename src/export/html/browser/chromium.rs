//! [`Chromium`], driven over its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::driver::{Driver, Key, PATIENCE, find_program};

const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
                     --disable-background-networking --disable-component-update --disable-sync \
                     --disable-dev-shm-usage --window-size=1360,900";
/// Chromium reads commands from descriptor 3 and answers on 4.
const WITH_PIPES: &str = r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null"#;

pub struct Chromium {
    process: Child,
    commands: ChildStdin,
    messages: Receiver<Value>,
    last_id: u64,
    page: Option<Value>,
    has_loaded: bool,
    may_requests_fail: bool,
}

impl Chromium {
    pub fn start(profile: &Path) -> Self {
        let mut browser = Self::spawn(profile);
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached =
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.page = Some(attached["sessionId"].take());
        for domain in ["Page", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    fn spawn(profile: &Path) -> Self {
        let mut process = Command::new("sh")
            .args(["-c", WITH_PIPES, "sh"])
            .arg(find_program(&["chromium", "chromium-browser", "google-chrome"]))
            .args(FLAGS.split_whitespace())
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let commands = process.stdin.take().unwrap();
        let answers = process.stdout.take().unwrap();
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            let mut answers = BufReader::new(answers).split(0).map_while(Result::ok);
            answers.try_for_each(|bytes| sender.send(serde_json::from_slice(&bytes).unwrap_or_default()))
        });
        Self {
            process,
            commands,
            messages,
            last_id: 0,
            page: None,
            has_loaded: false,
            may_requests_fail: false,
        }
    }

    fn load(&mut self, method: &str, params: Value) {
        self.has_loaded = false;
        self.call(method, params);
        while !self.has_loaded {
            self.receive();
        }
    }

    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).expect("chromium stopped answering");
        self.has_loaded |= message["method"] == "Page.loadEventFired";
        let entry = &message["params"]["entry"];
        let is_allowed = self.may_requests_fail && entry["source"] == "network";
        let is_error =
            message["method"] == "Runtime.exceptionThrown" || entry["level"] == "error" && !is_allowed;
        assert!(!is_error && message["error"].is_null(), "{message}");
        message
    }
}

impl Driver for Chromium {
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let mut command = json!({"id": self.last_id, "method": method, "params": params});
        if let Some(page) = &self.page {
            command["sessionId"] = page.clone();
        }
        self.commands.write_all(format!("{command}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == self.last_id {
                return message["result"].take();
            }
        }
    }

    fn visit(&mut self, address: &str) {
        self.load("Page.navigate", json!({"url": address}));
    }

    fn resize(&mut self, width: u32, height: u32) {
        let screen = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    fn allow_failed_requests(&mut self) {
        self.may_requests_fail = true;
    }

    fn eval(&mut self, promise: &str) -> Value {
        let params = json!({"expression": promise, "awaitPromise": true, "returnByValue": true});
        let mut answer = self.call("Runtime.evaluate", params);
        assert!(answer["exceptionDetails"].is_null(), "{promise}: {answer}");
        answer["result"]["value"].take()
    }

    fn click(&mut self, x: f64, y: f64) {
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    fn enter(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    fn press(&mut self, held: &[Key], key: Key) {
        let bit = |key: &Key| ["Alt", "Control", "Meta", "Shift"].iter().position(|name| *name == key.name);
        let modifiers: u32 = held.iter().map(|key| 1 << bit(key).expect("only a modifier can be held")).sum();
        let text = if held.iter().all(|key| key.name == "Shift") { key.text } else { "" };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({
                "type": kind, "key": key.name, "text": text, "windowsVirtualKeyCode": key.code, "modifiers": modifiers,
            });
            self.call("Input.dispatchKeyEvent", event);
        }
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // Asked to close, Chromium ends its children and stops writing to the profile.
        if self.commands.write_all(b"{\"id\":0,\"method\":\"Browser.close\"}\0").is_ok() {
            while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        }
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
