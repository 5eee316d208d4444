//! The built-in comparisons of an output with its answer.

use crate::checkers::grade;
use crate::support::{ADDS, Course, assert_has, items, marks, row};

#[test]
fn each_comparison_forgives_what_it_should() {
    let scripts =
        [("a", "printf '3 \\r\\n\\n'"), ("b", "echo ' 3'"), ("c", "echo 3.0000001"), ("d", "printf '\\377'")];
    for (kind, verdicts) in [
        ("lines", "AC PE WA WA"),
        ("exact", "PE PE WA WA"),
        ("tokens", "AC AC WA WA"),
        ("float", "AC AC AC WA"),
    ] {
        let report = grade(&format!("kind = '{kind}'"), "", &scripts, 0);
        let got: Vec<_> =
            items(&report, "results").iter().map(|row| row["verdict"].as_str().unwrap()).collect();
        assert_eq!(got.join(" "), verdicts, "{kind}");
        assert_has(row(&report, "d", "p")["message"].as_str().unwrap(), &["\\xFF"]);
    }
}

#[test]
fn tests_saved_by_windows_editors_reach_programs_as_plain_text() {
    let course = Course::new();
    let utf16 =
        |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    course.add_test("sum", "bom", "\u{FEFF}1 2\n", "\u{FEFF}3\n").add_test("sum", "crlf", "2 2\r\n", "4\r\n");
    course
        .write("problems/sum/tests/wide.in", utf16("3 2\r\n"))
        .write("problems/sum/tests/wide.ans", utf16("5\r\n"));
    course.write("problems/sum/problem.toml", utf16("time_limit = 5\r\n")).write("submissions/ada/sum", ADDS);
    let report = course.grade("");
    assert_eq!((marks(&report), items(&report, "warnings").len()), (vec!["ada/sum=AC:100".into()], 1));
    let report = course.write("problems/sum/problem.toml", "time_limit = 5\nclean_inputs = false").grade("");
    assert_ne!(row(&report, "ada", "sum")["verdict"], "AC");
    assert!(!report["warnings"].to_string().contains("plain UTF-8 text"));
}
