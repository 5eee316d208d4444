//! Kattis packages: where they lie, how they are judged and scored, and what is refused.

use std::os::unix::fs::symlink;

use crate::packages_support::{NEW, Package, echoes_but, graded, sh};
use crate::support::{ADDS, Course, assert_has, items, needs, row};

const ECHOES: &str = "#!/bin/sh\ncat\n";

#[test]
fn the_default_validator_follows_inherited_flags() {
    let course = Course::new();
    let package = Package::kattis(&course, "validator_flags: float_absolute_tolerance 0.1\n");
    package.file(
        "data/secret/strict/testdata.yaml",
        "output_validator_flags: case_sensitive space_change_sensitive\n",
    );
    // The submission echoes, so each input is the output that is judged.
    let cases = [
        ("10", "yes\n\n1.05", "AC"),
        ("2", "YES 1.2\n", "WA"),
        ("3", "\u{feff}YES 1\n", "WA"),
        ("strict/deep/case", "yes 1\n", "WA"),
        ("strict/near", "YES 1.05\n", "AC"),
        ("strict/space", "YES  1\n", "WA"),
    ];
    for (name, output, _) in cases {
        package.test(&format!("secret/{name}"), output, "YES 1\n");
    }
    assert_eq!(graded(&course, &[ECHOES]), ["WA:0"]);
    let report = course.report("report");
    let runs = items(row(&report, "s0", "p"), "tests").iter();
    let found: Vec<_> =
        runs.map(|run| format!("{} {}", run["name"], run["verdict"]).replace('"', "")).collect();
    assert_eq!(found, cases.map(|(name, _, verdict)| format!("secret/{name} {verdict}")));
}

#[test]
fn legacy_subtasks_share_tests_by_links() {
    let course = Course::new();
    Package::kattis(&course, "type: scoring\n")
        .echo_tests(&["sample/1", "secret/a/2", "secret/b/3"])
        .file("data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n")
        .file("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted\n")
        .file("data/secret/a/testdata.yaml", "on_reject: break\naccept_score: 30\ngrader_flags: min\n")
        .file("data/secret/b/testdata.yaml", "on_reject: break\naccept_score: 70\ngrader_flags: min\n");
    for name in ["2.in", "2.ans"] {
        symlink(format!("../a/{name}"), course.path("problems/p/data/secret/b").join(name)).unwrap();
    }
    let [one, two, three] = ["1", "2", "3"].map(|input| echoes_but(input, "echo no"));
    assert_eq!(graded(&course, &[ECHOES, &one, &two, &three]), ["AC:100", "WA:100", "WA:0", "WA:30"]);
}

#[test]
fn a_legacy_validator_gives_points() {
    let course = Course::new();
    Package::kattis(&course, "type: scoring\nvalidation: custom score\nvalidator_flags: 2\n")
        .echo_tests(&["secret/10", "secret/30"])
        .file("data/testdata.yaml", "range: 0 80\n")
        .file("data/secret/testdata.yaml", "grader_flags: avg\n")
        .file("output_validators/v/run", &sh("read x; echo $((x * $4)) > $3score.txt; exit 42"));
    assert_eq!(graded(&course, &[ECHOES, &sh("echo 1")]), ["AC:40", "AC:2"]);
    assert_eq!(course.report("report")["problems"][0]["max_score"].as_f64(), Some(80.0));
}

#[test]
fn a_validator_has_the_time_that_the_package_gives_it() {
    let course = Course::new();
    Package::kattis(&course, "validation: custom\nlimits: {validation_time: 1}\n")
        .echo_tests(&["secret/1"])
        .file("output_validators/v/run", &sh("sleep 8; exit 42"));
    course.write("submissions/ada/p", ECHOES).run("grade").exits(3).says(&["the checker hung"]);
}

#[test]
fn new_groups_have_requirements_and_multipliers() {
    let course = Course::new();
    let validator = "read x; read y < $2; [ $x = $y ] && exit 42; [ $x = half ] || exit 43\n\
        echo {{share}} > $3score_multiplier.txt; exit 42";
    Package::kattis(&course, &format!("{NEW}type: scoring\nconstants:\n  share: 0.50\n"))
        .echo_tests(&["sample/1", "secret/a/2", "secret/a/3", "secret/b/4", "secret/b/more/5"])
        .file("data/secret/a/test_group.yaml", "max_score: 20\n")
        .file(
            "data/secret/b/test_group.yaml",
            "max_score: 80\nscore_aggregation: sum\nrequire_pass: [sample, secret/a]\n",
        )
        .file("output_validator/build", &sh("cp check.txt run"))
        .file("output_validator/check.txt", &sh(validator));
    let [sample, small, large] = ["1", "3", "5"].map(|input| echoes_but(input, "echo no"));
    let found = graded(&course, &[ECHOES, &sample, &small, &large, &echoes_but("4", "echo half")]);
    assert_eq!(found, ["AC:100", "WA:20", "WA:0", "WA:60", "PC:80"]);
}

