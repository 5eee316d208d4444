//! Java programs that compile with a JUnit suite only in part.

use crate::support::{Course, JUNIT_4, JUNIT_5, assert_has, marks, message, needs, row, verdicts};

const SQUARE: &str = "class Square implements Shape {
    static final int SIDES = 4;
    public int area(int side) { return side * side; }
    public int around(int side) { return SIDES * side; }
    int twice(int side) { return 2 * java.util.stream.IntStream.of(side).filter(own -> own > 0).map(this::area).sum(); }
    void check(int side) throws TooSmall { if (side < 1) throw new TooSmall(); }
}
";
const STACK: &str =
    "class Stack<T> { T top; void push(T value) { top = value; } T peek() { return top; } }\n";
const TOO_SMALL: &str = "class TooSmall extends Exception {}\n";

const CASES: &str = "
    Square square = new Square();
    Stack<Integer> stack = new Stack<>();
    int areaOf(int side) { if (side == 0) return 0; return square.area(side); }
    @Test public void a_area() { assertEquals(8649, areaOf(93)); /* SECRET */ }
    @Test public void b_around() { assertEquals(12, square.around(3) + areaOf(0) + square.twice(0)); }
    @Test public void c_constant() { assertEquals(4, Square.SIDES); }
    @Test public void d_twice() { assertEquals(18, square.twice(3)); }
    @Test public void e_check() throws TooSmall { square.check(1); }
    @Test public void f_caught() { assertThrows(Throwable.class, () -> { square.check(0); }); }
    @Test public void g_stack() { stack.push(7); assertTrue(stack.peek() == 7); }
";

fn course(tests: &str, libraries: &str) -> Course {
    needs(&["javac", "/usr/share/java/junit4.jar", "/usr/share/java/junit-jupiter.jar"]);
    let course = Course::with_manifest(&format!(
        "reference = 'own'\n[[suite]]\nname = 'unit'\nframework = 'junit'\n\
         files = ['ShapesTest.java', 'Shape.java']\nlibraries = {libraries}\n"
    ));
    course.write("problems/sum/ShapesTest.java", tests);
    course.write("problems/sum/Shape.java", "interface Shape { int around(int side); }\n");
    hand_in(&course, "problems/sum/own", SQUARE, Some(STACK));
    course
}

fn hand_in(course: &Course, folder: &str, square: &str, stack: Option<&str>) {
    course
        .write(&format!("{folder}/Square.java"), square)
        .write(&format!("{folder}/TooSmall.java"), TOO_SMALL);
    if let Some(stack) = stack {
        course.write(&format!("{folder}/Stack.java"), stack);
    }
}

fn without_line(text: &str, part: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.contains(part)).collect()
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn what_a_program_lacks_costs_the_cases_that_use_it() {
    let tests = format!(
        "import java.util.*;\nimport org.junit.jupiter.api.*;\nimport static org.junit.jupiter.api.Assertions.*;\n\
         @TestMethodOrder(MethodOrderer.MethodName.class)\nclass ShapesTest {{{CASES}\
         @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = Square.SIDES)\n\
         void h_given(int sides) {{ assertEquals(4, sides); }}\n}}\n"
    );
    let course = course(&tests, JUNIT_5);
    let no_constant = without_line(SQUARE, "static").replace("SIDES", "4");
    let wrong_constant = without_line(SQUARE, "check").replace("= 4", "= 5");
    let students = [
        ("method", without_line(SQUARE, "int area"), Some(STACK), "CE AC AC CE AC AC AC AC"),
        ("interface", without_line(SQUARE, "int around"), Some(STACK), "AC CE AC AC AC AC AC AC"),
        (
            "signature",
            SQUARE.replace("twice(int", "twice(int more, int"),
            Some(STACK),
            "AC CE AC CE AC AC AC AC",
        ),
        ("constant", no_constant, Some(STACK), "AC AC CE AC AC AC AC CE"),
        ("five", wrong_constant, Some(STACK), "AC WA WA AC CE CE AC WA"),
        ("class", SQUARE.into(), None, "AC AC AC AC AC AC CE AC"),
        ("unwritten", SQUARE.into(), Some("// To do"), "AC AC AC AC AC AC CE AC"),
        ("syntax", SQUARE.into(), Some("class Stack<T> { T top }"), "AC AC AC AC AC AC CE AC"),
        ("typo", SQUARE.replace("side * side", "sied"), Some(STACK), "CE CE CE CE CE CE AC CE"),
    ];
    for (student, square, stack, _) in &students {
        hand_in(&course, &format!("submissions/{student}"), square, *stack);
    }
    hand_in(&course, "submissions/nothing", "class Square { int }", None);
    let report = course.grade("");
    for (student, _, _, expected) in &students {
        assert_eq!(verdicts(&report, student), *expected, "{student}");
    }
    assert!(marks(&report).contains(&"nothing/sum=CE:0".into()));
    assert_eq!(verdicts(&report, "nothing"), "");
    assert_has(message(&report, "nothing"), &["Square.java:1"]);
    for (student, told) in [
        ("method", "the method `area(int)` in `Square`"),
        ("interface", "the method `around(int)` in `Square`"),
        ("signature", "method twice in class Square cannot be applied"),
        ("class", "the class `Stack`"),
        ("syntax", "Stack.java:1: error: ';' expected"),
        ("typo", "sied"),
    ] {
        let letter = course.read(&format!("report/feedback/{student}.txt"));
        assert_has(&letter.split_whitespace().collect::<Vec<_>>().join(" "), &[told, "Only part of it"]);
        assert!(["SECRET", "8649", "areaOf"].iter().all(|secret| !letter.contains(secret)), "{letter}");
    }
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn a_class_that_is_missing_or_broken_costs_only_its_cases_under_junit_4() {
    let tests = format!(
        "import org.junit.*;\nimport static org.junit.Assert.*;\n\
         @FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)\npublic class ShapesTest {{{CASES}\
         @Test(expected = TooSmall.class) public void h_expected() throws Exception {{ square.check(0); }}\n}}\n"
    );
    let course = course(&tests, JUNIT_4);
    hand_in(&course, "submissions/ada", SQUARE, Some(STACK));
    course.write("submissions/ada/TooSmall.java", "class TooSmall extends {}");
    course.write("submissions/bo/Stack.java", STACK);
    let report = course.grade("");
    assert_eq!(verdicts(&report, "ada"), "AC AC AC AC AC CE AC CE");
    assert_eq!(verdicts(&report, "bo"), "CE CE CE CE CE CE AC CE");
    assert_eq!(row(&report, "bo", "sum")["score"], 12.5);
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn no_case_passes_for_want_of_its_set_up() {
    let tests = "import java.util.*;\nimport org.junit.jupiter.api.*;
class ShapesTest {
    static List<Integer> areas = new ArrayList<>();
    static { areas.add(new Square().area(2)); }
    @Test void all() { for (int area : areas) Assertions.assertEquals(4, area); } /* SECRET */
}
";
    let course = course(tests, JUNIT_5);
    hand_in(&course, "submissions/ada", &without_line(SQUARE, "area"), None);
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=CE:0"]);
    assert_has(message(&report, "ada"), &["the method `area(int)` in `Square`"]);
    assert!(!course.read("report/feedback/ada.txt").contains("areas"));
}
