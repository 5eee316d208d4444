//! [`Accepted`]: a program that passes every test.

use crate::judge::Judgement;
use crate::problem::Code;

pub struct Accepted<'a> {
    pub student: String,
    pub code: &'a Code,
    /// One for each of the problem's items.
    pub runs: Vec<Judgement>,
}
