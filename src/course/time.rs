//! [`Time`]: a moment as a teacher or a course site writes it, and the [`Zone`] of the course's clock.

use std::fmt;
use std::str::FromStr;

use derive_more::Display;
use itertools::Itertools;
use jiff::civil::{self, Date, DateTime};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::{DateTimeParser, DateTimePrinter};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ToSpan};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use unicode_normalization::UnicodeNormalization;

use crate::text::{is_among, pattern};

/// Every one is tried, so that a date with two readings is found out.
#[rustfmt::skip]
const DATES: [&str; 15] = [
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y",
    "%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d %Y", "%b %d %Y", "%d. %B %Y", "%d. %m. %Y",
];
pub const DAY: i64 = 24 * 60 * 60;
/// A smaller year was written with two digits, or is a day or a month.
const FIRST_YEAR: i16 = 1970;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, SerializeDisplay, DeserializeFromStr,
)]
pub enum Time {
    Instant(Timestamp),
    /// By the course's own clock, since no zone was named.
    Local(DateTime),
}

/// A time as it was written, which may be a day alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Written {
    Day(Date),
    Time(Time),
}

#[derive(Clone, Debug, PartialEq, SerializeDisplay, DeserializeFromStr)]
pub struct Zone(TimeZone);

/// The seconds since 1970 that a time can mean. They differ only where the clocks change.
struct Seconds {
    earliest: i64,
    latest: i64,
}

impl Written {
    /// A deadline without a time of day lasts until that day is over.
    pub fn at_latest(self) -> Time {
        match self {
            Self::Day(day) => Time::Local(day.at(23, 59, 59, 0)),
            Self::Time(time) => time,
        }
    }

    pub fn at_earliest(self) -> Time {
        match self {
            Self::Day(day) => Time::Local(day.at(0, 0, 0, 0)),
            Self::Time(time) => time,
        }
    }

    pub fn time(self) -> Option<Time> {
        if let Self::Time(time) = self { Some(time) } else { None }
    }
}

impl FromStr for Written {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const ADVICE: &str = "write it as 2026-10-05 23:59";
        let plain =
            text.nfkc().collect::<String>().to_uppercase().replace(',', " ").split_whitespace().join(" ");
        let plain = pattern!(r"^(MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]* ").replace(&plain, "");
        let read = |format: &&str| {
            let (fields, length) = BrokenDownTime::parse_prefix(format, &*plain).ok()?;
            let date = fields.to_date().ok().filter(|date| (FIRST_YEAR..9000).contains(&date.year()))?;
            match plain.get(length..)? {
                "" => Some(Self::Day(date)),
                clock => on_day(date, clock).map(Self::Time),
            }
        };
        match DATES.iter().filter_map(read).dedup().collect_vec()[..] {
            [only] => Ok(only),
            [] => Err(format!("`{text}` is not a date; {ADVICE}")),
            _ => Err(format!("`{text}` can be read two ways, with the day or the month first; {ADVICE}")),
        }
    }
}

fn on_day(date: Date, clock: &str) -> Option<Time> {
    // Brightspace leaves the colon out, since the time stands in a file's name.
    let form = pattern!(
        r"^(?:T| AT | )(\d\d?):?(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([AP]M)? ?(?:UTC|GMT|Z)?([+-]\d\d:?\d\d)?$"
    );
    let parts = form.captures(clock)?;
    let number = |index| parts.get(index).map_or(Some(0), |digits| digits.as_str().parse::<i8>().ok());
    let hour = match (number(1)?, parts.get(4).map(|half| half.as_str())) {
        (hour, None) => hour,
        (hour @ 1..=12, Some("AM")) => hour % 12,
        (hour @ 1..=12, Some(_)) => hour % 12 + 12,
        _ => return None,
    };
    let local = date.to_datetime(civil::Time::new(hour, number(2)?, number(3)?, 0).ok()?);
    match parts.get(5) {
        Some(offset) => format!("{local}{}", offset.as_str()).parse().ok().map(Time::Instant),
        None if clock.ends_with(['Z', 'C', 'T']) => format!("{local}Z").parse().ok().map(Time::Instant),
        None => Some(Time::Local(local)),
    }
}

/// Reads what a report holds. What people write is read as [`Written`].
impl FromStr for Time {
    type Err = jiff::Error;

