//! [`Item`]: what every kind of part lists, and what a row has one result for.

use crate::fault::Fault;
use crate::score::CreditRule;

/// One check that a part makes of a program, such as a test or a case. Reports call each a test.
#[derive(Clone)]
pub struct Item {
    pub name: String,
    /// What students call it while it is hidden, where its name may hold its data.
    pub public_name: Option<String>,
    /// What its part knows it by.
    pub id: String,
    /// Its scoring group, or else its folder.
    pub group: String,
    /// Whether feedback may show its data.
    pub visible: bool,
    pub credit: CreditRule,
    /// The index of the test whose input it is given, if it has one.
    pub test: Option<usize>,
    /// Why it is JE for everyone.
    pub fault: Option<Fault>,
}
