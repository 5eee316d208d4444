//! How far each assignment is. Nothing is run or written.

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::current::{Current, has_report};
use super::interrupt;
use crate::course::{Assignment, Course};
use crate::encoding::Encoding;
use crate::engine::Listener;
use crate::gradebook::Gradebook;
use crate::gradebook::status::Status;
use crate::results::quoted;

/// Of one assignment, or of all. A course without any has the class in `report`.
pub fn run(
    only: Option<&Assignment>,
    encoding: Option<Encoding>,
    listener: &Listener,
) -> Result<Vec<Status>> {
    interrupt::watch(listener)?;
    if let Some(own) = only {
        let current = has_report(own)?.then(|| Current::read(&own.report_folder(), only, encoding));
        return Ok(vec![status(own.name(), current)]);
    }
    let course = Course::read(encoding)?;
    if course.assignments.is_empty() {
        return Ok(vec![status("", Some(Ok(Current::read(Path::new("report"), None, encoding)?)))]);
    }
    let all = course.assignments.par_iter().zip(Current::of_term(&course));
    Ok(all.map(|(own, current)| status(own.name(), current)).collect())
}

fn status(name: &str, current: Option<Result<Current>>) -> Status {
    let flag = if name.is_empty() { String::new() } else { format!(" -a {}", quoted(name)) };
    let blank = Status { name: name.into(), ..Status::default() };
    match current.map(|current| current.and_then(|own| own.ensure_whole().map(|()| own))) {
        None => Status { next: Some(format!("grader grade{flag}")), ..blank },
        Some(Err(error)) => Status { has_report: true, error: Some(format!("{error:#}")), ..blank },
        Some(Ok(current)) => {
            let are_files_behind = current.has_new_marks && current.has_own_files();
            let status = Status::of(
                name,
                &Gradebook::of(&current.report),
                are_files_behind,
                format!("grader export csv{flag}"),
            );
            Status { warnings: current.notices, ..status }
        }
    }
}
