//! `grader similar`.

use serde_json::Value;

use crate::support::{Course, assert_has, items, made_up_program, zip};

fn program(seed: u64) -> String {
    made_up_program(seed, 60)
}

/// Gives the program other names, another layout and a comment.
fn disguised(source: &str) -> String {
    format!(
        "// My own work\n{}",
        source.replace('v', "value_").replace("value_oid", "void").replace("; ", ";\n")
    )
}

/// Twelve students who each wrote their own.
fn class() -> Course {
    let course = Course::new();
    (0..12).for_each(|student| _ = course.write(&format!("submissions/s{student}/sum.c"), program(student)));
    course
}

fn similar(course: &Course, arguments: &str) -> Value {
    course.run(&format!("similar --json {arguments}")).exits(0).json()
}

/// The pairs that have enough in common to tell.
fn telling(found: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let pairs = items(found, "pairs").iter().filter(|pair| pair["too_little_to_tell"] == false);
    pairs
        .map(|pair| {
            format!("{} {} {}", text(&pair["problem"]), text(&pair["a"]), text(&pair["b"])).trim().into()
        })
        .collect()
}

#[test]
fn a_disguised_copy_comes_first_and_nothing_of_the_report_is_touched() {
    let course = class();
    course.write("submissions/zed/own/work.c", disguised(&program(3))).write("report/report.json", "{}");
    course.run("similar").exits(0).says(&["s3 and zed", "not proof", "report/similar/similar.html"]);
    let found = similar(&course, "");
    let (first, second) = (&found["pairs"][0], &found["pairs"][1]);
    assert_eq!(telling(&found)[0], "s3 zed");
    let figure = |pair: &Value, key: &str| pair[key].as_f64().unwrap();
    assert!(figure(first, "similarity") > 1.5 * figure(second, "similarity"), "{first} {second}");
    assert!((figure(first, "above") - 77.0 / 78.0).abs() < 1e-5);
    assert!(course.table("report/similar/pairs.csv")[1].starts_with("1||s3|zed|0."));
    assert_eq!(course.read("report/report.json"), "{}");
    assert_eq!(["--top 5", "--top 0"].map(|top| items(&similar(&course, top), "pairs").len()), [5, 78]);
}

#[test]
fn starter_code_never_counts_however_it_is_given() {
    let (course, starter) = (class(), made_up_program(99, 200));
    for student in ["s1", "s2"] {
        let path = format!("submissions/{student}/sum.c");
        course.write(&path, course.read(&path) + &starter);
    }
    assert_eq!(telling(&similar(&course, ""))[0], "s1 s2");
    let alone = similar(&class(), "--top 1")["pairs"][0]["similarity"].as_f64().unwrap();
    course.write("given/start.c", &starter).write("problems/sum/start.c", &starter);
    course.write("problems/sum/problem.toml", "supplied = 'start.c'\n");
    course.write("given.zip", zip(&[("hw/start.c", starter.as_bytes())]));
    for given in ["--base given", "--base given/start.c", "--base given.zip", "--problems problems"] {
        let best = similar(&course, given)["pairs"][0]["similarity"].as_f64().unwrap();
        assert!(best < alone * 1.5, "{given}: {best} against {alone}");
    }
    course.run("similar --base nowhere").exits(2).says(&["cannot read the starter code in nowhere"]);
}

#[test]
fn code_in_the_shape_of_the_starter_counts_by_its_wording() {
    let function = |name: &str, factor: usize| {
        format!(
            "def to_{name}({name}):\n    if {name} < 0:\n        raise ValueError('no {name}')\n    \
             new_{name} = {name} * {factor}\n    return round(new_{name}, {factor})\n"
        )
    };
    let course = Course::new();
    let starter = function("miles", 2);
    course.write("given/units.py", &starter);
    for (student, word) in [("ada", "pounds"), ("bo", "pounds"), ("cleo", "feet"), ("dov", "knots")] {
        let own = (0..9).map(|number| function(&format!("{word}{number}"), word.len() * 10 + number));
        course.write(&format!("submissions/{student}/units.py"), starter.clone() + &String::from_iter(own));
    }
    let found = similar(&course, "--base given");
    assert_eq!(telling(&found), ["ada bo"]);
    assert_eq!(found["pairs"][0]["similarity"], 1.0);
}

#[test]
fn starter_code_with_new_names_is_not_shared() {
    let course = Course::new();
    let starter = program(99);
    course.write("given/sum.c", &starter);
    for student in ["ada", "bo"] {
        course.write(&format!("submissions/{student}/sum.c"), starter.replace("v1", &format!("{student}1")));
    }
    course.run("similar --base given").exits(0).says(&["No two programs have anything in common"]);
}

#[test]
fn the_histogram_of_a_sample_has_the_top_pairs_and_a_cut_is_told() {
    let course = Course::new();
    for student in 0..300 {
        course.write(&format!("submissions/s{student}.c"), made_up_program(student % 299, 12));
    }
    let found = similar(&course, "");
    let last = found["problems"][0]["histogram"][19].as_f64().unwrap();
    assert!((last * 44_850.0 - 1.0).abs() < 0.1, "{last}");
    course.run("similar --top 3").exits(0).says(&["stops at 3 pairs"]);
}

