//! [`Launch`]: how a program that was built for a suite is started under its framework.

use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::Serialize;

use super::by_path::top_of;
use super::driver::Driver;
use super::harness::{Framework, Harness};
use super::listing::Names;
use crate::language::notebook::Notebooks;
use crate::language::sources::extension_of;
use crate::language::{BuildInput, Placeholders, Recipe, Toolchain};
use crate::sandbox::{Command, Limits, PROGRAM_FOLDER, in_system_path};

/// In the working folder: the ids of the cases to run, one to a line. Without it a driver runs them all.
pub const CASES_FILE: &str = ".grader/cases";
/// In the working folder: where a `command` writes its report.
pub const REPORT_FILE: &str = ".grader/report.xml";

const MAVEN_RESOURCES: &str = "../program/src/test/resources:../program/src/main/resources";

#[derive(Clone, Serialize)]
pub struct Launch {
    pub framework: Framework,
    driver: Arc<Driver>,
    /// The first is the one that runs the framework.
    toolchains: Vec<Arc<Toolchain>>,
    /// The driver's arguments, or the shell line of a `command`.
    pub args: Vec<String>,
    /// The folders that Python searches before it loads the framework.
    import_paths: Vec<String>,
    /// The shell line that runs one case of a `command`, or nothing.
    pub run_case: String,
    /// Whether a `command` may find tests of the student's own, in a source that the reference lacks.
    pub may_hold_own_tests: bool,
    /// Whether a `command` has to compile the program before it can test it.
    pub compiles: bool,
    /// Whether pytest loads the plugins that are installed.
    pub loads_plugins: bool,
    /// The ids of the cases that an object which equals everything may pass.
    pub wildcard_cases: Vec<String>,
    /// A case that uses one of these must not pass by the error that its absence raises.
    pub reference_names: Names,
    /// Whether it runs the visible cases of a suite that has hidden ones too, whose code runs as the tests load.
    pub hides_loading: bool,
    pub has_notebook: bool,
}

impl Launch {
    /// `tools` are the toolchains of [`Harness::tools`].
    pub fn new(harness: &Harness, driver: Arc<Driver>, tools: Vec<Arc<Toolchain>>, recipe: &Recipe) -> Self {
        let input = recipe.input();
        let args = match (harness.framework, recipe) {
            (Framework::Command, _) => vec![harness.run.clone()],
            (_, Recipe::Classes(build)) => {
                let mut own = build.sources.iter().filter(|name| !input.supplied.contains(name));
                vec![harness.types.join(":"), own.join(":")]
            }
            _ => vec![layout_for_python(harness, input)],
        };
        let toolchains = tools.into_iter().chain(recipe.toolchains().cloned()).collect();
        let compiles = matches!(recipe, Recipe::Files(_)) && !input.toolchain.language.is_script();
        Self {
            framework: harness.framework,
            driver,
            toolchains,
            args,
            import_paths: harness.import_paths.clone(),
            run_case: harness.run_case.clone(),
            may_hold_own_tests: harness.has_spare_source(input),
            compiles,
            loads_plugins: false,
            wildcard_cases: Vec::new(),
            reference_names: Names::new(),
            hides_loading: false,
            has_notebook: input.notebooks != Notebooks::None,
        }
    }

    pub fn command(&self, limits: Limits) -> Result<Command> {
        let (toolchain, others) = self.toolchains.split_first().context("a suite has no toolchain")?;
        let Driver { folder: driver, class_path: jars, versions, .. } = &*self.driver;
        let main = if self.framework == Framework::Junit { "grader.suite.Main" } else { "driver" };
        let placeholders = &Placeholders { main, sources: &[], memory: limits.memory, library: None };
        let mut env = toolchain.environment_with(others, placeholders);
        let mut args = toolchain.fill(&toolchain.language.run, placeholders);
        match self.framework {
            Framework::Unittest | Framework::Pytest => {
                let script = args.iter_mut().find(|word| word.starts_with(PROGRAM_FOLDER));
                *script.context("Python's `run` command lacks {program}/{main}")? = driver.clone();
                env.extend((!self.loads_plugins).then(|| "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1".into()));
                let from_listing = serde_json::json!({
                    "reference_names": self.reference_names,
                    "hides_loading": self.hides_loading,
                });
                args.push(from_listing.to_string());
            }
            Framework::Junit => {
                let class_path = args.iter_mut().find(|word| word.contains(PROGRAM_FOLDER));
                let class_path = class_path.context("Java's `run` command lacks -cp {program}")?;
                // The jars come first, so that no class of a student's can stand in for one of theirs.
                *class_path = format!("{driver}:{jars}:{class_path}:{MAVEN_RESOURCES}");
                // Without this, a test that uses the `assert` statement could not fail.
                args.insert(1, "-ea".into());
                args.extend([PROGRAM_FOLDER.into(), versions.join(":")]);
            }
            Framework::Command => {
                let bash = in_system_path("bash").context("a suite's `run` needs bash; install it")?;
                args = vec![bash.display().to_string(), "-c".into()];
                env.insert(0, format!("JUNIT_XML={{work}}/{REPORT_FILE}"));
            }
        }
        args.extend(self.args.iter().cloned());
        if self.framework == Framework::Command {
            args.push("bash".into());
        }
        let mut command = Command::new(args, env, limits);
        let framework = match self.framework {
            Framework::Unittest => "grader_unittest",
            Framework::Pytest => "grader_pytest",
            Framework::Junit | Framework::Command => return Ok(command),
        };
        let modules = ["runpy", "json", framework].map(String::from).into();
        toolchain.allow_warm_start(&mut command, modules, &self.import_paths);
        if let Some(Ok(warm)) = &mut command.warm {
            warm.loaded.folder = Some(driver.clone());
        }
        Ok(command)
    }
}

fn layout_for_python(harness: &Harness, input: &BuildInput) -> String {
    let scripts =
        input.files.keys().filter(|name| matches!(&*extension_of(name), "py" | "ini" | "toml" | "cfg"));
    let (teachers, mut own): (Vec<_>, Vec<_>) = scripts.partition(|name| input.supplied.contains(name));
    own.retain(|name| name.ends_with(".py"));
    let asked_for = harness.asked_for.iter().filter(|path| path.ends_with(".py"));
    let (asked_for, absent): (Vec<_>, Vec<_>) = asked_for.partition(|path| own.contains(path));
    let lacks = |top: &str| !own.iter().chain(&teachers).any(|name| top_of(name) == top);
    let module = |path: &String| match top_of(path) {
        top if lacks(top) => top.to_owned(),
        _ => path.trim_end_matches(".py").replace('/', "."),
    };
    let absent: Vec<_> = absent.into_iter().map(module).collect();
    let layout = serde_json::json!({
        "framework": harness.framework,
        "libraries": harness.import_paths,
        "test_files": harness.test_files,
        "other_scripts": harness.other_scripts,
        "teachers_files": teachers,
        "own_files": own,
        "asked_for": asked_for,
        "absent": absent,
    });
    layout.to_string()
}
