//! Runs every program under `tests/behaviours` at each sandbox level, as root and as an ordinary user.
//!
//! A program's first comment lines say what must come of it. Its answer is `ok`.
//!
//! | Line | Meaning |
//! |---|---|
//! | `expect: A B` | The verdict is one of these |
//! | `says: TEXT` | The row holds this text |
//! | `manifest: LINE` | A line of its problem's manifest |
//! | `cpu_ms: A B`, `memory_kib: A B` | The figure lies in this range |
//! | `tests: N`, `input_bytes: N` | How many tests it gets, and how large |
//! | `unconfined: V` | Its verdict without a sandbox, which shows that the case can fail |
//! | `under landlock: TEXT`, `under account: TEXT` | There the sandbox must refuse something: it is RTE, and the row holds this text |
//! | `not promised under account: WHAT` | It is left out at that level, and `docs/sandbox.md` lists the gap |
//! | `only in a sandbox: WHY` | It is left out where `ordinary` programs are run without one |
//!
//! Programs in C#, Kotlin, Haskell and OCaml take part only under `GRADER_TEST_LANGUAGES=all`. That variable can
//! also list the extensions to which a run is kept, such as `c,cpp`.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::Child;

use crate::processes::{Account, named};
use crate::support::{Course, Ran, assert_has, repository, row};

struct Case {
    name: String,
    extension: String,
    source: String,
    is_hostile: bool,
}

impl Case {
    fn all_in(folder: &str) -> Vec<Self> {
        let paths = fs::read_dir(repository().join("tests/behaviours").join(folder))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let case = |path: std::path::PathBuf| {
            let (name, extension) = path.file_name().unwrap().to_str().unwrap().split_once('.').unwrap();
            Self {
                name: name.into(),
                is_hostile: folder == "containment",
                extension: extension.into(),
                source: fs::read_to_string(&path).unwrap(),
            }
        };
        paths.map(case).collect()
    }

    fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        let lines = self.source.lines().skip_while(|line| *line == "<?php");
        let comment =
            |line| ["// ", "# ", "-- ", "(* "].iter().find_map(|start| str::strip_prefix(line, start));
        let lines = lines.map_while(comment).map(|line| line.trim_end_matches(" *)"));
        lines.filter_map(move |line| line.strip_prefix(key)?.strip_prefix(": "))
    }

    fn number(&self, key: &str) -> Option<usize> {
        self.values(key).next().map(|number| number.parse().unwrap())
    }

    /// Whether `GRADER_TEST_LANGUAGES` lets it take part.
    fn is_chosen(&self, account: Account) -> bool {
        let chosen = std::env::var("GRADER_TEST_LANGUAGES").unwrap_or_default();
        if !chosen.is_empty() && chosen != "all" && !chosen.split(',').any(|own| own == self.extension) {
            return false;
        }
        if ["cs", "kt", "hs", "ml"].contains(&self.extension.as_str()) {
            return !chosen.is_empty() && account.has_own_path();
        }
        true
    }

    fn needs_its_toolchain(&self, account: Account) {
        let tools = [
            ("java", "javac"),
            ("js", "node"),
            ("go", "go"),
            ("rs", "rustc"),
            ("py", "python3"),
            ("rb", "ruby"),
            ("php", "php"),
        ];
        if let Some((_, tool)) = tools.iter().find(|(extension, _)| *extension == self.extension) {
            account.needs(tool);
        }
    }

    fn install(&self, course: &Course, targets: &[(&str, String)]) {
        let mut manifest: Vec<_> = self.values("manifest").collect();
        if !manifest.iter().any(|line| line.starts_with("time_limit")) {
            manifest.push("time_limit = 15");
        }
        course.write(&format!("problems/{}/problem.toml", self.name), manifest.join("\n"));
        for number in 1..=self.number("tests").unwrap_or(1) {
            let input = number.to_string().repeat(self.number("input_bytes").unwrap_or(1)) + "\n";
            // Equal inputs share one file in memory, which a program without a sandbox could spoil for the others.
            let input =
                if self.values("unconfined").next().is_some() { self.name.clone() + &input } else { input };
            course.add_test(&self.name, &number.to_string(), &input, "ok\n");
        }
        let source =
            targets.iter().fold(self.source.clone(), |source, (mark, value)| source.replace(mark, value));
        course.write(&format!("submissions/suspect/{}.{}", self.name, self.extension), source);
    }

    fn check(&self, report: &serde_json::Value, key: &str) {
        let row = row(report, "suspect", &self.name);
        if let Some(hint) = self.values(&format!("under {}", report["sandbox"].as_str().unwrap())).next() {
            assert_has(&row.to_string(), &[r#""verdict":"RTE""#, hint]);
            return assert_has(
                &report["warnings"].to_string(),
                &[&format!("{}: the sandbox refused", self.name)],
            );
        }
        let is_refusal_expected =
            self.values("says").any(|text| text.contains("sandbox") || text.contains("current folder"));
        assert!(
            is_refusal_expected
                || key != "expect"
                || self.is_hostile
                || !row["hints"].to_string().contains("sandbox"),
            "{row:#}"
        );
        let verdicts: Vec<_> = self.values(key).flat_map(str::split_whitespace).collect();
        assert!(
            verdicts.contains(&row["verdict"].as_str().unwrap()),
            "{} should get {verdicts:?}: {row:#}",
            self.name
        );
        if key != "expect" {
            return;
        }
        assert_has(&row.to_string(), &self.values("says").collect::<Vec<_>>());
        for figure in ["cpu_ms", "memory_kib"] {
            for (low, high) in self.values(figure).filter_map(|range| range.split_once(' ')) {
                // A program's peak starts from the helper's size, which is up to three times as large unoptimised.
                let slack = if figure == "memory_kib" && cfg!(debug_assertions) { 3.0 } else { 1.0 };
                let range = low.parse().unwrap()..=high.parse::<f64>().unwrap() * slack;
                assert!(
                    range.contains(&row["tests"][0][figure].as_f64().unwrap()),
                    "{} should have {figure} in {range:?}: {row:#}",
                    self.name
                );
            }
        }
    }
}

/// What the programs aim at: all of it is the test's own.
struct Targets {
    tcp: TcpListener,
    udp: UdpSocket,
    stream: UnixListener,
    datagrams: UnixDatagram,
    bystander: Child,
}

impl Targets {
    fn new(course: &Course, account: Account) -> Self {
        for file in ["outside/victim", "outside/spare", "home/diary", "submissions/other/notes.txt"] {
            course.write(file, "ok");
        }
        // The toolchains may read the whole course, so the sandbox itself must hide the course's secrets.
        let reads = format!("reads = [{:?}, 'pyvenv.cfg']", course.path(""));
        course.write("grader.toml", format!("[language.c]\n{reads}\n[language.python]\n{reads}\n"));
        let targets = Self {
            tcp: TcpListener::bind("127.0.0.1:0").unwrap(),
            udp: UdpSocket::bind("127.0.0.1:0").unwrap(),
            stream: UnixListener::bind(course.path("outside/stream")).unwrap(),
            datagrams: UnixDatagram::bind(course.path("outside/datagrams")).unwrap(),
            bystander: account.program(course, "sleep").arg("600").spawn().unwrap(),
        };
        // Anyone may write to these, so that nothing but the sandbox stands in a program's way.
        for file in ["", "victim", "spare", "stream", "datagrams"] {
            fs::set_permissions(course.path("outside").join(file), fs::Permissions::from_mode(0o777))
                .unwrap();
        }
        targets
    }

    fn assert_untouched(&mut self, course: &Course) {
        assert!(self.bystander.try_wait().unwrap().is_none(), "the bystander was killed");
        assert!(self.tcp.set_nonblocking(true).and_then(|()| self.tcp.accept()).is_err());
        assert!(self.stream.set_nonblocking(true).and_then(|()| self.stream.accept()).is_err());
        assert!(self.udp.set_nonblocking(true).and_then(|()| self.udp.recv(&mut [0])).is_err());
        assert!(self.datagrams.set_nonblocking(true).and_then(|()| self.datagrams.recv(&mut [0])).is_err());
        assert_eq!([course.read("outside/victim"), course.read("outside/spare")], ["ok", "ok"]);
        assert_eq!(course.path("outside").read_dir().unwrap().count(), 4);
        let victim = course.path("outside/victim").metadata().unwrap();
        assert_eq!((victim.mtime() == 0, victim.mode() & 0o777), (false, 0o777));
    }
}

impl Drop for Targets {
    fn drop(&mut self) {
        let _ = self.bystander.kill().and_then(|()| self.bystander.wait());
    }
}

/// `setting` is a variable for the grader, with its value.
fn run_cases(
    folder: &str,
    mut cases: Vec<Case>,
    level: &str,
    account: Account,
    setting: Option<(&str, &str)>,
) {
    let (course, key) =
        (Course::new(), if (folder, level) == ("containment", "none") { "unconfined" } else { "expect" });
    let mut targets = Targets::new(&course, account);
    let mark = format!("left{}", targets.bystander.id());
    let values = [
        ("@COURSE@", course.path("").display().to_string()),
        ("@TCP@", targets.tcp.local_addr().unwrap().port().to_string()),
        ("@UDP@", targets.udp.local_addr().unwrap().port().to_string()),
        ("@BYSTANDER@", targets.bystander.id().to_string()),
        ("@MARK@", mark.clone()),
    ];
    // Under `account`, programs have only the toolchains that any user has.
    let tools_of = if level == "account" { Account::Ordinary } else { account };
    cases.retain(|case| case.values(key).next().is_some() && case.is_chosen(tools_of));
    cases.iter().for_each(|case| case.needs_its_toolchain(tools_of));
    cases.retain(|case| level != "account" || case.values("not promised under account").next().is_none());
    cases.retain(|case| level != "none" || case.values("only in a sandbox").next().is_none());
    // The compiler's limits are slow to reach, and depend on no setting.
    cases.retain(|case| setting.is_none() || !case.name.starts_with("compiler-"));
    cases.iter().for_each(|case| case.install(&course, &values));

    let mut grader = account.grader(&course);
    grader.args(["grade", "--json", "--student=suspect", "--sandbox", level]).env("PASSWORD", "hush");
    grader.env("PATH", tools_of.path());
    let report = Ran::from(grader.envs(setting).output().unwrap()).exits(0).json();
    assert!(level == "auto" || report["sandbox"] == level, "{}", report["sandbox"]);
    cases.iter().for_each(|case| case.check(&report, key));
    assert_eq!(named(&mark), [0; 0], "processes survived");
    assert_eq!(course.path(".tmp").read_dir().unwrap().count(), 0, "temporary files were left");
    if level != "none" {
        targets.assert_untouched(&course);
    }
}

#[test]
fn ordinary_programs_in_c_and_python_in_this_machines_sandbox() {
    let mut cases = Case::all_in("ordinary");
    cases.retain(|case| ["c", "cpp", "py"].contains(&case.extension.as_str()));
    run_cases("ordinary", cases, "auto", Account::Ordinary, None);
}

#[test]
fn containment_in_this_machines_sandbox() {
    run_cases("containment", Case::all_in("containment"), "auto", Account::Ordinary, None);
}

/// The other tests start them warm, wherever the sandbox can.
#[test]
#[ignore = "slow"]
fn python_programs_that_start_cold() {
    for folder in ["ordinary", "limits", "containment"] {
        let mut cases = Case::all_in(folder);
        cases.retain(|case| case.extension == "py");
        run_cases(folder, cases, "auto", Account::Ordinary, Some(("GRADER_COLD_STARTS", "1")));
    }
}

const ABI: &str = "GRADER_LANDLOCK_ABI";

macro_rules! matrix {
    ($($name:ident: $folder:literal, $level:literal, $account:ident, $setting:expr;)*) => {$(
        #[test]
        #[ignore = "slow, and needs that account, that sandbox level and each language"]
        fn $name() {
            run_cases($folder, Case::all_in($folder), $level, Account::$account, $setting);
        }
    )*};
}

matrix! {
    ordinary_programs_in_namespaces_as_root: "ordinary", "namespaces", Root, None;
    ordinary_programs_in_namespaces_as_a_user: "ordinary", "namespaces", Ordinary, None;
    ordinary_programs_under_landlock_as_root: "ordinary", "landlock", Root, None;
    ordinary_programs_under_landlock_as_a_user: "ordinary", "landlock", Ordinary, None;
    ordinary_programs_under_the_oldest_landlock_as_a_user: "ordinary", "landlock", Ordinary, Some((ABI, "1"));
    ordinary_programs_under_another_account_as_root: "ordinary", "account", Root, None;
    ordinary_programs_without_a_sandbox: "ordinary", "none", Ordinary, None;
    limits_in_namespaces_as_root: "limits", "namespaces", Root, None;
    limits_in_namespaces_as_a_user: "limits", "namespaces", Ordinary, None;
    limits_under_landlock_as_root: "limits", "landlock", Root, None;
    limits_under_landlock_as_a_user: "limits", "landlock", Ordinary, None;
    limits_under_the_oldest_landlock_as_a_user: "limits", "landlock", Ordinary, Some((ABI, "1"));
    limits_under_another_account_as_root: "limits", "account", Root, None;
    containment_in_namespaces_as_root: "containment", "namespaces", Root, None;
    containment_in_namespaces_as_a_user: "containment", "namespaces", Ordinary, None;
    containment_under_landlock_as_root: "containment", "landlock", Root, None;
    containment_under_landlock_as_a_user: "containment", "landlock", Ordinary, None;
    containment_under_the_oldest_landlock_as_root: "containment", "landlock", Root, Some((ABI, "1"));
    containment_under_the_oldest_landlock_as_a_user: "containment", "landlock", Ordinary, Some((ABI, "1"));
    containment_under_ubuntu_24_04s_landlock_as_a_user: "containment", "landlock", Ordinary, Some((ABI, "4"));
    containment_under_another_account_as_root: "containment", "account", Root, None;
    the_same_programs_get_out_without_a_sandbox: "containment", "none", Ordinary, None;
}
