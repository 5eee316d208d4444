//! Builds zips for tests, including ones that no ordinary tool would write.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// `name/` is a folder, `name -> target` a link and `name*` an executable file.
pub fn zip(entries: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default();
    for (name, bytes) in entries {
        if let Some((name, target)) = name.split_once(" -> ") {
            writer.add_symlink(name, target, options).unwrap();
        } else if name.ends_with('/') {
            writer.add_directory(*name, options).unwrap();
        } else {
            let mode = if name.ends_with('*') { 0o755 } else { 0o644 };
            writer.start_file(name.trim_end_matches('*'), options.unix_permissions(mode)).unwrap();
            writer.write_all(bytes.as_ref()).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

/// A zip of one file, whose name is exactly these bytes.
pub fn with_raw_name(name: &[u8], bytes: &[u8]) -> Vec<u8> {
    let placeholder = "~".repeat(name.len());
    let mut zip = zip(&[(&placeholder, bytes)]);
    while let Some(at) = memchr::memmem::find(&zip, placeholder.as_bytes()) {
        zip[at..at + name.len()].copy_from_slice(name);
    }
    zip
}

/// Changes the unpacked size that the index gives for the last entry.
pub fn claiming(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
    let header = memchr::memmem::rfind(&zip, b"PK\x01\x02").unwrap();
    zip[header + 24..header + 28].copy_from_slice(&size.to_le_bytes());
    zip
}
