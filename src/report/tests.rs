//! Promises that every format makes.

use super::model::Report;
use super::{csv, feedback, fixture, gradescope, html, json, junit, markdown, terminal, xlsx};
use fixture::written;

#[test]
fn grading_without_a_sandbox_is_flagged() {
    for (sandbox, is_flagged) in [("none", true), ("landlock", false)] {
        let report = &Report { sandbox: sandbox.into(), ..fixture::class() };
        let texts = [
            written(|out| terminal::class(report, 200, out)),
            written(|out| terminal::solutions(report, 200, out)),
            written(|out| terminal::show(report, "s1", None, None, 200, out)),
            written(|out| html::write(report, out)),
            written(|out| markdown::write(report, out)),
            written(|out| junit::write(report, out)),
            written(|out| gradescope::write(report, "s1", out)),
            feedback::files(report).next().unwrap().1,
        ];
        assert_eq!(texts.map(|text| text.contains("Graded without a sandbox")), [is_flagged; 8]);
        assert!(written(|out| csv::tests(report, out)).lines().skip(1).all(|line| line.ends_with(sandbox)));
    }
}

#[test]
fn a_report_with_only_the_required_keys_can_be_drawn() {
    let stored = r#"{"format": 1, "sandbox": "namespaces",
        "problems": [{"id": "fire", "time_limit_ms": 1000, "memory_limit_kib": 1024, "max_score": 100}],
        "results": [{"student": "s1001", "problem": "fire", "verdict": "WA", "score": 33.333,
            "tests": [{"name": "a/1", "verdict": "WA", "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1}]}]}"#;
    let sparse: Report = serde_json::from_str(stored).unwrap();
    for (report, has_student) in [(&sparse, true), (&Report::default(), false)] {
        let texts = [
            written(|out| terminal::class(report, 80, out)),
            written(|out| json::write(report, out)),
            written(|out| csv::grades(report, out)),
            written(|out| csv::tests(report, out)),
            written(|out| html::write(report, out)),
            written(|out| markdown::write(report, out)),
            written(|out| junit::write(report, out)),
            feedback::files(report).map(|(_, text)| text).collect(),
        ];
        assert_eq!(texts.map(|text| text.contains("s1001")), [has_student; 8]);
        xlsx::write(report, &mut Vec::new()).unwrap();
    }
}