    fn from_str(text: &str) -> Result<Self, jiff::Error> {
        text.parse().map(Self::Instant).or_else(|_| text.parse().map(Self::Local))
    }
}

impl Zone {
    pub fn of_machine() -> Option<Self> {
        let zone = TimeZone::try_system().ok()?;
        // A report must be able to name it.
        DateTimePrinter::new().time_zone_to_string(&zone).is_ok().then_some(Self(zone))
    }

    /// As a teacher writes it. In a POSIX rule such as `UTC+8` the sign points west, which nobody means.
    pub fn stated(name: &str) -> Result<Self, String> {
        let Some(parts) = pattern!(r"^([A-Za-z]+) ?([+-])(\d\d?)(?::?([0-5]\d))?$").captures(name.trim())
        else {
            return name.parse();
        };
        let number = |index| parts.get(index).and_then(|digits| digits.as_str().parse().ok()).unwrap_or(0);
        let seconds: i32 = number(3) * 3600 + number(4) * 60;
        let offset = Offset::from_seconds(if &parts[2] == "+" { seconds } else { -seconds });
        match offset {
            Ok(offset) if is_among(&parts[1].to_uppercase(), "UTC GMT") => Ok(Self(TimeZone::fixed(offset))),
            _ => {
                Err(format!("`{name}` is not a time zone; write one such as \"Europe/Lisbon\" or \"UTC+8\""))
            }
        }
    }

    /// The seconds that so many days from `due` last. A day ends at the same time on the clock, or after 24 hours
    /// if that is later.
    pub fn length_of_days(&self, due: Time, days: u32) -> i64 {
        let end = self.on_clock(due).checked_add(i64::from(days).days()).map(Time::Local);
        let by_clock = end.map_or(0, |end| self.meaning_of(end).latest - self.meaning_of(due).latest);
        if days == 0 { 0 } else { by_clock.max(i64::from(days) * DAY) }
    }

    /// How many days from `due` have begun after so many seconds.
    pub fn days_begun(&self, due: Time, seconds: i64) -> u32 {
        let by_hours = (seconds.max(0) as u64).div_ceil(DAY as u64) as u32;
        let one_less = by_hours.saturating_sub(1);
        if seconds <= self.length_of_days(due, one_less) { one_less } else { by_hours }
    }

    /// The seconds from `due` to `submitted`. An hour that the clocks repeat is read in the student's favour.
    pub fn seconds_between(&self, due: Time, submitted: Time) -> i64 {
        self.meaning_of(submitted).earliest - self.meaning_of(due).latest
    }

    /// Since 1970, for putting deadlines in order.
    pub fn second_of(&self, due: Time) -> i64 {
        self.meaning_of(due).latest
    }

    fn meaning_of(&self, time: Time) -> Seconds {
        match time {
            Time::Instant(instant) => Seconds { earliest: instant.as_second(), latest: instant.as_second() },
            Time::Local(local) => {
                let both = self.0.to_ambiguous_timestamp(local);
                let [earliest, latest] = [both.earlier(), both.later()]
                    .map(|instant| instant.unwrap_or(Timestamp::MAX).as_second());
                Seconds { earliest, latest }
            }
        }
    }

    fn on_clock(&self, time: Time) -> DateTime {
        match time {
            Time::Instant(instant) => self.0.to_datetime(instant),
            Time::Local(local) => local,
        }
    }

    /// `2026-10-05 23:59` by this clock, with the seconds if there are any.
    pub fn show(&self, time: Time) -> String {
        let local = self.on_clock(time);
        local.strftime(if local.second() == 0 { "%Y-%m-%d %H:%M" } else { "%Y-%m-%d %H:%M:%S" }).to_string()
    }
}

impl Default for Zone {
    fn default() -> Self {
        Self(TimeZone::UTC)
    }
}

impl FromStr for Zone {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let zone = DateTimeParser::new().parse_time_zone(name);
        zone.map(Self)
            .map_err(|_| format!("`{name}` is not a time zone; write one such as \"Europe/Lisbon\""))
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&DateTimePrinter::new().time_zone_to_string(&self.0).map_err(|_| fmt::Error)?)
    }
}

