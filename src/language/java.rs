//! The class in which a Java program starts.

use std::path::Path;

use walkdir::WalkDir;

/// The compiled class with a `main`. Of several, the one named like the entry file, else `Main`.
pub fn main_class(folder: &Path, entry: &str) -> Option<String> {
    // Strings in a class file's constant pool: a tag, a length, and the text.
    const NAME: &[u8] = b"\x01\x00\x04main";
    const TAKES_ARGUMENTS: &[u8] = b"\x01\x00\x16([Ljava/lang/String;)V";
    let wanted = Path::new(entry).file_stem()?;
    let classes = WalkDir::new(folder).into_iter().flatten().map(|entry| entry.into_path());
    let candidates =
        classes.filter(|path| path.extension().is_some_and(|e| e == "class")).filter_map(|path| {
            let bytes = std::fs::read(&path).ok()?;
            let has = |text| memchr::memmem::find(&bytes, text).is_some();
            let stem = path.file_stem()?;
            let name = path.strip_prefix(folder).ok()?.with_extension("").to_str()?.replace('/', ".");
            has(NAME).then(|| (!has(TAKES_ARGUMENTS), stem != wanted, stem != "Main", name))
        });
    candidates.min().map(|(.., name)| name)
}
