use super::*;

#[test]
fn a_stated_layout_gives_each_students_highest_attempt() {
    for (problems, layout, specs, expected) in [
        (
            ONE,
            "{id}/{attempt}/*",
            &["ana/1/fire.c", "ana/2/main.c", "ben/10/b.c", "ben/9/a.c", "ben/x.json"][..],
            "ana: main.c | ben: b.c",
        ),
        (
            ONE,
            "{email}_{attempt}_*",
            &["a_lee@example.edu_2_new.c", "A_Lee@example.edu_1_old.c", "notes.txt"],
            "a_lee@example.edu: new.c",
        ),
        (TWO, "*_*_{id}_*/", &["Lee_Ada_al_77/fire.c", "Lee_Ada_al_77/knights.c"], "al: fire.c, knights.c"),
        (
            ONE,
            "*/{name}({id})/*",
            &["Lab/Lee, Ada(007)/Anhang/x.c", "Lab/Wu, Bo(8)/essay.pdf"],
            "007: x.c | 8: -",
        ),
        (
            TWO,
            "{problem}/{id}-{attempt}",
            &["11624/ada-1.c", "11624/ada-2.c", "Knights/ada-1.c"],
            "ada: ada-2.c, ada-1.c",
        ),
        (ONE, "{id}", &["ada.c", "bo/x.c", "README.md"], "ada: ada.c | bo: x.c"),
        (ONE, "{id}.*", &["ada.c"], "ada: ada.c"),
        (ONE, "{id}/{attempt}/*", &["ana/1/a.c", "ana/draft.c", "ben/b.c"], "ana: a.c | ben: ?"),
        // Without the layout these would be Canvas's.
        (ONE, "{id}_*_*_*", &["ada_1_901_fire.c", "bo_2_902_fire.c"], "ada: fire.c | bo: fire.c"),
    ] {
        let course = Course::new(problems, specs);
        for name in ["in", "in.zip"] {
            let class = course.write("in.zip", zip(specs)).discover_by(name, Some(layout)).unwrap();
            assert_eq!(table(&class), expected, "{layout}");
        }
    }
}

#[test]
fn a_layout_that_fits_nothing_or_says_nothing_is_refused() {
    let error = Course::new(ONE, &["top/ada/1/x.c"]).discover_by("in", Some("{id}/{attempt}/*")).unwrap_err();
    assert!(error.to_string().contains("not even `top/ada`"), "{error}");
    for (layout, cause) in [
        ("{attempt}/*", "which part of a path is the student"),
        ("{user}/*", "no {user}"),
        ("{id", "never closed"),
        ("{id}{attempt}", "where a field of the layout ends"),
        ("{id}/{id}_*", "twice"),
    ] {
        assert!(layout.parse::<crate::course::Layout>().unwrap_err().contains(cause), "{layout}");
    }
}

#[test]
fn numbered_folders_without_a_layout_draw_a_warning() {
    let class = Course::new(ONE, &["ana/1/fire.c", "ana/2/main.c", "ben/1/fire.c"]).class();
    assert!(
        class.notices.sentences()[0].ends_with("1 student: ana")
            && class.notices.sentences()[0].contains("`layout"),
        "{:?}",
        class.notices
    );
    assert_eq!(
        Course::new(&["1", "2"], &["ana/1/a.c", "ana/2/b.c", "ben/1/a.c"]).class().notices.sentences(),
        [""; 0]
    );
}

#[test]
fn a_latest_attempt_that_lacks_a_problem_draws_a_warning() {
    let course = Course::new(TWO, &["ana/1/fire.c", "ana/2/knights.c"]);
    let class = course.discover_by("in", Some("{id}/{attempt}/*")).unwrap();
    assert_eq!(table(&class), "ana: -, knights.c");
    assert!(class.notices.sentences()[0].contains("no program, but an earlier attempt has"));
}
