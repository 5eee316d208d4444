//! Clutter never costs marks: right hand-ins, with a seeded choice of what students add, under each kind of part.

use std::collections::BTreeMap;

use crate::support::{Course, JUNIT_4, items, needs, zip};

const STUDENTS: u64 = 12;
const TEST: &str = "[[test]]\nname = 'a'\nstdin = '3 4'\nstdout = '7'\n";
const MAKEFILE: &str = "sum: sum.c parts.c\n\t$(CC) -o sum sum.c parts.c\n";

/// A right program. Its first file is the one that starts, and its last is the one that students write.
struct Work {
    files: Vec<(&'static str, &'static str)>,
    /// What the starter has in place of the last file.
    unfinished: &'static str,
    /// A program that tests it, and uses the forbidden name.
    own_test: &'static str,
    /// An IDE's first program.
    greeting: (&'static str, &'static str),
    /// A renamed source would then not build at home either.
    is_named_by_makefile: bool,
}

fn python() -> Work {
    Work {
        is_named_by_makefile: false,
        files: vec![
            (
                "sum.py",
                "from parts import add\nif __name__ == '__main__':\n    print(add(*map(int, input().split())))\n",
            ),
            ("parts.py", "def add(a, b):\n    return a + b\n"),
        ],
        unfinished: "def add(a, b):\n    return 0\n",
        own_test: "from parts import add\nassert add(1, 2) == abs(-3)\n",
        greeting: ("main.py", "def print_hi(name):\n    print('Hi', name)\nprint_hi('PyCharm')\n"),
    }
}

fn c() -> Work {
    let main = "#include <stdio.h>\n#include \"parts.h\"\n\
                int main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", add(a, b)); }\n";
    Work {
        is_named_by_makefile: false,
        files: vec![
            ("sum.c", main),
            ("parts.h", "int add(int, int);\n"),
            ("parts.c", "int add(int a, int b) { return a + b; }\n"),
        ],
        unfinished: "int add(int a, int b) { return 0; }\n",
        own_test: "#include <stdlib.h>\nint add(int, int);\nint main(void) { return add(1, 2) != abs(-3); }\n",
        greeting: ("main.c", "#include <stdio.h>\nint main(void) { puts(\"Hello, World!\"); }\n"),
    }
}

fn java() -> Work {
    Work {
        is_named_by_makefile: false,
        files: vec![
            (
                "Sum.java",
                "public class Sum { public static int of(int a, int b) { return Parts.add(a, b); } }\n",
            ),
            ("Parts.java", "class Parts { static int add(int a, int b) { return a + b; } }\n"),
        ],
        unfinished: "class Parts { static int add(int a, int b) { return 0; } }\n",
        own_test: "class Check { public static void main(String[] all) { assert Sum.of(1, 2) == Math.abs(-3); } }\n",
        greeting: ("Main.java", "public class Main { public static void main(String[] all) { } }\n"),
    }
}

fn with_makefile(mut work: Work) -> Work {
    work.files.insert(1, ("Makefile", MAKEFILE));
    work.is_named_by_makefile = true;
    work
}

impl Work {
    fn starter(&self) -> Vec<(&'static str, &'static str)> {
        let mut files = self.files.clone();
        files.last_mut().unwrap().1 = self.unfinished;
        files
    }

    /// The paths and texts of one student's hand-in.
    fn cluttered(&self, seed: u64) -> BTreeMap<String, String> {
        let mut state = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1;
        let mut pick = |bound: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % bound
        };
        let wrapper = ["", "hw1/", "Homework 1/sum/", "Quill, Ada/final/"][pick(4)];
        let (home, given) =
            [("", "starter/"), ("", "old/"), ("work/", ""), ("src/", ""), ("mine/", "given/")][pick(5)];
        let mut files = BTreeMap::new();
        let mut add = |folder: &str, name: &str, text: &str| {
            files.insert(format!("{wrapper}{folder}{name}"), text.to_owned())
        };
        if pick(2) == 0 {
            self.starter().into_iter().for_each(|(name, text)| _ = add(given, name, text));
        }
        let (stem, extension) = self.files.last().unwrap().0.split_once('.').unwrap();
        let broken = "this is not finished (";
        for (name, text) in [
            (format!("test_{stem}.{extension}"), self.own_test),
            (format!("tests/check.{extension}"), self.own_test),
            (format!("{stem}_old.{extension}"), self.unfinished),
            // Of two starting files with names that say nothing, the rule for versions takes the later.
            (
                format!("{stem} (1).{extension}"),
                if self.files.len() > 1 { self.unfinished } else { self.files[0].1 },
            ),
            (format!("scratch.{extension}"), broken),
            (format!("{stem}.{extension}~"), broken),
            (self.greeting.0.into(), self.greeting.1),
            (".idea/workspace.xml".into(), "<project/>"),
            ("cmake-build-debug/probe.c".into(), "int main(void) { return 0; }"),
            ("report.pdf".into(), "%PDF"),
            ("run_tests.sh".into(), "#!/bin/sh\n"),
        ] {
            if pick(3) == 0 {
                add(home, &name, text);
            }
        }
        if pick(3) == 0 {
            for name in ["pyvenv.cfg", "bin/activate_this.py", "lib/python3/site-packages/sum.py"] {
                add(home, &format!("env/{name}"), broken);
            }
        }
        // Beside its own earlier versions, nothing would say that the renamed file is the one that is meant.
        let is_renamed = pick(3) == 0 && self.files.len() > 1 && !self.is_named_by_makefile;
        for (index, (name, text)) in self.files.iter().enumerate() {
            add(
                home,
                &if index == 0 && is_renamed { name.replace('.', " (2).") } else { name.to_string() },
                text,
            );
        }
        files
    }
}

