//! [`Browser`]: a page opened in headless Chromium, which the tests and the benchmark drive over its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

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
    folder: TempDir,
}

impl Browser {
    pub fn open(write: impl FnOnce(&mut fs::File) -> std::io::Result<()>) -> Self {
        let mut browser = Self::blank();
        let file = browser.folder.path().join("page.html");
        write(&mut fs::File::create(&file).unwrap()).unwrap();
        browser.visit(&file, "");
        browser
    }

    pub fn blank() -> Self {
        let chromium = find_chromium().expect("this needs Chromium on the PATH");
        let mut browser = Self::start(chromium, tempfile::tempdir().unwrap());
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached =
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.page = Some(attached["sessionId"].take());
        for domain in ["Page", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    /// Loads a file other than the one that is open.
    pub fn visit(&mut self, file: &Path, fragment: &str) {
        self.load("Page.navigate", json!({"url": format!("file://{}{fragment}", file.display())}));
    }

    pub fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    fn load(&mut self, method: &str, params: Value) {
        self.has_loaded = false;
        self.call(method, params);
        while !self.has_loaded {
            self.receive();
        }
    }

    /// Follows a link to another view of the same page.
    pub fn go_to(&mut self, fragment: &str) {
        self.change_address(&format!("location.hash = {fragment:?}"));
    }

    pub fn back(&mut self) {
        self.change_address("history.back()");
    }

    fn change_address(&mut self, script: &str) {
        self.eval(&format!(
            "new Promise(done => {{ addEventListener('hashchange', () => done()); {script}; }})"
        ));
    }

    /// A phone's screen, 360 pixels wide, in dark mode.
    pub fn become_phone(&mut self) {
        let screen = json!({"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}),
        );
    }

    pub fn scrolls_sideways(&mut self) -> bool {
        self.eval("document.documentElement.scrollWidth > document.documentElement.clientWidth") == true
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
        Self { process, commands, messages, last_id: 0, page: None, has_loaded: false, folder }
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

    /// Types into the focused field, in place of what is selected there.
    pub fn enter(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Presses named keys, or single characters, with spaces between them.
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            let (code, text) = match key {
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                "Escape" => (27, ""),
                "PageDown" => (34, ""),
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
