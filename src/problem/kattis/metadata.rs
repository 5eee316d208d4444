//! [`Metadata`]: what `problem.yaml`, `domjudge-problem.ini` and `.timelimit` say.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::yaml::Node;
use crate::judge::Protocol;
use crate::language::BuildLimits;
use crate::language::sources::BINARY;
use crate::notice::Name;
use crate::problem::package::mistake_on_line;
use crate::problem::{Problem, TimeRule};
use crate::settings::SettingsFile;
use crate::units::{Size, parse_duration, parse_size, show_duration};

/// The format leaves these to the judge. These are the values of problemtools, with which setters check their labels.
const DEFAULT_MEMORY: Size = Size::mib(1024);
const DEFAULT_BUILD_LIMITS: BuildLimits =
    BuildLimits { time: Duration::from_secs(60), memory: Size::mib(2048) };
const MOST_PASSES: f64 = 1000.0;

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url license \
    rights_owner embargo_until keywords limits validation validator_flags grading scoring languages \
    allow_file_writing constants";
const LIMIT_KEYS: &str = "memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output validation_passes time_multiplier time_safety_margin time_limit \
    time_resolution time_multipliers";

pub const METADATA: &str = "problem.yaml";
pub const DOMJUDGE_METADATA: &str = "domjudge-problem.ini";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Legacy,
    /// 2023-07, of which problemtools reads a part.
    Draft,
    /// 2025-09.
    Final,
}

/// Our languages that one of the format's codes stands for.
pub fn language_ids(code: &str) -> Vec<String> {
    match code {
        "python3" => vec!["python".into(), "pypy".into()],
        "bash" => vec![BINARY.into()],
        _ => vec![code.into()],
    }
}

pub struct Metadata {
    pub yaml: Node,
    pub version: Version,
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    /// Whether `validation` asks for the package's own validator; `None` if it does not say.
    pub is_custom: Option<bool>,
    /// Whether that validator gives each test's score, as legacy packages have it.
    pub validator_scores: bool,
    pub validator_flags: Vec<String>,
    /// The setting that names a program kept on a DOMjudge server.
    pub server_program: Option<String>,
}

impl Metadata {
    /// Also gives the problem its names and limits.
    pub fn read(root: &Path, problem: &mut Problem) -> Result<Self> {
        let yaml = Node::read(&root.join(METADATA), str::to_owned)?;
        problem.warnings.extend(yaml.unknown_keys(METADATA, KEYS)?);
        let mut metadata = Self {
            version: yaml.read_key("problem_format_version", version)?.unwrap_or(Version::Legacy),
            validator_flags: yaml.read_key("validator_flags", Node::words)?.unwrap_or_default(),
            yaml,
            is_scoring: false,
            is_interactive: false,
            is_multi_pass: false,
            is_custom: None,
            validator_scores: false,
            server_program: None,
        };
        metadata.read_kind()?;
        metadata.read_limits(problem)?;
        if let Some(name) = metadata.yaml.get("name") {
            let first = name.entries().ok().and_then(<[Node]>::first);
            problem.name = name.get("en").or(first).unwrap_or(name).text()?.into();
        }
        let codes = metadata.yaml.read_key("languages", Node::words)?.filter(|codes| codes != &["all"]);
        problem.admission.languages =
            codes.map(|codes| codes.iter().flat_map(|code| language_ids(code)).collect());
        metadata.read_domjudge_files(root, problem)?;
        problem.judging.protocol = Protocol::Kattis;
        Ok(metadata)
    }

    fn read_kind(&mut self) -> Result<()> {
        for node in ["type", "validation"].into_iter().filter_map(|key| self.yaml.get(key)) {
            let mut words = Vec::new();
            if node.is_map() {
                // An early draft has `validation: {interactive: true}`.
                for entry in node.entries()? {
                    words.extend(entry.boolean()?.then(|| entry.key().to_owned()));
                }
            } else {
                words = node.words()?;
            }
            for word in words {
                match (node.key(), word.as_str()) {
                    ("type", "pass-fail") => {}
                    ("type", "scoring") => self.is_scoring = true,
                    (_, "interactive") => self.is_interactive = true,
                    (_, "multi-pass" | "multipass") => self.is_multi_pass = true,
                    ("validation", "default") => self.is_custom = Some(false),
                    ("validation", "custom") => self.is_custom = Some(true),
                    ("validation", "score" | "scoring") => self.validator_scores = true,
                    (key, _) => return Err(node.mistake(format!("the {key} `{word}` is not supported"), "")),
                }
            }
        }
        let objective = ["grading", "scoring"].iter().find_map(|key| self.yaml.get(key)?.get("objective"));
        match objective {
            Some(node) if self.is_scoring && node.text()? != "max" => {
                let message = format!("`objective: {}` is not supported", node.text()?);
                Err(node.mistake(message, "a higher score must be the better one"))
            }
            _ => Ok(()),
        }
    }

