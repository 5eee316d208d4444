//! Each convention by which a checker or interactor is called, and answers, has a file here.

mod cms;
pub mod kattis;
mod reply;
mod testlib;

pub use self::reply::{ANSWER, Convention, FEEDBACK, Feedback, INPUT, LONGEST_MESSAGE, OUTPUT, Reply, Said};
use super::Protocol;

pub fn convention(protocol: Protocol) -> Convention {
    match protocol {
        Protocol::Testlib => testlib::CONVENTION,
        Protocol::Kattis => kattis::CONVENTION,
        Protocol::Cms => cms::CONVENTION,
    }
}
