//! [`Course`]: a temporary folder with problems and submissions, in which the real binary is run.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;

pub const GRADER: &str = env!("CARGO_BIN_EXE_grader");

/// Prints the sum of two numbers. Shell scripts need no compiler, which keeps tests quick.
pub const ADDS: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";
pub const ADDS_IN_PYTHON: &str = "print(sum(map(int, input().split())))\n";
pub const SUBTRACTS: &str = "#!/bin/sh\nread a b; echo $((a - b))\n";

pub struct Course(tempfile::TempDir);

impl Course {
    pub fn new() -> Self {
        let course = Self(tempfile::Builder::new().prefix("course").tempdir().unwrap());
        fs::create_dir(course.path(".tmp")).unwrap();
        course
    }

    /// With the problem `sum`, whose three tests `ADDS` passes. `SUBTRACTS` passes only `secret/zero`.
    pub fn with_sum() -> Self {
        let course = Self::new();
        course.write("problems/sum/problem.toml", "time_limit = \"5s\"\n");
        for (name, input, answer) in
            [("sample/1", "1 2", "3"), ("secret/big", "4000 321", "4321"), ("secret/zero", "7 0", "7")]
        {
            course.add_test("sum", name, &format!("{input}\n"), &format!("{answer}\n"));
        }
        course
    }

    /// With the problem `sum`, of which there is only this manifest, after a time limit.
    pub fn with_manifest(manifest: &str) -> Self {
        let course = Self::new();
        course.write("problems/sum/problem.toml", format!("time_limit = \"5s\"\n{manifest}"));
        course
    }

    /// What `init --example` writes.
    pub fn example() -> Self {
        let course = Self::new();
        course.run("init --example").exits(0);
        course
    }

    /// An unoptimised build is slow to make and solve the large mazes, so the tests that need them do it once.
    pub fn with_shared_cache(self) -> Self {
        static SHARED: LazyLock<PathBuf> = LazyLock::new(|| {
            let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("example-cache");
            let _ = fs::remove_dir_all(&folder);
            fs::create_dir_all(&folder).unwrap();
            folder
        });
        std::os::unix::fs::symlink(&*SHARED, self.path(".cache")).unwrap();
        self
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn add_test(&self, problem: &str, name: &str, input: &str, answer: &str) -> &Self {
        self.write(&format!("problems/{problem}/tests/{name}.in"), input)
            .write(&format!("problems/{problem}/tests/{name}.ans"), answer)
    }

    /// Copies a file or folder of the repository into the course.
    pub fn copy_in(&self, from: &str, to: &str) -> &Self {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        assert!(
            Command::new("cp")
                .arg("-RT")
                .arg(repository().join(from))
                .arg(self.path(to))
                .status()
                .unwrap()
                .success()
        );
        self
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    /// The rows of a CSV file, with `|` between their cells.
    pub fn table(&self, relative: &str) -> Vec<String> {
        let text = self.read(relative);
        let mut reader =
            csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
        reader.records().map(|row| Vec::from_iter(&row.unwrap()).join("|")).collect()
    }

    /// The name and the text of each file in a zip.
    pub fn unzip(&self, relative: &str) -> Vec<(String, String)> {
        let mut zip = zip::ZipArchive::new(fs::File::open(self.path(relative)).unwrap()).unwrap();
        let count = zip.len();
        let read = |index| {
            let file = zip.by_index(index).unwrap();
            (file.name().unwrap().into_owned(), std::io::read_to_string(file).unwrap())
        };
        (0..count).map(read).collect()
    }

    pub fn report(&self, folder: &str) -> Value {
        serde_json::from_str(&self.read(&format!("{folder}/report.json"))).unwrap()
    }

    /// Any program, started in the course with a cache and a temporary folder of the course's own.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdin(Stdio::null()).env("COLUMNS", "80");
        command.env("GRADER_CACHE", self.path(".cache")).env("TMPDIR", self.path(".tmp"));
        command
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(GRADER);
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    /// Runs a command in one of its folders.
    pub fn run_in(&self, folder: &str, line: &str) -> Ran {
        self.command(line).current_dir(self.path(folder)).output().unwrap().into()
    }

    /// The path and the text of each file below a folder.
    pub fn texts_below(&self, folder: &str) -> Vec<(String, String)> {
        let entries =
            walkdir::WalkDir::new(self.path(folder)).sort_by_file_name().into_iter().map(Result::unwrap);
        let read = |entry: walkdir::DirEntry| {
            let name = entry.path().strip_prefix(self.path(folder)).unwrap().display().to_string();
            (name, String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into_owned())
        };
        entries.filter(|entry| entry.file_type().is_file()).map(read).collect()
    }

    /// Runs `grade` with these further arguments, expects exit 0, and returns the report.
    #[track_caller]
    pub fn grade(&self, arguments: &str) -> Value {
        self.run(&format!("grade --json {arguments}")).exits(0).json()
    }
}

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Each part must be on stdout or stderr. Line breaks count as spaces, since messages are wrapped.
    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        let all = format!("{} {}", self.stdout, self.stderr);
        assert_has(&all.split_whitespace().collect::<Vec<_>>().join(" "), parts);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.stdout, self.stderr))
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// The bytes of a zip that holds these files.
pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn items<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().unwrap_or_else(|| panic!("no list `{key}` in {value}"))
}

