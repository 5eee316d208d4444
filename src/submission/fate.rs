//! [`Fate`]: what became of one file of the submissions, and why.

#[derive(Clone, Debug)]
pub struct Fate {
    /// Relative to the submissions, as handed in.
    pub path: String,
    /// The rest of a sentence about the file.
    pub reason: String,
    pub kind: FateKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FateKind {
    /// It is in a program.
    Taken,
    /// It is a program that names no problem, and may be the one that a MISSING row lacks.
    Stray,
    PassedOver,
    /// Clutter, or work that a later attempt replaces.
    Ignored,
}

impl Fate {
    pub fn new(path: &str, reason: impl Into<String>, kind: FateKind) -> Self {
        Self { path: path.into(), reason: reason.into(), kind }
    }

    /// A file can be in several programs.
    pub(super) fn take(&mut self, reason: String) {
        match self.kind {
            FateKind::Taken => self.reason += &format!("; {reason}"),
            _ => self.reason = reason,
        }
        self.kind = FateKind::Taken;
    }

    pub(super) fn pass_over(&mut self, reason: impl Into<String>) {
        if self.kind != FateKind::Taken {
            self.reason = reason.into();
        }
    }
}