/// `1 day 3 hours 5 minutes`. Seconds are named only where they could be what began a day.
pub fn show_span(seconds: i64) -> String {
    let units = [(seconds / DAY, "day"), (seconds / 3600 % 24, "hour"), (seconds / 60 % 60, "minute")];
    let rest = (if seconds % DAY < 3600 { seconds % 60 } else { 0 }, "second");
    let named = units.into_iter().chain([rest]).filter(|(number, _)| *number > 0);
    named.map(|(number, unit)| crate::units::count(number as usize, unit)).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        text.parse::<Written>().map(|written| written.at_latest().to_string())
    }

    #[test]
    fn dates_are_read_as_people_and_sites_write_them() {
        for text in [
            "2026-10-25 21:05",
            "2026-10-25T21:05:00",
            "2026/10/25 21:05",
            "25.10.2026 21:05",
            "25/10/2026 21:05:00",
            "10/25/2026 9:05 pm",
            "Sunday, 25 October 2026, 9:05 PM",
            "Oct 25, 2026 905\u{202F}PM",
            "October 25, 2026 at 21:05",
        ] {
            assert_eq!(read(text).as_deref(), Ok("2026-10-25T21:05:00"), "{text}");
        }
        assert_eq!(read("04/04/2026").as_deref(), Ok("2026-04-04T23:59:59"));
        assert_eq!(read("Mar 3, 2025 1205 AM").as_deref(), Ok("2025-03-03T00:05:00"));
        for text in ["2026-10-25 21:05Z", "2026-10-25 21:05 UTC", "2026-10-25T23:05:00.5+02:00"] {
            assert_eq!(read(text).as_deref(), Ok("2026-10-25T21:05:00Z"), "{text}");
        }
    }

    #[test]
    fn a_date_in_doubt_is_refused() {
        for text in ["03/04/2026", "3-4-2026 10:00"] {
            assert!(read(text).unwrap_err().contains("two ways"), "{text}");
        }
        for text in ["25/10/26", "26-10-25", "2026-02-30", "2026-10-25 24:30", "2026-10-25 9:00 EST", "46300"]
        {
            assert!(read(text).unwrap_err().contains("is not a date"), "{text}");
        }
    }

    #[test]
    fn hours_are_counted_across_a_change_of_clocks() {
        let zone: Zone = "Europe/Lisbon".parse().unwrap();
        let hours =
            |due: &str, at: &str| zone.seconds_between(due.parse().unwrap(), at.parse().unwrap()) / 3600;
        assert_eq!(hours("2026-10-24T12:00", "2026-10-25T12:00"), 25);
        assert_eq!(hours("2026-03-28T12:00", "2026-03-29T12:00"), 23);
        assert_eq!(hours("2026-10-24T12:00", "2026-10-24T12:00Z"), 1);
        assert_eq!(hours("2026-10-25T00:30", "2026-10-25T01:30"), 1);
    }

    #[test]
    fn a_day_ends_by_the_clock_or_after_24_hours_if_that_is_later() {
        let zone: Zone = "Europe/Lisbon".parse().unwrap();
        for (due, submitted, days) in [
            ("2026-10-24T12:00", "2026-10-24T12:00", 0),
            ("2026-10-24T12:00", "2026-10-25T12:00", 1),
            ("2026-10-24T12:00", "2026-10-25T12:01", 2),
            ("2026-10-24T12:00", "2026-10-27T12:00", 3),
            ("2026-03-28T12:00", "2026-03-29T13:00", 1),
            ("2026-03-28T12:00", "2026-03-29T13:01", 2),
        ] {
            let due = due.parse().unwrap();
            let seconds = zone.seconds_between(due, submitted.parse().unwrap());
            assert_eq!(zone.days_begun(due, seconds), days, "{submitted}");
        }
    }

    #[test]
    fn a_plus_after_utc_points_east() {
        let noon = "2026-10-05T12:00Z".parse().unwrap();
        for (name, clock) in
            [("UTC+8", "20:00"), ("gmt-3:30", "08:30"), ("UTC +0530", "17:30"), ("+02:00", "14:00")]
        {
            let stored: Zone = Zone::stated(name).unwrap().to_string().parse().unwrap();
            assert_eq!(stored.show(noon), format!("2026-10-05 {clock}"), "{name}");
        }
        assert!(["EST-5", "CET+1", "UTC+99"].iter().all(|name| Zone::stated(name).is_err()));
    }
}
