//! First-year classes, in which some programs do not compile, never end or print without end.
//! Each is graded against the loop that a teacher would otherwise write.

use crate::measure::{against, cold, medians, shell};
use crate::support::{Course, items};

const TESTS: usize = 4;
/// Of 88 programs, nine do not compile, one never ends, two print without end, and a third are wrong.
const PROGRAMS: usize = 88;

struct Language {
    name: &'static str,
    file: &'static str,
    /// `OWN` stands for a number that makes each student's source different, and `STEP` for its mistake.
    source: &'static str,
    /// What does not compile, never ends, prints without end, and gives a wrong answer.
    steps: [&'static str; 4],
    /// The commands of the loop, in a folder of the student's own.
    compile: &'static str,
    run: &'static str,
}

const C: Language = Language {
    name: "C",
    file: "sum.c",
    source: "#include <stdio.h>\n#include <time.h>\nint own = OWN;\nint main(void) {\n  volatile long a, b;\n  \
        if (scanf(\"%ld %ld\", &a, &b) != 2) return 1;\n  STEP\n  printf(\"%ld\\n\", a + b);\n  return 0;\n}\n",
    steps: [
        "a = = 1;",
        "while (a < 99999999999) a++;",
        "while (a < 999999999) printf(\"%ld\\n\", a++);",
        "a++;",
    ],
    compile: "gcc -O2 -o sum sum.c -lm",
    run: "./sum",
};
const PYTHON: Language = Language {
    name: "Python",
    file: "sum.py",
    source: "own = OWN\na, b = map(int, input().split())\nSTEP\nprint(a + b)\n",
    steps: ["a = = 1", "while a < 999999999: a += 1", "while a < 999999999: print(a); a += 1", "a += 1"],
    compile: "true",
    run: "/usr/bin/python3 sum.py",
};
const JAVA: Language = Language {
    name: "Java",
    file: "Sum.java",
    source: "public class Sum {\n  static volatile long a = OWN;\n  public static void main(String[] args) {\n    \
        java.util.Scanner in = new java.util.Scanner(System.in);\n    a = in.nextLong();\n    STEP\n    \
        System.out.println(a + in.nextLong());\n  }\n}\n",
    steps: [
        "a = = 1;",
        "while (a < 9999999999L) a++;",
        "while (a < 99999999) System.out.println(a++);",
        "a++;",
    ],
    compile: "javac Sum.java",
    run: "java -cp . Sum",
};

fn class(language: &Language, programs: usize, has_runaways: bool) -> Course {
    let course = Course::new();
    course.write("problems/sum/problem.toml", "time_limit = 1\n");
    // A shim such as pyenv's would slow the loop alone.
    course.write("grader.toml", "[language.python]\ntool = '/usr/bin/python3'\n");
    for test in 0..TESTS {
        course.add_test("sum", &test.to_string(), &format!("{test} 7\n"), &format!("{}\n", test + 7));
    }
    for student in 0..programs {
        let [broken, endless, flooding, wrong] = language.steps;
        let step = match student % PROGRAMS {
            place if place % 10 == 0 => broken,
            41 if has_runaways => endless,
            13 | 67 if has_runaways => flooding,
            place if place % 3 == 0 => wrong,
            _ => "",
        };
        let source = language.source.replace("OWN", &student.to_string()).replace("STEP", step);
        course.write(&format!("submissions/s{student}/{}", language.file), source);
    }
    course
}

/// The grader's time over the loop's, and both in words. The output is piped, so `cmp` ends a flood at once.
fn over_the_loop(language: &Language, programs: usize, has_runaways: bool) -> (String, f64) {
    let course = class(language, programs, has_runaways);
    let Language { name, compile, run, .. } = language;
    course.write(
        "one.sh",
        format!(
            "cd $1; {compile} || exit 0\nfor input in ../../problems/sum/tests/*.in; do\n  \
             timeout 1 {run} < $input | cmp -s - ${{input%.in}}.ans; echo $1 $input $?\ndone\n"
        ),
    );
    let by_hand = || {
        shell(&course, "rm -rf copy; cp -R submissions copy");
        shell(&course, "ls -d copy/* | xargs -P2 -n1 sh one.sh 2> /dev/null")
    };
    let [theirs, ours] = medians(3, || [by_hand(), cold(&course, "-j2")]);
    let without = if has_runaways { "" } else { " without runaways" };
    (
        format!("{programs} {name} programs{without}, {ours:.1} s against the loop's {theirs:.1} s"),
        ours / theirs,
    )
}

pub fn in_c() {
    let (words, ratio) = over_the_loop(&C, 4 * PROGRAMS, true);
    against(&words, ratio, ..=1.0);
}

pub fn in_python() {
    for has_runaways in [true, false] {
        let (words, ratio) = over_the_loop(&PYTHON, 4 * PROGRAMS, has_runaways);
        against(&words, ratio, ..=0.6);
    }
}

pub fn in_java() {
    let (words, ratio) = over_the_loop(&JAVA, PROGRAMS, true);
    against(&format!("{words}; times as fast"), 1.0 / ratio, 1.5..);
}

pub fn asleep() {
    const WALL_LIMIT: f64 = 3.0;
    let course = class(&C, 0, false);
    for student in 0..32 / TESTS {
        let source =
            format!("#include <unistd.h>\nint own = {student};\nint main(void) {{ return sleep(60); }}\n");
        course.write(&format!("submissions/s{student}/sum.c"), source);
    }
    let [time] = medians(3, || [cold(&course, "-j2")]);
    let report = course.report("report");
    let runs = items(&report, "results").iter().flat_map(|row| items(row, "tests"));
    let idle =
        runs.filter(|run| run["verdict"] == "TLE" && run["message"].to_string().contains("idle")).count();
    against("runs that are TLE for idling", idle as f64, 32.0..);
    against("32 sleeping runs at -j2, in wall limits", time / WALL_LIMIT, ..=3.0);
}

pub fn identical() {
    let course = class(&C, 0, false);
    let starter = C.source.replace("OWN", "0").replace("STEP", C.steps[1]);
    course.write("submissions/s0/sum.c", &starter);
    let one = cold(&course, "-j2 --no-cache");
    (1..600)
        .for_each(|student| _ = course.write(&format!("submissions/s{student}/sum-{student}.c"), &starter));
    against(
        "600 copies of a program that never ends, over one, without the cache",
        cold(&course, "-j2 --no-cache") / one,
        ..=1.5,
    );
}
