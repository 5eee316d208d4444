//! A problem as students get it: what they may see, already worked out, in a stored format of its own.
//!
//! `write` makes one of a prepared problem, and `read` opens it. Only what `stored` has a field for can go in, and
//! each of the teacher's files must get past `secrets` first.

mod known;
mod packer;
mod read;
mod secrets;
mod statement;
mod stored;
mod write;

pub use self::known::Known;
pub use self::packer::{Packer, StoredFile, opened};
pub use self::read::{read, read_back};
pub use self::secrets::Secrets;
pub use self::statement::statement_of;
pub use self::stored::{FORMAT, INDEX_FILE, PROBLEM_FILE};
pub use self::write::{LeftOut, Packed, pack};
