//! A Python program that starts as a copy of a warm interpreter must fare as one that starts cold.

use itertools::Itertools;
use serde_json::Value;

use crate::notebook_support::{self, answer, code, notebook, test};
use crate::processes::Account;
use crate::support::{Course, Ran, assert_has, course_venv, items, marks, needs, row, without_timings};

/// A warm start keeps its template's command line, which ends in a placeholder.
const IS_WARM: &str = "open('/proc/self/cmdline').read().endswith('--\\0')";

/// Each prints what it can see of how it was started, or ends in a way of its own.
const PROGRAMS: &[(&str, &str)] = &[
    ("modules", "import sys\nprint(hash(tuple(sorted(sys.modules))), sys.flags, sys.meta_path[3:])"),
    (
        "main",
        "import sys\nprint(list(globals()), __name__, __file__[-17:], sys.argv, sys._getframe().f_back)",
    ),
    ("path", "import sys, site\nprint(sys.path[0][-8:], sys.path[1:], site.USER_BASE[-12:])"),
    ("environment", "import os\nprint(list(os.environ), os.listdir(), os.listdir('..' + '/program'))"),
    (
        "process",
        "import os\nprint(os.getpgrp() == os.getpid(), os.dup(0), os.umask(0), os.sched_getaffinity(0))",
    ),
    (
        "limits",
        "from resource import *\nprint([getrlimit(own) for own in (RLIMIT_FSIZE, RLIMIT_STACK, RLIMIT_NOFILE)])",
    ),
    ("signals", "import signal\nprint([signal.getsignal(own) for own in (2, 13, 15)])"),
    (
        "streams",
        "import sys\nprint(sys.stdin.tell(), [(s.seekable(), s.line_buffering) for s in (sys.stdin, sys.stdout)])",
    ),
    ("order", "import os\nprint('kept back')\nos.write(1, b'first\\n')"),
    ("garbage", "import gc\ngc.collect()\nown = []\nown.append(own)\ndel own\nprint(gc.collect())"),
    ("litter", "import gc\nprint(gc.collect())"),
    ("hashes", "print(hash('a'), {'x', 'y', 'z'})"),
    ("seeded", "import random\nrandom.seed(4)\nprint(random.random())"),
    (
        "depth",
        "def down(n):\n    try:\n        return down(n + 1)\n    except RecursionError:\n        return n\nprint(down(0))",
    ),
    ("traceback", "def down():\n    down()\ndown()"),
    ("atexit", "import atexit\natexit.register(print, 'bye')\nraise SystemExit('gone')"),
    ("thread", "import threading\nthreading.Timer(0.05, print, ['late']).start()"),
    ("unclosed", "out = open(1, 'w', closefd=False)\ndef keep():\n    return out\nout.write('at the end')"),
    ("interrupted", "raise KeyboardInterrupt"),
    ("aborts", "import os\nos.abort()"),
    ("status", "import sys\nsys.exit(300)"),
    ("children", "import os\ntry:\n    os.wait()\nexcept ChildProcessError:\n    print('none')"),
    ("broken", "print(\n"),
    ("warned", "print(1 is 1)\n"),
];

fn class(programs: &[(&str, &str)]) -> Course {
    needs(&["python3"]);
    let course = Course::with_sum();
    for (student, source) in programs {
        course.write(&format!("submissions/{student}/sum.py"), format!("{source}\n"));
    }
    course
}

fn graded(course: &Course, arguments: &str, cold: &str) -> Value {
    let mut command = course.command(&format!("grade --json --no-cache {arguments}"));
    Ran::from(command.env("GRADER_COLD_STARTS", cold).output().unwrap()).exits(0).json()
}

/// Returns the report of the warm starts.
#[track_caller]
fn same_both_ways(course: &Course, arguments: &str) -> Value {
    let [warm, cold] = ["", "1"].map(|cold| without_timings(graded(course, arguments, cold)));
    for (warm, cold) in items(&warm, "results").iter().zip_eq(items(&cold, "results")) {
        assert_eq!(warm, cold);
    }
    warm
}

fn outputs(report: &Value, student: &str) -> Vec<String> {
    items(row(report, student, "sum"), "tests")
        .iter()
        .map(|run| run["detail"]["output"].to_string())
        .collect()
}

#[test]
fn a_program_sees_and_does_the_same_either_way() {
    let course = class(PROGRAMS);
    for (name, text) in [
        ("sum.py", "import struct, ctypes\nprint(struct.OWN, ctypes.OWN)"),
        ("struct.py", "OWN = 1"),
        ("ctypes.py", "OWN = 2"),
    ] {
        course.write(&format!("submissions/own/{name}"), text);
    }
    course.write("grader.toml", "[language.python]\ntool = '/usr/bin/python3'\n");
    for level in ["auto", "landlock"] {
        let report = same_both_ways(&course, &format!("--sandbox {level}"));
        assert_has(&outputs(&report, "own")[0], &["1 2"]);
        assert_has(&outputs(&report, "unclosed")[0], &["at the end"]);
        assert_has(&marks(&report).join(" "), &["broken/sum=CE", "status/sum=RTE", "main/sum=WA"]);
    }
}

