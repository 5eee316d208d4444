//! [`Driver`]: the process in which a notebook runs. Each request is a line of JSON, and a lap with limits of its own.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::data::Data;
use crate::judge::{Limits, WORK_QUOTA};
use crate::language::notebook::{Notebooks, RUNNER};
use crate::language::{BuildInput, BuildLimits, Executable, Placeholders, Toolchain};
use crate::problem::parts::suite::lap_limits;
use crate::sandbox::{Command, Lap, Laps, PROGRAM_FOLDER, Sandbox};
use crate::text;

const MAIN: &str = ".grader/driver.py";
const STARTING: Duration = Duration::from_secs(30);
const FILES: [(&str, &str); 4] = [
    (MAIN, include_str!("python/driver.py")),
    (".grader/grader_otter.py", include_str!("python/grader_otter.py")),
    (".grader/grader_cells.py", RUNNER),
    // Libraries such as pandas import it by themselves, and its cache of fonts must not be made on a student's time.
    (".grader/first_use.py", "import matplotlib.pyplot\n"),
];

pub struct Driver<'a> {
    laps: Laps<'a>,
    limits: Limits,
}

/// What a program for the driver starts from.
pub fn input(toolchain: Arc<Toolchain>, limits: BuildLimits) -> BuildInput {
    let mut input = BuildInput::new(toolchain, limits);
    input.files.extend(FILES.map(|(name, text)| (name.into(), Data::from_bytes(text.as_bytes()))));
    input.supplied.extend(FILES.map(|(name, _)| name.into()));
    BuildInput { notebooks: Notebooks::WithIpython, ..input }
}

impl<'a> Driver<'a> {
    /// `files` go into the working folder too. `library` is one that the notebook imports before all else.
    pub fn start(
        program: &Executable,
        files: &[(String, Data)],
        library: Option<String>,
        limits: Limits,
        sandbox: &'a mut Sandbox,
    ) -> Result<Self> {
        let names = Vec::from_iter(files.iter().map(|(name, _)| name.clone()));
        let quota = WORK_QUOTA.with_room_for(files.iter().map(|(name, data)| (name.as_str(), data.size)));
        program.install(&names, sandbox, quota)?;
        for (name, data) in files {
            sandbox.stage(name, &mut data.reader()?)?;
        }
        let toolchain = &program.toolchain;
        let placeholders = &Placeholders { main: MAIN, ..Placeholders::new(limits.memory) };
        let args = toolchain.fill(&toolchain.language.run, placeholders);
        let mut command =
            Command::new(args, toolchain.environment(placeholders), lap_limits(limits, STARTING));
        let mut modules = Notebooks::WithIpython.modules();
        modules.push("doctest".into());
        modules.extend(library);
        toolchain.allow_warm_start(&mut command, modules, &[PROGRAM_FOLDER.into(), ".".into()]);
        Ok(Self { laps: Laps::start(sandbox, &command)?, limits })
    }

    /// Waits for what the driver says next, and ends that lap. It says nothing once it is gone. The next lap may take
    /// `more` than the limits.
    pub fn reply<T: DeserializeOwned>(&mut self, more: Duration) -> Result<(Option<T>, Lap)> {
        let reply = self.laps.line()?.and_then(|line| serde_json::from_slice(&line).ok());
        if reply.is_none() {
            self.laps.stop()?;
        }
        let lap = self.laps.finish_lap(lap_limits(self.limits, more))?;
        Ok((reply.filter(|_| !lap.is_last), lap))
    }

    pub fn send(&mut self, request: &Value) -> Result<()> {
        self.laps.resume_with(format!("{request}\n").as_bytes())
    }

    pub fn stop(&mut self) -> Result<()> {
        self.laps.stop()
    }

    /// Makes the first request, before any student's code has run. The error is the last that the driver printed.
    pub fn begin<T: DeserializeOwned>(
        &mut self,
        request: &Value,
        more: Duration,
    ) -> Result<Result<T, String>> {
        self.send(request)?;
        let (answer, lap) = self.reply(more)?;
        let said = text::from_output(&lap.outcome.stderr);
        let last_line =
            said.lines().rfind(|line| !line.trim().is_empty()).map(|line| text::printable(line).into());
        Ok(answer.ok_or_else(|| last_line.unwrap_or(format!("it ended as {:?}", lap.outcome.usage.ending))))
    }
}
