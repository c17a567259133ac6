//! The names and times of a zip's items, which each program that makes zips writes in its own way.

use std::fs::File;
use std::io::{self, BufReader};
use std::time::{Duration, SystemTime};

use zip::{ExtraField, ZipArchive};

use super::damaged;
use crate::support::text::{self, Result};

/// The name of each item in `zip`. One zip may hold names in UTF-8 beside names in the code page of its maker. The
/// latter are decoded as one text, since a single name is too short to tell its encoding by.
pub(super) fn zip_names(zip: &mut ZipArchive<BufReader<File>>) -> Result<Vec<String>> {
    let mut names = Vec::new();
    let mut legacy_indices = Vec::new();
    let mut legacy_bytes = Vec::new();
    for index in 0..zip.len() {
        let item = zip.by_index_raw(index).map_err(damaged)?;
        if item.name_raw().contains(&0) {
            return Err(damaged(io::Error::other(
                "the name of a file in it is not text",
            )));
        }
        if std::str::from_utf8(item.name_raw()).is_err() {
            legacy_indices.push(index);
            legacy_bytes.extend_from_slice(item.name_raw());
            legacy_bytes.push(0);
        }
        names.push(String::from_utf8_lossy(item.name_raw()).into_owned());
    }
    for (index, name) in legacy_indices
        .into_iter()
        .zip(text::decode(&legacy_bytes).split_terminator('\0'))
    {
        name.clone_into(&mut names[index]);
    }
    Ok(names)
}

/// The time that Info-ZIP's or NTFS's extra field gives a file of a zip.
pub(super) fn utc_time<'a>(fields: impl Iterator<Item = &'a ExtraField>) -> Option<SystemTime> {
    const NTFS_TICKS_PER_SECOND: u64 = 10_000_000;
    const SECONDS_FROM_1601_TO_1970: u64 = 11_644_473_600;
    for field in fields {
        let seconds = match field {
            ExtraField::ExtendedTimestamp(times) => times.mod_time().map(u64::from),
            ExtraField::Ntfs(times) => {
                (times.mtime() / NTFS_TICKS_PER_SECOND).checked_sub(SECONDS_FROM_1601_TO_1970)
            }
            _ => None,
        };
        if let Some(seconds) = seconds {
            return SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds));
        }
    }
    None
}

/// A zip's own time has no zone. Reading it as UTC keeps the cache the same whatever this machine's zone is.
pub(super) fn clock_as_utc(time: zip::DateTime) -> Option<SystemTime> {
    let [month, day, hour, minute, second] = [
        time.month(),
        time.day(),
        time.hour(),
        time.minute(),
        time.second(),
    ]
    .map(u8::cast_signed);
    let civil = jiff::civil::DateTime::new(
        time.year().cast_signed(),
        month,
        day,
        hour,
        minute,
        second,
        0,
    )
    .ok()?;
    jiff::tz::TimeZone::UTC
        .to_timestamp(civil)
        .ok()?
        .try_into()
        .ok()
}
