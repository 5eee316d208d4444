use super::browser::Browser;
use crate::export::fixture::{self, assert_has};

const STUDENTS: &str = ".results tbody tr:not(.solution) th";

fn ids(page: &mut Browser) -> Vec<String> {
    page.texts(STUDENTS).iter().map(|text| text.split(' ').next().unwrap().to_owned()).collect()
}

fn cell(row: usize, column: usize) -> String {
    format!(".results tbody tr:nth-child({row}) > :nth-child({column})")
}

#[test]
fn clicks_lead_from_the_overview_to_a_diff() {
    let Some(mut page) = Browser::open(&fixture::class()) else { return };
    assert_eq!(page.texts(".total"), ["200", "150", "75", "40", "?"]);
    let text = page.text("main");
    assert_has(&text, &[fixture::HINT, "notes.docx", "CRLF", "same bytes", "? -> 50", "MISSING"]);
    page.click(&cell(4, 2));
    assert_has(&page.text("dialog[open]"), &["expected ';'", "marked by reading", "int main()"]);
    page.click("dialog header button");

    page.click("nav a[href='#problem-1']");
    assert_eq!(page.texts(".percent"), ["66", "100", "50", "50"]);
    assert_has(&page.text(".solution"), &["builtin:fire/two-pass"]);
    assert_eq!(page.texts(".plot path").len(), 5);
    page.click(&cell(2, 8));
    assert_eq!(page.texts("#run .diff mark"), ["31337", "IMPOSSIBLE"]);
    assert_has(&page.text("dialog[open]"), &["#.JF.#", "queue size 0", "Counterexample", fixture::HINT]);
    page.press("Escape");
    page.click(".plot path.WA");
    assert_has(&page.text("dialog[open] #run"), &["secret/spiral", "measured again"]);
    page.press("Escape");

    page.click("nav a[href='#setup']");
    assert_has(&page.text("main"), &["Abacus 9000", "g++ -O2"]);
}

#[test]
fn the_keyboard_alone_searches_filters_sorts_and_opens() {
    let Some(mut page) = Browser::open(&fixture::class()) else { return };
    page.press("/ Tab Tab ArrowRight ArrowRight ArrowRight Enter");
    assert_eq!(ids(&mut page), ["s4", "s3", "s2", "s1", "s5"]);
    page.press("Enter");
    assert_eq!(ids(&mut page), ["s1", "s2", "s3", "s4", "s5"]);

    page.press("/ Tab ArrowDown");
    assert_eq!(ids(&mut page), ["s2", "s3", "s4", "s5"]);
    page.press("/ T h í s t");
    assert_eq!(ids(&mut page), ["s2"]);

    page.press("Tab Tab ArrowDown Enter");
    assert_has(&page.text("dialog[open] #run"), &["secret/mixed"]);
    page.press("ArrowDown");
    assert_has(&page.text("dialog[open] #run"), &["secret/spiral"]);
    page.press("Escape");
    assert_eq!(page.texts("dialog[open], td:focus"), ["150"]);
}

#[test]
fn hostile_text_stays_text() {
    let Some(mut page) = Browser::open(&fixture::hostile()) else { return };
    assert_has(&page.text("#alert"), &["without a sandbox"]);
    let check = |page: &mut Browser, part: &str| {
        let text = page.text(part);
        assert_has(&text, &["</script><script>window.broken=1</script><img", "\\x1B[2J\\x07\\u{202E}"]);
        let harm = page.eval("[window.broken, document.images.length, document.scripts.length]");
        assert_eq!(harm.to_string(), "[null,0,2]");
    };
    check(&mut page, "main");
    page.click("nav a[href='#problem-1']");
    check(&mut page, "main");
    page.click(&cell(2, 8));
    check(&mut page, "dialog[open] .diff");
}

#[test]
fn a_thousand_students_are_shown_a_page_at_a_time() {
    let Some(mut page) = Browser::open(&fixture::large(1000, 100)) else { return };
    page.click("nav a[href='#problem-1']");
    assert_eq!(page.text("output"), "1–50 of 1000");
    assert_eq!(page.texts("td.mark").len(), 50 * 100);
    page.click("#next");
    assert_eq!(ids(&mut page)[0], "s51");
    page.press("/ s 9 9 9");
    assert_eq!(ids(&mut page), ["s999"]);
}

#[test]
fn a_verification_shows_solutions_in_place_of_students() {
    let Some(mut page) = Browser::open(&fixture::verification()) else { return };
    assert_has(&page.text(".tiles"), &["2 of 3 as expected"]);
    page.click(".tiles a");
    assert_eq!(ids(&mut page).len(), 3);
    let text = page.text("main");
    assert_has(&text, &["✗ expected time limit exceeded", "caught by only 1 test: secret/mixed"]);
}
