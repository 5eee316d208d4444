//! [`Number`]: a decimal number of an input, held exactly.

use crate::builtin::rng::Rng;

const PLACES: usize = 9;
/// Twice the largest number must still fit.
const MOST_DIGITS: usize = 27;
const ONE: i128 = 10i128.pow(PLACES as u32);

/// In billionths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number(i128);

impl Number {
    pub fn whole(number: i128) -> Self {
        Self(number * ONE)
    }

    pub fn parse(text: &str) -> Option<Self> {
        let size = text.strip_prefix('-').unwrap_or(text);
        let (whole, fraction) = size.split_once('.').unwrap_or((size, ""));
        let is_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
        if !is_digits || !(1..=MOST_DIGITS).contains(&whole.len()) || fraction.len() > PLACES {
            return None;
        }
        let billionths: i128 = format!("{whole}{fraction:0<PLACES$}").parse().ok()?;
        Some(Self(if size == text { billionths } else { -billionths }))
    }

    /// It has as many places as `model`, and is cut to them. `width` is reached with leading zeros.
    pub fn written_like(self, model: &str, width: usize) -> String {
        let places = places_of(model);
        let step = step_of(model);
        let size = self.0.abs() / step * step;
        let sign = if self.0 < 0 && size > 0 { "-" } else { "" };
        let fraction = format!(".{:0PLACES$}", size % ONE);
        format!("{sign}{:0width$}{}", size / ONE, if places == 0 { "" } else { &fraction[..=places] })
    }

    /// A number that programs often get wrong, or any. It may lie outside `low` and `high`.
    pub fn another(self, low: Self, high: Self, model: &str, rng: &mut Rng) -> Self {
        let step = step_of(model) * if rng.percent(50) { 1 } else { -1 };
        let power = |rng: &mut Rng| {
            let digits = (low.0.abs().max(high.0.abs()) / ONE).max(1).ilog10();
            ONE * 10i128.pow(rng.range(0..=digits as usize) as u32)
        };
        let between = |low: i128, high: i128, rng: &mut Rng| {
            let random = (rng.below(usize::MAX) as i128) << 62 ^ rng.below(usize::MAX) as i128;
            low + random % (high - low + step.abs()).max(1)
        };
        Self(match rng.below(12) {
            0 => low.0,
            1 => high.0,
            2 => self.0 + step,
            3 => [0, ONE, -ONE, -self.0][rng.below(4)],
            4 => power(rng) * rng.range(1..=9) as i128 + step * rng.below(2) as i128,
            5 => [self.0 * 2, self.0 / 2, low.0 + step.abs(), high.0 - step.abs()][rng.below(4)],
            6..=8 => between(low.0, high.0.min(power(rng) * 10), rng),
            _ => between(low.0, high.0, rng),
        })
    }
}

fn places_of(text: &str) -> usize {
    text.split_once('.').map_or(0, |(_, fraction)| fraction.len())
}

/// One in the last place of this number.
fn step_of(text: &str) -> i128 {
    ONE / 10i128.pow(places_of(text) as u32)
}
