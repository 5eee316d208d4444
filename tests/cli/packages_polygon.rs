//! Polygon packages: generated tests, groups, tags, interactors, and what is refused.

use crate::packages_support::{Package, echoes_but, graded, sh, solutions};
use crate::support::{Course, marks, needs};

/// Test 1 is stored, with Windows line ends. Tests 2 to 4 are generated, and hold their own number.
const DESCRIPTOR: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem revision="3" short-name="p">
<judging input-file="" output-file="" run-count="1">
<testset name="tests">
<time-limit>5000</time-limit><memory-limit>134217728</memory-limit><test-count>4</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests>
<test method="manual" sample="true" group="small" points="0.0"/>
<test method="generated" cmd="gen 2" group="small" points="30.0"/>
<test method="generated" cmd="gen 3" group="large" points="50.0"/>
<test method="generated" cmd="gen 4" group="large" points="20.0"/>
</tests>
<groups>
<group name="large" points-policy="each-test"><dependencies><dependency group="small"/></dependencies></group>
<group name="small" points="30.0" points-policy="complete-group"/>
</groups>
</testset>
</judging>
<files>
<resources><file path="files/verdicts.py"/></resources>
<executables><executable><source path="files/gen.py" type="python.3"/></executable></executables>
</files>
<assets>
<checker type="testlib"><source path="files/check.py" type="python.3"/></checker>
<validators><validator><source path="files/val.py" type="python.3"/></validator></validators>
<solutions><solution tag="main"><source path="solutions/main.py" type="python.3"/></solution></solutions>
</assets>
</problem>"#;

const CHECKER: &str = "import sys, verdicts
output, answer = (open(name).read().strip() for name in sys.argv[2:4])
if output == 'ten':
    print('points 10', file=sys.stderr)
    sys.exit(7)
sys.exit(0 if output == answer else verdicts.WRONG)
";

fn package<'a>(course: &'a Course, edits: &[(&str, &str)]) -> Package<'a> {
    let edit = |text: String, (from, to): &(&str, &str)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    };
    let package = Package::at(course, "problems/p");
    package
        .file("problem.xml", &edits.iter().fold(DESCRIPTOR.into(), edit))
        .file("tests/01", "1\r\n")
        .file("files/gen.py", "import sys\nprint(sys.argv[1])\n")
        .file("files/check.py", CHECKER)
        .file("files/verdicts.py", "WRONG = 1\n")
        .file(
            "files/val.py",
            "import sys\nassert (int(input()) <= 2) == (sys.argv[-2:] == ['--group', 'small'])\n",
        )
        .file("solutions/main.py", "print(input())\n");
    package
}

#[test]
fn generated_tests_are_scored_by_their_groups() {
    needs(&["python3"]);
    let course = Course::new();
    package(&course, &[]).zip("problems/p-3$linux.zip", "");
    let [none, first, last] = ["9", "1", "4"].map(|input| echoes_but(input, "echo no"));
    let found = graded(&course, &[&none, &first, &last, &echoes_but("3", "echo ten")]);
    assert_eq!(found, ["AC:100", "WA:0", "WA:80", "PC:60"]);
}

#[test]
fn a_checkers_points_may_be_a_percentage() {
    needs(&["python3"]);
    let course = Course::new();
    package(&course, &[("run-count", "treat-points-from-checker-as-percent='true' run-count")]);
    assert_eq!(graded(&course, &[&echoes_but("3", "echo ten")]), ["PC:55"]);
}

#[test]
fn without_points_it_is_all_or_nothing_and_may_use_files() {
    needs(&["python3"]);
    let course = Course::new();
    package(&course, &[(" points=", " unused="), ("input-file=\"\"", "input-file='in.txt'")])
        .file("solutions/main.py", "print(open('in.txt').read())\n");
    assert_eq!(graded(&course, &[&sh("cat in.txt"), &sh("tr 4 5 < in.txt")]), ["AC:100", "WA:0"]);
}

#[test]
fn the_checker_judges_what_the_interactor_wrote() {
    needs(&["python3"]);
    let course = Course::new();
    let interactor = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\nopen(sys.argv[2], 'w').write(input())\n";
    package(
        &course,
        &[(
            "<validators>",
            "<interactor><source path='files/i.py' type='python.3'/></interactor><validators>",
        )],
    )
    .file("files/i.py", interactor);
    assert_eq!(graded(&course, &[&echoes_but("9", ":"), &echoes_but("3", "echo no")]), ["AC:100", "WA:50"]);
}

