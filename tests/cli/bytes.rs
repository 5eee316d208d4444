//! Answers that are no text are compared byte for byte, and are shown in hex.

use crate::support::{Course, assert_has, marks, message, verdicts};

const ANSWER: &[u8] = b"\x00\xff\n\x01";
const RIGHT: &str = r"\000\377\n\001";

/// Prints these three, which are in `printf`'s notation, to standard output, to standard error and to a file.
fn writes([stdout, stderr, file]: [&str; 3]) -> String {
    format!("#!/bin/sh\nprintf '{stdout}'; printf '{stderr}' >&2; printf '{file}' > made.bin\n")
}

fn course(checker: &str) -> Course {
    let course = Course::with_manifest(&format!(
        "{checker}\n[[test]]\nname = 'sample/1'\nstderr = \"\\u0000\\n\"\nexpect_files = {{ 'made.bin' = 'right.bin' }}\n"
    ));
    course.write("problems/sum/right.bin", ANSWER).write("problems/sum/tests/sample/1.ans", ANSWER);
    course.write("problems/sum/tests/sample/1.in", "\n");
    for (student, outputs) in [
        ("right", [RIGHT, r"\000\n", RIGHT]),
        ("stdout", [r"\000\377\r\n\001", r"\000\n", RIGHT]),
        ("stderr", [RIGHT, r"\000", RIGHT]),
        ("file", [RIGHT, r"\000\n", r"\000\377\n\001  "]),
    ] {
        course.write(&format!("submissions/{student}/sum.sh"), writes(outputs));
    }
    course
}

#[test]
fn an_answer_with_a_nul_byte_forgives_nothing_wherever_it_is() {
    for checker in ["", "[checker]\nkind = 'exact'", "[checker]\nkind = 'bytes'"] {
        let report = course(checker).grade("");
        assert_eq!(
            marks(&report),
            ["file/sum=WA:0", "right/sum=AC:100", "stderr/sum=WA:0", "stdout/sum=WA:0"]
        );
        assert_has(message(&report, "stdout"), &["offset 2: expected the hex bytes 0a 01, got 0d 0a 01"]);
        assert_has(message(&report, "stderr"), &["standard error, offset 1: it is 1 byte too short"]);
        assert_has(message(&report, "file"), &["made.bin, offset 4: it is 2 bytes too long"]);
    }
}

#[test]
fn a_stated_comparison_of_text_stands() {
    let report = course("[checker]\nkind = 'lines'").grade("");
    assert_eq!(["file", "stderr", "stdout"].map(|student| verdicts(&report, student)), ["AC"; 3]);
}

#[test]
fn a_stated_comparison_of_bytes_keeps_the_line_ends_of_its_tests() {
    let course = Course::with_manifest("[checker]\nkind = 'bytes'");
    course.add_test("sum", "1", "one\r\n", "one\r\n");
    course.write("submissions/ada/sum.sh", "#!/bin/sh\ncat\n");
    course.write("submissions/bo/sum.sh", "#!/bin/sh\necho one\n");
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=WA:0"]);
}

#[test]
fn an_answer_in_utf_16_is_text_once_it_is_converted() {
    let course = Course::with_manifest("");
    course.add_test("sum", "1", "\n", "").write("problems/sum/tests/1.ans", b"\xFF\xFE7\0\n\0");
    course.write("submissions/ada/sum.sh", "#!/bin/sh\necho '7 '\n");
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100"]);
}

#[test]
fn feedback_shows_a_few_rows_of_hex_and_never_a_whole_file() {
    let course = Course::with_manifest("[[test]]\nname = 'sample/1'\nargs = 'copy'");
    let data = b"\0SECRET\n".repeat(200);
    course.write("problems/sum/tests/sample/1.in", &data).write("problems/sum/tests/sample/1.ans", &data);
    course.write("submissions/ada/sum.sh", "#!/bin/sh\nhead -c 1000\n");
    course.write("submissions/bo/sum.sh", "#!/bin/sh\ncat; exit 1\n");
    course.grade("");
    for student in ["ada", "bo"] {
        let feedback = course.read(&format!("report/feedback/{student}.txt"));
        assert_has(&feedback, &["00: 00 53 45 43 52 45 54 0a"]);
        assert!(!feedback.contains("SECRET") && feedback.len() < 2500, "{feedback}");
    }
    assert_has(&course.read("report/feedback/ada.txt"), &["offset 1000: it is 600 bytes too short"]);
    assert!(!course.read("report/report.html").contains("SECRET"));
}
