//! Suites under JUnit 4 and 5.

use crate::support::{Course, JUNIT_4, JUNIT_5, assert_has, marks, message, needs, row, verdicts};

const TESTS_4: &str = "import org.junit.*;
import org.junit.runners.MethodSorters;
import static org.junit.Assert.*;
@FixMethodOrder(MethodSorters.NAME_ASCENDING)
public class CalcTest {
    Calc calc = new Calc();
    @Test public void a() { assertEquals(3, calc.add(1, 2)); }
    @Test public void b() { assertEquals(4321, calc.halve(8642)); /* SECRET */ }
    @Test public void c() { assert calc.add(2, 2) == 4; }
    @Ignore @Test public void later() { fail(); }
}
";
const TESTS_5: &str = "import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import static org.junit.jupiter.api.Assertions.*;
@TestMethodOrder(MethodOrderer.MethodName.class)
class CalcTest {
    Calc calc = new Calc();
    @ParameterizedTest @ValueSource(ints = {0, 8642})
    void a(int n) { if (n > 0) assertEquals(4321, calc.halve(n)); /* SECRET */ }
    @Disabled @Test void later() { fail(); }
    @Nested class Sums { @Test void c() { assert calc.add(2, 2) == 4; } }
}
";

fn calc(body: &str) -> String {
    format!(
        "public class Calc {{\n  static java.util.List<byte[]> kept = new java.util.ArrayList<>();\n  \
         int add(int a, int b) {{ return a + b; }}\n  int halve(int n) {{\n    {body}\n    return n / 2;\n  }}\n}}\n"
    )
}

fn course(tests: &str, libraries: &str, more: &str) -> Course {
    needs(&["javac", "/usr/share/java/junit4.jar", "/usr/share/java/junit-jupiter.jar"]);
    let course = Course::with_manifest(&format!(
        "reference = 'Calc.java'\noutput_limit = '1MiB'\n[[suite]]\nname = 'unit'\nframework = 'junit'\n\
         files = ['CalcTest.java']\nlibraries = {libraries}\n{more}"
    ));
    course.write("problems/sum/Calc.java", calc("")).write("problems/sum/CalcTest.java", tests);
    course
}

