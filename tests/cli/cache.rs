//! The cache: never a stale result, and no work done twice.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use walkdir::WalkDir;

use crate::support::{
    ADDS, Course, GRADER, Ran, SUBTRACTS, items, marks, needs, wait_until, without_timings,
};

/// Each is a file, a piece of it, and another piece of the same length that changes some mark.
const EDITS: [(&str, &str, &str); 13] = [
    ("submissions/bo/plain", "a - b", "a + b"),
    ("problems/plain/tests/1.in", "1 2", "2 2"),
    ("problems/plain/tests/2.ans", "7", "8"),
    ("problems/plain/problem.toml", "points = 60", "points = 90"),
    ("problems/plain/problem.toml", "\"9KiB\"", "\"1KiB\""),
    ("problems/plain/problem.toml", "\"lines\"", "\"exact\""),
    ("problems/made/problem.toml", "\"5\"", "\"6\""),
    ("problems/made/check.sh", "-eq", "-ne"),
    ("problems/made/generate.sh", "$1 0", "$1 1"),
    ("problems/made/solve.sh", "a + b", "a * b"),
    ("problems/made/extra.h", "EXTRA 0", "EXTRA 1"),
    ("grader.toml", "-DBIAS=0", "-DBIAS=1"),
    ("grader.toml", "SHIFT=0", "SHIFT=1"),
];

fn editable_course() -> Course {
    let course = Course::new();
    let plain = "time_limit = 5\npoints = 60\noutput_limit = \"9KiB\"\n[checker]\nkind = \"lines\"\n";
    let made = "time_limit = 5\nreference = \"solve.sh\"\ngenerator = \"generate.sh\"\nsupplied = \"extra.h\"\n\
        [generate]\none = \"5\"\n[checker]\nkind = \"program\"\nprogram = \"check.sh\"\n";
    let languages = "[language.c]\ncompile = \"{tool} -DBIAS=0 -I. -o main {sources}\"\n\
        [language.binary]\nenv = [\"SHIFT=0\"]\n";
    let in_c = "#include <stdio.h>\n#include \"extra.h\"\n\
        int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b + BIAS + EXTRA); }\n";
    for (path, content) in [
        ("grader.toml", languages),
        ("problems/plain/problem.toml", plain),
        ("problems/made/problem.toml", made),
        (
            "problems/made/check.sh",
            "#!/bin/sh\nread got <$2; read want <$3; [ $got ] && { [ $got = $want ] || [ 1 -eq 2 ]; }\n",
        ),
        ("problems/made/generate.sh", "#!/bin/sh\necho $1 0\n"),
        ("problems/made/solve.sh", ADDS),
        ("problems/made/extra.h", "#define EXTRA 0\n"),
        ("submissions/ada/plain", "#!/bin/sh\nread a b; printf '%-2000s\\n' $((a + b + SHIFT))\n"),
        ("submissions/ada/made.c", in_c),
        ("submissions/bo/plain", SUBTRACTS),
        ("submissions/bo/made", "#!/bin/sh\necho 5\n"),
        ("submissions/cy/made", "#!/bin/sh\necho 99\n"),
    ] {
        course.write(path, content);
    }
    course.add_test("plain", "1", "1 2\n", "3\n").add_test("plain", "2", "7 0\n", "7\n");
    course
}

/// Makes the edit, or takes it back. The file keeps its size, inode and modification time.
fn toggle(course: &Course, (path, one, other): (&str, &str, &str)) {
    let (text, modified) = (course.read(path), fs::metadata(course.path(path)).unwrap().modified().unwrap());
    let edited = if text.contains(one) { text.replace(one, other) } else { text.replace(other, one) };
    assert!(edited != text && edited.len() == text.len());
    course.write(path, edited);
    File::open(course.path(path)).unwrap().set_modified(modified).unwrap();
}

#[test]
fn each_edit_changes_a_mark_despite_the_cache() {
    needs(&["gcc"]);
    let course = editable_course();
    let before = marks(&course.grade(""));
    for edit in EDITS {
        toggle(&course, edit);
        assert_ne!(marks(&course.grade("")), before, "{edit:?}");
        toggle(&course, edit);
    }
    assert_eq!(marks(&course.grade("")), before);
}

proptest! {
    #![proptest_config(Config { cases: 2, max_shrink_iters: 20, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    #[ignore = "slow"]
    fn after_any_edits_a_cached_run_equals_an_uncached_one(
        steps in prop::collection::vec(prop::sample::subsequence(&EDITS[..], 1..4), 8),
    ) {
        needs(&["gcc"]);
        let course = editable_course();
        course.grade("");
        for edits in steps {
            edits.into_iter().for_each(|edit| toggle(&course, edit));
            prop_assert_eq!(without_timings(course.grade("")), without_timings(course.grade("--no-cache --out fresh")));
        }
    }
}

