//! A search, a filter or a link leads to the very thing that it is about.

use serde_json::json;

use super::{Browser, cell, ids, show};
use crate::export::fixture::{self, assert_has, excerpt};
use crate::results::{Change, Detail, Entry, Excerpt, Report};

pub fn ids_that_begin_with_each_other_stay_apart(page: &mut Browser) {
    let mut report = fixture::large(100, 4);
    report.students[1].name = "Émile Zither".into();
    report.students[9].name = "abe Yarrow".into();
    report.students[99].name = "Fay Xylem".into();
    report.put_in_order();
    show(page, &report);
    for tab in ["#page=1", "#problem=sum"] {
        page.go_to(tab);
        assert_eq!(ids(page), Vec::from_iter((1..=100).map(|at| format!("s{at}"))));
        page.press("/ Tab Tab Tab ArrowDown");
        assert_eq!(ids(page)[..5], ["s10", "s2", "s100", "s1", "s3"]);
    }
    for (id, title) in [("s1", "s1 Pupil 1"), ("s10", "s10 abe Yarrow"), ("s100", "s100 Fay Xylem")] {
        page.press("/");
        page.enter(id);
        page.press("Enter");
        assert_eq!(page.text("dialog[open] #detail-title"), title);
        page.press("Escape");
        assert!(page.texts("dialog[open]").is_empty());
    }
}

pub fn the_match_is_opened_and_a_filter_follows_only_where_it_can_match(page: &mut Browser) {
    show(page, &fixture::class());
    for (address, problem, run) in [
        ("#filter=TLE&find=s3", "knights", "TLE secret/far"),
        ("#filter=MLE", "fire", "MLE secret/spiral"),
        ("#filter=stale", "knights", "TLE secret/far"),
        ("#in=messages&find=knights_old", "knights", "AC sample/1"),
        ("#in=messages&find=segmentation&filter=stranger", "knights", "RTE sample/1"),
        ("#in=messages&find=stopped&problem=fire", "fire", "TLE secret/spiral"),
    ] {
        page.go_to(address);
        page.click(&cell(1, 1));
        assert!(page.text("dialog[open] [aria-current]").starts_with(problem), "{address}");
        assert_has(&page.text("dialog[open] #run h3"), &[run]);
    }
    for (address, leading, expected) in [
        ("#filter=CE", "#tabs a:nth-child(2)", "#problem=fire&filter=CE"),
        ("#problem=fire&filter=WA", "#tabs a:nth-child(3)", "#problem=knights"),
        ("#filter=CE", ".tiles a:nth-child(2)", "#problem=knights"),
    ] {
        page.go_to(address);
        page.click(leading);
        assert_eq!(page.eval("location.hash"), expected);
    }
}

pub fn a_failure_shows_its_line_what_was_printed_and_where_its_diff_is_cut(page: &mut Browser) {
    let mut report = fixture::class();
    report.sources.insert("digest".into(), (1..=300).map(|at| format!("step({at});\r\n")).collect());
    let runs = &mut report.results[2].grading.tests;
    let detail = runs[2].detail.as_mut().unwrap();
    detail.stderr = "fire.cpp:200:9: runtime error: shift".into();
    detail.output.as_mut().unwrap().continues = true;
    runs[3].detail = Some(Box::new(Detail {
        part: Some("out.txt".into()),
        expected: Some(excerpt("7\n")),
        printed: Some(Excerpt { continues: true, ..excerpt("seven\n") }),
        ..Detail::default()
    }));
    show(page, &report);
    page.go_to("#student=s2&on=fire");
    assert_has(&page.text("#run"), &["fire.cpp, line 200 step(200);", "cut here: the output goes on"]);
    assert_eq!(page.texts(".named"), ["step(200);\n"]);
    assert!(!is_in_view(page, ".named"));
    // The second time, the address names the line already.
    for _ in 0..2 {
        page.click("#run .quoted-lines a");
        assert!(is_in_view(page, ".named"));
    }
    page.reload();
    assert!(is_in_view(page, ".named"));

    page.go_to("#student=s2&on=fire&test=secret/spiral");
    assert_has(&page.text("#run"), &["Printed on standard output (only the start)seven"]);
    assert!(page.texts(".quoted-lines").is_empty());
    page.go_to("#student=s3&on=fire");
    assert!(!page.text("#run").contains("cut here"));
    page.go_to("#student=s4&on=fire");
    assert_eq!(page.text(".quoted-lines"), "fire.cpp, line 4 step(4);");
}

