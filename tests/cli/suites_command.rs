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
    assert_eq!(verdicts(&report, "complains"), "AC RTE");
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
         run_case = './tests --gtest_filter=\"$CASE\" --gtest_output=xml:$JUNIT_XML'\n\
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
    assert_eq!(marks(&report), ["ada/sum=WA:50", "bo/sum=RTE:50", "cleo/sum=CE:0"]);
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

/// A script that prints a report of these cases. Those whose names end in `!` fail.
fn reports(names: &str) -> String {
    let case = |name: &str| match name.strip_suffix('!') {
        Some(name) => format!("<testcase name=\"{name}\"><failure message=\"no\"/></testcase>"),
        None => format!("<testcase name=\"{name}\"/>"),
    };
    format!("print('<testsuite>{}</testsuite>')\n", String::from_iter(names.split(' ').map(case)))
}

#[test]
fn one_mistake_costs_one_case_and_no_failure_is_free() {
    let course = course("sum.py", "run = 'python3 sum.py > $JUNIT_XML'");
    course.write("problems/sum/sum.py", reports("a a/x a/y b b"));
    let students = [
        ("section", "a/x a/y! b b", "AC AC WA AC AC"),
        ("namesake", "a a/x a/y b! b", "AC AC AC WA AC"),
        ("quiet-section", "a a/x a/y a/z! b b", "WA AC AC AC AC"),
        ("quiet-case", "a a/x a/y c! b b", "AC AC WA AC AC"),
        ("two", "a a/x a/y! c! b b", "AC WA WA AC AC"),
        ("stopped", "a a/x a/y c!", "AC AC AC RTE RTE"),
        ("tester", "a a/x a/y b b own!", "AC AC AC AC JE"),
    ];
    for (student, names, _) in students {
        course.write(&format!("submissions/{student}/sum.py"), reports(names));
    }
    course.write("submissions/tester/sum.py", reports(students[6].1) + "import checks\n");
    course.write("submissions/tester/checks.py", "pass\n");
    let report = course.run("grade --json").exits(3).json();
    for (student, _, expected) in students {
        assert_eq!(verdicts(&report, student), expected, "{student}");
    }
}

#[test]
fn the_name_of_a_hidden_case_reaches_no_student() {
    let course = course("sum.py", "run = 'python3 sum.py > $JUNIT_XML'");
    course.write("problems/sum/sum.py", reports("first sum_is_4321"));
    let report = course.write("submissions/ada/sum.py", reports("first sum_is_4321!")).grade("");
    assert_has(message(&report, "ada"), &["unit/sum_is_4321"]);
    course.run("export gradescope --student ada").exits(0);
    for file in ["report/feedback/ada.txt", "report/export/results.json"] {
        let text = course.read(file);
        assert!(text.contains("unit/case 2") && !text.contains("4321"), "{text}");
    }
    course.grade("--show-tests");
    assert_has(&course.read("report/feedback/ada.txt"), &["unit/sum_is_4321"]);
}

#[test]
fn a_crash_costs_one_case_where_each_can_be_run_alone() {
    let runner = r#". ./sum.sh
for name in "$@"; do check "$name" || exit; cases+="<testcase name='$name'/>"; done
echo "<testsuite>$cases</testsuite>" > $JUNIT_XML
"#;
    let suite = "files = ['runner.sh']\nrun = \"bash runner.sh one '$(exit 1); two' three\"\n";
    let course = course("sum.sh", &format!("{suite}run_case = 'bash runner.sh \"$CASE\"'"));
    let checks = |body: &str| format!("#!/bin/bash\ncheck() {{ {body}; }}\n");
    course.write("problems/sum/runner.sh", runner).write("problems/sum/sum.sh", checks("true"));
    course.write("submissions/ada/sum.sh", checks("[[ $1 != *two ]] || exit 1"));
    course.write("submissions/bo/sum.sh", checks("((++calls < 3)) || exit 1"));
    let report = course.grade("");
    assert_eq!(verdicts(&report, "ada"), "AC RTE AC");
    assert_eq!(verdicts(&report, "bo"), "AC AC RTE");

    let manifest = course.read("problems/sum/problem.toml");
    course.write("problems/sum/problem.toml", manifest.replace("\"$CASE\"", "one"));
    course.run("grade").exits(3).says(&["JE", "`run_case`", "two`"]);
}