#[test]
fn solutions_are_checked_against_their_tags() {
    needs(&["python3"]);
    let course = Course::new();
    let tagged = [
        ("wrong-answer", "wrong.py", "python.3"),
        ("wrong-answer", "right.py", "python.3"),
        ("rejected", "crash.py", "python.3"),
        ("time-limit-exceeded-or-accepted", "crash2.py", "python.3"),
        ("do-not-run", "right.py", "python.3"),
        ("accepted", "old.pas", "pas.fpc"),
    ];
    let listed = tagged.map(|(tag, name, kind)| {
        format!("<solution tag='{tag}'><source path='solutions/{name}' type='{kind}'/></solution>")
    });
    package(&course, &[("</solutions>", &(listed.concat() + "</solutions>"))])
        .file("solutions/wrong.py", "print(1)\n")
        .file("solutions/right.py", "print(int(input()))\n")
        .file("solutions/crash.py", "exit(1)\n")
        .file("solutions/crash2.py", "exit(1)\n")
        .file("solutions/old.pas", "begin end.\n");
    let report = course.run("verify --json").exits(1).says(&["old.pas is not run: its language, pas"]).json();
    assert_eq!(solutions(&report, true), ["crash.py", "main.py", "wrong.py"]);
    assert_eq!(solutions(&report, false), ["crash2.py", "right.py"]);
    assert_eq!(report["faults"].as_array().unwrap().len(), 2);
}

#[test]
fn a_grader_is_built_with_each_solution() {
    needs(&["gcc", "python3"]);
    let course = Course::new();
    let grader = "<file path='files/grader.c' for-types='c.*'><assets><asset name='solution'/></assets></file></resources>";
    package(&course, &[("</resources>", grader)]).file(
        "files/grader.c",
        "#include <stdio.h>\nint f(int);\nint main(void) { int x; scanf(\"%d\", &x); printf(\"%d\", f(x)); }\n",
    );
    course.write("submissions/ada/p.c", "#ifdef ONLINE_JUDGE\nint f(int x) { return x; }\n#endif\n");
    assert_eq!(graded(&course, &[]), ["AC:100"]);
}

#[test]
fn what_would_change_verdicts_is_refused_by_name() {
    needs(&["python3"]);
    let deep = "<a b='/>'>".repeat(50_000);
    for (from, to, said) in [
        ("run-count=\"1\"", "run-count='2'", "problem.xml:3: a `run-count` above 1"),
        (
            "cmd=\"gen 3\"",
            "cmd='gen' from-file='3'",
            "problem.xml:10: test 3 is not in the package, and generators that write files",
        ),
        ("cmd=\"gen 3\"", "", "has no generator"),
        ("tag=\"main\"", "tag='accepted'", "no main solution"),
        ("check.py\" type=\"python.3", "check.py\" type=\"pas.fpc", "the checker cannot be run"),
        ("files/check.py", "../check.py", "leads out of the package"),
        ("<test-count>4", "<test-count>5", "4 tests are listed"),
        ("dependency group=\"small\"", "dependency group='large'", "group `large` depends on"),
        ("each-test", "best-test", "`best-test` is not supported"),
        ("</assets>", "</asset>", "problem.xml:27: this is not XML"),
        ("<assets>", &deep, "nest too deeply"),
    ] {
        let course = Course::new();
        package(&course, &[(from, to)]);
        course.run("verify").exits(2).says(&[said]);
    }
}

#[test]
fn a_checker_is_told_the_group_if_its_testlib_knows_of_groups() {
    needs(&["python3", "g++"]);
    let course = Course::new();
    let package = package(&course, &[(r#"check.py" type="python.3"#, r#"check.cpp" type="cpp.g++17"#)]);
    let checker = "#include <cstdio>\nint main(int count, char **all) {\n\
                   int first = fgetc(fopen(all[2], \"r\"));\n\
                   return first == EOF || (count > 4 && all[7][0] == 'l' && first == 'n'); }";
    package.file("files/check.cpp", checker);
    for (testlib, verdicts) in [("// old", "AC:100"), ("// checker.setTestset", "WA:30")] {
        package.file("files/testlib.h", testlib);
        course.write("submissions/ada/p", sh("echo no")).run("grade");
        assert!(marks(&course.report("report"))[0].contains(verdicts), "{testlib}");
    }
}
