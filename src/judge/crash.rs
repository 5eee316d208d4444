//! Why a program ended badly, in words.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::sandbox::Ending;
use crate::text::{printable, shorten};

/// Each picks out of standard error the line with which a runtime names the cause.
const CAUSES: &[&str] = &[
    r"terminate called after throwing an instance of '(.+)'",
    r"(Assertion .* failed)",
    r"ERROR: (\w+Sanitizer: [\w-]+)",
    r"\*\*\* (.+) \*\*\*",
    r#"Exception in thread "[^"]*" (.+)"#,
    r"panicked at .*:\n(.+)",
    r"(?m)^(?:panic|fatal error|fatal runtime error): (.+)",
    r"(?m)^((?:free|malloc|realloc|munmap_chunk)\(\): .+|double free.*|corrupted .+)",
    r"(?m)^(?:Unhandled exception\.|Fatal error:) (.+)",
    r"(?m)^\S+:\d+:in .*?': (.+ \([\w:]+\))$",
    r"(?m)^([\w.]*(?:Error|Exception|StopIteration)\b.*)",
];

/// For an ending that is not a limit's doing.
pub fn describe(ending: Ending) -> String {
    match ending {
        Ending::Signalled(signal) => signal_in_words(signal),
        Ending::Exited(status) => format!("exit status {status}"),
        Ending::NotStarted(code) => {
            format!("it cannot be started: {}", std::io::Error::from_raw_os_error(code))
        }
        Ending::Stopped(_) => "it was stopped".into(),
    }
}

/// What the runtime gives as the cause, after a colon. It is empty if the runtime gives none.
pub fn cause(stderr: &str) -> String {
    find_cause(stderr).map(|cause| format!(": {}", shorten(&printable(cause), 160))).unwrap_or_default()
}

pub fn find_cause(stderr: &str) -> Option<&str> {
    static PATTERNS: LazyLock<Vec<Regex>> =
        LazyLock::new(|| CAUSES.iter().filter_map(|cause| Regex::new(cause).ok()).collect());
    let found = PATTERNS.iter().find_map(|pattern| pattern.captures_iter(stderr).last())?;
    Some(found.get(1)?.as_str().trim())
}

fn signal_in_words(signal: i32) -> String {
    let words = match signal {
        libc::SIGSEGV => {
            "segmentation fault (SIGSEGV): a null pointer, an index out of bounds or too deep a recursion"
        }
        libc::SIGFPE => "arithmetic error (SIGFPE): usually an integer division by zero",
        libc::SIGABRT => "aborted (SIGABRT)",
        libc::SIGBUS => "bus error (SIGBUS): a bad memory access",
        libc::SIGILL => "illegal instruction (SIGILL): often a certain division by zero, or a missing return",
        libc::SIGTRAP => "trap (SIGTRAP): the compiler saw that this step must fail",
        libc::SIGSYS => "forbidden system call (SIGSYS)",
        libc::SIGPIPE => "broken pipe (SIGPIPE)",
        libc::SIGKILL => "killed (SIGKILL)",
        libc::SIGTERM => "terminated (SIGTERM)",
        libc::SIGALRM => "alarm (SIGALRM)",
        other => return format!("killed by signal {other}"),
    };
    words.into()
}
