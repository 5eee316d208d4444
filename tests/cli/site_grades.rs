//! What a course site holds after an upload, and after the next one.
//!
//! [`Site`] keeps the grades, hands out its sheet and imports ours by the rules of Moodle's and Canvas's importers.

use crate::support::{ADDS, Course, Ran, SUBTRACTS, assert_has};

const NAMES: [&str; 3] = ["Ada Able", "Bo Baker", "Cy Cole"];
const ADA: usize = 0;
const BO: usize = 1;
const CY: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Moodle,
    GermanMoodle,
    Canvas,
}

const KINDS: [Kind; 3] = [Kind::Moodle, Kind::GermanMoodle, Kind::Canvas];

struct Site {
    kind: Kind,
    course: Course,
    maximum: f64,
    /// The title of Canvas's only assignment.
    title: &'static str,
    grades: [String; 3],
    /// As HTML.
    comments: [String; 3],
}

impl Site {
    /// Ada and Cy have earned 100, and Bo 33.33. `keys` are added to the assignment.
    fn graded(kind: Kind, keys: &str) -> Self {
        let course = Course::with_sum();
        course.write(
            "grader.toml",
            format!("[assignment.hw1]\nmarks = 'marks.csv'\nroster = 'class.csv'\n{keys}"),
        );
        for (number, (name, program)) in (101..).zip(NAMES.iter().zip([ADDS, SUBTRACTS, ADDS])) {
            let path = match kind {
                Kind::Canvas => {
                    format!("submissions/{}_{number}_9{number}_sum", name.to_lowercase().replace(' ', ""))
                }
                _ => format!("submissions/{name}_{number}_assignsubmission_file/sum"),
            };
            course.write(&path, program);
        }
        let site = Self {
            kind,
            course,
            maximum: 100.0,
            title: "hw1",
            grades: <_>::default(),
            comments: <_>::default(),
        };
        site.course.write("class.csv", site.sheet());
        site.enter("");
        site
    }

    /// Replaces the rows of the marks sheet.
    fn enter(&self, rows: &str) {
        self.course.write("marks.csv", format!("student,problem,score,adjust,note\n{rows}")).grade("-a hw1");
    }

    fn number(&self, grade: &str) -> String {
        let shown = grade.parse().map_or(grade.to_owned(), |grade: f64| format!("{grade:.2}"));
        if self.kind == Kind::GermanMoodle { shown.replace('.', ",") } else { shown }
    }

    fn sheet(&self) -> String {
        let maximum = self.number(&self.maximum.to_string());
        let mut sheet = match self.kind {
            Kind::Moodle => "Identifier,Full name,ID number,Status,Grade,Maximum grade,Grade can be changed,\
                             Last modified (submission),Last modified (grade),Feedback comments\n"
                .to_owned(),
            Kind::GermanMoodle => "ID,Vollständiger Name,ID-Nummer,Status,Bewertung,Bestwertung,Bewertung kann \
                                   geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback\n"
                .to_owned(),
            Kind::Canvas => format!(
                "Student,ID,SIS User ID,SIS Login ID,Section,{} (77),Current Score\n\
                 Points Possible,,,,,{maximum},(read only)\n",
                self.title
            ),
        };
        for (index, name) in NAMES.iter().enumerate() {
            let number = 101 + index;
            let id = format!("s{}", index + 1);
            let grade = self.number(&self.grades[index]);
            let time = if grade.is_empty() { "-" } else { "7.10.2026 10:15" };
            let rest =
                format!("\"{grade}\",\"{maximum}\",Ja,-,{time},\"{}\"", stripped(&self.comments[index]));
            sheet += &match self.kind {
                Kind::Moodle => format!("Participant {number},{name},{id},Submitted,{rest}\n"),
                Kind::GermanMoodle => format!("Teilnehmer/in{number},{name},{id},Abgegeben,{rest}\n"),
                Kind::Canvas => format!("{name},{number},{id},login{number},A,{grade},50\n"),
            };
        }
        sheet
    }

    fn format(&self) -> &str {
        if self.kind == Kind::Canvas { "canvas" } else { "moodle" }
    }

    /// With a sheet that has just been downloaded.
    fn export(&self, flags: &str) -> Ran {
        self.course.write("sheet.csv", self.sheet());
        self.course.run(&format!("export {} -a hw1 --sheet sheet.csv {flags}", self.format()))
    }