    fn read_limits(&self, problem: &mut Problem) -> Result<()> {
        problem.memory_limit = DEFAULT_MEMORY;
        problem.build_limits = DEFAULT_BUILD_LIMITS;
        problem.judging.extra_passes = self.is_multi_pass.into();
        if self.version == Version::Legacy {
            problem.time_rule = TimeRule { above_accepted: 5.0, below_too_slow: 2.0, ..problem.time_rule };
        }
        let Some(limits) = self.yaml.get("limits") else { return Ok(()) };
        problem.warnings.extend(limits.unknown_keys(METADATA, LIMIT_KEYS)?);
        let multipliers = limits.read_key("time_multipliers", Node::entries)?.unwrap_or_default();
        let stated = limits.entries()?.iter().filter(|node| limits.get(node.key()).is_some());
        for node in stated.chain(multipliers) {
            let size =
                |unit| parse_size(&format!("{}{unit}", node.number()?)).map_err(|why| node.mistake(why, ""));
            let time = || parse_duration(&node.number()?.to_string()).map_err(|why| node.mistake(why, ""));
            let rule = &mut problem.time_rule;
            let within = |most: f64| match node.number()? {
                number if (1.0..=most).contains(&number) => Ok(number),
                _ => Err(node.must_be(&format!("from 1 to {most}"))),
            };
            match node.key() {
                "memory" => problem.memory_limit = size("MiB")?,
                "output" => problem.output_limit = Some(size("MiB")?),
                "code" => problem.admission.code_size = Some(size("KiB")?),
                "compilation_time" => problem.build_limits.time = time()?,
                "compilation_memory" => problem.build_limits.memory = size("MiB")?,
                "validation_time" => problem.judging.jury_time = Some(time()?),
                "time_limit" => problem.time_limit = Some(time()?),
                "time_resolution" => rule.resolution = time()?,
                "time_multiplier" | "ac_to_time_limit" => rule.above_accepted = within(1000.0)?,
                "time_safety_margin" | "time_limit_to_tle" => rule.below_too_slow = within(1000.0)?,
                "validation_passes" if self.is_multi_pass => {
                    problem.judging.extra_passes = within(MOST_PASSES)? as usize - 1;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn read_domjudge_files(&mut self, root: &Path, problem: &mut Problem) -> Result<()> {
        let read = |name: &str| {
            root.join(name).exists().then(|| SettingsFile::read(&root.join(name), None)).transpose()
        };
        let seconds = |file: &SettingsFile, line: usize, text: &str| {
            parse_duration(text).map_err(|why| mistake_on_line(file, line, why, ""))
        };
        let mut stated = Vec::new();
        if let Some(file) = read(DOMJUDGE_METADATA)? {
            for (index, line) in file.text().lines().enumerate() {
                let Some((key, value)) = line.split_once('=') else { continue };
                match (key.trim(), value.trim().trim_matches(['"', '\''])) {
                    (_, "") => {}
                    ("timelimit", value) => {
                        stated.push((DOMJUDGE_METADATA, seconds(&file, index + 1, value)?))
                    }
                    ("name", name) if self.yaml.get("name").is_none() => problem.name = name.into(),
                    ("short-name" | "externalid" | "probid", alias) => problem.aliases.push(alias.into()),
                    (key @ ("special_run" | "special_compare"), _) => self.server_program = Some(key.into()),
                    ("special_compare_args", flags) if self.validator_flags.is_empty() => {
                        self.validator_flags = flags.split_whitespace().map(str::to_owned).collect();
                    }
                    _ => {}
                }
            }
        }
        if let Some(file) = read(".timelimit")? {
            stated.push((".timelimit", seconds(&file, 1, file.text().trim())?));
        }
        for (file, limit) in stated {
            let chosen = *problem.time_limit.get_or_insert(limit);
            if chosen != limit {
                let [limit, chosen] = [limit, chosen].map(show_duration);
                let text =
                    format!("the time limit of {limit} in {file} is ignored, and {chosen} is used instead");
                problem.warn(Name::SettingIgnored, text);
            }
        }
        Ok(())
    }
}

fn version(node: &Node) -> Result<Version> {
    match node.text()? {
        "legacy" | "legacy-icpc" => Ok(Version::Legacy),
        "2023-07" | "2023-07-draft" => Ok(Version::Draft),
        "2025-09" | "2025-09-draft" => Ok(Version::Final),
        other => {
            let help = "the supported versions are legacy, 2023-07-draft and 2025-09";
            Err(node.mistake(format!("the format version `{other}` is not supported"), help))
        }
    }
}
