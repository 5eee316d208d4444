//! [`Browser`]: a report opened in headless Chromium, which tests drive over its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::gradebook::Gradebook;
use crate::results::Report;

/// Only so that a browser that hangs fails its test; nothing is measured.
const PATIENCE: Duration = Duration::from_secs(120);
const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
                     --disable-background-networking --disable-component-update --disable-sync \
                     --disable-dev-shm-usage --window-size=1360,900";
/// Chromium reads commands from descriptor 3 and answers on 4.
const WITH_PIPES: &str = r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null"#;

pub struct Browser {
    process: Child,
    commands: ChildStdin,
    messages: Receiver<Value>,
    last_id: u64,
    page: Option<Value>,
    has_loaded: bool,
    _folder: TempDir,
}

impl Browser {
    /// `None` unless `GRADER_TEST_ALL=1` asks for the slow tests.
    pub fn open(report: &Report) -> Option<Self> {
        Self::open_page(|file| super::write(&Gradebook::of(report), file))
    }

    pub fn open_page(write: impl FnOnce(&mut fs::File) -> std::io::Result<()>) -> Option<Self> {
        if env::var_os("GRADER_TEST_ALL").is_none() {
            // Unlike `eprintln!`, this is not captured by the test runner.
            let test = thread::current().name().unwrap_or("a browser test").to_owned();
            writeln!(std::io::stderr(), "skipped: {test} needs GRADER_TEST_ALL=1, since it is slow").unwrap();
            return None;
        }
        let chromium = find_chromium().expect("chromium is on PATH");
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("report.html");
        write(&mut fs::File::create(&file).unwrap()).unwrap();

        let mut browser = Self::start(chromium, folder);
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached =
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.page = Some(attached["sessionId"].take());
        for domain in ["Page", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.has_loaded = false;
        browser.call("Page.navigate", json!({"url": format!("file://{}", file.display())}));
        while !browser.has_loaded {
            browser.receive();
        }
        Some(browser)
    }

    fn start(chromium: PathBuf, folder: TempDir) -> Self {
        let mut process = Command::new("sh")
            .args(["-c", WITH_PIPES, "sh"])
            .arg(chromium)
            .args(FLAGS.split_whitespace())
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (commands, answers) = (process.stdin.take().unwrap(), process.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            let mut answers = BufReader::new(answers).split(0).map_while(Result::ok);
            answers.try_for_each(|bytes| sender.send(serde_json::from_slice(&bytes).unwrap_or_default()))
        });
        Self { process, commands, messages, last_id: 0, page: None, has_loaded: false, _folder: folder }
    }

    /// Any error in the page, or any request that its policy blocks, fails the test.
    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).expect("chromium stopped answering");
        self.has_loaded |= message["method"] == "Page.loadEventFired";
        let is_error =
            message["method"] == "Runtime.exceptionThrown" || message["params"]["entry"]["level"] == "error";
        assert!(!is_error && message["error"].is_null(), "{message}");
        message
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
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

    /// The value of a script, once the page has dealt with what happened before.
    pub fn eval(&mut self, script: &str) -> Value {
        let settled = format!(
            "new Promise(done => requestAnimationFrame(() => setTimeout(done))).then(() => {script})"
        );
        let params = json!({"expression": settled, "awaitPromise": true, "returnByValue": true});
        let mut answer = self.call("Runtime.evaluate", params);
        assert!(answer["exceptionDetails"].is_null(), "{script}: {answer}");
        answer["result"]["value"].take()
    }

    /// The text of each element that matches a CSS selector.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let script = format!("[...document.querySelectorAll({selector:?})].map(node => node.textContent)");
        serde_json::from_value(self.eval(&script)).unwrap()
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.texts(selector).concat()
    }

    /// Clicks with the mouse, so an element that is covered or out of reach is not hit.
    pub fn click(&mut self, selector: &str) {
        let place = self.eval(&format!(
            "{{ const node = document.querySelector({selector:?});
                node.scrollIntoView({{block: 'center', inline: 'center'}});
                const box = node.getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2]; }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event =
                json!({"type": kind, "x": place[0], "y": place[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Presses named keys, or single characters, with spaces between them.
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            let (code, text) = match key {
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                "Escape" => (27, ""),
                "ArrowRight" => (39, ""),
                "ArrowDown" => (40, ""),
                character => (0, character),
            };
            for kind in ["keyDown", "keyUp"] {
                let event = json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code});
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Asked to close, Chromium ends its children and stops writing to the profile.
        if self.commands.write_all(b"{\"id\":0,\"method\":\"Browser.close\"}\0").is_ok() {
            while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        }
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn find_chromium() -> Option<PathBuf> {
    let names = ["chromium", "chromium-browser", "google-chrome"];
    let path = env::var_os("PATH")?;
    env::split_paths(&path).flat_map(|folder| names.map(|name| folder.join(name))).find(|file| file.is_file())
}