    fn import(&mut self) {
        for row in self.course.table(&format!("report/hw1/export/{}.csv", self.format())) {
            let cells: Vec<_> = row.split('|').collect();
            let Some(student) = NAMES.iter().position(|name| cells.contains(name)) else { continue };
            if self.kind == Kind::Canvas {
                assert_eq!(cells.len(), 6);
                self.grades[student] = cells[5].into();
            } else {
                assert!(!cells[4].contains(if self.kind == Kind::GermanMoodle { '.' } else { ',' }));
                self.grades[student] = cells[4].replace(',', ".");
                self.comments[student] = cells[9].into();
            }
        }
    }

    #[track_caller]
    fn upload(&mut self, flags: &str, expected: [&str; 3]) -> Ran {
        let ran = self.export(flags).exits(0);
        self.import();
        assert_eq!(self.grades, expected, "{:?}\n{}", self.kind, ran.stderr);
        ran
    }
}

/// As Moodle puts a comment into the worksheet.
fn stripped(html: &str) -> String {
    let spaced = html.replace("</p>", "   ").replace('\n', "   ");
    let text = regex_lite::Regex::new("<[^>]*>").unwrap().replace_all(&spaced, "").into_owned();
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

#[test]
fn our_grades_are_replaced_and_the_teachers_are_kept_until_they_are_overwritten() {
    for kind in KINDS {
        let mut site = Site::graded(kind, "");
        site.upload("", ["100", "33.33", "100"]);
        site.grades[BO] = "95".into();
        site.grades[CY] = "33.33".into();
        site.enter("s1,sum,,-10,\n");
        site.upload("", ["90", "95", "33.33"]).says(&[
            "did not export",
            "s2 (Bo Baker): `95",
            "s3 (Cy Cole)",
        ]);
        site.upload("", ["90", "95", "33.33"]);
        site.upload("--overwrite --student 'Cy Cole'", ["90", "95", "100"]).says(&["replaces a grade"]);

        // A grade that the teacher puts back is ours again.
        site.grades[BO] = "33.33".into();
        site.enter("s2,sum,50,,\n");
        site.upload("", ["100", "50", "100"]);
        site.grades = ["1".into(), "2".into(), "3".into()];
        site.upload("--overwrite --student s1 --student s3", ["100", "2", "100"]);
        site.upload("--overwrite", ["100", "50", "100"]);
    }
}

#[test]
fn an_export_that_was_never_uploaded_and_a_new_maximum_do_no_harm() {
    for kind in KINDS {
        let mut site = Site::graded(kind, "");
        site.maximum = 7.0;
        site.upload("", ["7", "2.33", "7"]);
        site.enter("s2,sum,50,,\n");
        site.export("").exits(0);
        site.enter("s2,sum,60,,\n");
        site.upload("", ["7", "4.2", "7"]);
        // The site scales Bo's grade to the new maximum, and leaves Ada's.
        site.maximum = 14.0;
        site.grades[BO] = "8.4".into();
        site.enter("s2,sum,70,,\n");
        site.upload("", ["14", "9.8", "14"]);
    }
}

#[test]
fn a_student_whose_id_changed_keeps_their_record() {
    for kind in [Kind::Moodle, Kind::Canvas] {
        let mut site = Site::graded(kind, "");
        site.upload("", ["100", "33.33", "100"]);
        site.course.write("class.csv", site.course.read("class.csv").replace(",s2,", ",t9,"));
        site.enter("t9,sum,50,,\n");
        site.upload("", ["100", "50", "100"]);
    }
}

#[test]
fn a_parts_marks_are_ours_only_in_the_column_that_they_went_to() {
    let mut site = Site::graded(Kind::Canvas, "manual = { style = 100 }");
    site.enter("s1,style,10,,\ns2,style,20,,\ns3,style,30,,\n");
    site.title = "style";
    site.upload("--problem style", ["10", "20", "30"]);
    site.enter("s1,style,10,,\ns2,style,40,,\ns3,style,30,,\n");
    site.upload("--problem style", ["10", "40", "30"]);

    site.course.write("total.csv", site.sheet().replace("style (77)", "hw1 (78)").replace("30.00", ""));
    site.course.run("export canvas -a hw1 --sheet total.csv").exits(0).says(&["2 students: s1"]);
    assert_eq!(site.course.table("report/hw1/export/canvas.csv")[2..], ["Cy Cole|103|s3|login103|A|65"]);
}

#[test]
fn a_row_that_gets_no_mark_cannot_undo_what_is_entered_after_the_download() {
    for kind in KINDS {
        let mut site = Site::graded(kind, "");
        site.grades[BO] = "95".into();
        site.comments[BO] = "<p>See <a href='/appeals'>this</a></p>".into();
        site.export("").exits(0);
        site.grades[BO] = "96".into();
        site.import();
        assert_eq!(site.grades, ["100", "96", "100"]);
        assert_has(&site.comments[BO], &["href"]);
    }
}

#[test]
fn a_sheet_from_before_the_last_export_is_pointed_out() {
    for kind in [Kind::Moodle, Kind::Canvas] {
        let mut site = Site::graded(kind, "");
        for _ in 0..2 {
            assert!(!site.upload("", ["100", "33.33", "100"]).stderr.contains("lacks"));
        }
        site.course.run(&format!("export {} -a hw1", site.format())).exits(0).says(&["exported before"]);
    }
}

#[test]
fn after_each_appeal_the_student_sees_one_comment_of_ours_and_the_teachers_own() {
    for kind in [Kind::Moodle, Kind::GermanMoodle] {
        let mut site = Site::graded(kind, "");
        site.enter("s1,sum,,-40,Copied <vector> & more\n");
        site.upload("", ["60", "33.33", "100"]);
        assert_has(&site.comments[ADA], &["Total: 60 of 100", "Copied &lt;vector&gt; &amp; more"]);
        site.comments[ADA] += "<p>Use <b>a &lt; b</b></p><p>See me</p>";
        for (rows, total) in [("s1,sum,,-20,Half upheld\n", "80"), ("s1,sum,,,Upheld\n", "100")] {
            site.enter(rows);
            site.upload("", [total, "33.33", "100"]).says(&["formatting. 1 student: s1"]);
            let (ours, teachers) = site.comments[ADA].split_once("</p>").unwrap();
            assert_has(ours, &[&format!("Total: {total} of 100"), "pheld"]);
            assert_eq!(teachers, "<p>Use a &lt; b</p><p>See me</p>");
            assert_eq!(site.comments[BO].matches("Total").count(), 1);
        }
        // An upload that has nothing new to say leaves the teacher's formatting.
        site.comments[CY] += "<p><i>Elegant</i></p>";
        site.upload("", ["100", "33.33", "100"]);
        assert!(site.comments[CY].ends_with("<p><i>Elegant</i></p>"));
    }
}

#[test]
fn only_a_regrade_in_another_language_needs_moodles_box() {
    for kind in [Kind::Moodle, Kind::GermanMoodle] {
        let mut site = Site::graded(kind, "");
        let mut asks = || site.upload("", ["100", "33.33", "100"]).stderr.contains("Allow");
        assert!(!asks());
        assert_eq!(asks(), kind == Kind::GermanMoodle);
    }
}

#[test]
fn a_column_of_another_title_is_filled_only_if_it_is_empty_or_ours_or_named() {
    let mut site = Site::graded(Kind::Canvas, "");
    site.title = "Midterm";
    site.grades = ["88".into(), "".into(), "100".into()];
    for flags in ["", "--overwrite"] {
        site.export(flags).exits(2).says(&["`Midterm`", "--column"]);
    }
    site.upload("--column Midterm --overwrite", ["100", "33.33", "100"]);

    let mut site = Site::graded(Kind::Canvas, "");
    site.title = "Homework 1";
    site.upload("", ["100", "33.33", "100"]);
    site.grades[ADA] = "101".into();
    site.enter("s2,sum,50,,\n");
    site.upload("", ["101", "50", "100"]);
}

#[test]
fn canvas_gets_neither_other_assignments_nor_the_teachers_own_columns() {
    let site = Site::graded(Kind::Canvas, "");
    let sheet = "LastName,FirstName,ID,SIS Login ID,group,Section,Notes,Essay (70),hw1 (77),Override Score\n\
                 ,,,,,,,,Manual Posting,\nPoints Possible,,,,,,,10.00,100.00,\nAble,Ada,101,ada,Owls,A,shy,4.00,,90\n";
    site.course.write("wide.csv", sheet).run("export canvas -a hw1 --sheet wide.csv").exits(0);
    assert_eq!(
        site.course.table("report/hw1/export/canvas.csv"),
        [
            "LastName|FirstName|ID|SIS Login ID|Section|hw1 (77)",
            "Points Possible|||||100.00",
            "Able|Ada|101|ada|A|100"
        ]
    );
}

#[test]
fn an_upload_without_a_gradebook_says_what_it_cannot_see_and_is_remembered() {
    let mut site = Site::graded(Kind::Canvas, "");
    site.course.write("grader.toml", "[assignment.hw1]\nmarks = 'marks.csv'");
    site.enter("");
    site.course.run("export canvas -a hw1").exits(0).says(&["has 100 points there", "replaces any"]);
    site.course.run("export canvas -a hw1 --overwrite --student 101").exits(2).says(&["--sheet"]);
    site.maximum = 10.0;
    site.grades = ["100".into(), "33.33".into(), "100".into()];
    site.upload("", ["10", "3.33", "10"]);
}

#[test]
fn a_late_penalty_is_announced_for_those_who_have_one() {
    for kind in [Kind::Moodle, Kind::Canvas] {
        let mut site = Site::graded(kind, "");
        assert!(!site.upload("", ["100", "33.33", "100"]).stderr.contains("late"));
        let terms = "due = 2026-10-05T12:00:00\nlate = { flat = '20%' }\ndates = 'dates.csv'";
        site.course.write("grader.toml", site.course.read("grader.toml") + terms);
        site.course.write("dates.csv", "student,submitted\ns1,2026-10-06 12:00\ns2,2026-10-06 12:00\n");
        site.enter("s2,sum,50,,\n");
        site.upload("", ["80", "50", "100"]).says(&["late penalty is already", "1 student: s1 (Ada Able)"]);
    }
}

#[test]
fn the_sites_excuse_and_a_grade_for_unseen_work_fall_only_to_the_students_name() {
    let mut site = Site::graded(Kind::Canvas, "");
    std::fs::remove_file(site.course.path("submissions/cycole_103_9103_sum")).unwrap();
    std::fs::remove_dir_all(site.course.path("report")).unwrap();
    site.enter("");
    site.grades = ["EX".into(), "1".into(), "70".into()];
    site.upload("--overwrite", ["EX", "33.33", "70"]).says(&["excused", "no work was found"]);
    site.upload("--overwrite --student s1 --student s3", ["100", "33.33", "0"]);
}

#[test]
fn flags_that_would_do_nothing_are_refused() {
    let site = Site::graded(Kind::Moodle, "");
    site.export("--student s1").exits(2).says(&["--overwrite"]);
    site.export("--overwrite --student nobody").exits(2).says(&["nobody"]);
    site.course.run("export xlsx -a hw1 --overwrite").exits(2).says(&["only for moodle and canvas"]);
}

#[test]
fn an_excuse_goes_to_canvas_and_is_withdrawn_there_whatever_else_is_unknown() {
    let mut site = Site::graded(Kind::Canvas, "manual = { style = 100 }");
    site.maximum = 200.0;
    site.enter("s1,style,10,,\ns2,,EX,,\ns3,style,30,,\n");
    site.upload("", ["110", "EX", "130"]);
    site.grades[CY] = "150".into();
    site.enter("s1,,EX,,\ns2,style,20,,\ns3,,EX,,\n");
    site.upload("", ["EX", "53.33", "150"]).says(&["`150.00` on the site, EX here"]);
    site.upload("--overwrite", ["EX", "53.33", "EX"]);

    site.course.write("grader.toml", site.course.read("grader.toml").replace("roster = 'class.csv'", ""));
    site.course.write("marks.csv", "student,problem,score\n101,,EX\n").grade("-a hw1 --out fresh");
    site.course.run("export canvas --report fresh --problem sum --out fresh/export").exits(0);
    assert_eq!(site.course.table("fresh/export/canvas.csv")[2], "adaable|101||EX");
}

#[test]
fn an_excused_students_row_in_moodle_is_left_alone() {
    let mut site = Site::graded(Kind::Moodle, "manual = { style = 100 }");
    site.maximum = 200.0;
    site.enter("s1,style,10,,\ns2,,EX,,\ns3,style,30,,\n");
    site.upload("", ["110", "", "130"]).says(&["excused", "1 student: s2 (Bo Baker)"]);
    assert_eq!(site.comments[BO], "");
    site.enter("s1,,EX,,\ns2,,EX,,\ns3,style,30,,\n");
    site.upload("--overwrite", ["110", "", "130"]).says(&["s1 (Ada Able): `110.00` on the site"]);
    site.course.run("export moodle-feedback -a hw1").exits(0);
    let (_, letter) = &site.course.unzip("report/hw1/export/moodle-feedback.zip")[BO];
    assert_has(letter.lines().nth(1).unwrap(), &["xcused"]);
}

#[test]
fn a_mark_that_is_entered_goes_out_without_grading_again() {
    let mut site = Site::graded(Kind::Moodle, "manual = { style = 100 }");
    let refusal = site.export("").exits(2).says(&["no mark for it yet: s1, s2, s3"]);
    assert!(!refusal.stderr.contains("again"), "{}", refusal.stderr);
    site.course.write("marks.csv", "student,problem,score\ns1,style,100\ns2,style,0\ns3,style,50\n");
    site.maximum = 200.0;
    site.upload("", ["200", "33.33", "150"]);
}
