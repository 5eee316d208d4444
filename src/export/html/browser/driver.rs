//! [`Driver`]: what each browser does in its own protocol.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

/// Only so that a browser that hangs fails its test; nothing is measured.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub trait Driver {
    fn call(&mut self, method: &str, params: Value) -> Value;
    /// Returns once the page has loaded.
    fn visit(&mut self, address: &str);
    fn reload(&mut self);
    fn resize(&mut self, width: u32, height: u32);
    fn allow_failed_requests(&mut self);
    fn eval(&mut self, promise: &str) -> Value;
    fn click(&mut self, x: f64, y: f64);
    fn enter(&mut self, text: &str);
    fn press(&mut self, held: &[Key], key: Key);
}

#[derive(Clone, Copy)]
pub struct Key<'a> {
    /// As in a page's `KeyboardEvent.key`.
    pub name: &'a str,
    /// What it types.
    pub text: &'a str,
    /// Chromium acts on this, which is Windows' virtual key code.
    pub code: u8,
    /// The character that stands for it in WebDriver.
    pub character: char,
}

impl<'a> Key<'a> {
    pub fn named(name: &'a str) -> Self {
        let silent = |code, character| Self { name, text: "", code, character };
        match name {
            "Backspace" => silent(8, '\u{E003}'),
            "Tab" => silent(9, '\u{E004}'),
            "Enter" => Self { text: "\r", ..silent(13, '\u{E006}') },
            "Shift" => silent(16, '\u{E008}'),
            "Control" => silent(17, '\u{E009}'),
            "Alt" => silent(18, '\u{E00A}'),
            "Escape" => silent(27, '\u{E00C}'),
            "Space" => Self { name: " ", text: " ", code: 32, character: ' ' },
            "PageUp" => silent(33, '\u{E00E}'),
            "PageDown" => silent(34, '\u{E00F}'),
            "End" => silent(35, '\u{E010}'),
            "Home" => silent(36, '\u{E011}'),
            "ArrowLeft" => silent(37, '\u{E012}'),
            "ArrowUp" => silent(38, '\u{E013}'),
            "ArrowRight" => silent(39, '\u{E014}'),
            "ArrowDown" => silent(40, '\u{E015}'),
            "Delete" => silent(46, '\u{E017}'),
            _ => Self { name, text: name, code: 0, character: name.parse().expect("no key has this name") },
        }
    }
}

pub fn find_program(names: &[&str]) -> PathBuf {
    let path = env::var_os("PATH").unwrap_or_default();
    let mut files =
        env::split_paths(&path).flat_map(|folder| names.iter().map(move |name| folder.join(name)));
    files.find(|file| file.is_file()).unwrap_or_else(|| panic!("this needs {} on the PATH", names[0]))
}
