//! Any history of edits and commands gives the mark that a fresh grading gives, or none.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::support::{ADDS, Course, SUBTRACTS};

const PEOPLE: [&str; 4] = ["Ada Quill", "Bo Tinker", "Cy Marsh", "Di Ferris"];
const PROGRAMS: [&str; 3] = [ADDS, SUBTRACTS, "#!/bin/sh\necho 7\n"];
/// Each problem's two ids. The one that is not in use is its alias.
const PROBLEMS: [[&str; 2]; 2] = [["sum", "add"], ["less", "minus"]];
const STEPS: usize = 12;

/// All that the course's files are made from.
#[derive(Debug, Default)]
struct State {
    /// By person, attempt and problem.
    work: BTreeMap<(usize, usize, usize), usize>,
    problems: [Problem; 2],
    lacks_second_problem: bool,
    /// The last person has no work until they are enrolled.
    has_newcomer: bool,
    has_padded_ids: bool,
    takes_best: bool,
    due_day: usize,
    percent: usize,
    cutoff_days: usize,
    /// The day of each person's own deadline.
    extensions: BTreeMap<usize, usize>,
    /// By person and problem: the cells `score,adjust`.
    entries: BTreeMap<(usize, usize), String>,
    style: BTreeMap<usize, usize>,
    excused: BTreeSet<usize>,
}

#[derive(Debug, Default)]
struct Problem {
    name: usize,
    extra_points: usize,
    /// The second number of each test besides the first.
    tests: Vec<usize>,
}

struct History {
    course: Course,
    state: State,
    random: u64,
    log: Vec<String>,
}

impl History {
    fn new(seed: u64) -> Self {
        let mut history =
            Self { course: Course::new(), state: State::default(), random: seed, log: Vec::new() };
        for (person, problem) in [(0, 0), (0, 1), (1, 0), (2, 1)] {
            let program = history.below(3);
            history.state.work.insert((person, 1, problem), program);
            history.state.style.insert(person, 5);
        }
        history.write();
        let first = ["", "", "--problem sum", "--student Ada*"][history.below(4)];
        history.run(&format!("grade -a hw {first}"));
        history
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random = self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.random >> 33) as usize % bound
    }

    fn run(&mut self, command: &str) {
        self.log.push(command.into());
        self.course.run(command).exits(0);
    }

    fn step(&mut self) {
        let person = self.below(if self.state.has_newcomer { 4 } else { 3 });
        let problem = self.below(if self.state.lacks_second_problem { 1 } else { 2 });
        let number = self.below(3);
        let kind = self.below(22);
        let name = &PEOPLE[person][..2];
        let state = &mut self.state;
        match kind {
            0 | 1 => _ = state.work.insert((person, 1 + kind, problem), number),
            2 if person > 0 => _ = state.work.remove(&(person, 1, problem)),
            3 => state.problems[problem].tests.push(number),
            4 => state.problems[problem].extra_points = 10 * number,
            5 => state.problems[problem].name ^= 1,
            6 => state.lacks_second_problem ^= true,
            7 => state.has_newcomer = true,
            8 => state.has_padded_ids ^= true,
            9 => state.takes_best ^= true,
            10 => (state.due_day, state.percent, state.cutoff_days) = (number, 10 * (person + 1), problem),
            11 => _ = state.extensions.insert(person, 1 + number),
            12 => _ = state.entries.insert((person, problem), ["40,", ",-15", ",+5"][number].into()),
            13 => _ = state.entries.remove(&(person, problem)),
            14 => _ = state.style.insert(person, number),
            15 => _ = state.excused.remove(&person) || state.excused.insert(person),
            16 => return self.run("grade -a hw"),
            17 => return self.run(&format!("grade -a hw --student {name}*")),
            18 => return self.run(&format!("grade -a hw --problem {}", PROBLEMS[problem][0])),
            19 => {
                return self.run(&format!(
                    "grade -a hw --student {name}* {}",
                    ["--confirm-marks", "--fail-fast"][number % 2]
                ));
            }
            _ => return self.run(["gradebook", "export csv -a hw"][kind % 2]),
        }
        self.log.push(format!("{state:?}"));
        self.write();
    }

    fn write(&self) {
        let Self { course, state, .. } = self;
        for folder in ["problems", "submissions"] {
            let _ = fs::remove_dir_all(course.path(folder));
        }
        let problems = if state.lacks_second_problem { 1 } else { 2 };
        let problem_id = |problem: usize| PROBLEMS[problem][state.problems[problem].name];
        for (index, (problem, sign)) in state.problems.iter().zip([1, -1]).enumerate().take(problems) {
            let id = problem_id(index);
            let alias = PROBLEMS[index][1 - problem.name];
            let manifest =
                format!("time_limit = 20\npoints = {}\naliases = ['{alias}']", 50 + problem.extra_points);
            course.write(&format!("problems/{id}/problem.toml"), manifest);
            for (test, &second) in [4].iter().chain(&problem.tests).enumerate() {
                course.add_test(
                    id,
                    &test.to_string(),
                    &format!("7 {second}\n"),
                    &format!("{}\n", 7 + sign * second as i32),
                );
            }
        }
        let id = |person: usize| format!("{}{}", if state.has_padded_ids { "00" } else { "" }, person + 1);
        let mut dates = BTreeSet::new();
        for (&(person, attempt, problem), &program) in &state.work {
            course.write(
                &format!("submissions/{}/{attempt}/{}", person + 1, PROBLEMS[problem][0]),
                PROGRAMS[program],
            );
            dates.insert(format!(
                "{},{attempt},2026-10-1{} 12:00,",
                id(person),
                (person % 2) + 2 * (attempt - 1)
            ));
        }
        dates
            .extend(state.extensions.iter().map(|(&person, day)| format!("{},,,2026-10-1{day}", id(person))));
        let roster = PEOPLE.iter().enumerate().take(if state.has_newcomer { 4 } else { 3 });
        let entries = state.entries.iter().filter(|((_, problem), _)| *problem < problems);
        let entries = entries
            .map(|(&(person, problem), cells)| format!("{},{},{cells}", id(person), problem_id(problem)));
        let style = state.style.iter().map(|(&person, points)| format!("{},style,{points},", id(person)));
        let excuses = state.excused.iter().map(|&person| format!("{},,EX,", id(person)));
        let sheet = |name: &str, header: &str, rows: Vec<String>| {
            course.write(name, format!("{header}\n{}\n", rows.join("\n")))
        };
        sheet(
            "class.csv",
            "id,name",
            roster.map(|(person, name)| format!("{},{name}", id(person))).collect(),
        );
        sheet("dates.csv", "student,attempt,submitted,due", dates.into_iter().collect());
        sheet("marks.csv", "student,problem,score,adjust", entries.chain(style).chain(excuses).collect());
        let settings = format!(
            "timezone = 'UTC'\nroster = 'class.csv'\n[assignment.hw]\nlayout = '{{id}}/{{attempt}}/*'\nmarks = 'marks.csv'\n\
             dates = 'dates.csv'\nmanual = {{ style = 10 }}\nattempt = '{}'\ndue = 2026-10-1{}\n\
             late = {{ per_day = '{}%', cutoff = '{}' }}",
            if state.takes_best { "best" } else { "latest" },
            state.due_day,
            state.percent,
            ["none", "1d"][state.cutoff_days],
        );
        course.write("grader.toml", settings);
    }

    /// The marks in a `grades.csv`, by student and column.
    fn marks(&self, folder: &str) -> BTreeMap<(String, String), String> {
        let table = self.course.table(&format!("{folder}/grades.csv"));
        let headings = Vec::from_iter(table[0].split('|'));
        let mut marks = BTreeMap::new();
        for line in &table[1..] {
            let cells = Vec::from_iter(line.split('|'));
            let columns = headings.iter().zip(&cells).take(headings.len() - 2).skip(2);
            marks.extend(
                columns.map(|(column, cell)| ((cells[0].to_owned(), column.to_string()), cell.to_string())),
            );
        }
        marks
    }
}

