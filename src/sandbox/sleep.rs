//! [`Sleep`]: whether a sandbox's program is asleep, and who wants to know.

use std::sync::Arc;

#[derive(Default)]
pub struct Sleep {
    /// It is told of each change, and of the end of a run that was asleep.
    pub listener: Option<Arc<dyn Fn(bool) + Send + Sync>>,
    /// As the helper last said.
    pub(super) is_asleep: bool,
    is_reported: bool,
}

impl Sleep {
    pub(super) fn report(&mut self, is_asleep: bool) {
        if std::mem::replace(&mut self.is_reported, is_asleep) != is_asleep {
            self.listener.iter().for_each(|listener| listener(is_asleep));
        }
    }
}

impl Drop for Sleep {
    fn drop(&mut self) {
        self.report(false);
    }
}
