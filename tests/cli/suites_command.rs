//! Suites whose own command writes JUnit XML.

use crate::support::{Course, assert_has, marks, message, needs, row, verdicts};

fn course(reference: &str, suite: &str) -> Course {
    Course::with_manifest(&format!(
        "reference = '{reference}'\n[[suite]]\nname = 'unit'\nframework = 'command'\n{suite}"
    ))
}

#[test]
fn only_a_case_that_the_report_shows_as_passed_counts() {
    // Here the student's script writes the report, so that each can leave another kind.
    let course = course("sum.sh", "run = 'bash sum.sh > $JUNIT_XML || rm $JUNIT_XML'");
    let writes = |cases: &str| format!("#!/bin/bash\necho '<testsuite>{cases}</testsuite>'\n");
    let [a, b] = ["<testcase name=\"a\"/>", "<testcase name=\"b\"/>"];
    let b_with = |child: &str| format!("{a}<testcase name=\"b\"><{child} message=\"no\"/></testcase>");
    course.write("problems/sum/sum.sh", writes(&format!("{a}{b}")));
    let students = [
        ("reorders", writes(&format!("{b}<testcase name=\"own\"/>{a}")), "AC AC", ""),
        ("fails", writes(&b_with("failure")), "AC WA", "no"),
        ("errs", writes(&b_with("error")), "AC RTE", "no"),
        ("skips", writes(&b_with("skipped")), "AC RTE", "skipped"),
        ("omits", writes(a), "AC RTE", "not in the report"),
        ("repeats", writes(&format!("{b}{}", b_with("failure"))), "AC WA", "no"),
        ("garbles", writes(&format!("{a}<testcase")), "RTE RTE", "is cut short"),
        ("nests", writes(&"<testsuite>".repeat(9999)), "RTE RTE", "deep"),
        ("swells", "#!/bin/bash\nhead -c 20M /dev/zero\n".into(), "OLE OLE", "the limit is 16 MiB"),
        (
            "prints",
            format!("#!/bin/bash\necho '<testsuite>{a}{b}</testsuite>' >&2; exit 1\n"),
            "RTE RTE",
            "no report",
        ),
        ("hangs", writes(a) + "sleep 60\n", "AC TLE", "idle"),
    ];
    for (student, script, ..) in &students {
        course.write(&format!("submissions/{student}/sum.sh"), script);
    }
    course.write("submissions/complains/sum.sh", writes(&format!("{a}{b}")) + "kill $PPID\n");
    let report = course.grade("--time-limit 0.2s");
    assert_has(&report["warnings"].to_string(), &["failure outside its cases", "1 student: complains"]);
    for (student, _, expected, words) in students {
        assert_eq!(verdicts(&report, student), expected, "{student}");
        assert_has(message(&report, student), &[words]);
    }
}

#[test]
#[ignore = "needs Node.js"]
fn nodes_test_runner_works() {
    needs(&["node"]);
    let run = "node --test --test-reporter=junit --test-reporter-destination=$JUNIT_XML calc.test.js";
    let course = course("calc.js", &format!("files = ['calc.test.js']\nvisible = true\nrun = '{run}'"));
    let tests = "const { describe, it } = require('node:test');
const assert = require('node:assert');
const { add } = require('./calc');
describe('add', () => {
  it('small', () => assert.strictEqual(add(1, 2), 3));
  it('large <&>', () => assert.strictEqual(add(4000, 321), 4321));
  it.skip('later', () => assert.fail());
});
";
    let adds = |body: &str| format!("exports.add = (a, b) => {{ {body}; return a + b; }};\n");
    course.write("problems/sum/calc.test.js", tests).write("problems/sum/calc.js", adds(""));
    course
        .write("submissions/ada/ada_1_calc-2.js", adds(""))
        .write("submissions/bo/calc.js", adds("a %= 10"));
    let report = course.write("submissions/cleo/calc.js", adds("process.exit(0)")).grade("");
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=WA:50", "cleo/sum=RTE:0"]);
    assert_has(&course.read("report/feedback/bo.txt"), &["unit/add.large <&>", "321 !== 4321"]);
}

#[test]
#[ignore = "slow, and needs GoogleTest"]
fn googletest_works_after_a_build() {
    needs(&["g++", "/usr/include/gtest/gtest.h"]);
    let course = course(
        "calc.cpp",
        "files = ['calc_test.cpp']\nrun = './tests --gtest_output=xml:$JUNIT_XML'\n\
         [build]\ncommand = 'g++ -o tests calc.cpp calc_test.cpp -lgtest -lgtest_main'",
    );
    let tests = "#include <gtest/gtest.h>
#include \"calc.cpp\"
TEST(Add, Small) { EXPECT_EQ(add(1, 2), 3); }
TEST(Add, Large) { EXPECT_EQ(add(4000, 321), 4321); }
TEST(Add, DISABLED_Later) { FAIL(); }
";
    let adds = |body: &str| format!("inline int add(int a, int b) {{ {body}; return a + b; }}\n");
    course.write("problems/sum/calc_test.cpp", tests).write("problems/sum/calc.cpp", adds(""));
    course
        .write("submissions/ada/calc.cpp", adds("a %= 10"))
        .write("submissions/bo/calc.cpp", adds("if (a > 9) __builtin_trap()"));
    let report = course.write("submissions/cleo/calc.cpp", "int plus;\n").grade("");
    assert_eq!(marks(&report), ["ada/sum=WA:50", "bo/sum=RTE:0", "cleo/sum=CE:0"]);
    assert_has(&report["warnings"].to_string(), &["left out: Add.DISABLED_Later"]);
    let said = row(&report, "cleo", "sum")["compiler_output"].to_string();
    assert!(said.contains("was not declared") && !said.contains("4321"), "{said}");
}

#[test]
fn a_command_that_the_machine_lacks_is_a_judge_error() {
    let course = course("sum.sh", "run = 'abacus-test --xml $JUNIT_XML'");
    course.write("problems/sum/sum.sh", "#!/bin/sh\n").write("submissions/ada/sum.sh", "#!/bin/sh\n");
    course.run("grade").exits(3).says(&["JE", "needs `abacus-test`"]);
}
