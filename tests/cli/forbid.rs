//! `forbid`, as a class meets it. What counts as a use in each language is tested beside that code.

use crate::support::{ADDS, Course, assert_has, marks, message, needs};

#[test]
fn a_use_is_a_compile_error_with_its_place_and_an_unread_language_draws_a_warning() {
    needs(&["python3"]);
    let course = Course::with_sum();
    let (by_hand, summed) = (
        "a, b = map(int, input().split())\nprint(a + b)  # no sum\n",
        "print(sum(map(int, input().split())))\n",
    );
    course
        .write("submissions/ada/sum.py", by_hand)
        .write("submissions/ada/my_tests.py", "assert sum([]) == 0\n");
    course
        .write("submissions/bo/main.py", "import work\n")
        .write("submissions/bo/work.py", format!("\n{summed}"));
    course.write("submissions/cleo/sum.sh", ADDS).write("problems/sum/right.py", summed);
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=AC:100", "cleo/sum=AC:100"]);
    course.write(
        "problems/sum/problem.toml",
        "time_limit = 5\nforbid = ['goto', 'sum']\nreference = 'right.py'",
    );
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=CE:0", "cleo/sum=AC:100"]);
    assert_eq!(message(&report, "bo"), "work.py:2: `sum` is forbidden in this problem");
    assert_has(
        &report["warnings"].to_string(),
        &["`forbid` is not checked", "(Executable); read the code. 1 student: cleo\""],
    );
}

#[test]
fn an_included_file_is_read_whatever_it_is_called() {
    needs(&["g++"]);
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", "time_limit = 5\nforbid = 'std::sort'");
    course
        .write("submissions/ada/sum.cpp", "#include \"list.tpp\"\nint main() {}\n")
        .write("submissions/bo/sum.sh", ADDS);
    course.write("submissions/ada/list.tpp", "template <class T> void f(T a) { std::sort(a, a); }\n");
    assert_has(message(&course.grade(""), "ada"), &["list.tpp:1: `std::sort` is forbidden"]);
}

#[test]
fn supplied_code_may_use_anything() {
    needs(&["python3"]);
    let course = Course::with_sum();
    course.write("problems/sum/problem.toml", "time_limit = 5\nforbid = 'map'\nsupplied = 'main.py'");
    course
        .write("problems/sum/main.py", "from solution import add\nprint(add(*map(int, input().split())))\n");
    course.write("submissions/ada/sum.py", "def add(a, b):\n    return a + b\n");
    course.write("submissions/bo/main.py", "def add(a, b):\n    return sum(map(int, [a, b]))\n");
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=CE:0"]);
}

#[test]
fn a_use_counts_only_in_a_file_that_the_build_needs() {
    needs(&["make", "gcc"]);
    let course = Course::with_manifest(
        "forbid = 'abs'\n[build]\ncommand = 'make'\n[[test]]\nname = 'a'\nstdout = '7'",
    );
    let main = "#include <stdio.h>\nint seven(void);\nint main(void) { printf(\"%d\", seven()); }\n";
    let by_hand = "int seven(void) { return 7; }\n";
    let by_library = "#include <stdlib.h>\nint seven(void) { return abs(-7); }\n";
    let own_test = "#include <stdlib.h>\nint main(void) { return abs(0); }\n";
    let makefile =
        "all: sum $(patsubst %.c,%,$(wildcard tests/*.c))\nsum: main.c seven.c\n\t$(CC) -o sum $^\n";
    for (student, used, other, text) in [
        ("drafts", by_hand, "old/seven.c", by_library),
        ("tests", by_hand, "tests/check.c", own_test),
        ("uses", by_library, "notes.txt", ""),
    ] {
        for (name, text) in [("Makefile", makefile), ("main.c", main), ("seven.c", used), (other, text)] {
            course.write(&format!("submissions/{student}/{name}"), text);
        }
    }
    let report = course.grade("");
    assert_eq!(marks(&report), ["drafts/sum=AC:100", "tests/sum=AC:100", "uses/sum=CE:0"]);
    assert_eq!(message(&report, "uses"), "seven.c:2: `abs` is forbidden in this problem");
}

#[test]
fn a_script_counts_only_if_it_is_imported_in_whatever_way() {
    needs(&["python3"]);
    let course = Course::with_manifest("forbid = 'sum'\n[[test]]\nname = 'a'\nstdout = '7'");
    for (student, main) in [
        ("computes", "print(__import__('wo' + 'rk').total)"),
        ("imports", "import work\nprint(7)"),
        ("mentions", "work = 7  # see work.py\nprint(work)"),
    ] {
        course.write(&format!("submissions/{student}/main.py"), main);
        course.write(&format!("submissions/{student}/work.py"), "total = sum([3, 4])\n");
    }
    assert_eq!(marks(&course.grade("")), ["computes/sum=CE:0", "imports/sum=CE:0", "mentions/sum=AC:100"]);
}