#[test]
fn short_or_common_code_is_too_little_to_tell_and_comes_last() {
    let course = class();
    let short = "int main(void) { long x, y; scanf(\"%ld%ld\", &x, &y); return x % y; }\n";
    course.write("submissions/ada/sum.c", short).write("submissions/bo/sum.c", short);
    let found = similar(course.write("submissions/zed/sum.c", disguised(&program(3))), "");
    let twins =
        items(&found, "pairs").iter().position(|pair| pair["a"] == "ada" && pair["b"] == "bo").unwrap();
    assert_eq!((twins, &found["pairs"][twins]["similarity"]), (telling(&found).len(), &1.0.into()));
    assert_eq!(telling(&found)[0], "s3 zed");

    let same = Course::new();
    (0..150).for_each(|student| _ = same.write(&format!("submissions/s{student}.c"), program(1)));
    let found = similar(&same, "");
    assert_eq!(
        (items(&found, "pairs").len(), telling(&found).len(), items(&found, "rings").len()),
        (100, 0, 0)
    );
}

#[test]
fn each_problem_is_compared_by_itself_and_a_ring_is_named() {
    let course = class();
    course.write("problems/sum/problem.toml", "").write("problems/max/problem.toml", "");
    for student in ["s2", "s5", "s7"] {
        course.write(&format!("submissions/{student}/max.c"), program(50));
    }
    (8..12)
        .for_each(|student| _ = course.write(&format!("submissions/s{student}/max.c"), program(student - 8)));
    let found = similar(&course, "--problems problems");
    assert_eq!(telling(&found)[..3], ["max s2 s5", "max s2 s7", "max s5 s7"]);
    assert!(found["pairs"][3]["similarity"].as_f64().unwrap() < 0.3, "{}", found["pairs"][3]);
    assert_eq!(found["rings"][0]["students"], serde_json::json!(["s2", "s5", "s7"]));
}

#[test]
fn earlier_work_is_compared_with_the_class_and_not_with_itself() {
    let course = class();
    course.write("old/quill/sum.c", program(40)).write("old/tinker/sum.c", program(40));
    course.write("old/marsh/sum.c", disguised(&program(4))).write("known.c", program(9));
    let found = similar(&course, "--against old --against known.c --top 0");
    assert_eq!(telling(&found)[..2], ["s9 known", "s4 marsh"]);
    assert_eq!(found["pairs"][1]["against"], "old");
    assert!(items(&found, "pairs").iter().all(|pair| pair["a"].as_str().unwrap().starts_with('s')));
}

#[test]
fn a_group_is_not_compared_with_itself_nor_a_student_with_their_attempts() {
    let course = Course::new();
    course.write("class.csv", "id,name,group\nada,Ada Quill,Otters\nbo,Bo Tinker,Otters\ncleo,Cleo Marsh,\n");
    course.write("submissions/Otters/1/sum.c", program(1)).write("submissions/cleo/1/sum.c", program(2));
    course.write("submissions/cleo/2/sum.c", program(2));
    let found = similar(&course, "--roster class.csv --layout {id}/{attempt}/* --top 0");
    assert_eq!(items(&found, "pairs").len(), 1, "{found}");
    assert_eq!(found["pairs"][0]["a_authors"], serde_json::json!(["ada", "bo"]));
}

#[test]
fn an_assignment_gives_its_problems_and_its_folder() {
    let course = Course::example();
    let found = similar(&course, "-a hw2");
    let pairs = items(&found, "pairs");
    assert!(!pairs.is_empty() && pairs.iter().all(|pair| pair["problem"] == "knights"), "{found}");
    assert_has(&course.read("report/hw2/similar/similar.html"), &["not proof"]);
}

#[test]
fn broken_and_unknown_code_is_compared_and_what_is_not_code_is_named() {
    let course = class();
    course.write(
        "submissions/broken/sum.c",
        program(1).replace("main(void) {", "main( @@ {{").replacen(';', "", 9),
    );
    course.write("submissions/ada/sum.scala", program(70)).write("submissions/bo/sum.scala", program(70));
    course.write("submissions/s2/table.c", "int t[] = {".to_owned() + &"1, ".repeat(100_000));
    course
        .write("submissions/s3/blob.c", [0, 1, 2, 0, 200].repeat(99))
        .write("submissions/s4/node_modules/x/a.js", "x");
    course.write("submissions/=cmd/sum.c", program(5)).write("submissions/essayist/essay.pdf", "%PDF");
    let found = similar(&course, "");
    let mut pairs = telling(&found)[..3].to_vec();
    pairs.sort();
    assert_eq!(pairs, ["=cmd s5", "ada bo", "broken s1"]);
    let named = ["over 256 KiB. 1 file: s2: `table.c`", "s3: `blob.c`", "essayist"];
    assert_has(&found["warnings"].to_string(), &named);
    assert_has(&course.read("report/similar/pairs.csv"), &["'=cmd"]);
}
