//! Marks under an assignment's terms, and the joining of a term's reports.

use serde_json::{Value, json};

use super::Gradebook;
use super::term::{Rules, Term};
use super::upload::Upload;
use crate::results::{Report, StoredReport};

/// One student, who has 80 on `fire`. It is due at noon on 5 October, and `style` is worth 20.
fn report(late: &Value, row: &Value, dates: &Value, entries: &Value) -> Report {
    let mut whole = json!({"student": "ada", "problem": "fire", "verdict": "WA", "score": 80, "max_score": 100, "tests": []});
    whole.as_object_mut().unwrap().extend(row.as_object().unwrap().clone());
    let stored = json!({
        "format": 1, "setup": {}, "sandbox": "namespaces", "results": [whole], "waiting_overrides": entries,
        "problems": [{"id": "fire", "time_limit_ms": 1000, "memory_limit_kib": 1024, "max_score": 100}],
        "assignment": {
            "name": "hw1", "timezone": "Europe/Lisbon", "due": "2026-10-05T12:00:00", "late": late,
            "manual": [{"id": "style", "max_score": 20}], "dates": {"ada": dates},
        },
    });
    serde_json::from_value::<StoredReport>(stored).unwrap().into()
}

#[test]
fn a_mark_is_the_score_and_the_adjustment_less_the_penalty() {
    let daily = json!({"percent_per_day": 10});
    let flat = json!({"percent_flat": 25, "grace_seconds": 60});
    let late = json!({"submitted_at": "2026-10-06T11:00:01Z"});
    let flagged = json!({"late": true});
    let none = json!({});
    let extension = json!({"due": "2026-10-07T12:00:00"});
    let absent = json!({"absent": true, "verdict": "MISSING", "score": 0});
    for (policy, row, dates, mut entry, expected, warning) in [
        (&daily, &late, &none, json!({}), [Some(64.0), Some(8.0)], ""),
        (&daily, &late, &none, json!({"adjust": 5}), [Some(68.0), Some(8.0)], ""),
        (&daily, &late, &none, json!({"adjust": -90}), [Some(0.0), Some(8.0)], ""),
        (&daily, &late, &none, json!({"adjust": 30}), [Some(88.0), Some(8.0)], "above the maximum"),
        (&daily, &late, &none, json!({"score": 70}), [Some(70.0), Some(8.0)], "waives the late penalty"),
        (&daily, &late, &extension, json!({}), [Some(80.0), Some(10.0)], ""),
        (
            &daily,
            &late,
            &json!({"submitted": "2026-10-01T12:00:00"}),
            json!({}),
            [Some(64.0), Some(8.0)],
            "download's time counts",
        ),
        (
            &daily,
            &late,
            &json!({"due": "2025-10-07T12:00:00"}),
            json!({}),
            [Some(0.0), Some(0.0)],
            "check the date",
        ),
        (&daily, &none, &none, json!({}), [Some(80.0), Some(10.0)], "counts as on time"),
        (&daily, &flagged, &none, json!({}), [None, None], "`submitted`"),
        (
            &daily,
            &flagged,
            &json!({"submitted": "2026-10-05T12:30:00"}),
            json!({}),
            [Some(72.0), Some(9.0)],
            "",
        ),
        (&flat, &flagged, &none, json!({}), [None, None], "`submitted`"),
        (&json!({"percent_flat": 25}), &flagged, &none, json!({}), [Some(60.0), Some(7.5)], ""),
        (&json!({"cutoff_seconds": 0}), &flagged, &none, json!({}), [Some(0.0), Some(0.0)], ""),
        (&json!({"cutoff_seconds": 60}), &flagged, &none, json!({}), [None, None], "`submitted`"),
        (&daily, &json!({"may_be_late": true}), &none, json!({}), [None, None], "does not say when"),
        (&none, &json!({"may_be_late": true}), &none, json!({}), [Some(80.0), Some(10.0)], ""),
        (&flat, &flagged, &extension, json!({}), [None, None], "`submitted`"),
        (&daily, &absent, &none, json!({}), [Some(0.0), Some(10.0)], ""),
    ] {
        (entry["student"], entry["problem"], entry["note"]) = (json!("ada"), json!("fire"), json!("why"));
        let entries = json!([entry, {"student": "ada", "problem": "style", "score": 10, "note": ""}]);
        let report = report(policy, row, dates, &entries);
        let book = Gradebook::of(&report);
        let case = format!("{policy} {row} {dates} {entry}");
        assert_eq!(Vec::from_iter(book.standings[0].scores()), expected, "{case}");
        let warnings = book.notices().sentences().join("\n");
        assert!(
            warnings.contains(warning) && warnings.is_empty() == warning.is_empty(),
            "{case}: {warnings}"
        );
    }
}

