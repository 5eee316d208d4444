//! The teacher's files that are built or run with a student's.

use crate::handins::{ADDS_IN_C, assert_all_accepted};
use crate::support::{Course, assert_has, marks, needs, row};

#[test]
fn a_supplied_file_runs_only_if_it_drives_the_submission() {
    needs(&["python3"]);
    let course = Course::new();
    let programs = [
        (
            "fractions",
            "helper.py",
            "print('only a library')",
            "from fractions import Fraction\nprint(Fraction(6, 2))",
        ),
        (
            "triple",
            "driver.py",
            "from solution import triple\nprint(triple(1))",
            "def triple(n): return 3 * n",
        ),
    ];
    for (problem, name, supplied, own) in programs {
        course.add_test(problem, "1", "", "3").write(&format!("problems/{problem}/{name}"), supplied);
        course.write(
            &format!("problems/{problem}/problem.toml"),
            format!("time_limit = 5\nsupplied = '{name}'"),
        );
        course.write(&format!("submissions/ada/{problem}.py"), own);
    }
    assert_eq!(marks(&course.grade("")), ["ada/fractions=AC:100", "ada/triple=AC:100"]);
}

#[test]
fn supplied_files_call_the_students_function() {
    needs(&["gcc", "python3"]);
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", "time_limit = 5\nsupplied = [\"main.c\", \"main.py\"]\n");
    course.write(
        "problems/sum/main.c",
        format!("int add(int, int);\n{}", ADDS_IN_C.replace("a + b", "add(a, b)")),
    );
    course.write("problems/sum/main.py", "from sum import add\nprint(add(*map(int, input().split())))\n");
    course.write("submissions/ada/sum.c", "int add(int a, int b) { return a + b; }\n");
    course.write("submissions/bo/sum.py", "def add(a, b):\n    return a + b\n");
    course.write("submissions/cy/sum.c", "int plus(int a, int b) { return a + b; }\n");
    // A student's own main does not take the place of the course's.
    course.write("submissions/di/sum/add.c", "int add(int a, int b) { return a - b; }\n");
    course.write("submissions/di/sum/main.c", ADDS_IN_C);
    course.write("submissions/ed/sum (1).py", "def add(a, b):\n    return b + a\n");
    let report = course.grade("");
    assert_eq!(
        marks(&report),
        ["ada/sum=AC:100", "bo/sum=AC:100", "cy/sum=CE:0", "di/sum=WA:33.33", "ed/sum=AC:100"]
    );
    assert_has(&course.read("report/feedback/cy.txt"), &["undefined reference"]);
}

#[test]
#[ignore = "needs a JDK"]
fn supplied_code_reaches_the_module_or_class_that_it_names() {
    needs(&["python3", "javac"]);
    let course = Course::new();
    course.add_test("two", "1", "\n", "2\n");
    course.write("problems/two/problem.toml", "time_limit = 10\nsupplied = [\"main.py\", \"Main.java\"]\n");
    course.write("problems/two/main.py", "from solution import two\nprint(two)\n");
    let main = "public class Main { public static void main(String[] a) { System.out.println(Calc.two); } }";
    course.write("problems/two/Main.java", main);
    course.write("submissions/ada/solution.py", "two = 2\n").write("submissions/ada/two.py", "two = 3\n");
    course.write("submissions/bo/Calc.java", "package hw;\npublic class Calc { public static int two = 2; }");
    let report = course.grade("");
    assert_all_accepted(&report, 2);
    assert_has(&row(&report, "ada", "two")["notes"].to_string(), &["`solution.py` was graded"]);
}
