use super::*;

/// Each download must read the same zipped, unpacked, and inside a top folder.
#[track_caller]
fn assert_download(problems: &[&str], specs: &[&str], expected: &str) -> Found {
    let wrapped: Vec<_> = specs.iter().map(|spec| format!("CS1 week 3/{spec}")).collect();
    assert_tables(&[
        (problems, specs, expected),
        (problems, &wrapped.iter().map(String::as_str).collect::<Vec<_>>(), expected),
    ]);
    let course = Course::new(problems, &[]);
    let class = course.write("in/download.zip", zip(specs)).class();
    assert_eq!(table(&class), expected);
    class
}

fn names(class: &Class) -> Vec<&str> {
    class.students.iter().map(|student| student.name.as_str()).collect()
}

#[test]
fn moodle() {
    let specs = [
        "Ada Lee_11_assignsubmission_file_my_fire.c",
        "Ada Lee_11_assignsubmission_file_util.h",
        "Ada Lee_12_assignsubmission_file_/Müller (1).c",
        "bwu_Bo Wu_13_assignsubmission_file/src/a.c",
        ". Cy_14_assignsubmission_onlinetext/onlinetext.html",
        "Default group_assignsubmission_file/x.c",
    ];
    let class = assert_download(
        ONE,
        &specs,
        "11: my_fire.c util.h | 12: Müller (1).c | 13: a.c | 14: - | Default group: x.c",
    );
    assert_eq!(names(&class), ["Ada Lee", "Ada Lee", "Bo Wu", ". Cy", "Default group"]);
    assert_eq!(class.students[0].site_id.as_deref(), Some("11"));
}

#[test]
fn canvas() {
    let specs = [
        "leeada_LATE_4021_901_Fire-1.java",
        "leeada_LATE_4021_902_Point-12.java=",
        "team_7b_4022_903_lab-1.c",
        "wubo_4023_904_fire.c",
        "wubo_4023_905_fire-0f8fad5b-d9cb-469f-a165-70867728950e.c",
        "doecy_4024_text.html",
        "LATE_anon_k3Xq9_906_lab-1-2.c",
    ];
    let expected = "4021: Fire.java Point.java!, - | 4022: -, lab-1.c | 4023: fire.c, - | 4024: -, - | k3Xq9: -, lab-1.c!";
    let class = assert_download(&["fire", "lab-1"], &specs, expected);
    assert!(!unmatched(&class).contains(&"download.zip/wubo_4023_904_fire.c"));
    assert_download(
        TWO,
        &["ada_2031_1_fire.c", "bo_2031_1_fire.c"],
        "ada_2031_1: ada_2031_1_fire.c, - | bo_2031_1: bo_2031_1_fire.c, -",
    );
}

#[test]
fn blackboard() {
    let specs = [
        "HW_3_a_lee_attempt_2031-03-01-09-00-00_first.c",
        "HW_3_a_lee_attempt_2031-03-02-08-00-00_f00.c",
        "HW_3_a_lee_attempt_2031-03-02-08-00-00.txt=Name: Ada Lee (a_lee)\r\nFiles:\r\n\tOriginal filename: 作業.c\r\n\
         \tFilename: HW_3_a_lee_attempt_2031-03-02-08-00-00_f00.c\r\n",
        "HW_3_a_wu_Versuch_2031-03-01-09-00-00_b_o.c",
    ];
    let class = assert_download(ONE, &specs, "a_lee: 作業.c | a_wu: b_o.c");
    assert_eq!((names(&class)[0], unmatched(&class).len()), ("Ada Lee", 0));
    assert!(said(&class, 0).contains("latest of 2"));
    let untold =
        ["Fire 1_a_lee_attempt_2031-03-01-09-00-00_x.c", "Fire 1_b_lee_attempt_2031-03-01-09-00-00_y.c"];
    assert_download(TWO, &untold, "a_lee: x.c, - | b_lee: y.c, -");
}

