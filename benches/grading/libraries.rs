//! A class whose programs import numpy and pandas, against running each by hand.

use crate::measure::{against, cold, medians, shell};
use crate::notebook_support::{answer, code, course, notebook, test};
use crate::support::{course_venv, needs};

const STUDENTS: usize = 40;
const TESTS: usize = 4;
const IMPORTS: &str = "import numpy as np\nimport pandas as pd\n";

pub fn against_running_each() {
    as_scripts();
    as_notebooks();
}

fn as_scripts() {
    let course = course("");
    course.write("problems/sum/problem.toml", "time_limit = 5\n");
    for test in 0..TESTS {
        course.add_test("sum", &test.to_string(), &format!("{test} 7\n"), &format!("{}\n", test + 7));
    }
    for student in 0..STUDENTS {
        let work = "print(pd.Series(np.array(input().split(), dtype=int)).sum())";
        course
            .write(&format!("submissions/s{student}/sum.py"), format!("{IMPORTS}own = {student}\n{work}\n"));
    }
    let python = course_venv().join("bin/python");
    course.write(
        "one.sh",
        format!(
            "for input in problems/sum/tests/*.in; do {python:?} $1 < $input | cmp - ${{input%.in}}.ans; done"
        ),
    );
    let by_hand = || shell(&course, "ls submissions/*/sum.py | xargs -P2 -n1 sh -e one.sh");
    let [theirs, ours] = medians(1, || [by_hand(), cold(&course, "-j2 --require-accepted")]);
    against(&format!("scripts: {ours:.1} s against {theirs:.1} s by hand"), ours / theirs, ..=0.3);
}

/// By hand, IPython runs the cells with no kernel, which is the quickest that Jupyter has.
fn as_notebooks() {
    let ipython = course_venv().join("bin/ipython");
    needs(&[&ipython.to_string_lossy()]);
    let course = course("reference = 'sum.ipynb'\n[[suite]]\nname = 'hw'\nframework = 'nbgrader'");
    let cells = |own: usize| {
        let total = format!("own = {own}\ndef total(values):\n    return pd.Series(values).sum()");
        notebook(&[code(IMPORTS), answer("a", &total), test("t", 1.0, "assert total(np.arange(9)) == 36")])
    };
    course.write("problems/sum/sum.ipynb", cells(STUDENTS));
    for student in 0..STUDENTS {
        course.write(&format!("submissions/s{student}/sum.ipynb"), cells(student));
    }
    let each = format!(
        "ls submissions/*/sum.ipynb | HOME=$PWD/.tmp xargs -P2 -n1 {ipython:?} --HistoryManager.enabled=False"
    );
    let [theirs, ours] = medians(1, || [shell(&course, &each), cold(&course, "-j2 --require-accepted")]);
    against(&format!("notebooks: {ours:.1} s against {theirs:.1} s by hand"), ours / theirs, ..=0.3);
}
