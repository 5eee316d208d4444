//! The kind of a crash, which is the same in each language that can tell it.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::compiler_error::without_names;
use crate::judge::crash;
use crate::sandbox::Ending;
use crate::text::{pattern, printable, shorten};

const DIVISION: &str = "division by zero";
const LONGEST: usize = 80;

/// Each kind, with how the runtimes start or end their words for it.
const KINDS: [(&str, &str); 7] = [
    (
        DIVISION,
        r"^(?:ZeroDivisionError|DivideByZeroException|Division_by_zero|ArithmeticException: (?:/|\w+ divide) by zero|runtime error: integer divide by zero|attempt to (?:divide by|calculate the remainder with a divisor of) zero)",
    ),
    (
        "index out of range",
        r"^(?:IndexError|\w*IndexOutOf(?:Bounds|Range)Exception|out_of_range|index out of bounds|runtime error: (?:index|slice bounds) out of range)",
    ),
    (
        "use of a null value",
        r"^(?:Null(?:Pointer|Reference)Exception|AttributeError: 'NoneType'|TypeError: Cannot (?:read|set) properties of (?:null|undefined)|runtime error: invalid memory address or nil)",
    ),
    (
        "too deep a recursion",
        r"^(?:RecursionError|StackOverflow|SystemStackError|Stack_overflow|stack overflow|RangeError: Maximum call stack)",
    ),
    ("reading past the end of the input", r"^(?:EOFError|End_of_file|NoSuchElementException: No line found)"),
    (
        "text that is not a number",
        r"^(?:NumberFormatException|InputMismatchException|FormatException|ValueError: (?:invalid literal for int|could not convert string to float))",
    ),
    ("failed assertion", r"^(?:AssertionError|Assertion .* failed|assertion (?:`.*` )?failed)"),
];

pub fn of_ending(ending: Ending) -> String {
    match ending {
        Ending::Signalled(libc::SIGFPE) => DIVISION.into(),
        Ending::Signalled(libc::SIGSEGV) => "segmentation fault".into(),
        other => crash::describe(other),
    }
}

/// An exception's message holds names and values, so its type alone is its kind.
pub fn of_cause(cause: &str) -> String {
    static PATTERNS: LazyLock<[Regex; KINDS.len()]> =
        LazyLock::new(|| KINDS.map(|(_, signs)| Regex::new(signs).expect("the pattern is valid")));
    let line = cause.trim().lines().next().unwrap_or_default();
    // Ruby puts the type last.
    let line = pattern!(r" \(([A-Z][\w:]*Error)\)$")
        .captures(line)
        .and_then(|found| found.get(1))
        .map_or(line, |name| name.as_str());
    let line = pattern!(r"^(?:\w+(?:\.|::|\$))+").replace(line, "");
    if let Some(index) = PATTERNS.iter().position(|signs| signs.is_match(&line)) {
        return KINDS[index].0.into();
    }
    let kind = match pattern!(r"^(?:\w+Sanitizer: ([\w-]+)|(\w+(?:Error|Exception))\b|(\w{2,})(?::|$))")
        .captures(&line)
    {
        Some(found) => found.iter().skip(1).flatten().map(|name| name.as_str()).collect(),
        None => without_names(&line),
    };
    shorten(&printable(&kind), LONGEST).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(stderr: &str) -> String {
        of_cause(crash::find_cause(stderr).unwrap())
    }

    #[test]
    fn one_kind_has_one_name_in_every_language() {
        for stderr in [
            "Traceback:\n  File \"a.py\", line 3\nIndexError: list assignment index out of range\n",
            "Exception in thread \"main\" java.lang.ArrayIndexOutOfBoundsException: Index 5 out of bounds\n",
            "terminate called after throwing an instance of 'std::out_of_range'\n",
            "thread 'main' panicked at a.rs:2:5:\nindex out of bounds: the len is 3 but the index is 7\n",
            "panic: runtime error: index out of range [7] with length 3\n",
        ] {
            assert_eq!(kind(stderr), "index out of range", "{stderr}");
        }
        let signalled = of_ending(Ending::Signalled(libc::SIGFPE));
        assert_eq!(kind("a.rb:1:in `/': divided by 0 (ZeroDivisionError)"), signalled);
        assert_eq!(kind("Exception in thread \"main\" java.lang.ArithmeticException: / by zero"), signalled);
    }

    #[test]
    fn any_other_exception_is_known_by_its_type() {
        assert_eq!(kind("NameError: name 'total' is not defined. Did you mean: 'totl'?"), "NameError");
        assert_eq!(kind("json.decoder.JSONDecodeError: Expecting value: line 1"), "JSONDecodeError");
        assert_eq!(of_cause("Empty: nothing to pop"), "Empty");
        assert_eq!(
            kind("==7==ERROR: AddressSanitizer: heap-use-after-free on 0x6020"),
            "heap-use-after-free"
        );
        assert_eq!(kind("panic: no room for 17 in \"left\""), kind("panic: no room for 4 in \"right\""));
    }
}
