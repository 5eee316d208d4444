//! Programs that come in an archive, inside another kind of file, or under a name that a course site changed.

use std::io::Write;

use crate::support::{ADDS, Course, assert_has, marks, needs, row, zip};

const ADDS_IN_PYTHON: &str = "print(sum(map(int, input().split())))\n";

#[test]
fn tars_are_opened_and_what_cannot_be_opened_is_no_zero() {
    let mut tar = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_size(ADDS.len() as u64);
    tar.append_data(&mut header, "work/sum", ADDS.as_bytes()).unwrap();
    let tar = tar.into_inner().unwrap();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&tar).unwrap();

    let course = Course::with_sum();
    course.write("submissions/ada/sum.tar", &tar).write("submissions/bo/sum.tar.gz", gzip.finish().unwrap());
    course
        .write("submissions/cy/sum.7z", b"7z\xBC\xAF\x27\x1C")
        .write("submissions/di/sum.zip", b"Rar!\x1A\x07\x00");
    let report = course.run("grade --json").exits(3).json();
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=AC:100", "cy/sum=JE:null", "di/sum=JE:null"]);
    assert_has(&row(&report, "cy", "sum").to_string(), &["unpack it by hand"]);
}

#[test]
fn a_zip_in_deflate64_is_opened() {
    let mut bytes = zip(&[("ada/sum", ADDS.as_bytes())]);
    // A Deflate stream without long matches is a Deflate64 stream too, so only the method's number differs.
    let index = memchr::memmem::rfind(&bytes, b"PK\x01\x02").unwrap();
    (bytes[8], bytes[index + 10]) = (9, 9);
    assert_eq!(
        marks(&Course::with_sum().write("in.zip", bytes).grade("problems in.zip")),
        ["ada/sum=AC:100"]
    );
}

#[test]
fn a_source_inside_a_text_file_or_a_notebook_is_graded() {
    needs(&["python3"]);
    let cells = serde_json::json!({"cells": [
        {"cell_type": "markdown", "source": ["Not code."]},
        {"cell_type": "code", "source": ["# Add them.\n", ADDS_IN_PYTHON]},
    ]});
    let course = Course::with_sum();
    course
        .write("submissions/ada/sum.py.txt", ADDS_IN_PYTHON)
        .write("submissions/bo/sum.ipynb", cells.to_string());
    course.write("submissions/cy/sum.py.txt", "print(0)").write("submissions/cy/sum.py", ADDS_IN_PYTHON);
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=AC:100", "cy/sum=AC:100"]);
    assert_has(&row(&report, "ada", "sum")["notes"].to_string(), &["was graded as `sum.py`"]);
}

#[test]
fn canvas_marks_before_the_first_dot_are_removed() {
    needs(&["gcc"]);
    let course = Course::with_sum();
    let source = "#include \"io.impl.h\"\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }";
    course.write("submissions/quillada_101_901_sum-1.c", source);
    course.write("submissions/quillada_101_902_io-1.impl.h", "#include <stdio.h>\n");
    assert_eq!(marks(&course.grade("")), ["101/sum=AC:100"]);
}
