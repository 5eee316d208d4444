//! [`Accepted`]: a program that passes every test.

use crate::judge::Judgement;
use crate::problem::Code;

pub struct Accepted<'a> {
    pub student: String,
    pub code: &'a Code,
    /// One for each of the problem's items.
    pub runs: Vec<Judgement>,
    /// A linter's findings do not make a program wrong.
    pub lost_for_style: f64,
}
