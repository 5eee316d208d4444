use serde_json::{Value, json};

use super::super::browser::Browser;
use crate::builtin::rng::Rng;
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

macro_rules! in_both_browsers {
    ($($name:ident,)*) => {$(
        mod $name {
            #[test]
            #[ignore = "needs Chromium"]
            fn in_chromium() {
                super::$name(super::Browser::blank());
            }

            #[test]
            #[ignore = "needs Firefox"]
            fn in_firefox() {
                super::$name(super::Browser::firefox());
            }
        }
    )*};
}

in_both_browsers! {
    a_pair_opens_at_its_first_passage_and_a_passage_lines_up,
    a_pair_is_reached_by_keyboard_and_bookmarked,
    a_search_means_one_student_and_holds_for_next,
    a_cut_ranking_keeps_each_closest_pair_and_links_its_rings,
}

/// Lines that differ in shape and wording from one seed to the next.
fn made_up(seed: u64, lines: usize) -> String {
    let mut rng = Rng::new(&[seed]);
    let line = |_| {
        let terms =
            (0..8).map(|_| format!("{} v{} ", ["+", "-", "*", "/", "%", "&"][rng.below(6)], rng.below(500)));
        format!("x = 1 {}\n", String::from_iter(terms))
    };
    (0..lines).map(line).collect()
}

/// The students are s1 to s100, and only five pairs are asked for. Three of those are the ring of s1, s10 and s100.
/// The same short program from s98 and s99 lies further down, and s9 has nothing in common with anyone.
fn open_large(browser: Browser) -> Browser {
    let program = |number: u64| {
        let text = match number {
            1 | 10 | 100 => made_up(1, 20),
            2 | 20 => made_up(2, 20) + &made_up(1000 + number, 2),
            3 | 30 => made_up(3, 20) + &made_up(1000 + number, 4),
            4 | 40 => made_up(4, 20) + &made_up(1000 + number, 6),
            9 => "while True: pass\n".into(),
            98 | 99 => "print(1 if x else 2)\n".into(),
            _ => made_up(number, 20),
        };
        let name = match number {
            1 => "Ada Quill",
            10 => "Bo Tinker",
            _ => "",
        };
        let files = vec![File { name: "work.py".into(), text }];
        Program { authors: vec![format!("s{number}")], name: name.into(), group: None, against: None, files }
    };
    let class = Class {
        problem: String::new(),
        programs: (1..=100).map(program).collect(),
        starter: Starter::default(),
    };
    browser.showing(|file| super::write(&survey(vec![class], Some(5)), file))
}

fn open(browser: Browser) -> Browser {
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
    browser.showing(|file| super::write(&survey(vec![class], None), file))
}

/// How far the first mark on the right lies below the first on the left.
const GAP: &str = "{ const [left, right] = [...document.querySelectorAll('.source')]
    .map(side => side.querySelector('mark').getBoundingClientRect().top); return Math.abs(right - left); }";

/// The contrast of grey code with its background, as WCAG measures it.
const CONTRAST: &str = "{ const style = selector => getComputedStyle(document.querySelector(selector));
    const light = colour => colour.match(/[0-9]+/g).slice(0, 3).map(part => ((part / 255 + 0.055) / 1.055) ** 2.4)
        .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0.05);
    const ratio = light(style('.common').color) / light(style('.source').backgroundColor);
    return Math.max(ratio, 1 / ratio) * style('.common').opacity; }";

const LISTED: &str = ".pairs tbody tr:not([hidden]) a";

fn gap(page: &mut Browser) -> f64 {
    page.eval(GAP).as_f64().unwrap()
}

fn focused(page: &mut Browser) -> Value {
    page.eval("document.activeElement.id || document.activeElement.textContent")
}

fn search(page: &mut Browser, text: &str) -> Vec<String> {
    page.eval("document.activeElement.blur()");
    page.press("/");
    page.enter(text);
    page.texts(LISTED)
}

fn a_pair_opens_at_its_first_passage_and_a_passage_lines_up(browser: Browser) {
    let mut page = open(browser);
    assert_eq!(page.texts(LISTED), ["ada & <b> and bo", "cleo and dov"]);
    assert_has(&page.text("body"), &["not proof"]);
    assert_eq!(page.texts(".little .note"), ["too little to tell"]);
    assert!(page.texts("#cut").is_empty());
    page.click(".pairs a");
    let marked = page.texts(".source mark");
    assert_eq!(marked.join("\n") + "\n", copied().repeat(2));
    assert_eq!(page.texts(".source .common").join("\n") + "\n", STARTER.repeat(2));
    assert_eq!(page.eval("document.querySelectorAll('img, b').length"), 0);
    assert!(page.eval(CONTRAST).as_f64().unwrap() >= 4.5);
    assert!(gap(&mut page) < 100.0);

    let scroll_to_top = "document.querySelectorAll('.source').forEach(side => side.scrollTop = 0)";
    page.eval(scroll_to_top);
    assert!(gap(&mut page) > 500.0);
    page.click(".source mark");
    assert!(gap(&mut page) < 2.0);
    page.eval(scroll_to_top);
    page.press("Space");
    assert!(gap(&mut page) < 2.0);

    let over_the_name =
        "{ const side = document.querySelector('.source'); side.scrollIntoView(); side.scrollTop = 30;
        const box = side.querySelector('.common').getBoundingClientRect();
        return document.elementFromPoint(box.x + 5, box.y + box.height / 2).tagName; }";
    assert_eq!(page.eval(over_the_name), "H3");
}

