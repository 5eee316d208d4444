//! [`Admission`]: what a submission must be like before it is built at all.

use serde::Serialize;

use crate::language::sources::Sources;
use crate::source::Forbidden;
use crate::units::Size;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Admission {
    /// The ids of the permitted languages; `None` for all.
    pub languages: Option<Vec<String>>,
    /// The limit on the size of all a submission's files together.
    pub code_size: Option<Size>,
    pub forbidden: Vec<Forbidden>,
}

impl Admission {
    /// Why the submission is turned away, if it is.
    pub fn objection(&self, sources: &Sources) -> Option<String> {
        let language = &sources.language;
        if let Some(permitted) = self.languages.as_ref().filter(|ids| !ids.contains(language)) {
            return Some(format!("this problem permits only {}, not {language}", permitted.join(", ")));
        }
        let limit = self.code_size?;
        let size =
            Size::bytes(sources.files.iter().filter_map(|file| Some(file.path.metadata().ok()?.len())).sum());
        (size > limit).then(|| format!("its source is {size}; the limit is {limit}"))
    }
}
