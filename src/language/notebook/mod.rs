//! A notebook as a file that Python can start or import. Its first line runs the cells, and every other line is the
//! notebook's own behind a `#`, so that a traceback's numbers hold.

use serde::Serialize;

use crate::source::notebook;

pub const RUNNER: &str = include_str!("grader_cells.py");
const START: &str = "exec(compile(";

/// What the notebooks among a program's files need, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Notebooks {
    #[default]
    None,
    Plain,
    WithIpython,
}

impl Notebooks {
    /// What `grader_cells.py` imports before it runs a cell.
    pub fn modules(self) -> Vec<String> {
        let modules: &[&str] = match self {
            Self::None => &[],
            Self::Plain => &["ast", "signal", "textwrap", "traceback", "typing"],
            Self::WithIpython => &["IPython.core.interactiveshell", "traitlets.config"],
        };
        modules.iter().map(|module| module.to_string()).collect()
    }

    /// Returns the text that is built in place of a source's. That of a notebook is noted here.
    pub(super) fn admit(&mut self, text: String) -> String {
        if !notebook::is_notebook(text.as_bytes()) {
            return text;
        }
        let needs_ipython = notebook::needs_ipython(text.as_bytes());
        *self = (*self).max(if needs_ipython { Self::WithIpython } else { Self::Plain });
        let runner = serde_json::Value::from(RUNNER);
        let scope =
            format!("{{'__name__': 'grader_cells', 'NOTEBOOK': (globals(), {})}}", u8::from(needs_ipython));
        let lines = text.lines().skip(1).map(|line| format!("#{line}\n"));
        format!("{START}{runner}, '<notebook>', 'exec'), {scope})\n{}", lines.collect::<String>())
    }
}

/// The cells of a file that was built for a notebook, on the lines that they have there.
pub(super) fn restored(text: String) -> String {
    let Some((_, rest)) =
        text.split_once('\n').filter(|(first, _)| first.starts_with(START) && first.contains("'NOTEBOOK'"))
    else {
        return text;
    };
    rest.lines().fold("\n".to_owned(), |all, line| all + line.strip_prefix('#').unwrap_or(line) + "\n")
}