fn one_bad_case_costs_only_itself(tests: &str, libraries: &str, skips: &str) {
    let course = course(tests, libraries, "visible = true");
    let students = [
        ("right", "", "AC"),
        ("wrong", "n = 0;", "WA"),
        ("throws", "n /= n - n;", "RTE"),
        ("loops", "for (long end = System.nanoTime() + 60_000_000_000L; System.nanoTime() < end;) {}", "TLE"),
        ("hoards", "for (int i = 0; i < 999; i++) kept.add(new byte[1 << 20]);", "MLE"),
        ("floods", "for (int i = 0; i < 9999; i++) System.out.println(\"x\".repeat(9999));", "OLE"),
        ("exits", "System.out.println(\"OK (3 tests)\"); System.exit(0);", "RTE"),
        ("skips", skips, "RTE"),
    ];
    for (student, body, _) in students {
        course.write(&format!("submissions/{student}/Calc.java"), calc(body));
    }
    course.write("submissions/sums/Calc.java", calc("").replace("a + b", "3"));
    let report = course.grade("--time-limit 1s");
    for (student, _, verdict) in students {
        assert_eq!(verdicts(&report, student), format!("AC {verdict} AC"), "{student}");
    }
    assert_eq!(verdicts(&report, "sums"), "AC AC WA");
    assert_has(&report["warnings"].to_string(), &["left out: CalcTest.later"]);
    let letter = course.read("report/feedback/throws.txt");
    assert_has(
        &letter,
        &["ArithmeticException", "at Calc.halve(Calc.java:5)", "assertEquals(4321, calc.halve("],
    );
    assert!(!letter.contains("org.junit"), "{letter}");
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn one_bad_case_costs_only_itself_under_junit_4() {
    one_bad_case_costs_only_itself(TESTS_4, JUNIT_4, "org.junit.Assume.assumeTrue(false);");
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn one_bad_case_costs_only_itself_under_junit_5() {
    one_bad_case_costs_only_itself(TESTS_5, JUNIT_5, "org.junit.jupiter.api.Assumptions.assumeTrue(false);");
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn what_is_missing_is_named_without_a_line_of_the_hidden_test() {
    let course = course(TESTS_5, JUNIT_5, "");
    course.write("submissions/ada/Calc.java", calc("").replace("halve", "half"));
    course.write("submissions/bo/Calc.java", calc("").replace("int n)", "int n, int m)"));
    course
        .write("submissions/cleo/Calc.java", calc("int;"))
        .write("submissions/dov/Sums.java", "class Sums {}");
    course.write("submissions/eve/Calc.java", calc("").replace("public class Calc", "class Sums"));
    let report = course.grade("");
    assert_has(message(&report, "eve"), &["the class `Calc`"]);
    assert_eq!(
        marks(&report),
        ["ada/sum=CE:66.67", "bo/sum=CE:66.67", "cleo/sum=CE:0", "dov/sum=CE:0", "eve/sum=CE:0"]
    );
    assert_has(message(&report, "ada"), &["the method `halve(int)` in `Calc`"]);
    assert_has(message(&report, "bo"), &["method halve in class Calc cannot be applied"]);
    assert_has(message(&report, "cleo"), &["Calc.java:5"]);
    assert_has(message(&report, "dov"), &["the class `Calc`"]);
    for student in ["ada", "bo", "dov"] {
        let letter = course.read(&format!("report/feedback/{student}.txt"));
        assert!(["SECRET", "4321", "new Calc"].iter().all(|secret| !letter.contains(secret)), "{letter}");
    }
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn only_the_classes_that_the_tests_use_are_built() {
    let course = course(TESTS_4, JUNIT_4, "");
    course.write("submissions/ada/ada_123_Calc-1.java", calc(""));
    course.write("submissions/bo/src/hw/Calc.java", format!("package hw; {}", calc("n = Parts.same(n);")));
    course.write(
        "submissions/bo/src/hw/Parts.java",
        "package hw; class Parts { static int same(int n) { return n; } }",
    );
    course
        .write("submissions/cleo/Calc.java", calc("n = 0;"))
        .write("submissions/cleo/Test.java", "class Test { broken }");
    course.write("submissions/cleo/CalcTest.java", TESTS_4.replace("4321", "0"));
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=AC:100", "cleo/sum=WA:66.67"]);
    assert_has(
        &row(&report, "ada", "sum")["notes"].to_string(),
        &["`ada_123_Calc-1.java` was graded as `Calc.java`"],
    );
    assert_has(&row(&report, "bo", "sum")["notes"].to_string(), &["no package"]);
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn a_constructor_that_never_returns_and_junits_own_time_limit_are_time_outs() {
    let course =
        course(&TESTS_4.replace("@Test public void b", "@Test(timeout = 2000) public void b"), JUNIT_4, "");
    let spins = "for (long end = System.nanoTime() + 60_000_000_000L; System.nanoTime() < end;) {}";
    let report = course.write("submissions/ada/Calc.java", calc(spins)).grade("");
    assert_eq!(verdicts(&report, "ada"), "AC TLE AC");
    assert_has(message(&report, "ada"), &["timed out after 2000"]);
    course.write(
        "submissions/ada/Calc.java",
        calc("").replace("  int add", &format!("Calc() {{ {spins} }} int add")),
    );
    course.write(
        "problems/sum/CalcTest.java",
        "public class CalcTest { Calc c = new Calc(); @org.junit.Test public void a() {} }",
    );
    assert_eq!(verdicts(&course.grade("--time-limit 0.5s"), "ada"), "TLE");
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn a_program_without_a_main_loses_only_the_ordinary_tests() {
    let course = course(TESTS_4, JUNIT_4, "points = 60");
    let with_main = calc("")
        .replace("  int add", "public static void main(String[] a) { System.out.println(3); } int add");
    course.add_test("sum", "1", "1 2\n", "3\n").write("problems/sum/Calc.java", &with_main);
    course.write("submissions/ada/Calc.java", &with_main).write("submissions/ada/CalcTest.java", TESTS_4);
    let report = course.write("submissions/bo/Calc.java", calc("")).grade("");
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=CE:60"]);
    assert_eq!(verdicts(&report, "bo"), "CE AC AC AC");
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn a_missing_junit_is_a_judge_error_that_says_what_to_install() {
    for (tests, libraries, advice) in
        [(TESTS_5, JUNIT_4, "apt install junit5"), (TESTS_4, "['lib/*.jar']", "apt install junit4")]
    {
        let course = course(tests, libraries, "");
        course.write("submissions/ada/Calc.java", calc("")).run("grade").exits(3).says(&["JE", advice]);
    }
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn a_case_is_the_same_whatever_the_students_objects_call_themselves() {
    let tests = "import org.junit.runners.Parameterized;
@org.junit.runner.RunWith(Parameterized.class)
public class CalcTest {
    @Parameterized.Parameters(name = \"{0}\")
    public static Object[][] all() { return new Object[][] {{new Calc(), 2}, {new Calc(), 8}}; }
    @Parameterized.Parameter(0) public Calc calc;
    @Parameterized.Parameter(1) public int n;
    @org.junit.Test public void halves() { org.junit.Assert.assertEquals(n / 2, calc.halve(n)); }
}
";
    let course = course(tests, JUNIT_4, "");
    let own = calc("class Node {} n %= 8;").replace(
        "  int add",
        "public String toString() { return \"\" + kept.add(null) + kept.size(); } int add",
    );
    course
        .write("submissions/ada/Calc.java", own)
        .write("submissions/ada/Node.java", "class Node { broken }");
    assert_eq!(verdicts(&course.grade(""), "ada"), "AC WA");
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn parameters_of_one_name_are_cases_of_their_own() {
    let tests = "import org.junit.runners.Parameterized; import org.junit.Test;
@org.junit.runner.RunWith(Parameterized.class)
public class CalcTest {
    @Parameterized.Parameters(name = \"{1}\")
    public static Object[][] all() { return new Object[][] {{8, 4}, {9, 4}, {2, 1}}; }
    @Parameterized.Parameter(0) public int n;
    @Parameterized.Parameter(1) public int half;
    @Test public void halves() { org.junit.Assert.assertEquals(half, new Calc().halve(n)); }
    @Parameterized.BeforeParam public static void before(int n, int half) { new Calc().halve(100 + n); }
    @Parameterized.AfterParam public static void after(int n, int half) { new Calc().halve(200 + n); }
}
";
    let course = course(tests, JUNIT_4, "");
    course.write("submissions/before/Calc.java", calc("assert n != 108;"));
    course.write("submissions/after/Calc.java", calc("assert n != 208;"));
    course.write("submissions/ada/Calc.java", calc("n += n % 2;"));
    course.write("submissions/bo/Calc.java", calc("if (n == 8) System.exit(1);"));
    let report = course.grade("");
    assert_eq!(verdicts(&report, "ada"), "AC WA AC");
    assert_eq!(verdicts(&report, "bo"), "RTE AC AC");
    assert_eq!(verdicts(&report, "before"), "WA AC AC");
    assert_eq!(verdicts(&report, "after"), "WA AC AC");
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn a_test_that_junit_passes_over_is_the_problems_fault() {
    let under_5 = "import org.junit.jupiter.api.*;
abstract class Base { @Test void inherited() { new Calc(); } }
class CalcTest extends Base {
    @Test private void secret() {}
    @Test static void shared() {}
    @Test int gives() { return 1; }
    class Inner { @RepeatedTest(2) void lost() {} }
    @Disabled static class Later { @Test void skipped() {} }
}
";
    let under_4 = "import org.junit.*;
public class CalcTest {
    @Test public void runs() { new Calc(); }
    public class Inner { @Test public void lost() {} }
    @Ignore public static class Later { @Test public void skipped() {} }
}
";
    let of_5 =
        ["secret` (it is private)", "shared` (it is static)", "gives` (it returns", "Inner.lost` (an inner"];
    for (tests, libraries, named) in [(under_5, JUNIT_5, &of_5[..]), (under_4, JUNIT_4, &of_5[3..])] {
        let course = course(tests, libraries, "");
        let report = course.write("submissions/ada/Calc.java", calc("")).run("grade --json").exits(3).json();
        assert_eq!(marks(&report), ["ada/sum=JE:null"]);
        assert_has(message(&report, "ada"), named);
        assert_eq!(message(&report, "ada").matches("` (").count(), named.len());
    }
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn a_failing_teardown_of_a_class_fails_its_last_case() {
    let check = "public static void last() { assertEquals(7, new Calc().halve(14)); }\n    Calc calc";
    for (tests, libraries, annotation) in [(TESTS_4, JUNIT_4, "@AfterClass"), (TESTS_5, JUNIT_5, "@AfterAll")]
    {
        let course = course(&tests.replace("Calc calc", &format!("{annotation} {check}")), libraries, "");
        let report = course.write("submissions/ada/Calc.java", calc("if (n == 14) return 0;")).grade("");
        assert_eq!(verdicts(&report, "ada"), "AC AC WA", "{annotation}");
    }
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn an_object_that_equals_anything_leaves_the_mark_unknown() {
    let tests = "class CalcTest { @org.junit.jupiter.api.Test void same() {
        org.junit.jupiter.api.Assertions.assertEquals(new Calc(), new Calc()); } }";
    let course = course(tests, JUNIT_5, "");
    let with_equals = |answer: &str| {
        calc("")
            .replace("  int add", &format!("public boolean equals(Object o) {{ return {answer}; }} int add"))
    };
    course.write("problems/sum/Calc.java", with_equals("o instanceof Calc"));
    course.write("submissions/ada/Calc.java", with_equals("o != null"));
    course.write("submissions/bo/Calc.java", with_equals("((Calc) o).halve(2) == 1"));
    let report = course.run("grade --json").exits(3).json();
    assert_eq!(marks(&report), ["ada/sum=JE:null", "bo/sum=AC:100"]);
    assert_has(message(&report, "ada"), &["`Calc` says that it is equal to anything", "`score`"]);
    // Once the teacher has read the code, its passes stand until it changes.
    assert_eq!(marks(&course.grade("--confirm-marks --student ada")), ["ada/sum=AC:100", "bo/sum=AC:100"]);
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=AC:100"]);
    course.write("submissions/ada/Calc.java", with_equals("true")).run("grade").exits(3);
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn a_static_reader_of_standard_input_is_named() {
    let tests = "import org.junit.jupiter.api.*;
class CalcTest {
    @RepeatedTest(2) void reads() {
        System.setIn(new java.io.ByteArrayInputStream(\"8\\n\".getBytes()));
        Assertions.assertEquals(4, new Calc().halve(0));
    }
}
";
    let course = course(tests, JUNIT_5, "");
    let scanner = "new java.util.Scanner(System.in)";
    let with_field = |body: &str| {
        calc(body).replace("  int add", &format!("static java.util.Scanner in = {scanner}; int add"))
    };
    course.write("problems/sum/Calc.java", calc(&format!("n = {scanner}.nextInt();")));
    course.write("submissions/ada/Calc.java", with_field("n = in.nextInt();"));
    course.write("submissions/bo/Calc.java", with_field("n = 1 / n;"));
    let report = course.grade("");
    assert_has(&row(&report, "ada", "sum")["hints"].to_string(), &["`in` is static", "line 3 of Calc.java"]);
    assert!(!course.read("report/feedback/bo.txt").contains("static"));
}

#[test]
#[ignore = "needs a JDK, JUnit and AssertJ"]
fn a_failure_shows_its_whole_statement_and_message() {
    needs(&["/usr/share/java/assertj-core.jar"]);
    let tests = "import static org.assertj.core.api.Assertions.assertThat;
class CalcTest {
    @org.junit.jupiter.api.Test void halves() {
        String before = \"not; shown (\"; // nor this;
        check(8642);
    }
    void check(int n) {
        assertThat(new Calc().halve(n))
            .isEqualTo(4321);
        int after;
    }
}
";
    let libraries = JUNIT_5.replace(']', ", '/usr/share/java/assertj-core.jar']");
    for is_visible in [true, false] {
        let course = course(tests, &libraries, &format!("visible = {is_visible}"));
        let report = course.write("submissions/ada/Calc.java", calc("n = 1554;")).grade("");
        assert_has(message(&report, "ada"), &["777", "4321"]);
        let for_staff = row(&report, "ada", "sum")["tests"].to_string();
        let letter = course.read("report/feedback/ada.txt");
        for part in ["check(8642);", "assertThat(new Calc().halve(n))", ".isEqualTo(4321);"] {
            assert_has(&for_staff, &[part]);
            assert_eq!(letter.contains(part), is_visible, "{letter}");
        }
        assert!(
            ["shown", "nor this", "int after"].iter().all(|other| !for_staff.contains(other)),
            "{for_staff}"
        );
    }
}
