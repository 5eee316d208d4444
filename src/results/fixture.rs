//! [`Report`]s for tests, about made-up students.

use serde_json::json;

use super::StoredReport;
use super::model::*;
use super::setup::{Origin, Setup};
use crate::notice::{Name, Notice, Notices};
use crate::people::Student;
use crate::verdict::Verdict::{self, *};

pub const HINT: &str = "Print only the answer: remove prompts and debugging lines.";
/// What only hidden tests hold: an input, an answer, an output, a message and standard error.
pub const SECRETS: [&str; 5] = ["#.JF.#", "31337", "IMPOSSIBLE", "case 17", "queue size"];

pub fn excerpt(text: &str) -> Excerpt {
    Excerpt { text: text.into(), line: 1, ..Excerpt::default() }
}

fn problem(id: &str, name: &str, tests: impl IntoIterator<Item = impl Into<String>>) -> Problem {
    let test = |name: String| {
        let group = name.split('/').next().unwrap().to_owned();
        let visible = group == "sample";
        let input = excerpt(if visible { "1\n4 4\n####\n#JF#\n#..#\n#..#\n" } else { "200\n1 6\n#.JF.#\n" });
        Test {
            name,
            group,
            visible,
            input: Some(Excerpt { continues: !visible, ..input }),
            ..Test::default()
        }
    };
    Problem {
        id: id.into(),
        name: name.into(),
        time_limit_ms: 1000,
        memory_limit_kib: 262_144,
        max_score: 100.0,
        tests: tests.into_iter().map(|name| test(name.into())).collect(),
        ..Problem::default()
    }
}

fn run(test: &Test, verdict: Verdict, position: usize) -> Run {
    let detail = |line, expected, output, stderr: &str| {
        let [expected, output] = [expected, output].map(|text| Some(Excerpt { line, ..excerpt(text) }));
        Some(Box::new(Detail { expected, output, stderr: stderr.into(), ..Detail::default() }))
    };
    let (message, detail) = match verdict {
        Wa => (
            "case 17 of 200: expected 31337, got IMPOSSIBLE",
            detail(15, "2\n7\n31337\n4\n", "2\n7\nIMPOSSIBLE\n4\n", "queue size 0\n"),
        ),
        Pe => ("line 1: only the spacing differs", detail(1, "3 steps\n", "3  steps\n", "")),
        Tle => ("stopped after 1.1 s of CPU time", None),
        Rte => ("segmentation fault", None),
        Je => ("the checker crashed", None),
        _ => ("", None),
    };
    let cpu_ms = if verdict == Tle { 1100.0 } else { 1.5 * (position + 1) as f64 };
    Run {
        name: test.name.clone(),
        verdict,
        cpu_ms,
        wall_ms: cpu_ms + 0.5,
        was_stopped: false,
        memory_kib: 3400 + 100 * position as u64,
        message: message.into(),
        public_message: None,
        close_to_limit: verdict == Tle,
        remeasured: verdict == Tle,
        symptom: None,
        detail,
    }
}

fn graded(problem: &Problem, verdicts: &[Verdict]) -> Grading {
    let runs = problem.tests.iter().zip(verdicts).enumerate();
    let mut grading = not_run(problem, Ac, "");
    grading.tests = runs.map(|(position, (test, &verdict))| run(test, verdict, position)).collect();
    if let Some(run) = grading.first_failure() {
        (grading.verdict, grading.message) = (run.verdict, format!("{}, {}", run.name, run.message));
    }
    let share = grading.passed() as f64 / verdicts.len() as f64;
    grading.score = (grading.verdict != Je).then_some(problem.max_score * share);
    grading
}

fn not_run(problem: &Problem, verdict: Verdict, message: &str) -> Grading {
    let file = File {
        outputs: Vec::new(),
        name: format!("{}.cpp", problem.id),
        source: "digest".into(),
        is_entry: true,
        is_spare: false,
    };
    let (language, files) =
        if verdict == Missing { (None, vec![]) } else { (Some("cpp".into()), vec![file]) };
    let unrun = Grading::unrun(&problem.id, problem.max_score, verdict, message.into());
    Grading { language, files, score: Some(0.0), ..unrun }
}

fn row(student: &str, grading: Grading) -> Row {
    Row::new(student.into(), grading)
}

fn student(id: &str, name: &str) -> Student {
    Student { id: id.into(), name: name.into(), ..Student::default() }
}

fn solution(name: &str, grading: Grading, expected: Verdict) -> SolutionRow {
    let as_expected = grading.verdict == expected;
    SolutionRow { solution: name.into(), grading, expected: expected.in_words().into(), as_expected }
}

fn report(problems: Vec<Problem>, students: Vec<Student>, results: Vec<Row>) -> Report {
    let words = |command: &str| command.split(' ').map(String::from).collect();
    Report {
        format: FORMAT,
        setup: Some(Setup {
            report: "report".into(),
            all_problems_of: Some(Origin::default()),
            ..Setup::default()
        }),
        version: "1.0.0".into(),
        graded_at: "2031-03-04T10:20:30Z".into(),
        machines: vec![Machine {
            name: "lab-7".into(),
            cpu: "Abacus 9000".into(),
            cores: 8,
            kernel: "6.8.0".into(),
            calibration_ms: None,
        }],
        toolchains: vec![Toolchain {
            language: "cpp".into(),
            path: "/usr/bin/g++".into(),
            version: "g++ 12.2.0".into(),
            compile: words("g++ -O2 -o main main.cpp"),
            run: words("./main"),
        }],
        sources: [("digest".into(), "#include <cstdio>\n\nint main() {\n\tputs(\"3\");\n}\n".into())].into(),
        problems,
        students,
        results,
        ..Report::default()
    }
}

