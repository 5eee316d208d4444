//! One program on the cases of a suite.
//!
//! A *pass* is one start of the framework. It runs the cases that have no result yet, until they are done or one
//! ends the process. `driven` makes a pass under pytest, unittest or JUnit, and `reported` one under a `command`.

mod driven;
mod events;
mod junit_xml;
mod pass;
mod reported;
mod spec;

pub use self::spec::{SuiteSpec, list_cases};
