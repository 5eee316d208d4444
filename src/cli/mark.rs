//! `grader mark`.

use anyhow::Result;

use super::flags::{Text, WhichAssignment};
use super::{Exit, console};
use crate::marking::default_marker;
use crate::workflow::interrupt;
use crate::workflow::mark::{self, Options, Share};

/// Open the page on which you read the students' code, and give rubric items and comments
#[derive(clap::Args)]
#[command(
    mut_arg("assignment", |arg| arg.required(true)),
    after_help = "\
Example:
  grader mark -a hw1 --as ann --share 1/2

It prints the page's address, and runs until you press Ctrl-C. Each action is saved in marking/NAME at once."
)]
pub struct Args {
    #[command(flatten)]
    which: WhichAssignment,
    /// The marker's name, which is recorded with each action [default: the account's name]
    #[arg(long = "as", value_name = "NAME")]
    marker: Option<String>,
    /// Show only share K of N of the class; the shares do not overlap, and keep teams together
    #[arg(long, value_name = "K/N")]
    share: Option<Share>,
    /// The port to listen on, at 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and start no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    text: Text,
}

pub fn run(args: Args) -> Result<Exit> {
    interrupt::watch(&console::progress())?;
    let assignment = args.which.read(args.text.encoding)?.expect("clap requires it");
    let options = Options {
        assignment: assignment.name().into(),
        marker: args.marker.unwrap_or_else(default_marker),
        share: args.share,
        encoding: args.text.encoding,
    };
    let (server, notices) = mark::listen(options, args.port.unwrap_or(0))?;
    console::warn(&notices);
    console::note("The marking page is at this address, which is for you alone. Ctrl-C stops it.");
    let address = server.address();
    console::print_raw(|out| writeln!(out, "{address}"))?;
    if !args.no_open {
        std::thread::spawn(move || {
            if let Err(error) = mark::open_in_browser(&address) {
                console::note(&format!("Open that address in a browser yourself, since {error:#}."));
            }
        });
    }
    server.run().map(|()| Exit::Done)
}
