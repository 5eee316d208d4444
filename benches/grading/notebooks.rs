//! A class of notebooks that use numpy, against nbgrader.

use serde_json::Value;

use crate::measure::{against, cold, medians, shell};
use crate::notebook_support::{answer, code, course, notebook, test};
use crate::support::needs;

const STUDENTS: usize = 40;
const QUESTIONS: usize = 5;

/// Every second question has a hidden test, and `wrong` is answered wrongly.
fn cells(wrong: usize, is_teachers: bool) -> Vec<Value> {
    let question = |n: usize| {
        let hidden = format!(
            "\n### BEGIN HIDDEN TESTS\nassert f{n}(np.arange(9)) == {}\n### END HIDDEN TESTS",
            36 + n
        );
        let hidden = if is_teachers && n.is_multiple_of(2) { &hidden } else { "" };
        [
            answer(
                &format!("a{n}"),
                &format!("def f{n}(values):\n    return values.sum() + {n} * ({wrong} != {n})"),
            ),
            test(&format!("t{n}"), 1.0, &format!("assert f{n}(np.ones(3)) == {}{hidden}", 3 + n)),
        ]
    };
    [code("import numpy as np")].into_iter().chain((1..=QUESTIONS).flat_map(question)).collect()
}

pub fn against_nbgrader() {
    needs(&["nbgrader"]);
    let course = course("reference = 'sum.ipynb'\n[[suite]]\nname = 'hw'\nframework = 'nbgrader'");
    for path in ["problems/sum/sum.ipynb", "source/sum/sum.ipynb"] {
        course.write(path, notebook(&cells(0, true)));
    }
    for student in 0..STUDENTS {
        course.write(&format!("submitted/s{student}/sum/sum.ipynb"), notebook(&cells(student + 1, false)));
    }
    shell(&course, "nbgrader generate_assignment sum 2> /dev/null");
    let by_nbgrader = || shell(&course, "nbgrader autograde --force sum 2> /dev/null");
    let [theirs, ours] = medians(1, || [by_nbgrader(), cold(&course, "problems submitted -j2")]);
    against(&format!("{ours:.1} s against nbgrader's {theirs:.1} s; times as fast"), theirs / ours, 5.0..);
}
