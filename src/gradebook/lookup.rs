//! [`Gradebook::find`]: from the names that a user types to rows and runs.

use anyhow::{Error, Result, anyhow, bail};
use itertools::Itertools;

use super::{Gradebook, Standing, TableRow};
use crate::people::{self, Listed};
use crate::results::{Grading, Run};
use crate::text::{list, nearest, printable};

const CHOICES_NAMED: usize = 8;

impl<'a> Gradebook<'a> {
    /// The results of `student`: an id, a name or e-mail address that only one student has, or one of the solutions.
    pub fn find(&self, student: &str, problem: Option<&str>) -> Result<Vec<TableRow<'a>>> {
        let solutions = self.report.solutions.iter().filter(|row| row.solution == student);
        let mut table_rows: Vec<_> = solutions.map(TableRow::of_solution).collect();
        if table_rows.is_empty() || self.report.results.iter().any(|row| row.student == student) {
            table_rows = self.find_student(student)?.table_rows().collect();
        }
        if let Some(problem) = problem {
            let ids = || self.report.problems.iter().map(|problem| problem.id.as_str());
            let id = ids()
                .find(|&id| id == problem)
                .or_else(|| ids().find(|id| id.to_lowercase() == problem.to_lowercase()));
            let id = id.ok_or_else(|| unknown("problem", problem, &ids().collect::<Vec<_>>()))?;
            table_rows.retain(|table_row| table_row.grading.problem == id);
        }
        if table_rows.is_empty() {
            let problem = printable(problem.unwrap_or("any problem"));
            bail!("the report has no result of `{}` on {problem}", printable(student));
        }
        Ok(table_rows)
    }

    pub fn find_student(&self, wanted: &str) -> Result<&Standing<'a>> {
        let listed = |own: &Standing<'a>| {
            let email = own.student.and_then(|student| student.email.as_deref()).unwrap_or_default();
            Listed { id: own.id, name: own.name, email }
        };
        if let Some(place) = people::find(wanted, &self.standings.iter().map(listed).collect_vec())? {
            return Ok(&self.standings[place]);
        }
        let mut names: Vec<_> = self.standings.iter().map(|standing| standing.id).collect();
        names.extend(self.report.solutions.iter().map(|row| row.solution.as_str()));
        names.extend(self.standings.iter().map(|standing| standing.name).filter(|name| !name.is_empty()));
        Err(unknown("student", wanted, &names))
    }
}

impl Grading {
    /// The run on `test`: its full name, or the end of it if only one test ends so.
    pub fn find_run(&self, test: &str) -> Result<&Run> {
        if let Some(run) = self.tests.iter().find(|run| run.name == test) {
            return Ok(run);
        }
        if self.tests.is_empty() {
            bail!("no test was run on {}: {}", printable(&self.problem), self.verdict.in_words());
        }
        // A whole last part of a name goes before a piece of one, so that `1` finds `sample/1` beside `sample/11`.
        let ending_so = ["/", ".", ""]
            .into_iter()
            .map(|separator| format!("{separator}{test}"))
            .map(|ending| self.tests.iter().filter(|run| run.name.ends_with(&ending)).collect_vec())
            .find(|runs| !runs.is_empty())
            .unwrap_or_default();
        match ending_so[..] {
            [run] => Ok(run),
            [] => Err(unknown("test", test, &self.tests.iter().map(|run| &*run.name).collect::<Vec<_>>())),
            _ => {
                let names: Vec<_> = ending_so.iter().map(|run| printable(&run.name)).collect();
                bail!("`{}` could be {}", printable(test), list(&names, CHOICES_NAMED))
            }
        }
    }
}

fn unknown(kind: &str, name: &str, known: &[&str]) -> Error {
    let advice = match nearest(name, known.iter().copied()) {
        Some(near) => format!("; did you mean `{near}`?"),
        None if known.is_empty() => String::new(),
        None => format!("; it has {}", list(known, CHOICES_NAMED)),
    };
    anyhow!("the report has no {kind} `{}`{}", printable(name), printable(&advice))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::fixture;
    use crate::verdict::Verdict;

    #[test]
    fn finds_by_id_name_or_solution() {
        let report = fixture::class();
        let book = Gradebook::of(&report);
        assert_eq!(book.find("s2", None).unwrap().len(), 2);
        assert_eq!(book.find("bo thistledown", Some("FIRE")).unwrap()[0].grading.verdict, Verdict::Wa);
        assert_eq!(book.find("builtin:fire/two-pass", None).unwrap()[0].grading.verdict, Verdict::Ac);
        assert_eq!(book.find("s2", None).unwrap()[0].grading.find_run("mixed").unwrap().name, "secret/mixed");
    }

    #[test]
    fn finds_a_test_by_any_end_of_its_name() {
        let mut grading = fixture::class().results.remove(0).grading;
        let names = ["sample/1", "sample/11", "unit/T.test_2", "unit/T.other_test_2"];
        grading.tests = names.map(|name| Run { name: name.into(), ..grading.tests[0].clone() }).into();
        for (typed, name) in
            [("1", names[0]), ("e/11", names[1]), ("test_2", names[2]), ("r_test_2", names[3])]
        {
            assert_eq!(grading.find_run(typed).unwrap().name, name);
        }
        let error = grading.find_run("_2").unwrap_err().to_string();
        assert_eq!(error, "`_2` could be unit/T.test_2, unit/T.other_test_2");
    }

    #[test]
    fn finds_by_e_mail_or_by_a_number_without_its_zeros() {
        let mut report = fixture::class();
        (report.students[1].id, report.students[1].email) = ("0042".into(), Some("bo@example.edu".into()));
        let rows = report.results.iter_mut().filter(|row| row.student == "s2");
        rows.for_each(|row| row.student = "0042".into());
        for typed in ["42", "Bo@example.edu"] {
            assert_eq!(Gradebook::of(&report).find_student(typed).unwrap().id, "0042");
        }
    }

    #[test]
    fn finds_a_name_in_any_order_and_without_its_accents() {
        let mut report = fixture::class();
        report.students[1].name = "O’Müller, José".into();
        for typed in ["José O'Müller", "omuller jose"] {
            assert_eq!(Gradebook::of(&report).find_student(typed).unwrap().id, "s2");
        }
    }

    #[test]
    fn mistakes_come_with_a_way_out() {
        let mut report = fixture::class();
        report.students[2].name = "Ada Quill".into();
        report.students[3].name = "Li Li".into();
        for (student, problem, advice) in [
            ("Bo Thistledwn", None, "did you mean `Bo Thistledown`?"),
            ("thistledown", None, "did you mean s2 (Bo Thistledown)?"),
            ("Li", None, "did you mean s4 (Li Li)?"),
            ("Ada Quill", None, "give an id: s1, s3"),
            ("s1", Some("fier"), "did you mean `fire`?"),
            ("s1", Some("zzz"), "it has fire, knights"),
            ("builtin:fire/two-pass", Some("knights"), "no result of"),
            ("", None, "no student"),
        ] {
            let error = Gradebook::of(&report).find(student, problem).err().unwrap().to_string();
            assert!(error.contains(advice), "{error}");
        }
    }
}