/// Returns how many marks were known, and how many were not, though a fresh grading knows them.
fn check(seed: u64) -> [usize; 2] {
    let mut history = History::new(seed);
    for _ in 0..=history.below(STEPS) {
        history.step();
    }
    history.run("export csv -a hw");
    history.run("grade -a hw --out fresh --confirm-marks");
    let exported = history.marks("report/hw/export");
    let fresh = history.marks("fresh");
    let story = format!("seed {seed}:\n{}\n{exported:?}\n{fresh:?}", history.log.join("\n"));
    assert!(exported.keys().eq(fresh.keys()), "{story}");
    assert!(exported.iter().all(|(key, mark)| mark.is_empty() || *mark == fresh[key]), "{story}");
    assert_eq!(history.marks("report/hw"), exported, "{story}");

    // The commands that the messages give do settle every mark.
    history.run("grade -a hw --confirm-marks");
    assert_eq!(history.marks("report/hw"), fresh, "{story}");
    let known = exported.values().filter(|mark| !mark.is_empty()).count();
    [known, fresh.values().filter(|mark| !mark.is_empty()).count() - known]
}

fn check_all(seeds: std::ops::Range<u64>) {
    let [known, withheld] = seeds.map(check).fold([0, 0], |sum, own| [sum[0] + own[0], sum[1] + own[1]]);
    // Giving no mark at all would have the property too.
    assert!(known > withheld && withheld > 0, "{known} known, {withheld} withheld");
}

#[test]
fn a_few_histories_give_todays_mark_or_none() {
    check_all(0..8);
}

#[test]
#[ignore = "takes several minutes"]
fn three_hundred_histories_give_todays_mark_or_none() {
    check_all(8..308);
}
