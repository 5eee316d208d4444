//! [`Driver`]: a framework's driver and the teacher's jars, in a folder that every sandbox can read.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use parking_lot::Mutex;
use serde::Serialize;

use super::harness::{Framework, Harness};
use crate::cache::Kind;
use crate::data::Data;
use crate::digest::Digest;
use crate::engine::{Engine, make_public};
use crate::fault::Fault;
use crate::judge::Worker;
use crate::language::{self, BuildInput, BuildLimits, ClassBuild, Prebuilt, Recipe, Toolchain, save};
use crate::text::pattern;

static PYTHON: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/problem/parts/suite/python");
static JAVA: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/problem/parts/suite/java");

const JUNIT_4: &str = "JUnit4";
const JUNIT_5: &str = "JUnit5";

/// Its folder differs from run to run, so no path is hashed.
#[derive(Debug, Serialize)]
pub struct Driver {
    /// Changes with the driver, the jars and the toolchain.
    pub key: Digest,
    #[serde(skip)]
    pub folder: String,
    #[serde(skip)]
    pub class_path: String,
    /// Its class for each version of JUnit that the tests use.
    pub versions: Vec<&'static str>,
}

impl Driver {
    /// No submission takes part, so none can alter it.
    pub fn make(
        engine: &Engine,
        harness: &Harness,
        toolchain: Option<&Arc<Toolchain>>,
    ) -> Result<Self, Fault> {
        let versions =
            if harness.framework == Framework::Junit { versions_used(harness)? } else { Vec::new() };
        let is_needed = |name: &str| match harness.framework {
            Framework::Unittest | Framework::Pytest => name.ends_with(".py"),
            Framework::Junit => name
                .strip_suffix(".java")
                .is_some_and(|stem| !stem.starts_with("JUnit") || versions.contains(&stem)),
            Framework::Command => false,
        };
        let files = PYTHON.files().chain(JAVA.files()).map(|file| (crate::files::name_of(file.path()), file));
        let files = files.filter(|(name, _)| is_needed(name));
        let sources: BTreeMap<_, _> =
            files.map(|(name, file)| (name, Data::from_bytes(file.contents()))).collect();
        let jars: Vec<_> = harness.jars.iter().map(|jar| Data::of_file(jar)).try_collect()?;
        let key = Digest::of(&("driver", &sources, partial_compilers_sources(), jars, toolchain));
        let home = engine.prebuilt.join(key.to_string());
        let folder = home.join("driver");
        let class_path =
            (0..harness.jars.len()).map(|index| format!("{}/{index}.jar", home.display())).join(":");
        let driver = Self { key, folder: folder.display().to_string(), class_path, versions };
        if !home.exists() {
            std::fs::create_dir_all(&folder)?;
            for (index, jar) in harness.jars.iter().enumerate() {
                save(&home, &format!("{index}.jar"), &mut File::open(jar)?)?;
            }
            for (name, data) in sources.iter().filter(|(name, _)| name.ends_with(".py")) {
                save(&folder, name, &mut data.reader()?)?;
            }
            make_public(&home)?;
        }
        let lacks_classes = !driver.versions.is_empty() && crate::files::children(&folder).next().is_none();
        if let Some(javac) = toolchain.filter(|_| lacks_classes) {
            let compiled = driver.compile(engine, javac, sources, &folder);
            compiled.map_err(|fault| if fault.is_submissions() { lacks_junit(&fault) } else { fault })?;
        }
        Ok(driver)
    }

    /// The build of these Java sources, with the teacher's jars.
    pub fn classes(&self, input: BuildInput, sources: Vec<String>) -> ClassBuild {
        let class_path = self.class_path.clone();
        ClassBuild { input, sources, class_path, jars: self.key, compiler: Vec::new() }
    }

    /// The class path of a partial build, whose code calls the driver where it was cut.
    pub fn partial_class_path(&self) -> String {
        format!("{}:{}:{}", self.folder, self.partial_folder().display(), self.class_path)
    }

