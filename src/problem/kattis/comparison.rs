//! The default output validator's arguments, as a [`Comparison`].

use crate::check::{Comparison, Spacing};

pub fn of_flags(flags: &[String]) -> Result<Comparison, String> {
    let mut comparison =
        Comparison { spacing: Spacing::Ignored, ignore_case: true, tolerance: None, keeps_bom: true };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.spacing = Spacing::Strict,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let amount = flags.next().and_then(|word| word.parse().ok());
                let amount = amount.filter(|amount| (0.0..f64::INFINITY).contains(amount));
                let amount = amount.ok_or(format!("`{flag}` must be followed by a number such as 1e-6"))?;
                let tolerance = comparison.tolerance.get_or_insert_default();
                if flag != "float_relative_tolerance" {
                    tolerance.absolute = amount;
                }
                if flag != "float_absolute_tolerance" {
                    tolerance.relative = amount;
                }
            }
            _ => return Err(format!("the default output validator has no argument `{flag}`")),
        }
    }
    Ok(comparison)
}
