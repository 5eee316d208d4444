//! A zip is opened if it holds work, whatever it is called, and is given whole to a program that reads it.

use crate::support::{ADDS, ADDS_IN_PYTHON, Course, SUBTRACTS, assert_has, marks, message, needs, zip};

const READS_ZIP: &str = "import zipfile\nprint(zipfile.ZipFile('NAME').read('word').decode())\n";

fn with_word_problems(problems: &[&str], keys: &str) -> Course {
    let course = Course::new();
    for problem in problems {
        course.write(&format!("problems/{problem}/problem.toml"), format!("time_limit = 5\n{keys}"));
        course.add_test(problem, "1", "\n", "tide\n");
    }
    course
}

#[test]
fn a_zip_under_another_name_is_graded_if_it_holds_a_program() {
    let course = Course::with_sum();
    let packed = zip(&[("sum", ADDS.as_bytes())]);
    let right = "a/sum b/sum.zip.txt c/sum.py d/sum.zip.crdownload e/sum.docx f/final g.zip.txt h i.pdf";
    right.split(' ').for_each(|name| _ = course.write(&format!("submissions/{name}"), &packed));
    course.write("submissions/f/sum", SUBTRACTS).write("submissions/j/test_sum.py", "print()\n");
    course.write("submissions/j/sum.jar", zip(&[("sum.py", ADDS_IN_PYTHON.as_bytes())]));
    let expected = Vec::from_iter(('a'..='j').map(|student| format!("{student}/sum=AC:100")));
    assert_eq!(marks(&course.grade("")), expected);
}

#[test]
fn a_workbook_or_a_library_is_no_program_but_a_damaged_zip_may_be() {
    let course = Course::with_sum();
    let workbook = zip(&[("mimetype", b"sheet"), ("content.xml", b"<xml>")]);
    let packed = zip(&[("sum.py", ADDS_IN_PYTHON.as_bytes())]);
    course
        .write("submissions/ada/sum.ods", &workbook)
        .write("submissions/bo/sum.py", "print()\n")
        .write("submissions/bo/sum.ods", &workbook)
        .write("submissions/bo/tools.whl", &packed)
        .write("submissions/bo/report.docx", &workbook[..40])
        .write("submissions/cy/sum", SUBTRACTS)
        .write("submissions/cy/final", &packed[..40]);
    let report = course.run("grade --json").json();
    assert_eq!(marks(&report), ["ada/sum=MISSING:0", "bo/sum=WA:0", "cy/sum=JE:null"]);
    assert_has(message(&report, "cy"), &["`final` is damaged"]);
}

#[test]
fn a_zip_that_a_program_names_is_its_data() {
    let course = with_word_problems(&["ebb", "flood"], "");
    let word = zip(&[("word", b"tide")]);
    let with_code = zip(&[("word", b"tide"), ("x.py", b"pass")]);
    for (student, name, bytes) in
        [("ada", "data.npz", &word), ("bo", "data.zip", &word), ("cy", "model.pt", &with_code)]
    {
        course.write(&format!("submissions/{student}/ebb.py"), READS_ZIP.replace("NAME", name));
        course.write(&format!("submissions/{student}/{name}"), bytes);
    }
    let reads = READS_ZIP.replace("NAME", "data.zip");
    course.write("submissions/di.zip", zip(&[("ebb.py", reads.as_bytes()), ("data.zip", &word)]));
    // Naming a zip does not hide the program in it.
    course
        .write("submissions/eli/pack.py", "print('work.zip')\n")
        .write("submissions/eli/work.zip", zip(&[("ebb.py", b"print('tide' or 'work.zip')\n")]));
    let rows = |student| [format!("{student}/ebb=AC:100"), format!("{student}/flood=MISSING:0")];
    assert_eq!(marks(&course.grade("")), ["ada", "bo", "cy", "di", "eli"].map(rows).concat());
}

#[test]
fn a_zip_that_hand_in_names_is_given_whole() {
    let course = with_word_problems(&["ebb"], "hand_in = ['ebb.py', '*.zip']");
    course
        .write("submissions/ada/ebb.py", READS_ZIP.replace("'NAME'", "'data' + '.zip'"))
        .write("submissions/ada/data.zip", zip(&[("word", b"tide"), ("x.py", b"pass")]));
    assert_eq!(marks(&course.grade("")), ["ada/ebb=AC:100"]);
}

#[test]
#[ignore = "needs make"]
fn a_build_gets_a_zip_of_data_whole() {
    needs(&["make"]);
    let course = with_word_problems(&["ebb"], "[build]\ncommand = 'make'\nrun = 'python3 ebb.py'");
    course
        .write("submissions/ada/Makefile", "all:\n\ttest -f *.zip\n")
        .write("submissions/ada/ebb.py", READS_ZIP.replace("'NAME'", "'data' + '.zip'"))
        .write("submissions/ada/data.zip", zip(&[("word", b"tide"), ("more/word", b"wave")]));
    assert_eq!(marks(&course.grade("")), ["ada/ebb=AC:100"]);
}
