//! Who is who: the one place that decides whether two names, ids or addresses mean the same student.

mod ids;
mod person;
mod student;
mod without_roster;

pub use self::ids::Ids;
pub use self::person::{Person, Site};
pub use self::student::Student;
pub use self::without_roster::same_people;
