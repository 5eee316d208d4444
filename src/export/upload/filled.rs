//! [`Filled`]: a file that is ready for upload.

use crate::notice::Notices;

#[derive(Debug)]
pub struct Filled {
    pub bytes: Vec<u8>,
    pub notices: Notices,
}