#[test]
fn a_manual_part_is_unknown_until_it_is_entered_unless_nothing_was_handed_in() {
    for (row, expected) in
        [(json!({}), None), (json!({"verdict": "MISSING"}), None), (json!({"absent": true}), Some(0.0))]
    {
        let report = report(&json!({}), &row, &json!({}), &json!([]));
        assert_eq!(Gradebook::of(&report).standings[0].manual[0].score, expected, "{row}");
    }
}

#[test]
fn a_refused_upload_tells_a_missing_manual_mark_from_other_unknown_marks() {
    let daily = json!({"percent_per_day": 10});
    let flagged = json!({"late": true});
    let none = json!({});
    let entered = json!([{"student": "ada", "problem": "style", "score": 10, "note": ""}]);
    let empty = json!([]);
    for (row, entries, only, expected) in [
        (&none, &empty, None, [true, false]),
        (&none, &empty, Some("fire"), [false, false]),
        (&flagged, &empty, None, [true, true]),
        (&flagged, &entered, Some("style"), [false, true]),
    ] {
        let report = report(&daily, row, &none, entries);
        let book = Gradebook::of(&report);
        let error = Upload::of(&book, only).unwrap().ensure_known().err();
        let message = error.map(|error| error.to_string()).unwrap_or_default();
        let causes = ["no mark for it yet: ada", "is not known: ada"];
        assert_eq!(causes.map(|cause| message.contains(cause)), expected, "{message}");
    }
}

#[test]
fn students_are_joined_by_what_is_certain_and_never_by_moodles_number() {
    let class = |students: Value| {
        let row = |(student, score): (&Value, u32)| json!({"student": student["id"], "problem": "fire", "verdict": "WA", "score": score, "max_score": 50});
        let rows = Vec::from_iter(students.as_array().unwrap().iter().zip([10, 20, 30]).map(row));
        let problem = json!({"id": "fire", "time_limit_ms": 1000, "memory_limit_kib": 1024, "max_score": 50});
        let stored = json!({"format": 1, "sandbox": "namespaces", "students": students, "results": rows, "problems": [problem]});
        Report::from(serde_json::from_value::<StoredReport>(stored).unwrap())
    };
    let moodle = |id, name| json!({"id": id, "site_id": id, "site": "moodle", "name": name});
    let canvas = json!({"id": "41", "site_id": "41", "site": "canvas", "name": "leeada"});
    for (first, second, expected) in [
        (
            json!([moodle("1", "Ada"), moodle("2", "Bo")]),
            json!([moodle("1", "Bo"), moodle("2", "Ada")]),
            "1=30 2=30",
        ),
        (json!([moodle("1", "Ada"), moodle("2", "Ada")]), json!([moodle("1", "Ada")]), "1=? 1 (2)=? 2=?"),
        (
            json!([{"id": "007"}, {"id": "s2", "name": "Bo"}]),
            json!([{"id": "7"}, {"id": "s3", "name": "Bo"}]),
            "007=20 s2=? s3=?",
        ),
        (
            json!([canvas]),
            json!([{"id": "41"}, {"id": "s1", "site_id": "41", "site": "canvas"}]),
            "41=? s1=30",
        ),
        (
            json!([{"id": "a", "email": "AL@example.edu"}]),
            json!([{"id": "b", "email": "al@example.edu"}]),
            "a=20",
        ),
        (
            json!([{"id": "1", "name": "Ada", "email": "a@example.edu"}, {"id": "2", "name": "Bo", "email": "b@example.edu"}]),
            json!([{"id": "2", "name": "Ada", "email": "a@example.edu"}, {"id": "1", "name": "Bo", "email": "b@example.edu"}]),
            "1=20 2=40",
        ),
    ] {
        let reports = [class(first), class(second)];
        let term =
            Term::of(&reports.each_ref().map(|report| ("hw", 1.0, Gradebook::of(report))), Rules::default());
        let lines = term
            .lines
            .iter()
            .map(|line| format!("{}={}", line.id, crate::results::show_score(line.percentage)));
        assert_eq!(Vec::from_iter(lines).join(" "), expected);
    }
}
