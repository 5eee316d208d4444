use super::*;

#[test]
fn helpers_come_along_and_other_programs_do_not() {
    assert_tables(&[
        (TWO, &["s/fire.cpp", "s/util.h=", "s/knights.cpp"], "s: fire.cpp util.h, knights.cpp util.h"),
        (
            TWO,
            &["s/fire.py", "s/helper.py", "s/knights.py=import fire"],
            "s: fire.py helper.py, knights.py helper.py fire.py",
        ),
        (TWO, &["s/Fire.java", "s/Point.java=class Point {}"], "s: Fire.java Point.java, -"),
        (
            TWO,
            &["s/fire.c", "s/knights.c=#include \"board.h\"\nmain()", "s/board.h=", "s/board.c="],
            "s: fire.c board.h, knights.c board.h board.c",
        ),
        (
            TWO,
            &["s/Fire.java", "s/Knights.java=main() { new Fire(); }"],
            "s: Fire.java, Knights.java Fire.java",
        ),
        (TWO, &["s/Fire.java", "s/Knights.java=main() { say(\"Fire.\"); }"], "s: Fire.java, Knights.java"),
        (ONE, &["s/main.c", "s/add.c=#ifdef TEST\nint main() {}\n#endif"], "s: main.c add.c"),
        (TWO, &["s/fire.c=int burn();", "s/main.c"], "s: main.c fire.c, -"),
        (
            TWO,
            &["s/fire/m.c=#include \"../io.h\"\nmain()", "s/io.h=", "s/knights/m.c", "s/knights/io.c=", "t/"],
            "s: fire/m.c io.h, m.c io.c | t: -, -",
        ),
        (
            ONE,
            &["s/fire.c", "s/util.c=// int main() {}\n/* main()\n*/", "s/util (1).c=", "s/fire (1).c="],
            "s: fire.c util.c",
        ),
        (ONE, &["s/v1/main.c", "s/v1/a.c=", "s/v2/main.c", "s/v2/b.c="], "s: main.c b.c"),
        (
            ONE,
            &["s/fire.c=#include \"table.inc\"\nmain()", "s/table.inc", "s/fire.pdf", "s/draft.c="],
            "s: fire.c table.inc",
        ),
        (
            ONE,
            &["fire/ada.py=import bo", "fire/bo.py", "fire/cy.c", "fire/di.c="],
            "ada: ada.py | bo: bo.py | cy: cy.c | di: di.c",
        ),
        (
            &["fire +main.c"],
            &[
                "s/burn.c=",
                "s/main.c",
                "s/try.c",
                "s/grid.c=",
                "t/fire.c=int burn() {}",
                "t/fire2.c=int burn() {}",
                "t/fire.py",
            ],
            "s: grid.c burn.c | t: fire.c",
        ),
    ]);
}

#[test]
fn rivals_are_settled_by_the_rule_and_the_row_says_so() {
    for (specs, winner, reason) in [
        (&["s/fire (1).c", "s/fire.c"][..], "fire.c", "closest"),
        (&["s/fire (2).c", "s/fire (10).c"], "fire (10).c", "sorts last"),
        (&["s/fire.py", "s/fire.cpp"], "fire.cpp", "language"),
        (&["s/main.c", "s/fire.c"], "fire.c", "named after the problem"),
        (&["s/old/fire.c", "s/mine.c"], "mine.c", "draft"),
        (&["s/x/fire.c", "s/fire.c"], "fire.c", "shallowest"),
        (&["s/fire.py", "s/test_fire.py=import fire"], "fire.py", "draft"),
        (&["s/fire.c=", "s/fire.py"], "fire.py", "more than define"),
        (&["s/A.java=main() { Z.go(); }", "s/Z.java"], "A.java", "not imported"),
        (&["s/Fire.java", "s/Main.java=main() { Fire.go(); }"], "Fire.java", "named after"),
        (&["s/fire.py", "s/fire_demo.py=import fire\nfire.go()"], "fire.py", "closest"),
        (&["s/fire.py=for x in f:  # x = 1\n  go(x)", "s/main.py"], "fire.py", "named after"),
        (&["s/fire.c=#define TWO\n#ifdef TWO\nmain()\n#endif", "s/other.c"], "fire.c", "named after"),
        (&["s/hw1.py", "s/utils.py=N = 5\ndef f():\n  pass"], "hw1.py", "more than define"),
    ] {
        let class = Course::new(ONE, &[specs, &["t/fire.c"]].concat()).class();
        assert_eq!(program(&class, 0).entry.as_deref(), Some(winner), "{specs:?}");
        assert!(said(&class, 0).contains(reason), "{specs:?}: {}", said(&class, 0));
    }
}

