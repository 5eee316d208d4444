//! `hand_in` and `starter`, by which a teacher states which files are the program.

use crate::support::{Course, assert_has, items, made_up_program, marks, message, needs, row};

const RIGHT: &str = "print(sum(map(int, input().split())))\n";
/// It passes one test of three.
const GIVEN: &str = "print(input().split()[0])\n";

fn course(keys: &str) -> Course {
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", format!("time_limit = 5\n{keys}"));
    course
}

#[test]
fn only_the_named_file_is_graded_wherever_it_lies_and_however_a_site_renamed_it() {
    needs(&["python3"]);
    let course = course("hand_in = ['adder.py']\nreference = 'right.py'");
    for (path, text) in [
        ("ada/hw/hw/adder.py", RIGHT),
        ("ada/sum.py", GIVEN),
        ("bo/Adder (1).py", RIGHT),
        ("cy/quill_101_901_adder-2.py", RIGHT),
        ("di.py", RIGHT),
        ("ed/sum.py", RIGHT),
        ("flo/adder.py", "import work\n"),
        ("flo/work.py", RIGHT),
    ] {
        course.write(&format!("submissions/{path}"), text);
    }
    let report = course.write("problems/sum/right.py", RIGHT).grade("");
    let expected = [
        "ada/sum=AC:100",
        "bo/sum=AC:100",
        "cy/sum=AC:100",
        "di/sum=AC:100",
        "ed/sum=MISSING:0",
        "flo/sum=RTE:0",
    ];
    assert_eq!(marks(&report), expected);
    assert_has(message(&report, "ed"), &["`adder.py`", "`sum.py` is not among the files"]);
    assert_has(&row(&report, "bo", "sum")["notes"].to_string(), &["`Adder (1).py` was graded as `adder.py`"]);
}

#[test]
fn a_glob_takes_every_file_that_it_fits_and_each_problem_takes_its_own() {
    needs(&["python3"]);
    let course = course("hand_in = ['run.py', 'parts/*.py', '*.txt']");
    course
        .write("problems/echo/problem.toml", "time_limit = 5\nhand_in = 'say.py'")
        .add_test("echo", "1", "1 2\n", "1\n");
    course
        .write("submissions/ada/hw/run.py", "import parts.work\n")
        .write("submissions/ada/hw/parts/work.py", RIGHT);
    course.write("submissions/ada/hw/words.txt", "").write("submissions/ada/hw/say.py", GIVEN);
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/echo=AC:100", "ada/sum=AC:100"]);
    let names = items(row(&report, "ada", "sum"), "files").iter().map(|file| &file["name"]);
    assert_eq!(Vec::from_iter(names), ["run.py", "parts/work.py", "words.txt"]);
}

#[test]
fn the_starter_never_wins_over_changed_work_and_verify_says_what_it_earns() {
    needs(&["python3"]);
    let course = course("starter = 'given'");
    for (path, text) in [
        ("ada/sum.py", GIVEN),
        ("ada/src/sum.py", "print(0)"),
        ("bo/sum.py", &GIVEN.replace('\n', "\r\n")),
        ("bo/sum (1).py", RIGHT),
        ("cy/sum.py", GIVEN),
        ("di/sum.py", GIVEN),
        ("di/mine.py", "print(0)"),
    ] {
        course.write(&format!("submissions/{path}"), text);
    }
    let report = course.write("problems/sum/given/sum.py", GIVEN).grade("");
    assert_eq!(marks(&report), ["ada/sum=WA:0", "bo/sum=AC:100", "cy/sum=WA:33.33", "di/sum=WA:0"]);
    assert_has(&row(&report, "ada", "sum")["notes"].to_string(), &["not the untouched starter"]);
    course.run("verify --out checked").exits(0).says(&["the starter earns 33.33 of 100"]);
}

#[test]
fn an_untouched_main_still_starts_the_module_that_was_changed() {
    needs(&["python3"]);
    let course = course("starter = 'given'");
    for folder in ["problems/sum/given", "submissions/ada"] {
        course.write(
            &format!("{folder}/main.py"),
            "from work import add\nprint(add(*map(int, input().split())))\n",
        );
        course.write(&format!("{folder}/work.py"), "def add(a, b):\n    pass\n");
    }
    course
        .write("submissions/ada/work.py", "def add(a, b):\n    return a + b\n")
        .write("submissions/ada/try.py", "print(1)");
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100"]);
}

#[test]
fn the_starter_is_the_base_of_similar() {
    let course = course("starter = 'given.c'");
    let given = made_up_program(1, 60);
    course.write("problems/sum/given.c", &given);
    course.write("submissions/ada/sum.c", &given).write("submissions/bo/sum.c", &given);
    let pairs = || {
        items(&course.run("similar submissions --problems problems --json").exits(0).json(), "pairs").len()
    };
    assert_eq!(pairs(), 0);
    course.write("problems/sum/problem.toml", "time_limit = 5");
    assert_eq!(pairs(), 1);
}

#[test]
fn keys_that_would_cost_everyone_their_marks_are_refused() {
    for (keys, words) in [
        ("hand_in = []", "names no file"),
        ("hand_in = '../sum.py'", "leaves the submission's folder"),
        ("hand_in = 'sum[.py'", "is not a glob"),
        ("hand_in = 'main.py'\nsupplied = 'main.py'", "would take its place"),
        ("hand_in = '*.c'\nreference = 'own'\n[build]\ncommand = 'make'", "add \"Makefile\" to `hand_in`"),
        ("starter = 'absent'", "there is no file `absent`"),
    ] {
        let course = course(keys);
        for name in ["main.py", "own/sum.c", "own/Makefile"] {
            course.write(&format!("problems/sum/{name}"), "");
        }
        course.run("verify").exits(2).says(&[words]);
    }
}
