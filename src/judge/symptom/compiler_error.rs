//! A compiler's first error, as it reads for any program that has it.

use regex_lite::Captures;

use crate::language::first_error;
use crate::text::{pattern, printable, shorten};

const LONGEST: usize = 160;

pub fn in_general(output: &str) -> String {
    // Python quotes the program above its error, and that line may itself speak of an error.
    let of_python = pattern!(r"(?m)^(?:Syntax|Indentation|Tab)Error: .*").find(output);
    let line = of_python.map_or_else(|| first_error::of(output), |line| line.as_str().into());
    let place = pattern!(r"^.*?(?:\.\w+(?::\d+)+|\.\w+\(\d+,\d+\)|\.\w+:\[\d+,\d+\]|\(\.\w+[^)]*\)):? +");
    let line = place.replace(&line, "");
    let line = pattern!(r"^(?:[\w/]+:\d+|make(?:\[\d+\])?): \*\*\* ").replace(&line, "");
    let line = pattern!(r"^(?:fatal )?error(?:\[\w+\]| CS\d+)?: ").replace(&line, "");
    // What follows the error in the program, and a guess at what was meant, are no part of the mistake.
    let context = pattern!(r"(?:[;.] [Dd]id you mean| before | at end of (?:input|declaration)| \[-W).*");
    let error = without_names(&context.replace(&line, ""));
    let undeclared = pattern!(
        r"^(?:… undeclared|… was not declared|use of undeclared identifier|cannot find (?:symbol|value)|undefined: …|The name … does not exist)"
    );
    let semicolon = pattern!(r"^(?:expected (?:',' or )?';'|';' expected|; expected)");
    match error {
        _ if undeclared.is_match(&error) => "a name is not declared".into(),
        _ if semicolon.is_match(&error) => "expected ';'".into(),
        _ => shorten(&printable(&error), LONGEST).into(),
    }
}

/// Puts `…` for each name and number. Quoted signs stay.
pub fn without_names(words: &str) -> String {
    let quoted = pattern!(r#"\B(?:['‘`]([^'’`]+)['’`]|"([^"]*)")"#);
    let words = quoted.replace_all(words, |found: &Captures| {
        let inner = found.get(1).or(found.get(2)).map_or("", |inner| inner.as_str());
        if inner.contains(char::is_alphanumeric) { "…".into() } else { format!("'{inner}'") }
    });
    // javac and Go do not quote names.
    let bare = pattern!(
        r"\b((?:variable|method|class|constructor|package|interface|file named|undefined:|not used:) )[\w.$]+(?:\([^)]*\))?"
    );
    let words = bare.replace_all(&words, "${1}…");
    let words = pattern!(r"^\w+( declared (?:and|but) not used| redeclared)").replace(&words, "…${1}");
    pattern!(r"\b(?:0x[0-9a-f]+|\d+)\b").replace_all(&words, "…").trim().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_places_and_languages_make_no_difference() {
        let alike: [(&str, &[&str]); 8] = [
            ("missing separator.  Stop.", &["Makefile:4: *** missing separator.  Stop."]),
            (
                "expected ';'",
                &[
                    "a.c: In function ‘main’:\na.c:4:2: error: expected ‘;’ before ‘return’",
                    "my prog.cpp:19:12: error: expected ',' or ';' before '}' token",
                    "Main.java:7: error: ';' expected",
                ],
            ),
            (
                "a name is not declared",
                &[
                    "a.c:4:2: error: 'n' undeclared (first use in this function)",
                    "b.cpp:9:1: error: 'cuont' was not declared in this scope; did you mean 'count'?",
                    "./main.go:5:2: undefined: total",
                ],
            ),
            ("expected ')'", &["a.c:4:2: error: expected ')' before ';' token"]),
            (
                "undefined reference to …",
                &["/usr/bin/ld: a.o: in function `main':\na.c:(.text+0x1a): undefined reference to `area'"],
            ),
            (
                "variable … might not have been initialized",
                &["A.java:3: error: variable sum might not have been initialized"],
            ),
            (
                "conio.h: No such file or directory",
                &["a.c:1:10: fatal error: conio.h: No such file or directory"],
            ),
            (
                "SyntaxError: unterminated string literal (detected at line …)",
                &[
                    "a.py:3: SyntaxError: unterminated string literal (detected at line 3)",
                    "  File \"b.py\", line 9\n    print(\"Error: no)\nSyntaxError: unterminated string literal (detected at line 9)",
                ],
            ),
        ];
        for (expected, outputs) in alike {
            for output in outputs {
                assert_eq!(in_general(output), expected, "{output}");
            }
        }
    }
}
