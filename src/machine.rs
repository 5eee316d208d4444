//! [`Machine`]: the computer that timed a result.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use itertools::Itertools;
use rustix::thread::{CpuSet, sched_getaffinity};
use rustix::time::{ClockId, clock_gettime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::units::Size;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Machine {
    /// The host name, by which rows refer to it.
    pub name: String,
    /// The processor's model, or else its architecture.
    pub cpu: String,
    /// How many physical cores the grader could use.
    pub cores: usize,
    /// The kernel's release.
    pub kernel: String,
    /// CPU time of a fixed calculation, by which the machines of shards are compared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calibration_ms: Option<f64>,
}

impl Machine {
    pub fn this() -> Self {
        let system = rustix::system::uname();
        let lines = File::open("/proc/cpuinfo").map(BufReader::new).into_iter().flat_map(BufRead::lines);
        let is_model = |line: &String| line.starts_with("model name") || line.starts_with("CPU part");
        let model = lines.map_while(Result::ok).find(is_model);
        let model = model.and_then(|line| Some(line.split_once(':')?.1.trim().to_owned()));
        Self {
            name: system.nodename().to_string_lossy().into(),
            cpu: model.unwrap_or(std::env::consts::ARCH.into()),
            cores: physical_cores(),
            kernel: system.release().to_string_lossy().into(),
            calibration_ms: None,
        }
    }
}

/// The user's home folder. Without `HOME`, the standard library would load the system's name-service modules, which
/// crashes a static binary, so `getent` is asked instead.
pub fn home_folder() -> Option<PathBuf> {
    if let Some(home) = std::env::var_os("HOME").filter(|home| !home.is_empty()) {
        return Some(home.into());
    }
    let user = rustix::process::getuid().as_raw().to_string();
    let answer = Command::new("getent").args(["passwd", &user]).output().ok()?;
    let home = answer.stdout.split(|&byte| byte == b':').nth(5).filter(|home| !home.is_empty())?;
    Some(OsStr::from_bytes(home).into())
}

/// The cores that this process may use. Two threads of one core slow each other, so they count once.
pub fn physical_cores() -> usize {
    let allowed = sched_getaffinity(None).unwrap_or_default();
    let siblings =
        |cpu| fs::read(format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")).ok();
    let cores: Option<BTreeSet<_>> =
        (0..CpuSet::MAX_CPU).filter(|&cpu| allowed.is_set(cpu)).map(siblings).collect();
    // This also knows a container's CPU quota.
    let usable = std::thread::available_parallelism().map_or(1, usize::from);
    cores.map_or(usable, |cores| cores.len().clamp(1, usable))
}

pub fn thread_cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}

/// The CPU times of repeats of one fixed calculation, fastest first.
pub fn calibrate(repeats: usize) -> Vec<Duration> {
    let mut table = vec![1u32; 1 << 18];
    let mut once = || {
        let started = thread_cpu_time();
        let mut state = 1u32;
        for _ in 0..2_000_000 {
            let slot = &mut table[(state >> 14) as usize];
            state = (state ^ *slot).wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            *slot = state;
        }
        std::hint::black_box(state);
        thread_cpu_time() - started
    };
    (0..repeats).map(|_| once()).sorted().collect()
}

/// How many times as long a calculation takes while so many threads do it at once.
pub fn slowdown_of(threads: usize) -> f64 {
    const REPEATS: usize = 7;
    let median = |speeds: Vec<f64>| speeds.iter().copied().sorted_by(f64::total_cmp).nth(speeds.len() / 2);
    let speeds = || Vec::from_iter((0..REPEATS).map(|_| speed()));
    if threads == 1 {
        return 1.0;
    }
    let alone = speeds().into_iter().fold(0.0, f64::max);
    let start = std::sync::Barrier::new(threads);
    let together = std::thread::scope(|scope| {
        let each = || {
            start.wait();
            median(speeds())
        };
        let all = Vec::from_iter((0..threads).map(|_| scope.spawn(each)));
        all.into_iter().map(|thread| thread.join().ok().flatten().unwrap_or(0.0)).fold(f64::MAX, f64::min)
    });
    alone / together
}

/// Rounds per second of independent steps, which fill a core and so suffer most from sharing it.
fn speed() -> f64 {
    let started = thread_cpu_time();
    let mut rounds = 0;
    let mut lanes: [u64; 8] = std::array::from_fn(|lane| lane as u64 + 1);
    while thread_cpu_time() - started < Duration::from_millis(3) {
        for _ in 0..5000 {
            lanes.iter_mut().for_each(|lane| *lane = (*lane ^ lane.rotate_left(7)).wrapping_add(*lane >> 3));
        }
        lanes = std::hint::black_box(lanes);
        rounds += 1;
    }
    f64::from(rounds) / (thread_cpu_time() - started).as_secs_f64()
}

/// What the machine has available, or less if this process's control group or one above it allows less.
pub fn free_memory() -> Size {
    let read = |path: &Path| fs::read_to_string(path).unwrap_or_default();
    let all = read("/proc/meminfo".as_ref());
    let groups = read("/proc/self/cgroup".as_ref());
    let available = all
        .lines()
        .find_map(|line| line.strip_prefix("MemAvailable:")?.split_whitespace().next()?.parse().ok());
    let mut free = Size::kib(available.unwrap_or(0));
    for (controllers, group) in groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':')) {
        let (root, limit) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => continue,
        };
        let limit_of =
            |group: &Path| read(format!("{root}{}/{limit}", group.display()).as_ref()).trim().parse().ok();
        free = Path::new(group).ancestors().filter_map(limit_of).map(Size::bytes).fold(free, Size::min);
    }
    free
}
