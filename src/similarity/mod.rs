//! Which pairs of programs share the most rare code.
//!
//! A program is a set of *grams*, which are short runs of its tokens. Each gram weighs more the fewer programs have
//! it, and a pair's similarity is the weight that the two share, as a part of each one's own.

mod grams;
mod index;
mod model;
mod pairs;
mod passages;
mod spread;
mod survey;

pub use self::grams::Starter;
pub use self::model::{File, Pair, Place, Program, Survey, View};
pub use self::survey::{Class, survey};
