//! The students' folder. It is made from a list of what may go in, and the references are checked against it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::folder::{self, Files};
use super::options::{Options, Service};
use crate::data::Data;
use crate::engine::Engine;
use crate::export::handout::{self as texts, Needs, Outline};
use crate::fault::Fault;
use crate::notice::{Name, Notice, Notices};
use crate::problem::handout::{self, LeftOut, PROBLEM_FILE, Packed, statement_of};
use crate::problem::{Code, Prepared, Problem, Subject};
use crate::submission::{HANDOUT_BINARY, HANDOUT_SCRIPT, HANDOUT_TESTS};
use crate::text::list;
use crate::verdict::Verdict;
use crate::workflow::problem_names;
use crate::{batch, machine};

/// What students get of one problem.
pub struct Summary {
    pub id: String,
    pub visible: usize,
    pub hidden: usize,
    /// The teacher's files besides the tests' inputs and answers.
    pub files: Vec<String>,
}

pub fn ensure_revealed_exist(revealed: &[PathBuf], problems: &[Problem]) -> Result<()> {
    for path in revealed {
        let exists = path.exists() || problems.iter().any(|problem| problem.folder.join(path).exists());
        ensure!(
            exists,
            "--reveal {}: there is no such file; give its path from the problem's folder",
            path.display()
        );
    }
    Ok(())
}

pub fn ensure_is_no_solution(
    engine: &Engine,
    prepared: &Prepared,
    starter: Option<&Result<Code, Fault>>,
) -> Result<()> {
    let Some(Ok(code)) = starter else { return Ok(()) };
    let id = &prepared.problem.id;
    let graded =
        batch::grade_all(engine, &format!("{id}: the starter"), &[Subject::new(prepared, code)])?.remove(0);
    let passes = !graded.runs().is_empty() && graded.runs().iter().all(|run| run.verdict == Verdict::Ac);
    let is_solution = prepared.problem.references.iter().any(|own| is_same_code(&own.code, code));
    ensure!(
        !(passes && is_solution),
        "nothing was written, since the starter of {id} is its reference solution; correct `starter` in its manifest"
    );
    if passes {
        let text = "the starter passes every test, so make sure that it is no solution";
        engine.warn(Notice::new(Name::StarterEarns, text).in_problem(id));
    }
    Ok(())
}

fn is_same_code(one: &Code, other: &Code) -> bool {
    let digests = |code: &Code| -> BTreeSet<_> {
        let files = code.sources().into_iter().flat_map(|sources| &sources.files);
        files.filter_map(|file| Some(Data::of_file(&file.path).ok()?.digest)).collect()
    };
    let own = digests(one);
    !own.is_empty() && own.is_subset(&digests(other))
}

