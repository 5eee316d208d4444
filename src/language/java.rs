//! The command that compiles Java classes, and the class in which a program starts.

use std::path::Path;

use walkdir::WalkDir;

use super::{ClassBuild, Placeholders};

pub fn compile_command(build: &ClassBuild, placeholders: &Placeholders) -> Vec<String> {
    let toolchain = &build.input.toolchain;
    let class_path = vec!["-cp".into(), build.class_path.clone()];
    let javac = [toolchain.fill(&toolchain.language.compile, placeholders), class_path.clone()].concat();
    if build.compiler.is_empty() {
        return javac;
    }
    let mut args = toolchain.fill(&["{bin}/java".into()], placeholders);
    // javac hands what follows `-J` to its JVM.
    args.extend(javac.iter().filter_map(|word| word.strip_prefix("-J")).map(String::from));
    args.extend(class_path);
    args.extend(build.compiler.iter().cloned());
    args.extend(javac.into_iter().skip(1).filter(|word| !word.starts_with("-J")));
    args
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
