use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn a_bad_zip_affects_only_its_author() {
    for (bytes, cause) in [
        (b"not a zip".to_vec(), "damaged"),
        (zip(&["fire.c", "../x"]), "leads out"),
        (fixture::with_raw_name(b"/fire.c", b""), "absolute"),
        (fixture::claiming(fixture::zip(&[("fire.c", vec![b' '; 2 << 20])]), 9), "damaged"),
        (zip(&["fire.c -> ../bo/fire.c"]), "symbolic link"),
    ] {
        let course = Course::new(ONE, &[]);
        course.write("in.zip", fixture::zip(&[("ada/work.zip", bytes), ("bo/fire.c", Vec::new())]));
        let class = course.discover("in.zip").unwrap();
        let ada = if cause == "symbolic link" { "-" } else { "?" };
        assert_eq!(table(&class), format!("ada: {ada} | bo: fire.c"), "{cause}");
        assert!(said(&class, 0).contains(cause), "{}", said(&class, 0));
    }
}

#[test]
fn work_past_a_limit_has_no_mark_yet() {
    let nested =
        (0..limits::ZIP_NESTING).fold(zip(&["fire.c"]), |inner, _| fixture::zip(&[("in.zip", inner)]));
    let crowd: Vec<_> = (0..=limits::STUDENT_ENTRIES).map(|n| format!("{n}/")).collect();
    for (bytes, cause) in [
        (fixture::claiming(zip(&["fire.c"]), 20 << 20), "limit of 16 MiB"),
        (nested, "zips within zips"),
        (zip(&crowd.iter().map(String::as_str).collect::<Vec<_>>()), "limit of 20000 files"),
    ] {
        let course = Course::new(ONE, &["bo/fire.c"]);
        let class = course.write("in/ada/work.zip", bytes).class();
        assert_eq!(table(&class), "ada: ? | bo: fire.c", "{cause}");
        assert!(said(&class, 0).contains(cause), "{}", said(&class, 0));
    }
}

#[test]
fn what_is_ignored_counts_towards_no_limit() {
    let crowd = |folder: &'static str| (0..=limits::STUDENT_ENTRIES).map(move |n| format!("{folder}/{n}/"));
    let mut names = vec!["fire.c".to_owned(), "my-env/pyvenv.cfg".into(), "made/CACHEDIR.TAG".into()];
    names.extend(["node_modules", "my-env/lib", "made"].into_iter().flat_map(crowd));
    names.push(format!(".git/{}deep", "a/".repeat(99)));
    let course = Course::new(ONE, &["bo/fire.c"]);
    course.write("in/ada/work.zip", zip(&Vec::from_iter(names.iter().map(String::as_str))));
    course.write("in/bo/tools.zip", fixture::claiming(zip(&[".venv/vast.so"]), 1 << 30));
    let class = course.class();
    assert_eq!(table(&class), "ada: fire.c | bo: fire.c");
    assert!(class.submissions.iter().all(|row| row.candidates.len() == 1));
}

#[test]
fn faults_in_the_download_itself_are_never_a_zero() {
    let course = Course::new(ONE, &[]);
    let download = fixture::claiming(zip(&["../loose.c", "ada/../../fire.c", "bo/fire.c", "cy/fire.c"]), 5);
    let class = course.write("in.zip", download).discover("in.zip").unwrap();
    assert_eq!(table(&class), "ada: ? | bo: fire.c | cy: ?");
    assert!(said(&class, 0).contains("leads out") && unmatched(&class).contains(&"../loose.c"));
    assert_eq!(table(&Course::new(TWO, &["fire/ada.c", "knights.zip=cut short"]).class()), "ada: ada.c, ?");
}

#[test]
fn links_and_pipes_are_never_opened() {
    let course = Course::new(
        ONE,
        &["ada/fire.c -> ../di/fire.c", "bo -> di", "cy/", "di/fire.c", "di/util.h -> fire.c"],
    );
    rustix::fs::mkfifoat(rustix::fs::CWD, course.path("in/cy/fire.c"), rustix::fs::Mode::RWXU).unwrap();
    let class = course.class();
    assert_eq!(table(&class), "ada: - | bo: - | cy: - | di: fire.c");
    for (row, words) in ["link", "link", "pipe", "`util.h` is a symbolic link"].iter().enumerate() {
        assert!(said(&class, row).contains(words), "{}", said(&class, row));
    }
    assert!(course.discover("in/cy/fire.c").is_err());
}

#[test]
fn nothing_to_grade_is_an_error_that_names_the_path() {
    let course = Course::new(ONE, &["README.md"]);
    course.write("cut.zip", &zip(&["ada.c"])[..40]);
    for (name, cause) in [("absent", "cannot find"), ("cut.zip", "is damaged"), ("in", "no submissions")] {
        let message = format!("{:#}", course.discover(name).unwrap_err());
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_names_give_a_whole_table_or_an_error(
        names in prop::collection::btree_set(
            "(_|_|-|/|\\.| |\\(1\\)|\\.c|\\.zip|7|00|fire|é|作|İ|LATE|anon|_assignsubmission_|_attempt_2031-01-01-00-00-00|-submissions|text\\.html){1,9}x?",
            1..5,
        ),
        roster in prop::option::of("(id|name|7|é|,|;|\"|\n|\r|sep=| |Participant 7|1,00){0,14}"),
    ) {
        let course = Course::new(TWO, &[]);
        course.write("in.zip", zip(&names.iter().map(String::as_str).collect::<Vec<_>>()));
        roster.iter().for_each(|roster| _ = course.write("roster.csv", roster));
        if let Ok(class) = course.discover("in.zip") {
            prop_assert_eq!(class.submissions.len(), class.students.len() * TWO.len());
            prop_assert!(class.students.windows(2).all(|pair| pair[0].id != pair[1].id));
        }
    }
}
