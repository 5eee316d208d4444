//! `--diagnose`.

use crate::memcheck::{LEAKS, course, source};
use crate::support::{assert_has, marks, row};

#[test]
fn diagnosing_adds_a_hint_and_changes_no_mark() {
    let course = course("");
    course.write("submissions/ada/sum.c", source("free(p); printf(\"%d\", p[0]); p = 0;"));
    course.write("submissions/bo/sum.c", source(LEAKS)).write("submissions/cleo/sum.sh", "#!/bin/sh\n");
    let plain = course.grade("");
    assert!(!plain.to_string().contains("memory check"));
    for _ in ["afresh", "from the cache"] {
        let diagnosed = course.grade("--diagnose");
        assert_eq!(marks(&diagnosed), marks(&plain));
        assert_has(
            &row(&diagnosed, "ada", "sum")["hints"][0].to_string(),
            &["use-after-free", "line 5 of sum.c"],
        );
        assert_eq!(row(&diagnosed, "bo", "sum")["hints"], serde_json::json!([]));
    }
}
