//! [`Browser`]: a page opened in headless Chromium or Firefox, which the tests and the benchmark drive.
//!
//! Any error in the page, or any request that its policy blocks, fails the test.

mod chromium;
mod driver;
mod firefox;

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use self::chromium::Chromium;
use self::driver::{Driver, Key};
use self::firefox::Firefox;

pub struct Browser {
    /// It comes first, so that the browser ends before its folder is removed.
    driver: Box<dyn Driver>,
    folder: TempDir,
}

impl Browser {
    /// Chromium, with the page that `write` makes.
    pub fn open(write: impl FnOnce(&mut fs::File) -> std::io::Result<()>) -> Self {
        Self::blank().showing(write)
    }

    /// Chromium, without a page.
    pub fn blank() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { driver: Box::new(Chromium::start(&folder.path().join("profile"))), folder }
    }

    /// Firefox, without a page.
    pub fn firefox() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { driver: Box::new(Firefox::start(&folder.path().join("profile"))), folder }
    }

    pub fn showing(mut self, write: impl FnOnce(&mut fs::File) -> std::io::Result<()>) -> Self {
        self.show(write);
        self
    }

    /// Leaves the open page for the one that `write` makes.
    pub fn show(&mut self, write: impl FnOnce(&mut fs::File) -> std::io::Result<()>) {
        let file = tempfile::Builder::new().suffix(".html").tempfile_in(self.folder.path());
        let (mut file, path) = file.unwrap().keep().unwrap();
        write(&mut file).unwrap();
        self.visit(&path, "");
    }

    /// In Firefox the size includes the window's own bars.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.driver.resize(width, height);
    }

    /// Loads a file other than the one that is open.
    pub fn visit(&mut self, file: &Path, fragment: &str) {
        self.visit_address(&format!("file://{}{fragment}", file.display()));
    }

    /// Loads an address that differs from the present one in more than its fragment.
    pub fn visit_address(&mut self, address: &str) {
        self.driver.visit(address);
    }

    pub fn reload(&mut self) {
        self.driver.reload();
    }

    /// From now on a request may fail, as it must once its server has stopped.
    pub fn allow_failed_requests(&mut self) {
        self.driver.allow_failed_requests();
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

    /// A phone's screen, 360 pixels wide, in dark mode. Only Chromium has it.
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

    /// A command in the browser's own protocol, which is Chromium's DevTools or Firefox's Marionette.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.driver.call(method, params)
    }

    /// The value of a script, once the page has dealt with what happened before.
    /// In Firefox it cannot name what the page's scripts declare with `const`, `let` or `class`.
    pub fn eval(&mut self, script: &str) -> Value {
        let settled = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))";
        self.driver.eval(&format!("{settled}.then(() => {script})"))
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
        self.driver.click(place[0].as_f64().unwrap(), place[1].as_f64().unwrap());
    }

    /// Types into the focused field, in place of what is selected there.
    pub fn enter(&mut self, text: &str) {
        self.driver.enter(text);
    }

    /// Presses named keys, or single characters, with spaces between them: `j Space Shift+ArrowDown Control+Enter`.
    pub fn press(&mut self, keys: &str) {
        for chord in keys.split(' ') {
            let mut held = Vec::new();
            let mut rest = chord;
            while let Some((modifier, after)) = rest.split_once('+').filter(|_| rest != "+") {
                held.push(Key::named(modifier));
                rest = after;
            }
            self.driver.press(&held, Key::named(rest));
        }
    }
}