#[test]
fn interactive_passes_follow_one_another() {
    let course = Course::new();
    let interactor = "read x < $1; echo $x; read y; [ \"$y\" = $x ] || exit 43\n\
        [ $x -lt 3 ] && echo $((x + 1)) > $3nextpass.in; exit 42";
    Package::kattis(
        &course,
        &format!("{NEW}type: [interactive, multi-pass]\nlimits: {{validation_passes: 3}}\n"),
    )
    .file("data/secret/1.in", "1\n")
    .file("output_validator/inner/run", &sh(interactor));
    let found = graded(
        &course,
        &[&echoes_but("4", "echo no"), &echoes_but("3", "echo no"), &echoes_but("2", "exit 1")],
    );
    assert_eq!(found, ["AC:100", "WA:0", "RTE:0"]);
}

#[test]
fn a_test_has_its_own_arguments_and_files() {
    let course = Course::new();
    Package::kattis(&course, &format!("{NEW}constants: {{n: {{value: 5, word: five}}}}\n"))
        .test("secret/1", "", "007 1.50 five {{other}} inside\n")
        .file("data/secret/1.yaml", "args: [007, 1.50, '{{n.word}}', '{{other}}']\n")
        .file("data/secret/1.files/extra.txt", "inside\n");
    assert_eq!(graded(&course, &[&sh("echo \"$@\"; cat extra.txt")]), ["AC:100"]);
}

#[test]
#[ignore = "needs PyPy"]
fn python_runs_under_pypy_with_the_included_code() {
    needs(&["pypy3"]);
    let course = Course::new();
    Package::kattis(&course, "").test("secret/1", "", "pypy 7\n").file(
        "include/python3/main.py",
        "import sys, solution\nprint(sys.implementation.name, solution.seven)\n",
    );
    course.write("submissions/ada/p.py", "seven = 7\n");
    assert_eq!(row(&course.grade(""), "ada", "p")["verdict"], "AC");
}

#[test]
fn permitted_languages_and_the_code_limit_are_enforced() {
    let course = Course::new();
    Package::kattis(&course, &format!("{NEW}languages: [bash]\nlimits: {{code: 1}}\n"))
        .echo_tests(&["secret/1"]);
    course.write("submissions/s2/p.py", "print(1)\n");
    assert_eq!(
        graded(&course, &[ECHOES, &format!("{ECHOES}{}", "#\n".repeat(600))]),
        ["AC:100", "CE:0", "CE:0"]
    );
}

#[test]
fn a_set_holds_folders_and_zips() {
    let course = Course::with_sum();
    let write = |folder| {
        let package = Package::at(&course, folder);
        package.file("domjudge-problem.ini", "timelimit = '2.5'\nshort-name = A\n").echo_tests(&["secret/1"]);
        package
    };
    write("problems/plain");
    write("x").zip("problems/flat.kpp", "");
    write("x").zip("problems/wrapped.zip", "export/inner/");
    course.write("problems/broken.zip", "PK\x03\x04");
    let limits = |path: &str| {
        let report =
            course.run(&format!("verify --json {path}")).exits(0).says(&["broken.zip is not graded"]).json();
        let problems = items(&report, "problems").iter();
        problems
            .map(|problem| format!("{} {}", problem["id"].as_str().unwrap(), problem["time_limit_ms"]))
            .collect::<Vec<_>>()
    };
    let expected = ["flat 2500", "plain 2500", "sum 5000", "wrapped 2500"];
    assert_eq!(limits("problems"), expected);
    Package::at(&course, "problems").zip("contest.zip", "contest/");
    assert_eq!(limits("contest.zip"), expected);
}

#[test]
fn a_mistake_in_a_zip_is_shown_by_the_zip_and_the_line() {
    let course = Course::new();
    Package::kattis(&course, "name: x\nlimits:\n  memory: lots\n").zip("p.zip", "p/");
    course.run("verify p.zip").exits(2).says(&["p.zip/p/problem.yaml:3: `memory` must be a number"]);
}

