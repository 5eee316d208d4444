//! Promises that every format makes.

use super::{csv, feedback, fixture, gradescope, html, json, junit, markdown, terminal, xlsx};
use crate::gradebook::Gradebook;
use crate::results::{Report, StoredReport};
use crate::sandbox::Level;
use fixture::written;

#[test]
fn grading_without_a_sandbox_is_flagged() {
    for (sandbox, is_flagged) in [(Level::None, true), (Level::Landlock, false)] {
        let report = &Report { sandbox, ..fixture::class() };
        let book = &Gradebook::of(report);
        let texts = [
            written(|out| terminal::class(book, 200, out)),
            written(|out| terminal::solutions(book, 200, out)),
            written(|out| terminal::show(book, None, "s1", None, None, 200, out)),
            written(|out| html::write(book, "report".as_ref(), out)),
            written(|out| markdown::write(book, out)),
            written(|out| junit::write(book, out)),
            written(|out| gradescope::write(book, "s1", out)),
            feedback::files(book).next().unwrap().1,
            html::letter::files(book).next().unwrap().1,
        ];
        assert_eq!(texts.map(|text| text.contains("Graded without a sandbox")), [is_flagged; 9]);
        let runs = written(|out| csv::tests(book, out));
        assert!(runs.lines().skip(1).all(|line| line.ends_with(&sandbox.to_string())));
    }
}

#[test]
fn a_stopped_runs_time_is_not_shown_as_measured() {
    for was_stopped in [false, true] {
        let mut report = fixture::class();
        report.results[2].grading.tests[3].was_stopped = was_stopped;
        let book = &Gradebook::of(&report);
        let texts = [
            written(|out| terminal::class(book, 200, out)),
            written(|out| terminal::show(book, None, "s2", None, None, 200, out)),
            written(|out| markdown::write(book, out)),
            written(|out| gradescope::write(book, "s2", out)),
            feedback::files(book).nth(1).unwrap().1,
            html::letter::files(book).nth(1).unwrap().1,
        ];
        assert_eq!(texts.map(|text| text.contains("over 1.1 s")), [was_stopped; 6]);
    }
}

#[test]
fn a_report_with_only_the_required_keys_can_be_drawn() {
    let stored = r#"{"format": 1, "sandbox": "namespaces",
        "problems": [{"id": "fire", "time_limit_ms": 1000, "memory_limit_kib": 1024, "max_score": 100}],
        "results": [{"student": "s1001", "problem": "fire", "verdict": "WA", "score": 33.333,
            "tests": [{"name": "a/1", "verdict": "WA", "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1}]}]}"#;
    let sparse: Report = serde_json::from_str::<StoredReport>(stored).unwrap().into();
    for (report, has_student) in [(&sparse, true), (&Report::default(), false)] {
        let book = &Gradebook::of(report);
        let texts = [
            written(|out| terminal::class(book, 80, out)),
            written(|out| json::write(book, out)),
            written(|out| csv::grades(book, out)),
            written(|out| csv::tests(book, out)),
            written(|out| html::write(book, "report".as_ref(), out)),
            written(|out| markdown::write(book, out)),
            written(|out| junit::write(book, out)),
            feedback::files(book).map(|(_, text)| text).collect(),
            html::letter::files(book).map(|(_, text)| text).collect(),
        ];
        assert_eq!(texts.map(|text| text.contains("s1001")), [has_student; 9]);
        xlsx::write(book, &mut Vec::new()).unwrap();
    }
}