#[test]
#[ignore = "slow, and needs Node.js"]
fn a_loop_costs_one_case_of_nodes() {
    needs(&["node"]);
    let node = "node --test --test-reporter=junit --test-reporter-destination=$JUNIT_XML";
    let course = course(
        "calc.js",
        &format!(
            "files = ['calc.test.js']\nrun = '{node} calc.test.js'\n\
             run_case = '{node} --test-name-pattern=\"$CASE_REGEX\" calc.test.js'"
        ),
    );
    let tests = "const { describe, it, after } = require('node:test');
const assert = require('node:assert');
const { same } = require('./calc');
describe('same', () => {
  for (const n of [1, 2, 3]) it(`of (${n})`, () => assert.strictEqual(same(n), n));
  after(() => assert.strictEqual(same(4), 4));
});
";
    let calc = |body: &str| format!("exports.same = (n) => {{ {body}; return n; }};\n");
    course.write("problems/sum/calc.test.js", tests).write("problems/sum/calc.js", calc(""));
    course.write(
        "submissions/ada/calc.js",
        calc("for (const end = Date.now() + 6e4; n == 2 && Date.now() < end;)"),
    );
    let report = course.write("submissions/bo/calc.js", calc("n %= 4")).grade("--time-limit 0.5s");
    assert_eq!(verdicts(&report, "ada"), "AC TLE AC");
    assert_eq!(verdicts(&report, "bo"), "AC AC RTE");
}

#[test]
#[ignore = "slow, and needs Catch2"]
fn catch2_works_after_a_build() {
    needs(&["g++", "/usr/include/catch2/catch.hpp"]);
    let course = course(
        "calc.cpp",
        "files = ['calc_test.cpp', 'main.o']\nrun = './tests -r junit -o $JUNIT_XML'\n\
         [build]\ncommand = 'g++ -o tests calc.cpp calc_test.cpp main.o'",
    );
    // Its main takes long to compile, so that is done once.
    course.write("main.cpp", "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n");
    assert!(
        course
            .program("g++")
            .args(["-c", "main.cpp", "-o", "problems/sum/main.o"])
            .status()
            .unwrap()
            .success()
    );
    let tests = "#include <catch2/catch.hpp>
int same(int n);
TEST_CASE(\"same\") {
  REQUIRE(same(1) == 1);
  SECTION(\"two\") { REQUIRE(same(2) == 2); }
  SECTION(\"three\") { REQUIRE(same(3) == 3); }
}
TEST_CASE(\"no assertion\") { same(4); }
";
    let calc = |body: &str| format!("int same(int n) {{ {body}; return n; }}\n");
    course.write("problems/sum/calc_test.cpp", tests).write("problems/sum/calc.cpp", calc(""));
    course.write("submissions/ada/calc.cpp", calc("n -= n == 3"));
    let report = course.write("submissions/bo/calc.cpp", calc("if (n == 4) throw n")).grade("");
    assert_eq!(verdicts(&report, "ada"), "AC AC WA");
    assert_eq!(verdicts(&report, "bo"), "AC AC RTE");
    assert_has(message(&report, "bo"), &["no assertion` fails"]);
}

#[test]
fn a_crash_is_unknown_where_run_case_runs_two_cases() {
    let line = "bash sum.sh | grep -q ok && cp cases.xml $JUNIT_XML";
    let course = course("sum.sh", &format!("files = 'cases.xml'\nrun = '{line}'\nrun_case = '{line}'"));
    let case = |class: &str| format!("<testcase classname='{class}' name='works'/>");
    course.write("problems/sum/cases.xml", format!("<testsuite>{}{}</testsuite>", case("add"), case("mul")));
    let right = "#!/bin/sh\necho ok\n";
    course.write("problems/sum/sum.sh", right).write("submissions/ada/sum.sh", right);
    let report =
        course.write("submissions/bo/sum.sh", "#!/bin/sh\nexit 1\n").run("grade --json").exits(3).json();
    assert_eq!([verdicts(&report, "ada"), verdicts(&report, "bo")], ["AC AC", "JE JE"]);
    assert_has(message(&report, "bo"), &["runs `mul.works` along with this case"]);
}
