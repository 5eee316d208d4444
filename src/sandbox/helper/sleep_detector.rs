//! [`SleepDetector`]: telling from the samples of a run whether it sleeps, and so needs no core.

use std::time::Duration;

/// A runtime's timers wake it for an instant now and then, so it is awake only after so many busy samples in a row.
const BUSY_SAMPLES: u32 = 2;

#[derive(Default)]
pub struct SleepDetector {
    /// How long it must be idle to count as asleep.
    enough: Duration,
    idle: Duration,
    busy_samples: u32,
    last_cpu: Duration,
    is_asleep: bool,
}

impl SleepDetector {
    pub fn new(wall_limit: Duration) -> Self {
        let mut detector = Self::default();
        detector.limit_to(wall_limit);
        detector
    }

    /// A short pause is not worth another sandbox.
    pub fn limit_to(&mut self, wall_limit: Duration) {
        self.enough = (wall_limit / 25).clamp(Duration::from_millis(40), Duration::from_millis(400));
    }

    pub fn sample(&mut self, is_active: bool, cpu: Duration, since_last: Duration) {
        let used = cpu.saturating_sub(std::mem::replace(&mut self.last_cpu, cpu));
        self.busy_samples = if is_active || used > since_last / 5 { self.busy_samples + 1 } else { 0 };
        self.idle = if self.busy_samples >= BUSY_SAMPLES { Duration::ZERO } else { self.idle + since_last };
    }

    /// Whether it is asleep, if that has changed since the last call.
    pub fn change(&mut self) -> Option<bool> {
        let is_asleep = self.idle >= self.enough;
        (std::mem::replace(&mut self.is_asleep, is_asleep) != is_asleep).then_some(is_asleep)
    }

    /// Whether it is asleep and shows no sign of waking.
    pub fn is_still_asleep(&self) -> bool {
        self.is_asleep && self.busy_samples == 0
    }
}