#[test]
fn versions_and_modules_are_no_rivals_and_other_programs_are() {
    for (specs, expected) in [
        (&["s/fire.c", "s/fire_old.c", "s/fire (1).c"][..], "`fire.c`"),
        (&["s/v1/fire.c", "s/v2/fire.c"], "`v2/fire.c`"),
        (&["s/fire.py=import util\nutil.go()", "s/util.py=def go(): pass", "s/idle.py=N = 1"], "`fire.py`"),
        (&["s/Game.java", "s/doc/page.py"], "`Game.java`"),
        (&["s/fire.c", "s/old/fire.c", "s/src/fire.c"], "`fire.c` `src/fire.c` `old/fire.c`"),
        (&["s/fire.py", "s/fire.py.txt"], "`fire.py` `fire.py.txt`"),
        (&["s/a.c", "s/b.c", "s/c.c", "s/d.c", "s/e.c"], "`e.c` `d.c` `c.c` `b.c`"),
    ] {
        let class = Course::new(ONE, &[specs, &["t/fire.c"]].concat()).class();
        let names = Vec::from_iter(class.submissions[0].candidates.iter().map(|own| own.name.as_str()));
        assert_eq!(names.join(" "), expected);
    }
}

#[test]
fn a_script_starts_from_the_file_that_imports_the_others() {
    for (specs, entry) in [
        (["s/fire.py=", "s/main.py=from fire import burn"], "main.py"),
        (["s/a.py=import z", "s/z.py="], "a.py"),
        (["s/fire.py=import helper", "s/helper.py="], "fire.py"),
        (["s/fire.py=def burn(): pass", "s/run.py=import fire\nfire.burn()"], "run.py"),
    ] {
        let class = Course::new(ONE, &specs).class();
        assert_eq!((program(&class, 0).entry.as_deref(), said(&class, 0).as_str()), (Some(entry), ""));
    }
}

#[test]
fn a_class_that_is_taken_for_one_student_draws_a_warning() {
    let class =
        Course::new(ONE, &["ada/a.c", "rest/b.c", "rest/c.c", "rest/d.c", "rest/e.c", "rest/f.c"]).class();
    assert!(class.notices.sentences()[0].ends_with("rest: 5 programs"));
}

#[test]
fn the_extension_decides_the_language_before_the_first_bytes() {
    let class = Course::new(ONE, &["a.py=#!/usr/bin/python3", "b=#!/bin/sh", "c.CPP"]).class();
    assert_eq!([0, 1, 2].map(|row| program(&class, row).language.as_str()), ["python", "binary", "cpp"]);
}

#[test]
fn data_with_the_extension_of_a_by_product_is_kept() {
    let main = "s/fire.c=main() { open(\"cube.obj\"); open(\"fire.obj\"); }";
    let mut course = Course::new(ONE, &[main, "s/cube.obj=f 1 2 3", "s/fire.obj=L\x01", "t/fire.c"]);
    assert_eq!(table(&course.class()), "s: fire.c cube.obj | t: fire.c");
    course.problems[0].tree = Some(TreeNames::default());
    course.write("in/s/fire.d", "fire.o: fire.c C:/gcc/stdio.h").write("in/s/points.d", "1 2");
    assert_eq!(table(&course.class()), "s: cube.obj fire.c points.d | t: fire.c");
}

#[test]
fn a_tree_keeps_a_source_whose_extension_is_also_that_of_a_by_product() {
    let mut course = Course::new(ONE, &["s/Makefile=all:", "s/fire.d", "s/fire.gch", "t/fire.c"]);
    course.problems[0].tree = Some(TreeNames::default());
    assert_eq!(table(&course.class()), "s: Makefile fire.d | t: fire.c");
}

#[test]
fn a_file_that_the_program_does_not_use_leaves_it_as_it_was() {
    const UNUSED: [&str; 6] = [
        "ada/README.md=See fire.c",
        "ada/notes.txt=to do",
        "ada/report.pdf=%PDF",
        "ada/.idea/misc.xml=<a/>",
        "ada/nbproject/project.xml=<a/>",
        "ada/knights.c",
    ];
    let module = "ada/fire.c=int burn(void) { return 1; }";
    for (problem, specs) in [
        ("fire", &["ada/src/fire.c"][..]),
        ("fire +main.c", &[module]),
        ("fire +main.c", &[module, "ada/fire.h=int burn(void);"]),
        ("fire", &["ada/fire/main.py=import util", "ada/fire/util.py=def f(): pass"]),
        ("fire", &["ada/fire.py=print(open('Map.txt').read())", "ada/map.txt=#"]),
    ] {
        let sources = |specs: &[&str]| {
            let class = Course::new(&[problem, "knights"], specs).class();
            let programs = class.submissions[0].candidates.iter().map(|own| own.program.as_ref().unwrap());
            assert_eq!(
                programs.clone().next().unwrap().files.len(),
                specs.iter().filter(|spec| !UNUSED.contains(spec)).count()
            );
            Vec::from_iter(programs.map(crate::digest::Digest::of))
        };
        assert_eq!(sources(specs), sources(&[specs, &UNUSED].concat()), "{specs:?}");
    }
}

#[test]
fn data_that_only_a_suite_could_open_is_told_from_the_programs_own() {
    let mut course =
        Course::new(ONE, &["ada/fire.py=open('map.txt')", "ada/map.txt=#", "ada/README.md=Hello"]);
    course.problems[0].has_suite = true;
    let class = course.class();
    assert_eq!(table(&class), "ada: fire.py map.txt README.md");
    assert_eq!(class.submissions[0].candidates[0].spare_data, ["README.md"]);
}
