use super::*;

#[test]
fn plain_layouts() {
    assert_tables(&[
        (
            TWO,
            &["ada/FIRE.CPP", "ada/knights.py", "Bo Wu/11624.c"],
            "ada: FIRE.CPP, knights.py | Bo Wu: 11624.c, -",
        ),
        (TWO, &["ada/fire/a.c", "ada/fire/b.c=", "ada/Knights/fire.c"], "ada: a.c b.c, fire.c"),
        (TWO, &["fire/ada.c", "fire/bo.c", "knights/ada/x.c"], "ada: ada.c, x.c | bo: bo.c, -"),
        (
            TWO,
            &["ada_lee_fire.c", "ada_lee_Knights (1).c", "fire_bo.c"],
            "ada_lee: ada_lee_fire.c, ada_lee_Knights (1).c | bo: fire_bo.c, -",
        ),
        (TWO, &["ada_fire/main.c", "bo/hw3_knights_bo.c"], "ada: main.c, - | bo: -, hw3_knights_bo.c"),
        (
            TWO,
            &["ada/fire (1).cpp", "ada/src/bin/knights.rs", "bin/main.c"],
            "ada: fire (1).cpp, knights.rs | bin: -, -",
        ),
        (
            ONE,
            &["Müller (1).c", "Müller.c", "作業1.cpp", "-o.c"],
            "-o: -o.c | Müller: Müller.c | Müller (1): Müller (1).c | 作業1: 作業1.cpp",
        ),
        (ONE, &["ada/lab_3_1_x.c", "bo/lab_3_1_x.c"], "ada: lab_3_1_x.c | bo: lab_3_1_x.c"),
        (
            ONE,
            &["s10/deep/er/any.c", "s2_fire.c", "s3.c", "s3.h", "util.h"],
            "s2: s2_fire.c | s3: s3.c s3.h | s10: any.c",
        ),
        (
            ONE,
            &["Mu\u{308}ller/fire.c", "Ada/fire.c", "ada/fire.c"],
            "Ada: fire.c | ada: fire.c | Müller: fire.c",
        ),
        (&["größe", "two-sum"], &["ada/gro\u{308}ße.c", "ada/TwoSum.java"], "ada: größe.c, TwoSum.java"),
        (
            &["1", "2"],
            &["student_1/p2.c", "student_2/作業1.c", "student_2/main_2.c"],
            "student_1: -, p2.c | student_2: 作業1.c, -",
        ),
        (&["a", "b"], &["a/a.c", "a/b.c", "c/a.out=\x7FELF", "c/b/a.c"], "a: a.c, b.c | c: -, a.c"),
        (
            ONE,
            &["ada/run=#!/bin/sh", "bo=\x7FELF", "cy/fire=\x7FELF", "cy/x.c"],
            "ada: run | bo: bo | cy: x.c",
        ),
    ]);
}

#[test]
fn a_top_folder_is_told_from_an_only_student() {
    assert_tables(&[
        (ONE, &["week 3/ada/x.c", "week 3/bo/x.c", "README.md"], "ada: x.c | bo: x.c"),
        (ONE, &["hw3/ada.c", "hw3/bo.c"], "ada: ada.c | bo: bo.c"),
        (TWO, &["a/b/ada_fire.c", "a/b/bo_fire.c"], "ada: ada_fire.c, - | bo: bo_fire.c, -"),
        (TWO, &["hw3/fire/ada.c", "hw3/knights/bo.c"], "ada: ada.c, - | bo: -, bo.c"),
        (ONE, &["ada/main.c", "ada/grid.c="], "ada: main.c grid.c"),
        (ONE, &["ada/src/x.c", "ada/include/x.h"], "ada: src/x.c include/x.h"),
        (TWO, &["fire.c", "knights.py", "grid.py"], "in: fire.c, knights.py grid.py"),
    ]);
    assert_eq!(table(&Course::new(ONE, &["ada/a.c", "ada/b.c"]).class()), "ada: b.c");
}

#[test]
fn one_file_is_a_class_of_one() {
    let course = Course::new(TWO, &["knights.c", "ada_fire.c", "mine.c"]);
    assert_eq!(table(&course.discover("in/knights.c").unwrap()), "knights: -, knights.c");
    assert_eq!(table(&course.discover("in/ada_fire.c").unwrap()), "ada: ada_fire.c, -");
    assert!(course.discover("in/mine.c").unwrap_err().to_string().contains("`mine.c` names no problem"));
    assert_eq!(table(&Course::new(ONE, &["mine.c"]).discover("in/mine.c").unwrap()), "mine: mine.c");
}

#[test]
fn inner_zips_are_opened_and_clutter_is_ignored() {
    let inner = zip(&[
        "p\\fire.c",
        "p/fire.c~",
        "__MACOSX/p/._fire.c",
        "p/.git/fire.c",
        "p/build/fire.c",
        "p/fire.o",
    ]);
    let course = Course::new(TWO, &[".DS_Store", "report/x/fire.c", "cy/knights.c"]);
    course
        .write("in/ada.zip", &inner)
        .write("in/bo/all.ZIP", fixture::zip(&[("fire.zip", zip(&["fire.c", "knights.c"]))]));
    let class = course.class();
    assert_eq!(table(&class), "ada: fire.c, - | bo: fire.c, knights.c | cy: -, knights.c");
    assert!(text_of(&class, 0).ends_with("p\\fire.c") && said(&class, 0).is_empty());
    assert_eq!(unmatched(&class), [""; 0]);
}

#[test]
fn only_work_without_a_student_or_a_problem_is_listed_and_a_row_describes_the_rest() {
    let specs = ["ada/fire.pdf", "bo/", "cy/fire.exe=MZ", "di/main.c", "ed_fire.pdf", "notes.txt", "stray.c"];
    for class in both_ways(TWO, &specs) {
        assert_eq!(unmatched(&class), ["di/main.c", "stray.c"]);
        for (student, words) in
            ["PDF", "empty", "Windows", "`main.c` names no problem", "PDF"].iter().enumerate()
        {
            assert!(said(&class, student * 2).contains(words), "{}", said(&class, student * 2));
        }
    }
}

#[test]
fn a_large_class_keeps_every_student() {
    let names: Vec<_> = (0..3000).map(|n| format!("Student {n}_{n}_assignsubmission_file/fire.c")).collect();
    let roster: String = (0..3000).map(|n| format!("s{n},Student {n}\n")).collect();
    let course = Course::new(ONE, &[]);
    course
        .write("in.zip", zip(&names.iter().map(String::as_str).collect::<Vec<_>>()))
        .write("roster.csv", format!("id,name\n{roster}"));
    let class = course.discover("in.zip").unwrap();
    assert_eq!(class.students.len(), names.len());
    assert!(names.iter().enumerate().all(|(row, name)| text_of(&class, row).ends_with(name)));
}