/// Five students on two problems, who between them have one of everything.
pub fn class() -> Report {
    let fire = problem("fire", "Fire!", ["sample/1", "secret/edges", "secret/mixed", "secret/spiral"]);
    let knights = problem("knights", "", ["sample/1", "secret/far"]);
    let example = Counterexample {
        verdict: Wa,
        message: "expected 1, got 2".into(),
        input: "1\n1 2\nJF\n".into(),
        expected: "1\n".into(),
        output: "2\n".into(),
        leniency: None,
        may_differ: false,
    };
    let mut wrong = row("s2", Grading { hints: vec![HINT.into()], ..graded(&fire, &[Ac, Ac, Wa, Tle]) });
    (wrong.submitted.late, wrong.counterexample) = (true, Some(example));
    wrong.grading.groups = vec![GroupScore { name: "secret".into(), score: Some(25.0), max_score: 75.0 }];
    let mut broken = row("s4", not_run(&fire, Ce, "it does not compile"));
    broken.grading.compiler_output = "fire.cpp:4:11: error: expected ';' before '}' token\n".into();
    let chosen = vec!["chose knights.cpp over knights_old.cpp".into()];
    let results = vec![
        row("s1", graded(&fire, &[Ac; 4])),
        row("s1", graded(&knights, &[Ac; 2])),
        wrong,
        row("s2", Grading { notes: chosen, ..graded(&knights, &[Ac; 2]) }),
        row("s3", Grading { hints: vec![HINT.into()], ..graded(&fire, &[Pe, Ac, Rte, Mle]) }),
        Row { stale: true, ..row("s3", graded(&knights, &[Ac, Tle])) },
        broken,
        row("s4", not_run(&knights, Missing, "only essay.pdf was found")),
        row("s5", graded(&fire, &[Je, Ac, Ac, Ac])),
        row("s5", graded(&knights, &[Rte, Skip])),
    ];
    let students = vec![
        student("s1", "Ada Quill"),
        student("s2", "Bo Thistledown"),
        student("s3", "林小蟲"),
        student("s4", "Dee Marmalade"),
        Student { stranger: true, ..student("s5", "Eli Foxglove") },
    ];
    let before = None;
    let after = Some(50.0);
    Report {
        solutions: vec![solution("builtin:fire/two-pass", graded(&fire, &[Ac; 4]), Ac)],
        unmatched: vec![Unmatched::new("notes.docx", "names no problem")],
        identical: vec![Identical { problem: "knights".into(), students: vec!["s1".into(), "s2".into()] }],
        changes: vec![Change {
            student: "s2".into(),
            problem: fire.id.clone(),
            before,
            after,
            under_override: false,
        }],
        warnings: Notices::from_iter([Notice::new(Name::Unnamed, "secret/edges has CRLF line ends")]),
        entries: vec![Entry {
            student: "s4".into(),
            problem: "fire".into(),
            score: Some(40.0),
            note: "marked by reading".into(),
            ..Entry::default()
        }],
        ..report(vec![fire, knights], students, results)
    }
}

/// What `grader verify` gives: no students, and one solution that is not what it is filed under.
pub fn verification() -> Report {
    let fire = class().problems.remove(0);
    let solutions = vec![
        solution("accepted/bfs.cpp", graded(&fire, &[Ac; 4]), Ac),
        solution("wrong_answer/one-fire.cpp", graded(&fire, &[Ac, Ac, Wa, Ac]), Wa),
        solution("time_limit_exceeded/rescan.cpp", graded(&fire, &[Ac, Ac, Wa, Tle]), Tle),
    ];
    Report { solutions, ..report(vec![fire], Vec::new(), Vec::new()) }
}

/// One problem. Every third student is right, and the others fail here and there.
pub fn large(students: usize, tests: usize) -> Report {
    let sum = problem("sum", "Long sums", (0..tests).map(|at| format!("part{}/{}", at / 40 + 1, at + 1)));
    let roster: Vec<_> =
        (1..=students).map(|at| student(&format!("s{at}"), &format!("Pupil {at}"))).collect();
    let results = roster.iter().enumerate().map(|(index, student)| {
        let fails = |test: usize| index % 3 != 0 && (index * 7 + test * 13) % 101 < test * 30 / tests;
        let verdict = |test| if fails(test) { [Wa, Tle, Rte, Wa, Pe][index % 5] } else { Ac };
        row(&student.id, graded(&sum, &(0..tests).map(verdict).collect::<Vec<_>>()))
    });
    let results = results.collect();
    report(vec![sum], roster, results)
}

/// A report of one problem worth 100, from each student's id, name, site id and score.
pub fn of_scores(students: &[(&str, &str, Option<&str>, Option<f64>)]) -> Report {
    let people =
        students.iter().map(|(id, name, site_id, _)| json!({"id": id, "name": name, "site_id": site_id}));
    let rows = students.iter().map(|(id, .., score)| json!({"student": id, "problem": "fire", "verdict": "WA", "score": score, "tests": []}));
    let problem = json!({"id": "fire", "time_limit_ms": 1000, "memory_limit_kib": 1024, "max_score": 100});
    let (students, results): (Vec<_>, Vec<_>) = people.zip(rows).unzip();
    serde_json::from_value::<StoredReport>(json!({"format": 1, "sandbox": "none", "problems": [problem], "students": students, "results": results})).unwrap().into()
}
