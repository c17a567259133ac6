//! The time by which entries must be in.

use std::str::FromStr;
use std::time::SystemTime;

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, derive_more::Display)]
#[display("{written}")]
pub(crate) struct Deadline {
    /// The last second that is in time.
    last: i64,
    written: String,
}

impl FromStr for Deadline {
    type Err = String;

    fn from_str(text: &str) -> Result<Deadline, String> {
        let text = text.trim();
        let local = || {
            let is_day = !text.contains(':');
            let time = if is_day { text.parse::<Date>()?.at(23, 59, 59, 0) } else { text.parse::<DateTime>()? };
            TimeZone::system().to_timestamp(time)
        };
        let time = match text.contains('[') {
            true => text.parse::<ZonedDateTime>().map(|time| time.timestamp()),
            false => text.parse::<Timestamp>().or_else(|_| local()),
        };
        let mend = "write a day, as in 2027-03-01, or a time, as in 2027-03-01T18:00 or 2027-03-01T18:00+01:00";
        Ok(Deadline { last: time.map_err(|_| mend.to_owned())?.as_second(), written: text.to_owned() })
    }
}

impl Deadline {
    /// In seconds from 1970.
    pub(crate) fn last_second(&self) -> i64 {
        self.last
    }

    /// `1 March 2027, 18:00 UTC`, in this machine's time zone.
    pub(crate) fn in_words(&self) -> String {
        let time = Timestamp::from_second(self.last).map(|time| ZonedDateTime::new(time, TimeZone::system()));
        time.map_or(self.written.clone(), |time| time.strftime("%-d %B %Y, %H:%M %Z").to_string())
    }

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
        assert_eq!([last("1970-01-01T02:00+01:00"), last("1970-01-01 02:00[Europe/Paris]")], [Ok(3600), Ok(3600)]);
        assert!(["", "1/3/2027", "2027-02-30", "18:00", "tomorrow"].iter().all(|text| last(text).is_err()));
    }
}