#[test]
fn gradescope() {
    let metadata = "submission_metadata.yml=---\n\
        submission_9:\n  :submitters:\n  - :name: Ada Lee\n    :sid: 00123\n    :email: ada@example.edu\n  \
        :created_at: 2031-03-01 10:00:00.000000000 -08:00\n  :score: 0.0\n  :results:\n    output: !binary |-\n      /w==\n  :history: []\n\
        submission_10:\n  :submitters:\n  - :name: Ada Lee\n    :sid: '00123'\n    :email: ada@example.edu\n  \
        - :name: Bo Wu\n    :sid:\n    :email: bo@example.edu\n  - :name: Cy Doe\n    :sid: 7\n  :created_at: 2031-03-01 12:00:00.000000000 Z\n\
        submission_11:\n  :submitters:\n  - :name: Di Fox\n";
    let specs = [metadata, "submission_9/own.c", "submission_10/shared.c", "submission_12/x.c"];
    let expected = "7: shared.c | 00123: own.c | bo@example.edu: shared.c | Di Fox: ? | submission_12: x.c";
    assert_eq!(assert_download(ONE, &specs, expected).students[1].email.as_deref(), Some("ada@example.edu"));
    let class = assert_download(ONE, &["submission_metadata.yml=[", "submission_9/x.c"], "submission_9: x.c");
    assert!(class.notices.sentences()[0].contains("submission_metadata.yml"));
}

#[test]
fn github_classroom() {
    let expected = "ada-lee: fire.c | bo: main.c";
    assert_download(
        ONE,
        &["hw-3-submissions/hw-3-ada-lee/fire.c", "hw-3-submissions/hw-3-bo/main.c"],
        expected,
    );
    assert_download(
        ONE,
        &["hw-3-ada-lee/fire.c", "hw-3-ada-lee/.git/HEAD", "hw-3-bo/main.c", "hw-3-bo/.git/HEAD"],
        expected,
    );
    assert_download(ONE, &["team-red/fire.c", "team-tan/fire.c"], "team-red: fire.c | team-tan: fire.c");
}

#[test]
fn several_downloads_make_one_class() {
    let course = Course::new(TWO, &[]);
    course.write("in/CS1-Fire-77.zip", zip(&["leeada_1_901_a.c", "wubo_2_902_b.c"]));
    course.write("in/CS1-Knights-78.zip", zip(&["leeada_LATE_1_903_c.c"]));
    assert_eq!(table(&course.class()), "1: a.c, c.c! | 2: b.c, -");
}

#[test]
fn blackboards_receipt_claims_a_renamed_file_and_an_empty_attempt_does_not_count() {
    let specs = [
        "HW_ada_attempt_2031-03-01-09-00-00_first.c",
        "HW_ada_attempt_2031-03-01-09-30-00.txt=Name: Ada Lee (ada)\nFiles:\nNo files were attached.\n",
        "HW_bo_attempt_2031-03-01-09-00-00.txt=Name: Bo Wu (bo)\nFiles:\n\tOriginal filename: fire.c\n\tFilename: HW7f3a.c\n",
        "HW7f3a.c",
    ];
    let class = assert_download(ONE, &specs, "ada: first.c | bo: fire.c");
    assert!(said(&class, 0).contains("last of 2 that has files"));
    assert_eq!((names(&class), unmatched(&class).len()), (vec!["Ada Lee", "Bo Wu"], 0));
}

#[test]
fn brightspace() {
    for separator in [" - ", "/"] {
        let specs = [
            ("1001-555 - Ada Lee-Fox - Mar 3, 2031 900 AM", "old.c"),
            ("1001-555 - Ada Lee-Fox - Mar 3, 2031 1015 AM", "new - final.c"),
            ("1002-555 - Bo Wu - Feb 28, 2031 1159 PM", "a.c"),
        ];
        let specs = specs.map(|(start, file)| format!("{start}{separator}{file}"));
        let specs = [&specs[0], &specs[1], &specs[2], "index.html"];
        let class = assert_download(ONE, &specs, "1001: new - final.c | 1002: a.c");
        assert_eq!(class.submissions[0].submitted.submitted_at.unwrap().to_string(), "2031-03-03T10:15:00");
        assert!(class.notices.is_empty() && class.unmatched.is_empty());
    }
    let class = assert_download(ONE, &["1001-555 - Ada Lee - 3 maart 2031 1015 - a.c"], "1001: a.c");
    assert!(class.notices.sentences()[0].contains("`3 maart 2031 1015`"));
}

#[test]
fn a_dated_folder_of_clones_says_where_each_login_starts() {
    let clone = |login: &str| format!("cs2-fire_submissions_2026_03_02_T_08_30_00/cs2-fire-{login}/a.c");
    let [lee, lin] = ["ada-lee", "ada-lin"].map(clone);
    let scores = "cs2-fire_submissions_2026_03_02_T_08_30_00/scores.csv=username,score";
    assert_tables(&[
        (ONE, &[&lee, &lin, scores], "ada-lee: a.c | ada-lin: a.c"),
        (TWO, &[&lee, scores], "ada-lee: a.c, -"),
    ]);
}
