//! [`ClassList`]: the students of a roster, ready to be matched with people.

use super::index::Index;
use super::member::Member;
use super::person::Site;

pub struct ClassList {
    pub members: Vec<Member>,
    /// The site whose export this is.
    pub site: Option<Site>,
    pub(super) index: Index,
    pub(super) spelling: Spelling,
}

/// What stands in a download's names besides the names themselves.
pub struct Spelling {
    /// As [`crate::sheet::key`] leaves it: the `Participant` of Moodle's `Participant 12`.
    pub word_for_participant: String,
    /// Gives `Ada Lee` for `Ada Lee (1)`.
    pub without_copy_mark: fn(&str) -> &str,
}

impl ClassList {
    pub fn new(members: Vec<Member>, site: Option<Site>, spelling: Spelling) -> Self {
        Self { index: Index::of(&members), members, site, spelling }
    }
}
