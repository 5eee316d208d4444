//! Two other tools on the work of `overhead`, where they are installed. Neither has a sandbox.

use crate::measure::{cold, medians, shell};
use crate::overhead::{c_source, class};

const ONLINE_JUDGE_TOOLS: &str = "for s in s0 s1 s2 s3; do
    gcc -O2 -static -o $s.out submissions/$s/sum.c
    oj test --command ./$s.out --directory pairs --tle 1
done";
const PROBLEMTOOLS: &str = "verifyproblem sum --parts submissions --fixed_timelim 1";

pub fn on_the_same_work() {
    let course = class(4, 500, "sum.c", c_source);
    course
        .write("sum/problem.yaml", "name: Sum\n")
        .write("sum/problem_statement/problem.en.tex", "\\problemname{Sum}\nAdd them.\n");
    shell(
        &course,
        "mkdir -p pairs sum/data sum/submissions/accepted; cp -R problems/sum/tests sum/data/secret
        for i in $(seq 0 499); do cp problems/sum/tests/$i.in pairs; cp problems/sum/tests/$i.ans pairs/$i.out; done
        for s in s0 s1 s2 s3; do cp submissions/$s/sum.c sum/submissions/accepted/$s.c; done",
    );
    for (tool, script) in [("oj", ONLINE_JUDGE_TOOLS), ("verifyproblem", PROBLEMTOOLS)] {
        if !course.program(tool).arg("--help").output().is_ok_and(|output| output.status.success()) {
            println!("  {tool} is not installed");
            continue;
        }
        let [theirs, ours] = medians(3, || [shell(&course, script), cold(&course, "-j1 --require-accepted")]);
        println!("  {tool}: {theirs:.2} s against {ours:.2} s, {:.1} times as long", theirs / ours);
    }
}
