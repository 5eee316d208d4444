//! The grader's binary that goes into a handout. Only a static one runs on any Linux.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::data::Data;
use crate::files;
use crate::notice::{Name, Notice, Notices};

const HOW_TO_GET: &str = "take `bin/grader` from a release's tar file, or make one with packaging/build, and pass it \
    with --binary PATH";

pub fn find(given: Option<&Path>, notices: &mut Notices) -> Result<Data> {
    let Some(path) = given else {
        ensure!(
            cfg!(target_feature = "crt-static"),
            "this grader is not the static one, so it may not run on other machines; {HOW_TO_GET}"
        );
        return Data::of_file(&std::env::current_exe()?);
    };
    let start = files::start_of(path, 1 << 16).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        files::starts_as_executable(&start),
        "{} is not a program for Linux; {HOW_TO_GET}",
        path.display()
    );
    if is_static(&start) != Some(true) {
        let text = format!("{} is not a static binary, so it may not run on other machines", path.display());
        notices.push(Notice::new(Name::BinaryNotStatic, text));
    }
    Data::of_file(path)
}

/// Whether a 64-bit little-endian ELF file has no program header that names a dynamic loader.
fn is_static(start: &[u8]) -> Option<bool> {
    const PT_INTERP: usize = 3;
    let number = |at: usize, length: usize| {
        Some(
            start
                .get(at..at.checked_add(length)?)?
                .iter()
                .rev()
                .fold(0, |sum, byte| sum << 8 | usize::from(*byte)),
        )
    };
    start.starts_with(b"\x7fELF\x02\x01").then_some(())?;
    let table = number(0x20, 8).filter(|table| *table < start.len())?;
    let size = number(0x36, 2)?;
    let kinds: Option<Vec<_>> = (0..number(0x38, 2)?).map(|index| number(table + index * size, 4)).collect();
    Some(!kinds?.contains(&PT_INTERP))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_static_binary_is_told_from_a_dynamic_one() {
        let own = files::start_of(&std::env::current_exe().unwrap(), 1 << 16).unwrap();
        assert_eq!(is_static(&own), Some(cfg!(target_feature = "crt-static")));
        let mut without_headers = own.clone();
        without_headers[0x38] = 1;
        assert_eq!(is_static(&without_headers), Some(true));
        assert_eq!(is_static(&own[..0x30]), None);
    }
}
