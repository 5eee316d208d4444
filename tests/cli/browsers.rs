//! Both browsers take the same keys on a page from loopback, and both fail a test whose page has an error.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use serde_json::json;

use crate::browser::Browser;

const PAGE: &str = r#"<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<meta http-equiv="Content-Security-Policy" content="connect-src 'none'">
<textarea autofocus></textarea><p></p>
<script>
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.ctrlKey) document.querySelector("p").append("sent");
  if (event.key === "!") throw new Error("planted");
  if (event.key === "?") fetch("/blocked").catch(() => {});
});
</script>"#;

/// The address of a server that lives as long as the tests do.
fn serve() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().map_while(Result::ok) {
            // A browser may open a connection that it never uses.
            thread::spawn(move || {
                BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
                write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{PAGE}")
            });
        }
    });
    address
}

fn check(start: fn() -> Browser) {
    for (key, error) in [("!", "planted"), ("?", "connect-src")] {
        let mut page = start();
        page.visit_address(&serve());
        page.click("textarea");
        page.enter("é\nb");
        page.press("Space + x y Shift+ArrowLeft Shift+ArrowLeft Backspace Z Control+Enter");
        assert_eq!(page.eval("document.querySelector('textarea').value"), json!("é\nb +Z"));
        assert_eq!(page.texts("p"), ["sent"]);
        page.reload();
        assert_eq!(page.texts("p"), [""]);

        let failure = catch_unwind(AssertUnwindSafe(|| {
            page.press(key);
            // The error reaches the console a moment after the key.
            (0..200).for_each(|_| drop(page.eval("0")));
        }));
        let message = failure.unwrap_err().downcast::<String>().unwrap();
        assert!(message.contains(error), "{message}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn chromium_is_driven_by_keys_and_its_errors_are_seen() {
    check(Browser::blank);
}

#[test]
#[ignore = "needs Firefox"]
fn firefox_is_driven_by_keys_and_its_errors_are_seen() {
    check(Browser::firefox);
}