/// s1 has a note on `style`, s4's mark there has changed, and s3 has an extension.
fn class_with_terms() -> Report {
    let mut report = fixture::class();
    let terms = json!({
        "name": "hw1", "timezone": "Europe/Lisbon", "due": "2031-03-01T12:00:00",
        "manual": [{"id": "style", "max_score": 20}], "dates": {"s3": {"due": "2031-03-08T12:00:00"}},
    });
    report.assignment = Some(serde_json::from_value(terms).unwrap());
    let entry = |student: &str, note: &str| Entry {
        student: student.into(),
        problem: "style".into(),
        score: Some(12.0),
        note: note.into(),
        ..Entry::default()
    };
    report.entries.extend([entry("s1", "cryptic names"), entry("s4", "")]);
    report.changes = vec![Change {
        student: "s4".into(),
        problem: "style".into(),
        before: Some(9.0),
        after: Some(12.0),
        under_override: false,
    }];
    report
}

pub fn what_the_teacher_entered_is_found_and_printed(page: &mut Browser) {
    show(page, &class_with_terms());
    assert_has(&page.text("#filter"), &["Has an extension (1)", "Has a note from the teacher (2)"]);
    assert_eq!([page.text(&cell(1, 5)), page.text(&cell(4, 5))], ["12 note", "12 changed"]);
    for (address, id, words) in [
        ("#filter=changed", "s4", "changed the mark from 9 to 12"),
        ("#filter=extension", "s3", "has an extension until"),
        ("#in=messages&find=cryptic", "s1", "cryptic names"),
    ] {
        page.go_to(address);
        assert_eq!(ids(page), [id]);
        page.click(&cell(1, 1));
        assert_has(&page.text("dialog[open] .detail-body"), &[words]);
    }
    page.go_to("#student=s2&on=knights");
    page.eval("dispatchEvent(new Event('beforeprint'))");
    assert_has(&page.text(".paper"), &["31337", "TLE secret/spiral", "knights_old", "not entered yet"]);
    page.eval("dispatchEvent(new Event('afterprint'))");
    assert!(page.texts(".paper").is_empty());
}

pub fn the_times_on_one_test_are_compared_across_the_class(page: &mut Browser) {
    let mut report = fixture::class();
    report.results[4].grading.tests[2].cpu_ms = 70.0;
    report.results[8].grading.tests[2].cpu_ms = 30.0;
    show(page, &report);
    page.go_to("#student=s2&on=fire&filter=WA");
    page.click(".compare a");
    assert_eq!(ids(page), ["s3", "s5", "s1", "s2", "s4"]);
    assert_eq!(page.texts("tbody tr > :nth-child(4)")[..5], ["70 ms", "30 ms", "4.5 ms", "4.5 ms", ""]);
    assert_has(&page.text("main"), &["secret/mixed against the time limit", "Bo Thistledown: WA, 4.5 ms"]);
    page.eval("timed.focus()");
    page.press("Home");
    assert_eq!(page.text(&cell(1, 4)), "1.1 s");
}

pub fn a_low_window_shows_what_a_search_finds(page: &mut Browser) {
    page.resize(1366, 640);
    let mut report = fixture::class();
    report.faults = vec!["a fault".into(); 2];
    show(page, &report);
    assert!(!is_in_view(page, "tbody tr:nth-child(5)"));
    page.press("/ s");
    assert!(is_in_view(page, "#search") && is_in_view(page, "tbody tr:nth-child(5)"));
    page.resize(1360, 900);
}

fn is_in_view(page: &mut Browser, selector: &str) -> bool {
    let script = format!(
        "{{ const box = document.querySelector({selector:?}).getBoundingClientRect();
            return box.top > -1 && box.bottom < innerHeight + 1 }}"
    );
    page.eval(&script) == true
}
