//! [`Exit`]: the exit statuses that a test expects.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// The exit statuses that are right.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    #[default]
    Zero,
    OneOf(Vec<i32>),
    Nonzero,
    Any,
}

impl Exit {
    pub fn one_of(statuses: Vec<i32>) -> Self {
        if statuses == [0] { Self::Zero } else { Self::OneOf(statuses) }
    }

    pub fn accepts(&self, status: i32) -> bool {
        match self {
            Self::Zero => status == 0,
            Self::OneOf(_) => self.names(status),
            Self::Nonzero => status != 0,
            Self::Any => true,
        }
    }

    /// Whether it asks for this very number.
    pub fn names(&self, status: i32) -> bool {
        matches!(self, Self::OneOf(statuses) if statuses.contains(&status))
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Zero => f.write_str("exit status 0"),
            Self::OneOf(statuses) => write!(f, "exit status {}", statuses.iter().join(" or ")),
            Self::Nonzero => f.write_str("an exit status other than 0"),
            Self::Any => f.write_str("any exit status"),
        }
    }
}