/// The program is wrong on every test, so the report keeps its stderr, which is different in every run.
fn stamping(remark: &str) -> String {
    format!("#!/bin/sh\ndate +%s.%N >&2; echo wrong # {remark}\n")
}

fn stamping_class() -> Course {
    let course = Course::with_sum();
    course.write("submissions/ada/sum", stamping("ada")).write("submissions/bo/sum", stamping("bo"));
    course
}

/// The stderr of each run, under its student and its test.
fn stamps(report: &Value) -> BTreeMap<String, String> {
    let runs =
        items(report, "results").iter().flat_map(|row| items(row, "tests").iter().map(move |run| (row, run)));
    let stamp = |(row, run): (&Value, &Value)| {
        assert!(run["detail"]["stderr"].to_string().contains('.'), "{run}");
        (format!("{} {}", row["student"], run["name"]).replace('"', ""), run["detail"]["stderr"].to_string())
    };
    runs.map(stamp).collect()
}

/// Grades again, and returns the runs that were not taken from the cache.
fn redone(course: &Course, arguments: &str) -> Vec<String> {
    let before = stamps(&course.report("report"));
    let after = stamps(&course.grade(arguments));
    after.into_iter().filter(|(run, stamp)| before.get(run) != Some(stamp)).map(|(run, _)| run).collect()
}