#[track_caller]
pub fn row<'a>(report: &'a Value, student: &str, problem: &str) -> &'a Value {
    let found =
        items(report, "results").iter().find(|row| row["student"] == student && row["problem"] == problem);
    found.unwrap_or_else(|| panic!("no row for {student} on {problem} in {report}"))
}

/// `student/problem=VERDICT:score` for each row.
pub fn marks(report: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let mark = |row: &Value| {
        format!(
            "{}/{}={}:{}",
            text(&row["student"]),
            text(&row["problem"]),
            text(&row["verdict"]),
            row["score"]
        )
    };
    items(report, "results").iter().map(mark).collect()
}

/// The verdict of each test in a student's row for `sum`, with spaces between them.
#[track_caller]
pub fn verdicts(report: &Value, student: &str) -> String {
    let runs = items(row(report, student, "sum"), "tests").iter();
    Vec::from_iter(runs.map(|run| run["verdict"].as_str().unwrap())).join(" ")
}

/// The message of a student's row for `sum`.
#[track_caller]
pub fn message<'a>(report: &'a Value, student: &str) -> &'a str {
    row(report, student, "sum")["message"].as_str().unwrap()
}

/// A report without what differs between two runs of the same work.
pub fn without_timings(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => {
            fields.retain(|key, _| {
                !["cpu_ms", "wall_ms", "memory_kib", "graded_at", "changes", "remeasured", "report"]
                    .contains(&key.as_str())
            });
            fields.values_mut().for_each(|field| *field = without_timings(field.take()));
        }
        Value::Array(list) => list.iter_mut().for_each(|item| *item = without_timings(item.take())),
        _ => {}
    }
    value
}

/// Fails the test unless each of these is there: a program on the PATH, or a file with its full path.
#[track_caller]
pub fn needs(tools: &[&str]) {
    let path = std::env::var_os("PATH").unwrap_or_default();
    for tool in tools {
        let is_there = std::env::split_paths(&path).any(|folder| folder.join(tool).is_file());
        assert!(is_there, "this test needs {tool}, which .ci/run installs");
    }
}

/// The virtual environment with a course's Python libraries that `GRADER_TEST_VENV` names.
#[track_caller]
pub fn course_venv() -> PathBuf {
    std::env::var_os("GRADER_TEST_VENV").expect("this test needs GRADER_TEST_VENV, as .ci/run sets it").into()
}

/// Debian's jars, as a manifest's `libraries`.
pub const JUNIT_4: &str = r#"["/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar"]"#;
pub const JUNIT_5: &str = r#"["/usr/share/java/junit-*.jar", "/usr/share/java/opentest4j.jar"]"#;

/// A C program of so many statements, which differ in their form and names from those of any other seed.
pub fn made_up_program(seed: u64, statements: usize) -> String {
    let mut state = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1;
    let mut pick = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    let mut statement = |number: usize| {
        let [a, b, c, n] = [pick(40), pick(40), pick(40), pick(500)];
        let [one, two] = [pick(6), pick(6)].map(|sign| ["+", "-", "*", "/", "&", "|"][sign]);
        match if number.is_multiple_of(3) { pick(2) } else { pick(5) } {
            0 => format!("  for (int i = 0; i < v{a}; i++) v{b} += i;\n"),
            1 => format!("  printf(\"%d\\n\", v{a});\n"),
            2 => format!("  v{a} = v{b} {one} (v{c} {two} {n});\n"),
            3 => format!("  if (v{a} {one} {n} > v{b}) v{c} = t[v{a} {two} 1];\n"),
            _ => format!("  while (f(v{a} {one} v{b}, {n})) v{c} {two}= 2;\n"),
        }
    };
    format!(
        "#include <stdio.h>\nint main(void) {{\n{}}}\n",
        String::from_iter((0..statements).map(&mut statement))
    )
}

/// The PATH of a shell in which this folder's programs come first.
pub fn path_with(folder: &Path) -> std::ffi::OsString {
    let others = std::env::var_os("PATH").unwrap();
    std::env::join_paths([folder.to_owned()].into_iter().chain(std::env::split_paths(&others))).unwrap()
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(90), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
