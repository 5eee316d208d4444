//! Which endings earn a test that expects a failing exit status.

use crate::support::{Course, assert_has, marks, message, needs};

const USAGE: &str = "[[test]]\nname = 'sample/usage'\nexit = 'nonzero'\n";
const CAUGHT: &str = "import sys, traceback\ntry:\n    int('x')\nexcept ValueError:\n";

fn built(command: &str, run: &str) -> Course {
    Course::with_manifest(&format!("[build]\ncommand = '{command}'\nrun = '{run}'\n{USAGE}stdout = \"\"\n"))
}

#[test]
fn a_traceback_that_python_was_asked_to_print_is_no_crash() {
    let programs = [
        (
            "child",
            "    import subprocess\n    subprocess.run([sys.executable, '-c', '1/0'])\n    sys.exit(1)",
            "AC:100",
        ),
        ("hook", "    sys.excepthook(*sys.exc_info())\n    sys.exit(1)", "AC:100"),
        ("logs", "    import logging\n    logging.exception('no')\n    sys.exit(1)", "AC:100"),
        ("prints", "    traceback.print_exc()\n    sys.exit(1)", "AC:100"),
        ("raises", "    traceback.print_exc()\n    raise", "RTE:0"),
        ("silent", "    sys.stderr = None\n    raise", "RTE:0"),
    ];
    for line in ["", "shell = './sum 2> /dev/null'\n"] {
        let course = Course::with_manifest(&format!("{USAGE}stdout = \"no\\n\"\n{line}"));
        for (student, handler, _) in programs {
            course
                .write(&format!("submissions/{student}/sum.py"), format!("print('no')\n{CAUGHT}{handler}\n"));
        }
        assert_eq!(
            marks(&course.grade("")),
            programs.map(|(student, _, mark)| format!("{student}/sum={mark}"))
        );
    }
}

#[test]
fn a_hook_of_the_programs_own_is_judged_by_what_it_prints() {
    let course = Course::with_manifest(USAGE);
    for (student, hook) in [("ada", "lambda *_: sys.stderr.write('no')"), ("bo", "traceback.print_exception")]
    {
        course.write(
            &format!("submissions/{student}/sum.py"),
            format!("{CAUGHT}    sys.excepthook = {hook}\n    raise\n"),
        );
    }
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=RTE:0"]);
}

#[test]
fn a_watched_program_has_the_usual_folder_and_search_path() {
    let test = format!("{USAGE}shell = './sum; ./sum'\nstdout = \"[] []\\n[] []\\n\"\n");
    let source = "import os, sys\n\
        names = os.listdir() + sys.path + list(os.environ.values())\n\
        print([name for name in names if '.grader' in name], [name for name in os.environ if 'GRADER' in name])\n\
        sys.exit(1)\n";
    let course = Course::with_manifest(&test);
    assert_eq!(marks(&course.write("submissions/ada/sum.py", source).grade("")), ["ada/sum=AC:100"]);
}

#[test]
fn python_that_never_starts_earns_no_exit_status() {
    for run in ["python3 main.py", "python3 -I main.py", "python3 -m main"] {
        let course = built("true", run);
        course.write("submissions/ada/main.py", "raise SystemExit(1)\n");
        course.write("submissions/bo/main.py", "print 'no'\n");
        course.write("submissions/cy/main.py", "1 / 0\n");
        assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=RTE:0", "cy/sum=RTE:0"], "{run}");
    }
    let course = built("true", "python3 -m tool.main");
    course.write("submissions/di/other.py", "raise SystemExit(1)\n");
    assert_has(message(&course.grade(""), "di"), &["could not start"]);
}

#[test]
#[ignore = "needs Java"]
fn java_that_never_starts_earns_no_exit_status() {
    needs(&["javac"]);
    let course = built("javac *.java", "java Sum");
    let main = "public static void main(String[] a) { new Error().printStackTrace(); System.exit(1); }";
    course.write("submissions/ada/Sum.java", format!("public class Sum {{ {main} }}"));
    course.write("submissions/bo/Other.java", format!("public class Other {{ {main} }}"));
    course.write("submissions/cy/Sum.java", "public class Sum {}");
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=RTE:0", "cy/sum=RTE:0"]);
    assert_has(message(&report, "bo"), &["could not start"]);
}

#[test]
#[ignore = "needs Node, Ruby, PHP and PyPy"]
fn other_scripts_earn_an_exit_status_only_by_exiting() {
    needs(&["node", "ruby", "php", "pypy3"]);
    let caught = format!("{CAUGHT}    traceback.print_exc()\n    sys.exit(1)\n");
    let languages = [
        (
            "node main.js",
            "try { null.x } catch (error) { console.error(error); process.exit(1) }",
            "throw 'no'",
        ),
        ("ruby main.rb", "abort 'no'", "def ("),
        ("php -d display_errors=stderr main.php", "<?php exit(1);", "<?php ("),
        ("pypy3 main.py", &caught, "1 / 0"),
    ];
    for (run, right, broken) in languages {
        let course = built("true", run);
        let file = run.rsplit(' ').next().unwrap();
        course.write(&format!("submissions/ada/{file}"), right);
        course.write(&format!("submissions/bo/{file}"), broken);
        assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=RTE:0"], "{run}");
    }
}