    fn partial_folder(&self) -> PathBuf {
        Path::new(&self.folder).with_file_name("partial")
    }

    /// Most classes never need it, so it is not made with the driver.
    pub fn make_partial_compiler(&self, engine: &Engine, javac: &Arc<Toolchain>) -> Result<(), Fault> {
        // Programs are built side by side, and suites with the same jars share the folder.
        static MAKING: Mutex<()> = Mutex::new(());
        let folder = self.partial_folder();
        let too_old = |fault: Fault| match fault.is_submissions() {
            true => Fault::machine(format!(
                "only part of the program compiles with the tests, and grading that part needs JDK 11 or later ({fault})"
            )),
            false => fault,
        };
        let _alone = MAKING.lock();
        std::fs::create_dir_all(&folder)?;
        if crate::files::children(&folder).next().is_none() {
            self.compile(engine, javac, partial_compilers_sources(), &folder).map_err(too_old)?;
        }
        Ok(())
    }

    /// Compiles our own Java against the teacher's jars, which shows too whether those are the right ones.
    fn compile(
        &self,
        engine: &Engine,
        javac: &Arc<Toolchain>,
        files: BTreeMap<String, Data>,
        into: &Path,
    ) -> Result<(), Fault> {
        let sources = files.keys().cloned().collect();
        let input = BuildInput { files, ..BuildInput::new(javac.clone(), BuildLimits::default()) };
        let recipe = Recipe::Classes(self.classes(input, sources));
        let prebuilt = Prebuilt::default();
        let compile = |worker: &mut Worker| language::compile(&recipe, prebuilt, &mut worker.sandbox, into);
        let make = || engine.workers.together(compile)?.result.map(drop);
        engine.cache.folder(Kind::Builds, Digest::of(&recipe), into, make)?;
        Ok(make_public(into)?)
    }
}

fn partial_compilers_sources() -> BTreeMap<String, Data> {
    let files = JAVA.dirs().flat_map(Dir::files);
    files.map(|file| (crate::files::name_of(file.path()), Data::from_bytes(file.contents()))).collect()
}

/// JUnit 5 if the tests name neither, so that the message says what to install.
fn versions_used(harness: &Harness) -> Result<Vec<&'static str>> {
    let mut versions = Vec::new();
    for file in harness.files.iter().filter(|file| file.name.ends_with(".java")) {
        let bytes = std::fs::read(&file.path)?;
        let text = crate::source::plain_text(&bytes, None).text;
        let is_4 = pattern!(
            r"(?m)(?:(?:^|;)\s*import\s+|@|\bextends\s+)(?:org\.junit\.(?:Test\b|\*|runner\.)|junit\.framework\.(?:Test|\*))"
        );
        versions.extend(is_4.is_match(&text).then_some(JUNIT_4));
        versions.extend(text.contains("org.junit.jupiter").then_some(JUNIT_5));
    }
    versions.extend(versions.is_empty().then_some(JUNIT_5));
    Ok(versions.into_iter().sorted().dedup().collect())
}

fn lacks_junit(fault: &Fault) -> Fault {
    let advice = match fault.message.starts_with(JUNIT_4) {
        true => {
            "JUnit 4 is not among its `libraries`; put junit-4.13.2.jar and hamcrest-core.jar into lib/ and say \
            `libraries = [\"lib/*.jar\"]`, or `apt install junit4` and name \"/usr/share/java/junit4.jar\" and \
            \"/usr/share/java/hamcrest.jar\""
        }
        false => {
            "JUnit 5 is not among its `libraries`; put junit-platform-console-standalone.jar into lib/ and say \
            `libraries = [\"lib/*.jar\"]`, or `apt install junit5` and name \"/usr/share/java/junit-*.jar\" and \
            \"/usr/share/java/opentest4j.jar\""
        }
    };
    Fault::problem(format!("{advice} ({})", fault.message))
}
