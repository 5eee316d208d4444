//! The marking page: its markup, style and script, and what the script reads. `script/state.js` has the same types.
//!
//! It takes its look, and its view of a run, from `report.html`.

mod marks;
mod outline;
mod work;

use std::path::Path;

use askama::Template;
use serde::Serialize;

pub use self::marks::{Code, StudentMarks};
pub use self::outline::Outline;
pub use self::work::Work;
use super::data::{self, Data};
use crate::gradebook::Gradebook;
use crate::marking::{Item, Start};
use crate::notice::Warning;
use crate::results::Report;

/// The files share one scope. `main.js` starts the page, so it comes last.
pub const SCRIPT: &str = concat!(
    include_str!("../script/dom.js"),
    include_str!("../script/data.js"),
    include_str!("../script/search.js"),
    include_str!("../script/test_names.js"),
    include_str!("../script/diff.js"),
    include_str!("../script/run.js"),
    include_str!("../script/cells.js"),
    include_str!("script/view.js"),
    include_str!("../script/address.js"),
    include_str!("script/state.js"),
    include_str!("script/server.js"),
    include_str!("script/names.js"),
    include_str!("script/order.js"),
    include_str!("script/tally.js"),
    include_str!("script/together.js"),
    include_str!("script/work.js"),
    include_str!("script/saving.js"),
    include_str!("script/actions.js"),
    include_str!("script/cursor.js"),
    include_str!("script/code.js"),
    include_str!("script/failure.js"),
    include_str!("script/list.js"),
    include_str!("script/rubric.js"),
    include_str!("script/banners.js"),
    include_str!("script/forms.js"),
    include_str!("script/keys.js"),
    include_str!("script/main.js"),
);

pub const STYLE: &str = concat!(
    include_str!("../base.css"),
    include_str!("../style/overview.css"),
    include_str!("../style/dialog.css"),
    include_str!("../style/cells.css"),
    include_str!("../letter/code.css"),
    include_str!("page.css"),
);

#[derive(Template)]
#[template(path = "html/marking/page.html")]
struct MarkingPage<'a> {
    /// Of nobody. The script puts in that of the student on screen.
    data: Data<'a>,
}

/// What has changed since the page last asked.
#[derive(Serialize)]
pub struct Update<'a> {
    pub revision: u64,
    pub trouble: Option<&'a str>,
    pub warnings: Vec<Warning>,
    pub outline: Option<Outline>,
    pub items: &'a [Item],
    /// One for each part.
    pub starts: Vec<Start>,
    pub marks: Vec<StudentMarks>,
}

pub fn page() -> String {
    let report = Report::default();
    MarkingPage { data: data::of(&Gradebook::of(&report), Path::new("")) }.to_string()
}
