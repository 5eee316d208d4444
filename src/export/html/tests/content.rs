//! What the page says of a result, and that it says no more and no less than is true.

use super::{Browser, cell, ids, show};
use crate::export::fixture::{self, assert_has, excerpt};
use crate::notice::{Name, Notice};
use crate::results::Excerpt;

pub fn a_warning_has_its_name_and_leads_to_its_student(page: &mut Browser) {
    let mut report = fixture::class();
    report.warnings.push(Notice::new(Name::ReadTheCode, "look").in_problem("fire").about("s2", ""));
    show(page, &report);
    assert_has(&page.text(".warnings"), &["fire: look. 1 student: s2 [read-the-code] Open: Bo Thistledown"]);
    page.click(".warnings a");
    assert_has(&page.text("dialog[open]"), &["Bo Thistledown", fixture::HINT]);
}

pub fn clicks_lead_from_the_overview_to_a_diff(page: &mut Browser) {
    show(page, &fixture::class());
    assert_eq!(page.texts(".total"), ["200", "150", "?", "40", "?"]);
    let text = page.text("main");
    assert_has(&text, &[fixture::HINT, "notes.docx", "CRLF", "? -> 50", "MISSING"]);
    assert_has(
        &text,
        &["same bytes from Ada Quill, Bo Thistledown", "mean mark 53.8, leaving out 1 unknown mark"],
    );
    page.click(&cell(4, 3));
    assert_has(&page.text("dialog[open]"), &["expected ';'", "marked by reading", "int main()"]);
    page.click("#close");

    page.click(".tiles a");
    assert_eq!(page.texts(".percent"), ["66", "100", "50", "50"]);
    assert_eq!(page.texts(".groups th"), ["sample", "secret"]);
    assert_has(&page.text(".solution"), &["builtin:fire/two-pass"]);
    assert_eq!(page.texts(".plot path").len(), 5);
    page.click(&cell(2, 8));
    assert_eq!(page.texts("#run .diff mark"), ["31337", "IMPOSSIBLE"]);
    assert_has(&page.text("dialog[open]"), &["#.JF.#", "queue size 0", "Counterexample", fixture::HINT]);
    let command = "grader show --report '/course/my report' --part answer s2 fire secret/mixed";
    assert_eq!(page.texts(".command")[1], command);
    page.press("Escape");
    page.click(".plot path.WA");
    assert_has(&page.text("dialog[open] #run"), &["secret/spiral", "measured again", "holds no excerpt"]);
    page.press("Escape");

    page.click("#tabs a:last-child");
    assert_has(&page.text("main"), &["Abacus 9000", "g++ -O2"]);
}

pub fn a_stopped_runs_time_is_not_shown_as_measured(page: &mut Browser) {
    let mut report = fixture::class();
    let run = &mut report.results[2].grading.tests[3];
    run.was_stopped = true;
    let name = run.name.clone();
    show(page, &report);
    page.go_to("#problem=fire");
    assert_eq!(page.text(&cell(2, 4)), "over 1.1 s");
    assert!(!page.text(&cell(1, 4)).contains("over"));
    assert_has(&page.text(".plot"), &["over 1.1 s"]);
    page.go_to(&format!("#problem=fire&timed={name}"));
    assert_eq!(page.text(&cell(2, 4)), "over 1.1 s");
    page.go_to(&format!("#problem=fire&student=s2&test={name}"));
    assert_has(&page.text("#run"), &["CPU over 1.1 s of 1 s", "wall over 1.1 s"]);
}

pub fn the_failing_case_an_idle_run_and_long_test_names_are_shown_for_what_they_are(page: &mut Browser) {
    let mut report = fixture::class();
    let runs = &mut report.results[2].grading.tests;
    (runs[3].cpu_ms, runs[3].wall_ms) = (1.0, 3000.0);
    runs[2].detail.as_mut().unwrap().case = Some(17);
    show(page, &report);
    page.go_to("#problem=fire&student=s2");
    assert_has(&page.text("#run"), &["Input (only the start, which may not reach case 17)"]);
    assert_eq!(page.text(&cell(2, 4)), "idle 3 s");
    let left_of =
        |selector| format!("document.querySelector('.plot {selector}').getBoundingClientRect().left");
    assert_eq!(page.eval(&format!("{} > {}", left_of(".idle"), left_of("line.limit"))), true);

    let tests = &mut report.problems[0].tests;
    tests[2].cases.insert("17".into(), Excerpt { line: 90, ..excerpt("1 2\nFJ\n") });
    for (test, word) in tests[1..].iter_mut().zip(["push", "pop", "peek"]) {
        let old = std::mem::replace(
            &mut test.name,
            format!("secret/StackTest.test_{word}_on_an_empty_stack_raises_an_error"),
        );
        let runs = report.results.iter_mut().flat_map(|row| &mut row.grading.tests);
        runs.filter(|run| run.name == old).for_each(|run| run.name.clone_from(&test.name));
    }
    report.solutions.clear();
    show(page, &report);
    page.go_to("#problem=fire&student=s2");
    assert_has(&page.text("#run"), &["Input (case 17, from line 90)1 2\nFJ\n"]);
    assert_eq!(page.texts(".test-name"), ["1", "…push…", "…pop…", "…peek…"]);
}

pub fn hostile_text_stays_text(page: &mut Browser) {
    show(page, &fixture::hostile());
    assert_has(&page.text("#alert"), &["without a sandbox"]);
    let check = |page: &mut Browser, part: &str| {
        let text = page.text(part);
        assert_has(&text, &["</script><script>window.broken=1</script><img", "\\x1B[2J\\x07\\u{202E}"]);
        let harm = page.eval("[window.broken, document.images.length, document.scripts.length]");
        assert_eq!(harm.to_string(), "[null,0,2]");
    };
    check(page, "main");
    page.click("#tabs a:nth-child(2)");
    check(page, "main");
    page.click(&cell(2, 8));
    check(page, "dialog[open] .diff");
    // The address now holds such text too.
    page.reload();
    check(page, "dialog[open] .diff");
    page.go_to("#student=<img src=x>&filter=<img src=x>");
    assert_has(&page.text("#lost"), &["<img src=x>"]);
    check(page, "main");
}

pub fn a_verification_shows_its_faults_and_the_solutions_that_miss_their_label(page: &mut Browser) {
    let mut report = fixture::verification();
    let fault = "secret/edges is not valid: line 2";
    report.faults.push(format!("fire: {fault}"));
    report.problems[0].faults.push(fault.into());
    report.problems[0].tests[1].faults.push(fault.into());
    show(page, &report);
    assert_has(&page.text("section.faults"), &[fault]);
    assert_has(&page.text(".tiles .faults"), &["1 fault", "2 of 3 solutions as expected"]);
    assert_eq!(page.texts("#unexpected a"), ["time_limit_exceeded/rescan.cpp"]);
    page.click(".tiles a");
    assert_eq!((ids(page).len(), page.text("td.faulty")), (3, "✗✗✗".into()));
    let text = page.text("main");
    assert_has(&text, &[fault, "✗ expected time limit exceeded", "caught by only 1 test: secret/mixed"]);
    page.click("td.faulty");
    assert_has(&page.text("dialog[open]"), &["accepted/bfs.cpp", fault]);
}