#[test]
fn programs_start_warm_unless_that_is_switched_off_and_doctor_says_why() {
    let course = class(&[("ada", &format!("print({IS_WARM})"))]);
    assert_has(&outputs(&graded(&course, "", ""), "ada")[0], &["True"]);
    assert_has(&outputs(&graded(&course, "", "1"), "ada")[0], &["False"]);
    for (keys, arguments, why) in [
        ("", "--sandbox none", "this sandbox"),
        ("env = ['PYTHONPATH={program}']", "", "`env`"),
        ("run = '{tool} -O {program}/{main}'", "", "`run`"),
    ] {
        course.write("grader.toml", format!("[language.python]\n{keys}\n"));
        assert_has(&outputs(&graded(&course, arguments, ""), "ada")[0], &["False"]);
        let checkup = course.run(&format!("doctor --json {arguments}")).json();
        let python = items(&checkup, "languages").iter().find(|own| own["id"] == "python").unwrap();
        assert_has(&python["starts_cold_because"].to_string(), &[why]);
    }
}

#[test]
fn every_run_has_a_seed_of_its_own_and_the_same_addresses() {
    let course = class(&[
        ("ada", "import random\nprint(random.random())"),
        ("bo", "print(id(object()), id([]), id({}))"),
    ]);
    let report = graded(&course, "-j1", "");
    assert!(outputs(&report, "ada").iter().all_unique(), "{report:#}");
    assert!(outputs(&report, "bo").iter().all_equal(), "{report:#}");
}

#[test]
fn a_run_that_comes_near_the_memory_limit_is_made_again_cold() {
    let holding = |mib: usize| format!("held = b'x' * ({mib} << 20)\nprint({IS_WARM})");
    let course = class(&[("ada", &holding(1)), ("bo", &holding(100))]);
    course.write("grader.toml", "[language.python]\ntool = '/usr/bin/python3'\n");
    let used = row(&graded(&course, "", ""), "bo", "sum")["tests"][0]["memory_kib"].as_u64().unwrap();
    course.write("problems/sum/problem.toml", format!("time_limit = 5\nmemory_limit = {}", used / 1024 + 2));
    let report = graded(&course, "", "");
    assert_has(&outputs(&report, "ada")[0], &["True"]);
    assert_has(&outputs(&report, "bo")[0], &["False"]);
}

#[test]
fn a_course_may_need_more_templates_than_a_sandbox_keeps() {
    let course = Course::new();
    for limit in 100..110 {
        course.write(
            &format!("problems/p{limit}/problem.toml"),
            format!("time_limit = 5\nmemory_limit = {limit}"),
        );
        course.add_test(&format!("p{limit}"), "1", "", "True\n");
        course.write(&format!("submissions/ada/p{limit}.py"), format!("print({IS_WARM})"));
    }
    course.run("grade -j1 --require-accepted").exits(0);
}

#[test]
fn a_run_can_neither_reach_its_template_nor_leave_anything_in_it() {
    // Signal 0 only asks whether a signal could be sent.
    let source = format!(
        "import builtins, os, sys\n\
         def reaches(way, pid):\n    try:\n        way(pid)\n        return True\n    except OSError:\n        return False\n\
         ways = [lambda pid: os.kill(pid, 0), lambda pid: open(f'/proc/{{pid}}/mem', 'rb')]\n\
         others = [*range(os.getppid() + 2, os.getpid()), *range(20000, 20100)][:2000]\n\
         reached = [pid for pid in others if pid != os.getpid() and any(reaches(way, pid) for way in ways)]\n\
         is_clean = not hasattr(builtins, 'left') and 'LEFT' not in os.environ\n\
         builtins.left = os.environ['LEFT'] = 'here'\n\
         print(sum(map(int, input().split())) if is_clean and not reached and {IS_WARM} else reached)"
    );
    for (level, abi) in [("auto", "9"), ("landlock", "9"), ("landlock", "1")] {
        let course = class(&[("ada", &source)]);
        let mut grader = Account::Ordinary.grader(&course);
        grader.args(["grade", "--json", "-j1", "--sandbox", level]).env("GRADER_LANDLOCK_ABI", abi);
        let report = Ran::from(grader.output().unwrap()).exits(0).json();
        assert_eq!(marks(&report), ["ada/sum=AC:100"], "{report:#}");
    }
}

#[test]
#[ignore = "needs the namespaces sandbox"]
fn a_signal_for_every_process_reaches_the_runs_own_and_no_template() {
    let source = "import os, time\nif os.getppid() != 1:\n    raise SystemExit\nchild = os.fork()\nif not child:\n    time.sleep(9)\n\
        os.kill(-1, 19)\nos.kill(-1, 9)\nif os.wait() == (child, 9):\n    print(sum(map(int, input().split())))";
    let report = same_both_ways(&class(&[("ada", source)]), "-j1 --sandbox namespaces");
    assert_eq!(marks(&report), ["ada/sum=AC:100"]);
}

