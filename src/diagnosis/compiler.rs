//! Hints from a compiler's errors and warnings.

use itertools::Itertools;

use super::code::Code;
use crate::hint::{Hint, Place};
use crate::text::{is_among, pattern};

const WINDOWS_HEADERS: &str = "stdafx.h conio.h windows.h tchar.h io.h direct.h process.h dos.h intrin.h crtdbg.h \
    sdkddkver.h winsock2.h";
const WINDOWS_NAMES: &str = "scanf_s sscanf_s fscanf_s printf_s sprintf_s fprintf_s gets_s fopen_s freopen_s \
    strcpy_s strncpy_s strcat_s strtok_s _getch _getche _kbhit _itoa _itoa_s _stricmp __int64 _tmain _TCHAR";

pub fn of_errors(code: &Code, output: &str) -> Vec<Hint> {
    let mut hints = Vec::new();
    if code.is_c_or_cpp() {
        let missing_header = pattern!(r"error: '?([\w.]+)(?:: No such file|' file not found)");
        let headers = missing_header.captures_iter(output).map(|found| found[1].to_owned());
        hints.extend(
            headers.filter(|name| is_among(&name.to_lowercase(), WINDOWS_HEADERS)).map(Hint::WindowsOnly),
        );
        for name in unknown_names(output).filter(|name| code.mentions(name)) {
            hints.extend(is_among(name, WINDOWS_NAMES).then(|| Hint::WindowsOnly(name.into())));
            hints.extend((name == "gets").then_some(Hint::Gets));
        }
        if pattern!(r"error: .*main.* must return .int").is_match(output) && has_void_main(code) {
            hints.push(Hint::VoidMain);
        }
    }
    if output.contains("SyntaxError: Missing parentheses in call to") {
        hints.push(Hint::Python2);
    }
    let package = pattern!(r"error: package ([\w]+\.[\w.]+) does not exist").captures(output);
    let package = package
        .filter(|found| !found[1].starts_with("java.") && code.mentions(&format!("import {}", &found[1])));
    hints.extend(package.map(|found| Hint::MissingModule(found[1].into())));
    hints.into_iter().unique_by(Hint::to_string).take(3).collect()
}

/// The names that GCC, Clang or the linker report as undefined.
fn unknown_names(output: &str) -> impl Iterator<Item = &str> {
    let unknown = pattern!(
        r"error: .(\w+). (?:was not declared|does not name a type|undeclared)|(?:undefined reference to|unknown type name|undeclared identifier) .(\w+)"
    );
    unknown.captures_iter(output).filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
}

pub fn has_void_main(code: &Code) -> bool {
    !code.places(pattern!(r"\bvoid\s+main\s*\(")).is_empty()
}

/// The hints that the compiler's warnings give for a program that then failed.
pub fn of_warnings(code: &Code, output: &str) -> Vec<Hint> {
    if !code.is_c_or_cpp() {
        return Vec::new();
    }
    let hint = |found: regex_lite::Captures| {
        code.file(&found[1])?;
        let place = Place { file: found[1].into(), line: found[2].parse().ok()? };
        let words = &found[3];
        if pattern!("^no return statement|^control reaches end|does not return a value").is_match(words) {
            return Some(Hint::MissingReturn(place));
        }
        let name = pattern!(r"^(?:variable )?['‘](\w+)['’] (?:is|may be) (?:used )?uninitialized")
            .captures(words)?;
        Some(Hint::Uninitialised(name[1].into(), place))
    };
    let warnings = pattern!(r"(?m)^([^:\n]+):(\d+):\d+: warning: (.*)").captures_iter(output);
    warnings.filter_map(hint).collect()
}

/// To the C library here, `%I64d` is an int in a column 64 wide.
pub fn windows_format(code: &Code) -> Option<Hint> {
    // A program that asks which system it is on has most likely thought of this.
    if !code.is_c_or_cpp() || ["WIN32", "WIN64", "_MSC_VER", "__MINGW"].iter().any(|name| code.mentions(name))
    {
        return None;
    }
    let format = pattern!(r#"\b\w*(?:printf|scanf)\s*\([^;]*?%\d*I64[dui]"#);
    code.places(format).into_iter().next().map(Hint::WindowsFormat)
}
