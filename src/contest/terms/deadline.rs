//! The time by which entries must be in.

use std::str::FromStr;
use std::time::SystemTime;

use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};

const HOW_TO_WRITE: &str =
    "write a day, as in 2027-03-01, or a time, as in 2027-03-01T18:00 or 2027-03-01T18:00+01:00";

#[derive(
    Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, derive_more::Display,
)]
#[display("{written}")]
pub(crate) struct Deadline {
    /// The last second that is in time.
    last: i64,
    /// The deadline as the organiser wrote it.
    written: String,
}

impl FromStr for Deadline {
    type Err = String;

    fn from_str(text: &str) -> Result<Deadline, String> {
        let text = text.trim();
        let local_zone = local_zone()?;
        let pieces = Pieces::parse(text).map_err(|_| HOW_TO_WRITE.to_owned())?;
        let Ok(named_zone) = pieces.to_time_zone() else {
            return Err("its time zone is not known: write one such as [Europe/Berlin]".to_owned());
        };
        let last = match (pieces.time(), named_zone) {
            (None, zone) => end_of_day(pieces.date(), &zone.unwrap_or(local_zone)),
            (Some(_), Some(_)) => text
                .parse::<ZonedDateTime>()
                .map(|time| time.timestamp().as_second()),
            (Some(_), None) if pieces.offset().is_some() => {
                text.parse::<Timestamp>().map(Timestamp::as_second)
            }
            (Some(time), None) => local_zone
                .to_timestamp(pieces.date().to_datetime(time))
                .map(Timestamp::as_second),
        };
        Ok(Deadline {
            last: last.map_err(|_| HOW_TO_WRITE.to_owned())?,
            written: text.to_owned(),
        })
    }
}

/// This machine's time zone. A machine that has none is on UTC, but a misspelt `TZ` is an error.
#[expect(
    clippy::unnecessary_debug_formatting,
    reason = "the name is shown in quotes, with its control characters escaped"
)]
fn local_zone() -> Result<TimeZone, String> {
    match (TimeZone::try_system(), std::env::var_os("TZ")) {
        (Ok(zone), _) => Ok(zone),
        (Err(_), None) => Ok(TimeZone::UTC),
        (Err(_), Some(name)) => Err(format!(
            "the variable TZ is {name:?}, which is no time zone: set it to one such as Europe/Berlin"
        )),
    }
}

/// The last second of `day`, in seconds from 1970. Where clocks go back at midnight, 23:59:59 comes twice.
fn end_of_day(day: Date, zone: &TimeZone) -> Result<i64, jiff::Error> {
    let midnight = zone.to_timestamp(day.tomorrow()?.at(0, 0, 0, 0))?;
    Ok(midnight.as_second() - 1)
}

impl Deadline {
    /// The last second that is in time, counted from 1970.
    pub(crate) fn last_second(&self) -> i64 {
        self.last
    }

    /// The deadline in this machine's time zone, as in `1 March 2027, 18:00 UTC`.
    pub(crate) fn in_words(&self) -> String {
        let time = Timestamp::from_second(self.last)
            .map(|time| ZonedDateTime::new(time, TimeZone::system()));
        time.map_or(self.written.clone(), |time| {
            time.strftime("%-d %B %Y, %H:%M %Z").to_string()
        })
    }

    /// What the organiser's own clock shows at the deadline. A deadline that is written in UTC does not tell.
    pub(crate) fn wall_clock(&self) -> Option<DateTime> {
        let pieces = Pieces::parse(&self.written).ok()?;
        if pieces.to_numeric_offset() == Some(Offset::UTC) {
            return None;
        }
        match pieces.time() {
            Some(time) => Some(pieces.date().to_datetime(time)),
            None => Some(pieces.date().at(23, 59, 59, 0)),
        }
    }

    /// Reads a time, or the word `none`.
    pub(crate) fn parse_or_none(text: &str) -> Result<Option<Deadline>, String> {
        if text.trim().eq_ignore_ascii_case("none") {
            Ok(None)
        } else {
            text.parse().map(Some)
        }
    }

    pub(crate) fn has_passed(&self) -> bool {
        self.is_missed_at(SystemTime::now())
    }

    /// Whether something that was handed in at `time` is late.
    pub(crate) fn is_missed_at(&self, time: SystemTime) -> bool {
        Timestamp::try_from(time).is_ok_and(|time| time.as_second() > self.last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_lasts_to_its_end_and_an_offset_is_heeded() {
        let last = |text: &str| text.parse::<Deadline>().map(|deadline| deadline.last);
        assert_eq!(last("2027-03-01"), last("2027-03-01 23:59:59"));
        assert_eq!(
            [
                last("1970-01-01T02:00+01:00"),
                last("1970-01-01 02:00[Europe/Paris]")
            ],
            [Ok(3600), Ok(3600)]
        );
        assert!(
            ["", "1/3/2027", "2027-02-30", "18:00", "tomorrow"]
                .iter()
                .all(|text| last(text).is_err())
        );
    }

    #[test]
    fn a_time_needs_no_colon_and_a_day_in_a_named_zone_lasts_to_its_end() {
        let last = |text: &str| text.parse::<Deadline>().unwrap().last;
        for text in [
            "2027-03-01T18",
            "2027-03-01T1800",
            "2027-03-01 18",
            "20270301T1800",
        ] {
            assert_eq!(last(text), last("2027-03-01T18:00"), "{text}");
        }
        assert_eq!(last("2027-03-01T18+01"), last("2027-03-01T17:00Z"));
        assert_eq!(
            last("2027-03-01[America/New_York]"),
            last("2027-03-02T04:59:59Z")
        );
        // Chile's clocks go from 24:00 back to 23:00 on this day.
        assert_eq!(
            last("2024-04-06[America/Santiago]"),
            last("2024-04-07T03:59:59Z")
        );
        assert!(
            "2027-03-01[Europe/Berln]"
                .parse::<Deadline>()
                .unwrap_err()
                .contains("time zone")
        );
    }
}