/// Grades a class as it is, and then with the teacher's word on which files count.
fn assert_full_marks(work: &Work, manifest: &str, teachers: &[(&str, &str)]) {
    let course = Course::new();
    let first_seed = std::env::var("GRADER_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let seeds = first_seed..first_seed + STUDENTS;
    for (folder, files) in [("own/", &work.files), ("given/", &work.starter()), ("", &teachers.to_vec())] {
        files.iter().for_each(|(name, text)| _ = course.write(&format!("problems/sum/{folder}{name}"), text));
    }
    for seed in seeds {
        let files = work.cluttered(seed);
        if seed % 3 == 0 {
            let entries = Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_bytes())));
            course.write(&format!("submissions/{seed}/upload.zip"), zip(&entries));
        } else {
            files
                .iter()
                .for_each(|(name, text)| _ = course.write(&format!("submissions/{seed}/{name}"), text));
        }
    }
    let names = Vec::from_iter(work.files.iter().map(|(name, _)| name));
    for keys in [String::new(), "starter = 'given'".into(), format!("hand_in = {names:?}")] {
        course.write(
            "problems/sum/problem.toml",
            format!("time_limit = 10\nforbid = 'abs'\n{keys}\n{manifest}"),
        );
        let report = course.run("grade --json").json();
        assert_eq!(items(&report, "results").len() as u64, STUDENTS);
        let short = items(&report, "results").iter().filter(|row| row["score"] != 100).map(|row| {
            let files = work.cluttered(row["student"].as_str().unwrap().parse().unwrap());
            format!("{} {} {}\n  {:?}", row["student"], row["message"], row["notes"], files.keys())
        });
        let short = Vec::from_iter(short);
        assert!(short.is_empty(), "with `{keys}`:\n{}", short.join("\n"));
    }
}

#[test]
fn under_plain_tests() {
    needs(&["python3"]);
    assert_full_marks(&python(), "", &[("tests/1.in", "3 4\n"), ("tests/1.ans", "7\n")]);
}

#[test]
fn under_command_tests() {
    needs(&["gcc"]);
    assert_full_marks(&c(), "[[test]]\nname = 'a'\nshell = 'echo 3 4 | ./sum'\nstdout = '7'", &[]);
}

#[test]
fn under_a_build() {
    needs(&["gcc", "make"]);
    assert_full_marks(&with_makefile(c()), &format!("[build]\ncommand = 'make'\n{TEST}"), &[]);
}

#[test]
fn under_a_build_that_the_course_supplies() {
    needs(&["gcc", "make"]);
    let mut work = c();
    work.is_named_by_makefile = true;
    assert_full_marks(
        &work,
        &format!("supplied = 'Makefile'\n[build]\ncommand = 'make'\n{TEST}"),
        &[("Makefile", MAKEFILE)],
    );
}

#[test]
fn under_a_supplied_main() {
    needs(&["gcc"]);
    let mut work = c();
    let (_, main) = work.files.remove(0);
    let teachers = [("driver.c", main), work.files.remove(0)];
    assert_full_marks(&work, &format!("supplied = ['driver.c', 'parts.h']\n{TEST}"), &teachers);
}

#[test]
#[ignore = "slow"]
fn under_memory_checks() {
    needs(&["gcc", "make"]);
    assert_full_marks(&c(), &format!("[memcheck]\npoints = 20\n{TEST}"), &[]);
    assert_full_marks(
        &with_makefile(c()),
        &format!("[build]\ncommand = 'make'\n[memcheck]\npoints = 20\n{TEST}"),
        &[],
    );
}

#[test]
fn under_a_python_suite() {
    needs(&["python3"]);
    let tests = "import unittest\nfrom sum import add\nclass T(unittest.TestCase):\n    def test_a(self): self.assertEqual(add(3, 4), 7)\n";
    let manifest =
        "reference = 'own'\n[[suite]]\nname = 'unit'\nframework = 'unittest'\nfiles = ['test_sum.py']";
    assert_full_marks(&python(), manifest, &[("test_sum.py", tests)]);
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn under_a_java_suite() {
    needs(&["javac"]);
    let tests = "public class SumTest { @org.junit.Test public void a() { org.junit.Assert.assertEquals(7, Sum.of(3, 4)); } }";
    let manifest = format!(
        "reference = 'own'\n[[suite]]\nname = 'unit'\nframework = 'junit'\nfiles = ['SumTest.java']\nlibraries = {JUNIT_4}"
    );
    assert_full_marks(&java(), &manifest, &[("SumTest.java", tests)]);
}
