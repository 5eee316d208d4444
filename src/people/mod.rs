//! Who is who: the one place that decides whether two names, ids or addresses mean the same student.

mod class_list;
mod groups;
mod ids;
mod index;
mod matching;
mod member;
mod mentions;
mod person;
mod register;
mod student;
mod typed;
mod without_roster;

pub use self::class_list::{ClassList, Spelling};
pub use self::ids::Ids;
pub use self::matching::Match;
pub use self::member::Member;
pub use self::person::{Person, Site};
pub use self::register::{Register, new_ids};
pub use self::student::Student;
pub use self::typed::{Listed, find};
pub use self::without_roster::same_people;
