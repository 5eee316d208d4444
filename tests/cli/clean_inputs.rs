//! `clean_inputs`.

use crate::support::{Course, marks};

#[test]
fn without_cleaning_an_answer_keeps_its_bytes_too() {
    let course = Course::new();
    course.write(
        "problems/cat/problem.toml",
        "time_limit = 5\nclean_inputs = false\n[checker]\nkind = 'exact'\n",
    );
    course
        .add_test("cat", "1", "\u{FEFF}a\rb\r", "\u{FEFF}a\rb\r")
        .write("submissions/ada/cat", "#!/bin/sh\ncat\n");
    assert_eq!(marks(&course.grade("")), ["ada/cat=AC:100"]);
}
