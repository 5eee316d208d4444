use serde_json::json;

use super::super::browser::Browser;
use crate::export::fixture::assert_has;
use crate::similarity::{Class, File, Program, Starter, survey};

const STARTER: &str = "def given(a, b):\n    return [a * n for n in range(b) if n % 2]\n";
const MARKUP: &str = "</script><img src=x onerror=alert(1)>";

/// Its letters take one, two and four bytes, and it is long enough to scroll.
fn copied() -> String {
    let step =
        |n: usize| format!("é{n} = f('😀{MARKUP}'{}) {} {n}\n", ", 1".repeat(n % 7), ["+", "-", "*"][n % 3]);
    (0..90).map(step).collect()
}

fn open() -> Browser {
    let file = |text: String| vec![File { name: format!("{MARKUP}.py"), text }];
    let program = |(id, text): (&str, String)| Program {
        authors: vec![id.into()],
        name: String::new(),
        group: None,
        against: None,
        files: file(format!("{STARTER}{text}")),
    };
    let texts = [
        ("ada & <b>", format!("# Mine\n{}", copied())),
        ("bo", "while True: pass\n".repeat(80) + &copied()),
        ("cleo", "print(1 if x else 2)\n".into()),
        ("dov", "print(1 if x else 2)\n".into()),
    ];
    let mut starter = Starter::default();
    starter.add(&file(STARTER.into()));
    let class = Class { problem: String::new(), programs: texts.map(program).into(), starter };
    Browser::open(|file| super::write(&survey(vec![class], None), file))
}

/// How far the first mark on the right lies below the first on the left.
const GAP: &str = "{ const [left, right] = [...document.querySelectorAll('.source')]
    .map(side => side.querySelector('mark').getBoundingClientRect().top); return Math.abs(right - left); }";

#[test]
#[ignore = "needs Chromium"]
fn a_pair_opens_side_by_side_and_a_click_lines_a_passage_up() {
    let mut page = open();
    assert_eq!(page.texts(".pairs tbody th"), ["ada & <b> and bo", "cleo and dov"]);
    assert_has(&page.text("body"), &["not proof", "too little to tell"]);
    page.click(".pairs a");
    let marked = page.texts(".source mark");
    assert_eq!(marked.join("\n") + "\n", copied().repeat(2));
    assert_eq!(page.texts(".source .common").join("\n") + "\n", STARTER.repeat(2));
    assert_eq!(page.eval("document.querySelectorAll('img, b').length"), 0);
    assert!(page.eval(GAP).as_f64().unwrap() > 500.0);
    page.click(".source mark");
    assert!(page.eval(GAP).as_f64().unwrap() < 2.0);
}

#[test]
#[ignore = "needs Chromium"]
fn a_pair_can_be_reached_by_keyboard_bookmarked_and_printed() {
    let mut page = open();
    page.press("Tab c l e Tab Enter");
    assert_eq!(page.eval("location.hash"), "#a=cleo&b=dov&find=cle");
    page.back();
    page.reload();
    assert_eq!(page.texts(".pairs tbody tr:not([hidden]) th"), ["cleo and dov"]);
    page.become_phone();
    assert!(!page.scrolls_sideways());
    page.go_to("#a=ada+%26+%3Cb%3E&b=bo");
    assert!(!page.scrolls_sideways());
    assert_has(&page.text("main"), &["Rank 1"]);
    page.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    let is_whole =
        "[...document.querySelectorAll('.source')].every(side => side.scrollHeight <= side.clientHeight + 1)";
    assert_eq!(page.eval(is_whole), true);
    page.go_to("#a=nobody&b=bo");
    assert_has(&page.text(".alert"), &["not among"]);
}
