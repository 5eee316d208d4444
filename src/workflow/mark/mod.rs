//! `mark`: serves the marking page on the loopback address, for as long as the command runs.

mod changes;
mod class;
mod guard;
mod opening;
mod server;
mod share;

use anyhow::{Result, ensure};

use self::class::Class;
pub use self::class::Options;
pub use self::opening::open_in_browser;
use self::server::Server;
pub use self::share::Share;
use crate::notice::Notices;

/// Port 0 is any free one. The notices are those of the report.
pub fn listen(options: Options, port: u16) -> Result<(Server, Notices)> {
    ensure!(!options.marker.trim().is_empty(), "a marker needs a name; give one with --as");
    let (class, notices) = Class::read(options)?;
    Ok((Server::bind(class, port)?, notices))
}
