//! `[[suite]]` under nbgrader or otter: a student's cells run one by one in IPython, with the teacher's tests among them.
//!
//! `nbgrader` and `otter` read the teacher's notebook into an outline and cases. `arrange` matches a student's cells to
//! that outline, which gives the steps. A `pass` sends them one at a time to the driver in `python`, so a run holds no
//! code but what it has been sent. The visible cases and the cells' outputs come from a pass without hidden code.

mod arrange;
mod case;
mod driver;
mod nbgrader;
mod otter;
mod outline;
mod pass;
mod settings;
mod stages;
mod stored;
mod table;

pub use self::settings::Notebook;
pub use self::stored::StoredNotebook;
pub use self::table::{read, take_out_manual_parts};
