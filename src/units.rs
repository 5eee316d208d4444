//! [`Size`], and sizes and times as people write and read them.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A number of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Size(u64);

/// Far above any real limit, and low enough that arithmetic on limits cannot overflow.
const LONGEST: Duration = Duration::from_secs(24 * 60 * 60);
const LARGEST: Size = Size::mib(1 << 20);

impl Size {
    pub const fn bytes(count: u64) -> Self {
        Self(count)
    }

    pub const fn kib(count: u64) -> Self {
        Self(count << 10)
    }

    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub const fn as_bytes(self) -> u64 {
        self.0
    }

    pub const fn as_kib(self) -> u64 {
        self.0 >> 10
    }
}

impl std::ops::Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shift, unit) = match self.0 {
            0..1024 => (0, "B"),
            1024..0x10_0000 => (10, "KiB"),
            0x10_0000..0x4000_0000 => (20, "MiB"),
            _ => (30, "GiB"),
        };
        let amount = self.0 as f64 / (1u64 << shift) as f64;
        f.pad(&format!("{} {unit}", decimal(amount, 1)))
    }
}

/// Reads `256MiB`, `1 GB`, `512k` or a bare number of MiB. Judges write MB for MiB, so it is one.
pub fn parse_size(text: &str) -> Result<Size, String> {
    let advice = || format!("`{text}` is not a size; write one such as \"256MiB\" or \"1GiB\"");
    let (amount, unit) = split_quantity(text).ok_or_else(advice)?;
    let shift = match unit.as_str() {
        "b" | "bytes" => 0,
        "k" | "kb" | "kib" => 10,
        "" | "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        _ => return Err(advice()),
    };
    match Size((amount * (1u64 << shift) as f64) as u64) {
        Size(0) => Err(format!("`{text}` is too small; write a size above zero, such as \"256MiB\"")),
        size if size > LARGEST => {
            Err(format!("`{text}` is over {LARGEST}; a number without a unit means MiB"))
        }
        size => Ok(size),
    }
}

/// Reads `1s`, `250ms`, `2 min` or a bare number of seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let advice = || format!("`{text}` is not a time; write one such as \"1s\" or \"250ms\"");
    let (amount, unit) = split_quantity(text).ok_or_else(advice)?;
    let seconds = match unit.as_str() {
        "ms" | "msec" | "millisecond" | "milliseconds" => amount / 1000.0,
        "" | "s" | "sec" | "secs" | "second" | "seconds" => amount,
        "m" | "min" | "minute" | "minutes" => amount * 60.0,
        _ => return Err(advice()),
    };
    if seconds < 0.001 {
        return Err(format!("`{text}` is too short; write a time of at least 1 ms, such as \"1s\""));
    }
    if seconds > LONGEST.as_secs_f64() {
        return Err(format!("`{text}` is longer than a day; a number without a unit means seconds"));
    }
    Ok(Duration::from_micros((seconds * 1e6).round() as u64))
}

fn split_quantity(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let end = text.find(|c: char| !matches!(c, '0'..='9' | '.' | '-' | '+')).unwrap_or(text.len());
    Some((text[..end].parse().ok()?, text[end..].trim().to_ascii_lowercase()))
}

/// Milliseconds to a hundredth, as reports hold them.
pub fn millis(time: Duration) -> f64 {
    (time.as_secs_f64() * 1e5).round() / 100.0
}

/// `0.4 ms`, `250 ms` or `1.25 s`.
pub fn show_millis(millis: f64) -> String {
    match millis {
        ..9.95 => format!("{} ms", decimal(millis, 1)),
        ..999.5 => format!("{millis:.0} ms"),
        _ => format!("{} s", decimal(millis / 1000.0, 2)),
    }
}

/// `4.51 s`, or `over 4.51 s` for a run that was stopped before it had finished.
pub fn show_run_time(millis: f64, was_stopped: bool) -> String {
    format!("{}{}", if was_stopped { "over " } else { "" }, show_millis(millis))
}

pub fn show_duration(time: Duration) -> String {
    show_millis(millis(time))
}

/// A number with at most `places` decimals and no trailing zeros.
pub fn decimal(number: f64, places: usize) -> String {
    // Most figures are whole, and those are far quicker to write.
    if number.fract() == 0.0 && number.abs() < 1e15 {
        return (number as i64).to_string();
    }
    let fixed = format!("{number:.places$}");
    let short = if places == 0 { &fixed } else { fixed.trim_end_matches('0').trim_end_matches('.') };
    if short == "-0" { "0" } else { short }.to_owned()
}

/// Points to two decimals, and never -0.
pub fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}

/// `1 point`, `12.5 points`.
pub fn show_points(points: f64) -> String {
    format!("{} {}", decimal(points, 2), if points == 1.0 { "point" } else { "points" })
}

/// `1 test`, `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_times() {
        for (text, ms) in [("1s", 1000), ("250ms", 250), ("1.5", 1500), (" 2 Min ", 120_000)] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(ms)), "{text}");
        }
        for text in ["fast", "", "-1", "0", "1,5s", "1e9", "nan", "9999999999999999999999s", "1h"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn reads_sizes() {
        for (text, kib) in [("256MiB", 262_144), ("64", 65_536), ("1.5 GB", 1_572_864), ("8k", 8)] {
            assert_eq!(parse_size(text), Ok(Size::kib(kib)), "{text}");
        }
        for text in ["lots", "-5MiB", "0", "268435456", "0.1b"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn shows_round_figures() {
        assert_eq!(Size::kib(1536).to_string(), "1.5 MiB");
        assert_eq!([0.42, 250.4, 999.7, 1250.0].map(show_millis), ["0.4 ms", "250 ms", "1 s", "1.25 s"]);
        assert_eq!([100.0, 33.333, -0.001].map(|n| decimal(n, 2)), ["100", "33.33", "0"]);
    }
}