fn a_pair_is_reached_by_keyboard_and_bookmarked(browser: Browser) {
    let mut page = open(browser);
    page.press("/ c l e Tab Space");
    assert_eq!(page.eval("location.hash"), "#a=cleo&b=dov&find=cle");
    page.back();
    assert_eq!(focused(&mut page), "cleo and dov");
    page.press("Enter");
    assert_eq!(focused(&mut page), "Rank 2");
    page.press("/");
    assert_eq!(focused(&mut page), "search");
    page.reload();
    assert_eq!(page.texts(LISTED), ["cleo and dov"]);
    for address in ["#a=ada+%26+%3Cb%3E&b=bo", "#a=bo&b=ada+%26+%3Cb%3E", "#b=bo&a=ada+%26+%3Cb%3E"] {
        page.go_to(address);
        assert_eq!(focused(&mut page), "Rank 1", "{address}");
    }
    page.go_to("#a=nobody&b=bo");
    assert_has(&page.text(".alert"), &["not among"]);
}

fn a_search_means_one_student_and_holds_for_next(browser: Browser) {
    let mut page = open_large(browser);
    for text in ["s1", "S1", "quill ada"] {
        assert_eq!(search(&mut page, text)[..2], ["s1 Ada Quill and s10 Bo Tinker", "s1 Ada Quill and s100"]);
        assert!(page.texts(LISTED).iter().all(|pair| pair.starts_with("s1 ")), "{text}");
    }
    assert!(search(&mut page, "ada tinker").is_empty());
    assert_has(&page.text("#found"), &["No program"]);
    assert!(search(&mut page, "s9").is_empty());
    assert_has(&page.text("#found"), &["no pair"]);

    search(&mut page, "s10");
    page.press("Tab Enter");
    assert_eq!(page.texts("nav a"), ["Pairs of “s10”", "Next"]);
    page.click("nav a:last-child");
    assert_eq!(page.eval("location.hash"), "#a=s10&b=s100&find=s10");
    page.click("nav a:nth-child(2)");
    assert_eq!(page.eval("location.hash"), "#a=s1&b=s10&find=s10");
}

fn a_cut_ranking_keeps_each_closest_pair_and_links_its_rings(browser: Browser) {
    let mut page = open_large(browser);
    assert_has(&page.text("#cut"), &["stops at 5 pairs", "--top 0"]);
    let listed = page.texts(LISTED).join(" ");
    let is_listed = |number: &u32| listed.split(' ').any(|word| word == format!("s{number}"));
    assert_eq!(Vec::from_iter((1..=100).filter(|number| !is_listed(number))), [9]);

    let bars =
        page.eval("[...document.querySelectorAll('.histogram rect')].map(bar => bar.getBBox().height)");
    for similarity in page.texts(".pairs tbody tr:nth-child(-n+6) td:nth-child(3)") {
        let bar = ((similarity.parse::<f64>().unwrap() * 20.0) as usize).min(19);
        assert!(bars[bar].as_f64().unwrap() >= 4.0, "{similarity} in {bars}");
    }

    assert_eq!(page.texts("#rings a"), ["s1 Ada Quill", "s10 Bo Tinker", "s100"]);
    page.click("#rings a:last-of-type");
    assert!(page.texts(LISTED).iter().all(|pair| pair.ends_with(" s100")));
    assert_eq!(focused(&mut page), "search");
    page.back();
    assert_eq!(focused(&mut page), "s100");

    assert_eq!(search(&mut page, "s99"), ["s98 and s99"]);
    page.press("Tab Enter");
    assert_has(&page.text(".summary"), &["closest pair", "similarity is 1.00"]);
    assert_eq!(page.texts(".source pre"), ["print(1 if x else 2)"; 2]);
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_fits_a_phone_and_prints_whole() {
    let mut page = open(Browser::blank());
    page.become_phone();
    assert!(!page.scrolls_sideways());
    assert_eq!(page.eval("document.querySelector('.note').getBoundingClientRect().right < innerWidth"), true);
    page.click(".pairs a");
    assert!(!page.scrolls_sideways());
    assert!(page.eval(CONTRAST).as_f64().unwrap() >= 4.5);
    page.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    let is_whole =
        "[...document.querySelectorAll('.source')].every(side => side.scrollHeight <= side.clientHeight + 1)";
    assert_eq!(page.eval(is_whole), true);
}
