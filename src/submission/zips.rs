//! Which of a student's zips hold work, whatever they are called, and which a program reads as data.

use super::context::Context;
use super::item::{Item, Role};
use super::node::{Blob, Body, Node, Owner};
use super::{clutter, limits, names};
use crate::archive::{self, Archive, EntryKind};
use crate::files::starts_as_executable;
use crate::language::sources::is_build_file;
use crate::source::{ipynb, plain_text};
use crate::text::is_among;
use crate::units::Size;

/// The file as a zip, if it is one under another name and may hold a program. A workbook or an `.npz` holds none.
///
/// What must be written out to see that is taken from `room`.
pub fn misnamed(context: &Context, file: &Node, room: &mut Size) -> Option<Node> {
    let Body::File(blob) = &file.body else { return None };
    if !archive::starts_as_zip(&blob.head(Size::bytes(4)).ok()?) {
        return None;
    }
    let may_hold_work = match context.opener.open_archive(blob, Owner::Student, room) {
        Ok(mut archive) => (0..archive.entries().len()).any(|index| is_work(context, &mut archive, index)),
        Err(_) => !clutter::is_document(&names::extension(&file.name)),
    };
    may_hold_work.then(|| Node { body: Body::Zip(blob.clone()), ..file.clone() })
}

/// Whether it is a package, whose sources are likely somebody else's.
pub fn is_library(name: &str) -> bool {
    is_among(&names::extension(name), "jar whl egg")
}

fn is_work(context: &Context, archive: &mut Archive, index: usize) -> bool {
    let catalog = &context.catalog;
    let entry = &archive.entries()[index];
    if entry.kind != EntryKind::File || entry.parts().any(clutter::is_system_clutter) {
        return false;
    }
    let name = entry.parts().last().unwrap_or_default();
    if names::extension(name).is_empty() && !is_build_file(name) {
        return archive.head(index, Size::bytes(4)).is_ok_and(|start| starts_as_executable(&start));
    }
    let is_asked_for = || catalog.problems.iter().flat_map(|own| &own.hand_in).any(|own| own.name() == name);
    is_read_as_text(context, name)
        || names::is_archive(name)
        || names::is_other_archive(name)
        || is_asked_for()
}

fn is_read_as_text(context: &Context, name: &str) -> bool {
    let catalog = &context.catalog;
    let name = catalog.without_txt(name).unwrap_or(name);
    catalog.language(name).is_some()
        || catalog.is_header(name)
        || ipynb::is_ipynb(name)
        || is_build_file(name)
}

/// Those of the unpacked `zips` that may be data too: `hand_in` or code outside them names them, or they hold no code.
pub fn wanted_whole(context: &Context, items: &[Item], mut zips: Vec<Item>) -> Vec<Item> {
    let catalog = &context.catalog;
    let is_code = |item: &&Item| {
        item.is_code() || matches!(item.role, Role::Other) && is_read_as_text(context, &item.name)
    };
    let code = Vec::from_iter(items.iter().filter(is_code));
    let is_plain_data = |zip: &mut Item| {
        let mut patterns = catalog.problems.iter().flat_map(|own| &own.hand_in);
        let holds_no_code = !code.is_empty() && !code.iter().any(|item| zip.holds(&item.folders));
        let is_asked_for = patterns.any(|own| own.matches(&zip.name));
        (holds_no_code || is_asked_for) && catalog.language(&zip.name).is_none()
    };
    let mut wanted = Vec::from_iter(zips.extract_if(.., is_plain_data));
    for item in code {
        if zips.iter().all(|zip| zip.holds(&item.folders)) {
            continue;
        }
        let text = item.blob.as_ref().map(|blob| lower_case_text(context, blob)).unwrap_or_default();
        wanted.extend(
            zips.extract_if(.., |zip| !zip.holds(&item.folders) && text.contains(&zip.name.to_lowercase())),
        );
    }
    wanted
}

fn lower_case_text(context: &Context, blob: &Blob) -> String {
    let bytes = blob.head(limits::SOURCE_FILE).unwrap_or_default();
    plain_text(&bytes, context.opener.encoding).text.to_lowercase()
}

/// A zip and the files that were unpacked from it cannot both be at its path, so these give way. It returns the zips.
pub fn drop_unpacked<'a>(items: &'a [Item], files: &mut Vec<usize>) -> Vec<&'a Item> {
    let zips = Vec::from_iter(files.iter().map(|&index| &items[index]).filter(|item| item.is_unpacked_too));
    files.retain(|&index| !zips.iter().any(|zip| zip.holds(&items[index].folders)));
    zips
}