fn cache_files(course: &Course) -> Vec<PathBuf> {
    let entries = WalkDir::new(course.path(".cache")).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

/// Adds up one figure over all kinds of entry.
fn cache_total(course: &Course, figure: &str) -> u64 {
    let figures = course.run("cache --json").exits(0).json();
    items(&figures, "kinds").iter().map(|kind| kind[figure].as_u64().unwrap()).sum()
}

#[test]
fn only_changed_work_is_redone() {
    let course = stamping_class();
    course.grade("");
    assert_eq!(redone(&course, "").len(), 0);
    course.write("problems/sum/problem.toml", "time_limit = \"5s\"\npoints = 7\n");
    assert_eq!(redone(&course, "").len(), 0);
    assert_eq!(course.report("report")["results"][0]["max_score"], 7);
    course.write("submissions/bo/sum", stamping("revised"));
    assert_eq!(redone(&course, ""), ["bo sample/1", "bo secret/big", "bo secret/zero"]);
    course.add_test("sum", "secret/big", "1 1\n", "2\n");
    assert_eq!(redone(&course, ""), ["ada secret/big", "bo secret/big"]);
    for arguments in ["--time-limit 4s", "--memory-limit 99MiB", "--sandbox none", "--no-cache"] {
        assert_eq!(redone(&course, arguments).len(), 6, "{arguments}");
    }
}

#[test]
fn a_judge_error_is_never_cached() {
    let course = stamping_class();
    course.write(
        "problems/sum/problem.toml",
        "time_limit = 5\n[checker]\nkind = \"program\"\nprogram = \"check.sh\"\n",
    );
    course.write("problems/sum/check.sh", "#!/bin/sh\ndate +%s.%N >&2; exit 3\n");
    let complaint = || course.run("grade --json").exits(3).json()["results"][0]["message"].clone();
    assert_ne!(complaint(), complaint());
}

#[test]
fn a_killed_batch_resumes() {
    let course = Course::with_sum();
    let (log, gate) = (course.path("log"), course.path("gate"));
    let program = format!(
        "#!/bin/sh\nread a b; echo $a >>'{}'\nfor i in $(seq 200); do [ $a != 7 -o -e '{}' ] || sleep 0.1; done\necho $((a + b))\n",
        log.display(),
        gate.display()
    );
    course.write("submissions/ada/sum", program).write("log", "");
    // Only a program outside the sandbox can keep a log.
    let arguments = "-j 1 --sandbox none --time-limit 20s";
    let mut grader = course.command(&format!("grade {arguments}")).spawn().unwrap();
    wait_until("the last test has begun", || course.read("log").ends_with("7\n"));
    grader.kill().and_then(|()| grader.wait()).unwrap();
    course.write("gate", "");
    assert_eq!(marks(&course.grade(arguments)), ["ada/sum=AC:100"]);
    assert_eq!(course.read("log"), "1\n4000\n7\n7\n");
}

#[test]
fn several_graders_share_a_cache_at_once() {
    let course = crate::shards::class();
    let start = |number| {
        let mut command = course.command(&format!("grade --json --out out{number}"));
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let reports =
        [1, 2, 3].map(start).map(|grader| Ran::from(grader.wait_with_output().unwrap()).exits(0).json());
    let expected = without_timings(course.grade("--no-cache"));
    for report in reports.into_iter().chain([course.grade("")]) {
        assert_eq!(without_timings(report), expected);
    }
}

#[test]
fn a_damaged_cache_is_rebuilt_with_a_warning() {
    let flip: fn(&mut Vec<u8>) = |bytes| bytes.iter_mut().rev().skip(3).take(1).for_each(|byte| *byte ^= 1);
    let truncate: fn(&mut Vec<u8>) = |bytes| bytes.truncate(bytes.len() / 2);
    let garbage: fn(&mut Vec<u8>) = |bytes| *bytes = b"\xFF\0garbage\n".repeat(9);
    let course = crate::shards::class();
    // Its answer comes from the reference, and so from the cache.
    course.write("problems/less/tests/2.in", "80000 1\n");
    let expected = without_timings(course.grade(""));
    // A bad version file alone has everything rebuilt, which would hide how the rest is read.
    for (damage, spared) in
        [(flip, "version"), (truncate, "version"), (garbage, "version"), (garbage, "nothing")]
    {
        for file in cache_files(&course).iter().filter(|file| !file.ends_with(spared)) {
            let mut bytes = fs::read(file).unwrap();
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        let report = course.run("grade --json").exits(0).says(&["damaged", "rebuilt"]).json();
        assert_eq!(without_timings(report)["results"], expected["results"]);
        assert_eq!(without_timings(course.grade("")), expected);
    }
}

#[test]
fn a_cache_of_another_version_is_rebuilt_with_a_warning() {
    let course = stamping_class();
    course.grade("");
    course.write(".cache/grader-store/version", "layout 0, grader 0.1.0\n");
    assert_eq!(redone(&course, "").len(), 6);
    assert!(course.report("report")["warnings"].to_string().contains("another version"));
    assert_eq!(redone(&course, "").len(), 0);
}

#[test]
fn the_cache_is_private_and_can_be_cleared_without_harm_to_its_neighbours() {
    let course = stamping_class();
    course.write(".cache/results/thesis.txt", "mine").write(".cache/version", "mine");
    let store = course.path(".cache/grader-store");
    fs::create_dir(&store).unwrap();
    course.grade("");
    assert_eq!(fs::metadata(store).unwrap().permissions().mode() & 0o777, 0o700);
    // The third is the empty hand-in with which the problem proves itself.
    course.run("cache").exits(0).says(&["at most 4 GiB", "builds 3 entries", "results 3 entries"]);
    course.run("cache clear").exits(0).says(&["results 0 entries"]);
    assert_eq!(redone(&course, "--cache-size 1KiB").len(), 6);
    assert_eq!([".cache/results/thesis.txt", ".cache/version"].map(|path| course.read(path)), ["mine"; 2]);
}

#[test]
fn the_cache_stays_within_its_size_and_gives_up_builds_first() {
    let course = Course::with_sum();
    for number in 0..6 {
        course.write(&format!("submissions/s{number}/sum"), stamping(&number.to_string().repeat(30_000)));
    }
    course.grade("");
    assert!(cache_total(&course, "bytes") > 180_000);
    course.grade("--cache-size 100KiB");
    assert!((1..=100 * 1024).contains(&cache_total(&course, "bytes")));
    assert_eq!(redone(&course, "").len(), 0);
}

#[test]
fn a_cache_that_cannot_be_used_costs_no_marks() {
    let course = Course::with_sum();
    course.write("submissions/ada/sum", ADDS).write("file", "");
    let report = course.run("grade --json --cache file").exits(0).says(&["grading without the cache"]).json();
    assert_eq!(marks(&report), ["ada/sum=AC:100"]);
    course.grade("--no-cache");
    assert_eq!(cache_total(&course, "entries"), 0);
}

#[test]
fn without_home_set_the_cache_is_in_the_accounts_home_folder() {
    let course = Course::new();
    course.write("getent", "#!/bin/sh\necho \"ada:x:$2:100:Ada Quill:/staff/ada:/bin/sh\"\n");
    fs::set_permissions(course.path("getent"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = course.program("env");
    command.args(["-i", &format!("PATH={}", course.path("").display()), GRADER, "cache", "--json"]);
    assert_eq!(Ran::from(command.output().unwrap()).exits(0).json()["path"], "/staff/ada/.cache/grader");
}