#[test]
#[ignore = "needs a virtual environment with numpy and pandas"]
fn numpy_and_pandas_are_loaded_early_only_where_no_program_can_tell() {
    let first = format!("import pandas as pd\nprint(pd.Series([1, 2]).sum(), {IS_WARM})");
    let course =
        class(&[("first", &first), ("draws", "import numpy as np, pandas\nprint(np.random.random())")]);
    course
        .write("grader.toml", format!("[language.python]\ntool = {:?}\n", course_venv().join("bin/python")));
    let report = graded(&course, "-j1", "");
    assert_has(&outputs(&report, "first")[0], &["3 True"]);
    assert!(outputs(&report, "draws").iter().all_unique(), "{report:#}");

    for (name, text) in [
        ("first/sum.py", "import pandas as pd\npd.Series([1])[4]"),
        ("draws/sum.py", "import numpy as np\nnp.random.seed(1)\nprint(np.random.random())"),
        ("later/sum.py", "import sys\nprint('numpy' in sys.modules)\nimport numpy"),
        ("hides/sum.py", "import pandas\nimport random\nprint(random.OWN)"),
        ("hides/random.py", "print('own random')\nOWN = 1"),
    ] {
        course.write(&format!("submissions/{name}"), text);
    }
    let report = same_both_ways(&course, "");
    assert_has(&outputs(&report, "later")[0], &["False"]);
    assert_has(&outputs(&report, "hides")[0], &["own random"]);
}

#[test]
#[ignore = "needs a virtual environment with pandas"]
fn a_library_costs_its_time_wherever_it_is_imported() {
    let ends = "import os\nos.write(1, b'%d' % sum(map(int, input().split())))\nos._exit(0)";
    let course = class(&[
        ("first", &format!("import pandas\n{ends}")),
        ("later", &format!("own = 1\nimport pandas\n{ends}")),
    ]);
    course
        .write("grader.toml", format!("[language.python]\ntool = {:?}\n", course_venv().join("bin/python")));
    course.write("problems/sum/problem.toml", "time_limit = '40ms'");
    assert_eq!(marks(&graded(&course, "", "")), ["first/sum=TLE:0", "later/sum=TLE:0"]);
}

#[test]
#[ignore = "needs a virtual environment with pytest"]
fn suites_give_the_same_either_way() {
    let tests = "import unittest\nfrom calc import add\nclass T(unittest.TestCase):\n    def test_add(self):\n        \
        self.assertEqual(add(1, 2), 3)\n";
    let right = "def add(a, b):\n    return a + b\n";
    for framework in ["unittest", "pytest"] {
        let suite = format!("[[suite]]\nname = 'unit'\nfiles = ['test_calc.py']\nframework = '{framework}'");
        let course = notebook_support::course(&format!("reference = 'calc.py'\n{suite}"));
        course.write("problems/sum/test_calc.py", tests).write("problems/sum/calc.py", right);
        for (name, text) in [
            ("ada/calc.py", right),
            ("bo/calc.py", "def add(a, b):\n    return add(a, b)\n"),
            ("cleo/calc.py", "import random\ndef add(a, b):\n    return random.OWN\n"),
            ("cleo/random.py", "OWN = 3\n"),
        ] {
            course.write(&format!("submissions/{name}"), text);
        }
        assert_eq!(
            marks(&same_both_ways(&course, "")),
            ["ada/sum=AC:100", "bo/sum=RTE:0", "cleo/sum=AC:100"]
        );
        course.write(
            "submissions/ada/calc.py",
            format!("def add(a, b):\n    return a + b + (not {IS_WARM})\n"),
        );
        assert_eq!(marks(&graded(&course, "", ""))[0], "ada/sum=AC:100");
    }
}

#[test]
#[ignore = "needs a virtual environment with IPython and pandas"]
fn notebooks_give_the_same_either_way() {
    let course =
        notebook_support::course("reference = 'sum.ipynb'\n[[suite]]\nname = 'hw'\nframework = 'nbgrader'");
    let cells = |total: &str| {
        let shows = code("pd.DataFrame([range(40)])");
        notebook(&[
            code("import pandas as pd"),
            answer("a", total),
            shows,
            test("t", 1.0, "assert total == 3"),
        ])
    };
    course.write("problems/sum/sum.ipynb", cells("total = 3"));
    course.write("submissions/ada/sum.ipynb", cells("total = pd.Series([1, 2]).sum()"));
    course.write("submissions/bo/sum.ipynb", cells("total = pd.Series([1, 2])[7]"));
    assert_eq!(marks(&same_both_ways(&course, "")), ["ada/sum=AC:100", "bo/sum=RTE:0"]);
    course.write("submissions/ada/sum.ipynb", cells(&format!("total = 3 * {IS_WARM}")));
    assert_eq!(marks(&graded(&course, "", ""))[0], "ada/sum=AC:100");
}
