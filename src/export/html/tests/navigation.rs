//! Finding things: the address, the search, the filter, the keyboard, a phone and paper.

use serde_json::json;

use super::{Browser, cell, ids, open, show};
use crate::export::fixture::{self, assert_has};
use crate::verdict::Verdict;

pub fn the_address_holds_the_whole_view(page: &mut Browser) {
    show(page, &fixture::class());
    page.press("/ Tab Tab ArrowDown Tab Tab ArrowRight Enter");
    assert_eq!(ids(page), ["s4", "s2", "s3", "s5"]);
    page.click("#tabs a:nth-child(2)");
    assert_eq!(ids(page), ["s3", "s4", "s2", "s5"]);
    page.press("/ b o");
    page.click(&cell(1, 9));
    let address = "#problem=fire&find=bo&filter=failed&sort=score&student=s2&on=fire&test=secret%2Fspiral";
    assert_eq!(page.eval("location.hash"), address);

    page.reload();
    assert_has(&page.text("dialog[open]"), &["Bo Thistledown", "TLE secret/spiral", "Total 150 of 200"]);
    assert_eq!(page.eval("document.title"), "Bo Thistledown on fire · Grading report");
    let controls = "[search.value, filter.value, document.querySelector('[aria-sort]').textContent]";
    assert_eq!(page.eval(controls), json!(["bo", "failed", "Score"]));
    page.back();
    assert!(page.texts("dialog[open]").is_empty() && ids(page) == ["s2"]);
    // The whole search is one step back.
    page.back();
    assert_eq!((page.eval(controls), ids(page).len()), (json!(["", "failed", "Score"]), 4));

    page.go_to("#student=s3&on=knights");
    page.click("dialog .tabs a");
    assert_has(&page.text("dialog[open] #run"), &["PE sample/1"]);
    page.reload();
    page.press("Escape");
    assert_eq!((page.texts("th:focus"), page.eval("location.hash")), (vec!["s3 林小蟲".into()], json!("")));

    page.go_to("#student=nobody&page=99&sort=nothing");
    assert_has(&page.text("#lost"), &["nobody"]);
    assert_eq!(ids(page).len(), 5);
}

pub fn a_student_is_found_however_the_name_is_typed(page: &mut Browser) {
    let names = [
        "Pat O’Brien",
        "Søren Kvist",
        "Łukasz Nowy",
        "Uwe Weiß",
        "山田太郎",
        "José Müller",
        "Lina Oliver",
        "Mei Li",
        "Team S4",
    ];
    let mut report = fixture::large(40, 10);
    for (student, name) in report.students.iter_mut().zip(names) {
        student.name = name.into();
    }
    for student in &mut report.students {
        student.email = Some(format!("u.{}@lisbon.example", student.id));
    }
    show(page, &report);
    for (typed, found) in [
        ("O'Brien", &["s1"][..]),
        ("obrien", &["s1"]),
        ("Brien", &["s1"]),
        ("Soren", &["s2"]),
        ("lukasz", &["s3"]),
        ("WEISS", &["s4"]),
        ("山田 太郎", &["s5"]),
        ("Müller, José", &["s6"]),
        ("mueller", &["s6"]),
        ("Li", &["s8", "s7"]),
        ("u.s12@lisbon.example", &["s12"]),
        ("s4", &["s4", "s9", "s40"]),
        ("segmentation", &[]),
    ] {
        page.eval("search.select()");
        page.enter(typed);
        assert_eq!(ids(page), found, "{typed}");
    }
    page.press("Tab ArrowDown");
    let crashed = report.results.iter().filter(|row| row.grading.verdict == Verdict::Rte);
    let crashed: Vec<_> = crashed.map(|row| row.student.clone()).collect();
    assert!(!crashed.is_empty() && ids(page) == crashed);

    page.go_to("#find=s4&sort=student&order=descending");
    assert_eq!(ids(page), ["s40", "s9", "s4"]);
    page.eval("search.focus()");
    page.press("Enter");
    assert_has(&page.text("#detail-title"), &["Uwe Weiß"]);
}

