//! Files that are not Unicode: a guess is never silent, and `encoding` replaces it.

use encoding_rs::{BIG5, GBK, WINDOWS_1250};

use crate::support::{ADDS, Course, assert_has, items, marks, row};

#[test]
fn a_source_that_is_too_short_to_tell_names_the_guess_and_the_key() {
    let course = Course::new();
    course.write("problems/yes/problem.toml", "time_limit = 5\n").add_test("yes", "1", "\n", "是\n");
    course.write("submissions/ada/yes", GBK.encode("#!/bin/sh\nputs() { echo $1; }; puts \"是\"\n").0);
    let report = course.write("submissions/bo/yes", "#!/bin/sh\necho 是\n").grade("");
    for said in [&row(&report, "ada", "yes")["notes"], &report["warnings"]] {
        assert_has(&said.to_string(), &["was read as", "a guess", "`encoding`"]);
    }
    assert!(row(&report, "bo", "yes")["notes"].is_null());

    let right = ["ada/yes=AC:100", "bo/yes=AC:100"];
    let report = course.write("grader.toml", "encoding = 'gbk'\n").grade("");
    assert!(marks(&report) == right && items(&report, "warnings").is_empty(), "{report}");
    assert_eq!(marks(&course.grade("--encoding big5"))[0], "ada/yes=WA:0");
    assert_eq!(marks(&course.write("grader.toml", "encoding = 'big5'\n").grade("--encoding GBK")), right);
}

#[test]
fn a_new_encoding_makes_stale_only_the_rows_whose_code_it_changes() {
    let course = Course::new();
    course.write("problems/yes/problem.toml", "time_limit = 5\n").add_test("yes", "1", "\n", "é€ő\n");
    course.write("submissions/ada/yes.py", WINDOWS_1250.encode("print('é€ő')\n").0);
    course.write("submissions/bo/yes.py", "print('é€ő')\n");
    assert_eq!(marks(&course.grade("")), ["ada/yes=WA:0", "bo/yes=AC:100"]);
    let status =
        |encoding: &str| course.write("grader.toml", format!("encoding = '{encoding}'\n")).run("status");
    status("windows-1252").exits(0);
    status("windows-1250").exits(1).says(&["1 of 2"]);
    assert_eq!(marks(&course.grade("")), ["ada/yes=AC:100", "bo/yes=AC:100"]);
    status("windows-1250").exits(0);
    status("windows-1252").exits(1);
}

#[test]
fn names_rosters_and_overrides_follow_the_stated_encoding() {
    use std::os::unix::ffi::OsStrExt;

    let (course, big5) = (Course::with_sum(), |text| BIG5.encode(text).0);
    let folder = course.path("submissions").join(std::ffi::OsStr::from_bytes(&big5("許功蓋")));
    std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(folder.join("sum"), ADDS)).unwrap();
    course.write("class.csv", big5("id,name\n7,許功蓋\n")).write("marks.csv", big5("7,sum,50,測試\n"));
    let guessed = course.grade("--roster class.csv");
    assert_has(
        &guessed["warnings"].to_string(),
        &["class.csv was read as", "a file's name that is not UTF-8"],
    );
    assert_has(&guessed["results"].to_string(), &["A file's name was read as"]);

    let stated = course.grade("--roster class.csv --overrides marks.csv --encoding big5 --out stated");
    assert_eq!((marks(&stated), items(&stated, "warnings").len()), (vec!["7/sum=AC:50".into()], 0));
    assert_eq!(
        [&stated["students"][0]["name"], &stated["results"][0]["override"]["note"]],
        ["許功蓋", "測試"]
    );
}

#[test]
fn an_unknown_encoding_is_refused() {
    let course = Course::with_sum();
    course
        .write("submissions/ada/sum", ADDS)
        .run("grade --encoding klingon")
        .exits(2)
        .says(&["`klingon`", "big5"]);
    course
        .write("grader.toml", "\nencoding = 'klingon'")
        .run("grade")
        .exits(2)
        .says(&["grader.toml:2:", "`klingon`"]);
}
