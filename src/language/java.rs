//! What Java needs beyond a command: files named after their class, and the class that starts.

use std::path::Path;

use regex_lite::Regex;
use walkdir::WalkDir;

use super::source_text::without_comments_and_literals;

/// The name of the public top-level type, which javac wants to be the file's name too.
pub fn public_type(source: &str) -> Option<String> {
    let mut depth = 0usize;
    let mut top_level = without_comments_and_literals(source);
    top_level.retain(|c| {
        depth = if c == '}' { depth.saturating_sub(1) } else { depth + usize::from(c == '{') };
        depth == 0
    });
    let declaration =
        Regex::new(r"\bpublic\s+(?:[a-z-]+\s+)*?(?:class|interface|enum|record)\s+([^\s<({}/]+)").ok()?;
    Some(declaration.captures(&top_level)?[1].to_owned())
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_top_level_public_type_names_the_file() {
        let source = "// public class Old {\nclass A { public class Inner {} char c = '{'; }\npublic final class 火<T> {}";
        assert_eq!(public_type(source).as_deref(), Some("火"));
        assert_eq!(public_type("class A { public static class B {} }"), None);
    }
}
