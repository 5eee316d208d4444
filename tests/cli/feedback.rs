//! What a student's feedback tells, and what it keeps back.

use serde_json::json;

use crate::support::{ADDS, Course, assert_has, items, row};

#[test]
fn feedback_holds_nothing_of_hidden_tests_or_of_other_students() {
    let course = Course::with_sum();
    course.add_test("sum", "secret/big", "864200 97531\n", "961731\n");
    course.write("submissions/bo-tinker/sum", "#!/bin/sh\nread a b; echo \"saw $a\" >&2; echo $((a - b))\n");
    course.write("submissions/ada-quill/sum", ADDS);
    let secrets = ["864200", "961731", "766669", "saw 864200"];
    course.grade("");
    course.run("export gradescope --student bo-tinker").exits(0);
    for file in ["report/feedback/bo-tinker.txt", "report/export/results.json"] {
        let feedback = course.read(file);
        assert_has(&feedback, &["saw 1", "secret/big"]);
        assert!(secrets.iter().chain(&["ada-quill"]).all(|secret| !feedback.contains(secret)), "{feedback}");
    }
    course
        .run("grade --show-tests --student ada-quill")
        .exits(0)
        .says(&["now shown in every student's feedback"]);
    course.grade("--show-tests");
    assert_has(&course.read("report/feedback/bo-tinker.txt"), &secrets);
}

#[test]
fn each_common_mistake_gets_its_hint() {
    let course = Course::new();
    course.write("problems/say/problem.toml", "time_limit = 5\nlines_per_case = 1\n");
    course.add_test("say", "1", "\n", "Yes\n0.3333\n4294967301\n");
    let cases = [
        ("prompt", "printf 'Enter n: Yes\\n0.3333\\n4294967301\\n'", "Print only the answer"),
        ("debug", "printf 'Yes\\nhere\\n0.3333\\n4294967301\\n'", "Print only the answer"),
        ("case", "printf 'YES\\n0.3333\\n4294967301\\n'", "letter case"),
        ("precision", "printf 'Yes\\n0.33\\n4294967301\\n'", "precision"),
        ("early", "printf 'Yes\\n0.3333\\n'", "stopped after case 2"),
        ("status", "printf 'Yes\\n0.3333\\n4294967301\\n'; exit 1", "must end normally"),
        ("overflow", "printf 'Yes\\n0.3333\\n5\\n'", "integer overflow"),
    ];
    for (student, script, _) in cases {
        course.write(&format!("submissions/{student}/say"), format!("#!/bin/sh\n{script}\n"));
    }
    course.run("grade").exits(0).says(&["Print only the answer", "debug, prompt"]);
    let report = course.report("report");
    for (student, _, hint) in cases {
        let row = row(&report, student, "say");
        assert_eq!((items(row, "hints").len(), &row["score"]), (1, &json!(0)), "{row}");
        assert_has(&row["hints"].to_string(), &[hint]);
    }
}
