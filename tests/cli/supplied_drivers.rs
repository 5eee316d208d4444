//! A supplied driver reaches the student's files, whatever they are called and whether or not they can start.

use crate::support::{ADDS, ADDS_IN_PYTHON, Course, assert_has, marks, needs, row};

#[test]
#[ignore = "needs a JDK"]
fn a_java_class_with_a_main_of_its_own_stays_in_the_program() {
    needs(&["javac"]);
    let course = Course::with_sum();
    let driver = "public class Main { public static void main(String[] all) { var in = new java.util.Scanner(System.in); \
                  System.out.println(Left.of(in.nextInt()) + Right.of(in.nextInt())); } }";
    course.write("problems/sum/problem.toml", "time_limit = 15\nsupplied = 'Main.java'\n");
    course.write("problems/sum/Main.java", driver);
    for class in ["Left", "Right"] {
        let source = format!(
            "class {class} {{ static int of(int n) {{ return n; }} public static void main(String[] all) {{}} }}"
        );
        course.write(&format!("submissions/ada/{class}.java"), source);
    }
    assert_eq!(marks(&course.write("submissions/bo/.keep", "").grade("--student ada")), ["ada/sum=AC:100"]);
}

#[test]
fn a_lone_file_keeps_its_name_for_imports_and_in_tracebacks() {
    needs(&["python3"]);
    let course = Course::with_sum();
    let report =
        course.write("submissions/ada/week_one.py", "1 / 0\n").write("submissions/bo/sum", ADDS).grade("");
    assert_has(
        row(&report, "ada", "sum")["tests"][0]["detail"]["stderr"].as_str().unwrap(),
        &["week_one.py"],
    );

    course.write("problems/sum/problem.toml", "time_limit = 15\nsupplied = 'main.py'\n");
    course.write("problems/sum/main.py", "__import__('week_' + 'one').go()\n");
    course.write("submissions/ada/week_one.py", format!("def go():\n    {ADDS_IN_PYTHON}"));
    assert_eq!(row(&course.grade(""), "ada", "sum")["score"], 100);
}
