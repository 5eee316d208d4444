//! Timing commands, and printing a figure beside its target.

use std::fs;
use std::ops::RangeBounds;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::Course;

/// Wall time in seconds.
pub fn time(command: &mut Command) -> f64 {
    let started = Instant::now();
    let output = command.stdout(Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    started.elapsed().as_secs_f64()
}

pub fn shell(course: &Course, script: &str) -> f64 {
    time(course.program("sh").args(["-ec", script]))
}

/// `grade` with an empty cache and no earlier report.
pub fn cold_command(course: &Course, arguments: &str) -> Command {
    for folder in [".cache", "report"] {
        let _ = fs::remove_dir_all(course.path(folder));
    }
    course.command(&format!("grade {arguments}"))
}

pub fn cold(course: &Course, arguments: &str) -> f64 {
    time(&mut cold_command(course, arguments))
}

/// Wall time in seconds, and the peak resident MiB of the process itself.
pub fn time_and_memory(command: &mut Command) -> (f64, f64) {
    let started = Instant::now();
    let mut peak_kib = 0.0;
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
        peak_kib = peak.unwrap_or(peak_kib);
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(child.wait().unwrap().success(), "{command:?}");
    (started.elapsed().as_secs_f64(), peak_kib / 1024.0)
}

/// The median of each of several measurements, taken in turn so that noise hits them alike.
pub fn medians<const N: usize>(rounds: usize, mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let all: Vec<_> = (0..rounds).map(|_| round()).collect();
    std::array::from_fn(|index| {
        let mut column: Vec<_> = all.iter().map(|round| round[index]).collect();
        column.sort_by(f64::total_cmp);
        column[rounds / 2]
    })
}

pub fn against(what: &str, figure: f64, target: impl RangeBounds<f64> + std::fmt::Debug) {
    let outcome = if target.contains(&figure) { "met" } else { "MISSED" };
    println!("  {what}: {figure:.3}  [target {target:.2?}: {outcome}]");
}