pub fn a_filter_looks_at_every_run_and_at_what_else_sets_a_row_apart(page: &mut Browser) {
    let mut report = fixture::class();
    report.results[4].grading.has_memory_error = true;
    show(page, &report);
    assert_has(&page.text("#filter"), &["TLE: time limit exceeded (2)", "Has a counterexample (1)"]);
    for (filter, found) in [
        ("TLE", &["s2", "s3"][..]),
        ("changed", &["s2"]),
        ("counterexample", &["s2"]),
        ("memory+error", &["s3"]),
        ("unknown", &["s3", "s5"]),
        ("overridden", &["s4"]),
    ] {
        page.go_to(&format!("#filter={filter}"));
        assert_eq!(ids(page), found, "{filter}");
    }
}

pub fn the_keyboard_alone_reaches_every_student_and_all_of_a_dialog(page: &mut Browser) {
    let mut report = fixture::large(1000, 100);
    report.sources.values_mut().for_each(|source| *source = source.repeat(60));
    show(page, &report);
    page.press("Tab Tab Enter");
    assert_eq!(page.text("output"), "1–20 of 1000");
    assert_eq!(page.texts("td.mark").len(), 20 * 100);

    page.eval("document.querySelector('.scroll').scrollTop = 100");
    page.press("/ Tab Tab Tab Tab Tab Enter");
    assert_eq!((&*ids(page)[0], page.text(":focus")), ("s21", "Next".into()));
    assert_eq!(page.eval("document.querySelector('.scroll').scrollTop"), 0);
    page.press("Tab PageDown PageDown ArrowDown");
    assert_eq!(page.text(":focus"), "s41 Pupil 41");
    page.go_to("#problem=sum&page=49");
    page.press("/ Tab Tab Tab Tab Tab Enter Enter");
    assert_eq!([page.text("output"), page.text(":focus")], ["981–1000 of 1000", "Next"]);

    page.press("/ s 9 9 9 Enter");
    let first = page.text("dialog[open] #run h3");
    page.press("PageDown");
    let scrolled = "new Promise(done => { const body = document.querySelector('.detail-body');
        if (body.scrollTop > 0) done(true); else body.onscroll = () => done(true); })";
    assert_eq!(page.eval(scrolled), true);
    page.press("Tab ArrowDown");
    assert_ne!(page.text("dialog[open] #run h3"), first);
    page.press("Escape");
    assert_eq!(page.texts("dialog[open], :focus"), ["s999 Pupil 999"]);
}

#[test]
#[ignore = "needs Chromium"]
fn paper_gets_every_row() {
    let mut page = open(&fixture::large(300, 4));
    page.eval(
        "addEventListener('beforeprint', () => window.printed = document.querySelector('tbody').rows.length)",
    );
    page.call("Page.printToPDF", json!({"pageRanges": "1"}));
    assert_eq!((page.eval("window.printed"), ids(&mut page).len()), (json!(300), 100));
}

#[test]
#[ignore = "needs Chromium"]
fn a_phone_in_dark_mode_shows_scores_and_labels_whole() {
    let mut page = open(&fixture::class());
    page.become_phone();
    assert_eq!(page.eval("getComputedStyle(document.body).backgroundColor"), "rgb(17, 21, 28)");
    let is_in_sight = |selector: &str| {
        format!(
            "{{ const boxes = [...document.querySelectorAll({selector:?})].map(node => node.getBoundingClientRect());
               return boxes.length > 0 && boxes.every(box => box.left >= 0 && box.right <= 345 && box.height >= 11) }}"
        )
    };
    for (address, selector) in [
        ("#sort=score", ".total, .score"),
        ("#problem=fire", ".plot text:not(.minor), tbody tr > :nth-child(2)"),
        ("#student=s2&on=fire", "dialog .diff mark, dialog .tabs a"),
    ] {
        page.go_to(address);
        assert!(page.eval(&is_in_sight(selector)) == true && !page.scrolls_sideways(), "{address}");
    }
}
