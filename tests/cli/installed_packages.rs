//! Packages in a course's virtual environment: an edit is noticed, and a first-use cache is made for the students.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::support::{Course, Ran, course_venv, marks, needs, row};

/// An empty virtual environment, which the course then uses.
struct Environment {
    _folder: tempfile::TempDir,
    python: PathBuf,
    packages: PathBuf,
}

impl Environment {
    fn of(course: &Course) -> Self {
        needs(&["python3"]);
        let folder = tempfile::tempdir().unwrap();
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o755)).unwrap();
        let made = Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(folder.path()).output();
        Ran::from(made.unwrap()).exits(0);
        let python = folder.path().join("bin/python");
        let asked =
            Command::new(&python).args(["-c", "import site; print(site.getsitepackages()[0])"]).output();
        let packages = Ran::from(asked.unwrap()).exits(0).stdout.trim().into();
        course.write("grader.toml", format!("[language.python]\ntool = {python:?}\n"));
        Self { _folder: folder, python, packages }
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.packages.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

/// Tells a result of the cache from a new one, since no two runs take the very same times.
fn runs_of(report: &Value) -> &Value {
    &row(report, "ada", "sum")["tests"]
}

#[test]
fn an_edit_deep_in_a_package_is_noticed_and_mere_use_is_not() {
    let course = Course::with_sum();
    let environment = Environment::of(&course);
    environment.write("kit/sums/plain.py", "def add(a, b): return a * b\n");
    let source = "from kit.sums.plain import add\nprint(add(*map(int, input().split())))\n";
    course.write("submissions/ada/sum.py", source);
    assert_eq!(marks(&course.grade("")), ["ada/sum=WA:0"]);

    environment.write("kit/sums/plain.py", "def add(a, b): return a + b\n");
    let corrected = course.grade("");
    assert_eq!(marks(&corrected), ["ada/sum=AC:100"]);

    let used = Command::new(&environment.python).args(["-I", "-c", "import kit.sums.plain"]).output();
    Ran::from(used.unwrap()).exits(0);
    assert!(environment.packages.join("kit/sums/__pycache__").exists());
    assert_eq!(runs_of(&course.grade("")), runs_of(&corrected));
}

/// It remembers that it has been imported, and says what it found.
const REMEMBERS: &str = "import pathlib
cache = pathlib.Path.home() / '.cache/kit/list'
found = cache.read_text() if cache.exists() else 'nothing'
cache.parent.mkdir(parents=True, exist_ok=True)
cache.write_text('ready')
";

#[test]
fn each_run_gets_its_own_copy_of_a_librarys_first_use_cache() {
    let course = Course::with_manifest("");
    course.add_test("sum", "1", "1\n", "ready\n").add_test("sum", "2", "2\n", "ready\n");
    let environment = Environment::of(&course);
    environment.write("kit/fonts.py", REMEMBERS);
    environment.write("charts.py", "from kit.fonts import found\n");
    let spoils = "from kit import fonts\nprint(fonts.found)\nfonts.cache.write_text('spoilt')\n";
    course.write("submissions/ada/sum.py", spoils);
    course.write("submissions/bo/sum.py", "import charts\nprint(charts.found)\n");
    course.write("submissions/cleo/sum.py", "import os\nprint(os.listdir() or 'ready')\n");
    assert_eq!(marks(&course.grade("-j 1")), ["ada/sum=AC:100", "bo/sum=AC:100", "cleo/sum=AC:100"]);

    course.write("submissions/dov/sum.py", "import kit.fonts\nprint(kit.fonts.found)\n");
    assert_eq!(marks(&course.grade(""))[3], "dov/sum=AC:100");
}

#[test]
#[ignore = "slow, and needs matplotlib and both sandbox levels"]
fn matplotlib_finds_its_list_of_fonts_in_a_test_and_in_a_case() {
    let course = Course::with_manifest(
        "reference = 'plot.py'\n[[suite]]\nname = 'unit'\nframework = 'unittest'\nfiles = ['test_plot.py']\npoints = 50",
    );
    let source = "import pathlib
def times(): return [path.stat().st_mtime_ns for path in pathlib.Path.home().glob('.cache/matplotlib/font*')]
before = times()
import matplotlib.pyplot
was_ready = bool(before) and before == times()
print(was_ready)
";
    let tests = "import unittest, plot
class T(unittest.TestCase):
    def test(self): self.assertTrue(plot.was_ready)
";
    course.add_test("sum", "1", "\n", "True\n").write("problems/sum/test_plot.py", tests);
    course.write("problems/sum/plot.py", source).write("submissions/ada/plot.py", source);
    course
        .write("grader.toml", format!("[language.python]\ntool = {:?}\n", course_venv().join("bin/python")));
    for level in crate::sandbox::levels() {
        assert_eq!(marks(&course.grade(&format!("--sandbox {level}"))), ["ada/sum=AC:100"], "{level}");
    }
}
