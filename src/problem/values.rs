//! The values in a manifest that can be written in several ways, such as times, sizes and exit statuses.

use std::time::Duration;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::judge::Exit;
use crate::units::{Size, parse_duration, parse_size};

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "this must be a number from 0 to 255, a list of such numbers, \"nonzero\" or \"any\""
)]
enum WrittenStatus {
    One(u8),
    Several(Vec<u8>),
    Word(StatusWord),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum StatusWord {
    Nonzero,
    Any,
}

#[derive(JsonSchema)]
pub struct Status(#[schemars(with = "WrittenStatus")] pub Exit);

impl<'de> Deserialize<'de> for Status {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(match WrittenStatus::deserialize(deserializer)? {
            WrittenStatus::One(status) => Exit::one_of(vec![status.into()]),
            WrittenStatus::Several(all) if all.is_empty() => {
                return Err(D::Error::custom("no program can pass with an empty list of statuses"));
            }
            WrittenStatus::Several(all) => Exit::one_of(all.into_iter().map(i32::from).collect()),
            WrittenStatus::Word(StatusWord::Nonzero) => Exit::Nonzero,
            WrittenStatus::Word(StatusWord::Any) => Exit::Any,
        }))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "this must be a number or text; write it as \"1s\" or \"256MiB\"")]
enum Quantity {
    Number(f64),
    Text(String),
}

fn quantity<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<T, D::Error> {
    match Quantity::deserialize(deserializer)? {
        Quantity::Number(number) => parse(&number.to_string()),
        Quantity::Text(text) => parse(&text),
    }
    .map_err(D::Error::custom)
}

#[derive(JsonSchema)]
pub struct Time(#[schemars(with = "Quantity")] pub Duration);

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        quantity(deserializer, parse_duration).map(Self)
    }
}

#[derive(JsonSchema)]
pub struct Amount(#[schemars(with = "Quantity")] pub Size);

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        quantity(deserializer, parse_size).map(Self)
    }
}

#[derive(Clone, Copy, JsonSchema)]
pub struct Points(pub f64);

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let points = f64::deserialize(deserializer)?;
        let wrong =
            || D::Error::custom(format!("{points} points are out of range; write a number from 0 up"));
        (0.0..=1e9).contains(&points).then_some(Self(points)).ok_or_else(wrong)
    }
}