#[test]
fn what_would_change_verdicts_is_refused_by_name() {
    let aliases: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    let (bomb, deep) = (format!("a0: &a0 x\n{aliases}"), format!("a: {}", "[".repeat(100_000)));
    let (metadata, group) = ("problem.yaml", "data/secret/testdata.yaml");
    for (file, content, said) in [
        (metadata, "type: submit-answer", "`submit-answer` is not supported"),
        (metadata, "type: scoring\ngrading:\n  objective: min", "problem.yaml:3: `objective: min`"),
        (metadata, "problem_format_version: 2031-01", "`2031-01` is not supported"),
        (metadata, "validation: custom", "needs an output validator"),
        (metadata, "validator_flags: fuzzy", "no argument `fuzzy`"),
        (metadata, "limits: {time_limit: -1}", "too short"),
        (metadata, "name: x\n  y: [", "problem.yaml:2: this is not YAML"),
        (metadata, &bomb, "this is not YAML"),
        (metadata, &deep, "this is not YAML"),
        (group, "grading: custom", "needs exactly one program"),
        (group, "grader_flags: median", "no flag `median`"),
        (group, "static_validation_score: 5", "static validation"),
        ("domjudge-problem.ini", "special_compare = float", "`special_compare` is not supported"),
        ("output_validator/check.scala", "object Check", "scala"),
        ("data/secret/2.in", "2", "`secret/2` has no answer"),
        ("data/secret/1.in", "../sample/0.in", "was a link"),
        ("data/secret/1.ans", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
    ] {
        let course = Course::new();
        Package::kattis(&course, "").echo_tests(&["sample/0", "secret/1"]).file(file, content);
        course.run("verify").exits(2).says(&[said]);
    }
}

#[test]
fn groups_that_do_not_add_up_are_refused() {
    for (settings, said) in [
        ("max_score: 120", "add up to 120"),
        ("score_aggregation: sum", "needs a `max_score`"),
        ("max_score: 100\nrequire_pass: secret/z", "no earlier group `secret/z`"),
        ("max_score: 100\naccept_score: 5", "cannot both decide"),
    ] {
        let course = Course::new();
        let package = Package::kattis(&course, &format!("{NEW}type: scoring\n"));
        package.echo_tests(&["secret/a/1"]).file("data/secret/a/test_group.yaml", settings);
        course.run("verify").exits(2).says(&[said]);
    }
}

#[test]
fn settings_that_were_never_generated_still_apply() {
    let course = Course::new();
    let recipes = "data:\n  secret:\n    data:\n    - loose:\n        test_group.yaml:\n          output_validator_args: [float_tolerance, 0.5]\n    - ~: nameless.py\n";
    Package::kattis(&course, NEW)
        .test("secret/1-loose/1", "1.1\n", "1\n")
        .file("generators/generators.yaml", recipes);
    assert_eq!(graded(&course, &[ECHOES, &sh("echo 2")]), ["AC:100", "WA:0"]);
}

#[test]
fn a_link_to_a_test_that_is_elsewhere_or_nowhere_is_reported() {
    let course = Course::new();
    let package = Package::kattis(&course, "");
    package.echo_tests(&["secret/1"]).file("data/secret/2.ans", "2\n");
    let link = course.write("own.txt", "2\n").path("problems/p/data/secret/2.in");
    symlink(course.path("own.txt"), &link).unwrap();
    course.run("verify").exits(0).says(&["outside the package: secret/2"]);

    package.remove("data/secret/2.in");
    symlink("gone.in", &link).unwrap();
    course.run("verify").exits(2).says(&["2.in: this leads to no file"]);
    package.zip("problems/p.zip", "");
    course.run("verify").exits(2).says(&["data/secret/2.in leads nowhere"]);
}

#[test]
fn a_packages_own_grader_scores_its_groups() {
    let course = Course::new();
    let package = Package::kattis(&course, "type: scoring\n");
    package.echo_tests(&["secret/a/1", "secret/a/2", "secret/a/3"]);
    package.file("data/testdata.yaml", "on_reject: continue\ngrader_flags: no_errors\nrange: 0 100\n");
    package.file("data/secret/a/testdata.yaml", "grading: custom\ngrader_flags: 10\n");
    package.file("graders/squares/run", &sh("n=$(grep -c '^AC'); echo AC $((n * n * $1))"));
    assert_eq!(graded(&course, &[&echoes_but("0", ""), &echoes_but("3", "echo no")]), ["AC:90", "WA:40"]);

    package.file("graders/squares/run", &sh("echo perhaps"));
    course.run("grade").exits(3).says(&["grader printed `perhaps`"]);
}

#[test]
fn verify_goes_on_past_a_refused_package() {
    let course = Course::new();
    Package::kattis(&course, "")
        .echo_tests(&["secret/1"])
        .file("submissions/accepted/a", &echoes_but("0", ""));
    Package::at(&course, "problems/q")
        .file("problem.yaml", "type: submit-answer\n")
        .echo_tests(&["secret/1"]);
    course.run("verify").exits(1).says(&["q: the package is refused", "1 of 1 solution as expected"]);
}

#[test]
fn an_input_validator_finds_the_tests_files() {
    let course = Course::new();
    let package = Package::kattis(&course, NEW);
    package
        .echo_tests(&["secret/1"])
        .file("input_validators/v/run", &sh("[ -f map.txt ] && exit 42; exit 43"));
    course.run("verify").exits(1).says(&["secret/1 is not valid"]);
    package.file("data/secret/1.files/map.txt", "#\n");
    course.run("verify").exits(0);
}

#[test]
fn a_package_with_many_unknown_keys_draws_few_warnings() {
    let course = Course::new();
    let keys: String = (0..3000).map(|number| format!("k{number}: {number}\n")).collect();
    course
        .write("p/problem.yaml", keys)
        .write("p/data/secret/1.in", "1 2\n")
        .write("p/data/secret/1.ans", "3\n");
    let report = course.write("submissions/ada/p", ADDS).grade("p --time-limit 5");
    assert!(items(&report, "warnings").len() < 30);
    assert_has(&report["warnings"].to_string(), &["`k0`", "2980 more unknown keys"]);
}
