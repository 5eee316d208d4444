//! Where a program may keep a temporary file.

use crate::support::{Course, Ran, marks};

#[test]
#[ignore = "needs user namespaces"]
fn tmp_can_be_written_in_namespaces_without_tmpdir() {
    let course = Course::with_sum();
    let through_tmp =
        "#!/bin/sh\n[ -e /tmp/kept ] && exit 1\ncat > /tmp/kept && read a b < /tmp/kept && echo $((a + b))";
    let mut grade =
        course.write("submissions/ada/sum", through_tmp).command("grade --json -j1 --sandbox namespaces");
    assert_eq!(marks(&Ran::from(grade.env_remove("TMPDIR").output().unwrap()).json()), ["ada/sum=AC:100"]);
}