pub fn files(
    engine: &Engine,
    all_prepared: &[Prepared],
    options: &Options,
    needs: &Needs,
    binary: Option<Data>,
    notices: &mut Notices,
) -> Result<(Files, Vec<Summary>)> {
    let text = |text: &str| Data::from_bytes(text.as_bytes());
    let names = problem_names::of(&all_prepared.iter().map(|own| own.problem).collect_vec());
    let mut files = Files::new();
    let mut outlines = Vec::new();
    let mut summaries = Vec::new();
    for (prepared, names) in all_prepared.iter().zip(names) {
        let problem = prepared.problem;
        let id = &problem.id;
        let Packed { packer, visible, hidden, left_out } =
            checked(engine, prepared, names.aliases, &options.revealed)?;
        ensure_no_own_path(problem, &packer.files[PROBLEM_FILE])?;
        notices.extend(left_out.iter().map(|own| notice_of(own).in_problem(id)));
        if visible == 0 && left_out.is_empty() {
            let text = "no test is visible, so students can check nothing; name one `sample`, or say `visible = true`";
            notices.push(Notice::new(Name::LeftOutOfHandout, text).in_problem(id));
        }
        let folder = if all_prepared.len() > 1 { format!("{id}/") } else { String::new() };
        files.extend(
            packer
                .beside_starter
                .iter()
                .map(|own| (format!("{folder}{}", own.name), packer.files[&own.path].clone())),
        );
        files.extend(
            packer.files.into_iter().map(|(path, data)| (format!("{HANDOUT_TESTS}/{id}/{path}"), data)),
        );

        let statement = statement_of(problem);
        for file in statement.iter().chain(&problem.starter) {
            files.insert(format!("{folder}{}", file.name), Data::of_file(&file.path)?);
        }
        let own = statement.iter().chain(&problem.starter).map(|file| file.name.clone());
        summaries.push(Summary {
            id: id.clone(),
            visible,
            hidden,
            files: own.chain(packer.given).unique().collect(),
        });
        outlines.push(Outline {
            id: id.clone(),
            title: problem.name.clone(),
            folder,
            statement: statement.first().map(|file| file.name.clone()),
            hand_in: problem.hand_in.clone(),
            visible,
            hidden,
        });
    }

    let has_readme = files.keys().any(|name| name.eq_ignore_ascii_case("README.md"));
    let readme = if has_readme { "README-grader.md" } else { "README.md" };
    let mut own = vec![(readme.to_owned(), text(&texts::readme(&outlines, needs, binary.is_some())))];
    // Git on Windows would otherwise change the tests' line ends.
    own.push((format!("{HANDOUT_TESTS}/.gitattributes"), text("* -text\n")));
    own.extend(
        texts::requirements(needs).map(|lines| (format!("{HANDOUT_TESTS}/requirements.txt"), text(&lines))),
    );
    own.extend(binary.map(|data| (HANDOUT_BINARY.into(), data)));
    match options.service {
        Some(Service::Classroom50) => own.push((HANDOUT_SCRIPT.into(), text(texts::CLASSROOM_TEXT))),
        Some(Service::Github) => {
            own.push((".github/workflows/check.yml".into(), text(&texts::workflow(needs))))
        }
        Some(Service::Gradescope) | None => {}
    }
    for (name, data) in own {
        let is_free = !files.keys().any(|other| crate::files::collide(other, &name));
        ensure!(
            is_free,
            "a problem or a starter has `{name}`, which the handout needs for itself; rename it"
        );
        files.insert(name, data);
    }
    Ok((files, summaries))
}

/// Tests that need a file which was kept back show up as the reference's failures, and are left out in a second try.
fn checked(
    engine: &Engine,
    prepared: &Prepared,
    aliases: Vec<String>,
    revealed: &[PathBuf],
) -> Result<Packed> {
    let mut failed = BTreeSet::new();
    loop {
        let packed = handout::pack(engine, prepared, aliases.clone(), revealed, &failed)?;
        let place = engine.scratch.fresh_folder()?;
        folder::write_all(&place, &packed.packer.files)?;
        let problem = handout::read_back(prepared.problem, &place)?;
        let faults = batch::faults_of(engine, &problem)?;
        let Some((_, fault)) = faults.first() else { return Ok(packed) };
        if packed.packer.kept_back.is_empty() || faults.iter().all(|(name, _)| failed.contains(name)) {
            bail!("nothing was written, since the handout of {} fails its own check: {fault}", problem.id);
        }
        failed.extend(faults.into_iter().map(|(name, _)| name));
    }
}

fn notice_of(LeftOut { names, needs }: &LeftOut) -> Notice {
    let text = format!(
        "left out of the handout: {}. That needs {}, which may give the answer or a hidden test away. If students may \
         read it, pass --reveal {}",
        list(names, 5),
        list(needs, 5),
        needs.first().map_or("FILE", String::as_str)
    );
    Notice::new(Name::LeftOutOfHandout, text)
}

/// A compiler's flag or a test's line may hold one. It would not work elsewhere either.
fn ensure_no_own_path(problem: &Problem, stored: &Data) -> Result<()> {
    let text = std::io::read_to_string(stored.reader()?)?;
    let folders = [std::env::current_dir().ok(), machine::home_folder(), problem.path.canonicalize().ok()];
    for folder in folders.into_iter().flatten().filter(|folder| folder != Path::new("/")) {
        let shown = folder.display();
        ensure!(
            !text.contains(&format!("{shown}/")),
            "nothing was written, since a command of {} or of a language names your folder {shown}; put what it needs \
             into the problem's `files` or `supplied`",
            problem.id
        );
    }
    Ok(())
}
