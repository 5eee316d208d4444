//! [`Rest`]: telling from the samples of a run whether it sleeps, and so needs no core.

use std::time::Duration;

/// A runtime's timers wake it for an instant now and then, so it is awake only after so many busy samples in a row.
const BUSY_SAMPLES: u32 = 2;

pub struct Rest {
    /// How long it must rest to count as asleep.
    enough: Duration,
    rested: Duration,
    busy_samples: u32,
    last_cpu: Duration,
    is_asleep: bool,
}

impl Rest {
    pub fn new(wall_limit: Duration) -> Self {
        let (enough, rested, busy_samples, last_cpu, is_asleep) = Default::default();
        let mut rest = Self { enough, rested, busy_samples, last_cpu, is_asleep };
        rest.limit_to(wall_limit);
        rest
    }

    /// A short pause is not worth another sandbox.
    pub fn limit_to(&mut self, wall_limit: Duration) {
        self.enough = (wall_limit / 25).clamp(Duration::from_millis(40), Duration::from_millis(400));
    }

    pub fn sample(&mut self, is_active: bool, cpu: Duration, since_last: Duration) {
        let used = cpu.saturating_sub(std::mem::replace(&mut self.last_cpu, cpu));
        self.busy_samples = if is_active || used > since_last / 5 { self.busy_samples + 1 } else { 0 };
        self.rested =
            if self.busy_samples >= BUSY_SAMPLES { Duration::ZERO } else { self.rested + since_last };
    }

    /// Whether it is asleep, if that has changed since the last call.
    pub fn change(&mut self) -> Option<bool> {
        let is_asleep = self.rested >= self.enough;
        (std::mem::replace(&mut self.is_asleep, is_asleep) != is_asleep).then_some(is_asleep)
    }

    /// Asleep, with no sign of waking.
    pub fn is_sound(&self) -> bool {
        self.is_asleep && self.busy_samples == 0
    }
}
