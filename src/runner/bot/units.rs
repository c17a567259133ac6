//! Reads and writes times and sizes with their units, such as `500ms` and `256M`.

use std::time::Duration;

use crate::engine::spec::Limits;

pub(super) const MIB: u64 = 1024 * 1024;

/// Reads a time limit, such as `500ms` or `1.5s`.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    let units = [
        ("ms", 1e3),
        ("s", 1e6),
        ("sec", 1e6),
        ("m", 60e6),
        ("min", 60e6),
    ];
    match parse_quantity(text, &units).map(Duration::from_micros) {
        None => Err("write a number and its unit, as in 500ms or 2s".to_owned()),
        Some(time) if (Limits::MIN.time..=Limits::MAX.time).contains(&time) => Ok(time),
        Some(_) => Err("a time limit is from 1ms to 60min".to_owned()),
    }
}

/// Reads an amount of memory, such as `256M` or `1.5GB`, into bytes.
pub(crate) fn parse_size(text: &str) -> Result<u64, String> {
    match parse_bytes(text)? {
        bytes if (Limits::MIN.memory..=Limits::MAX.memory).contains(&bytes) => Ok(bytes),
        _ => Err("a memory limit is from 16M to 1024G".to_owned()),
    }
}

/// Reads the size of a file or a folder, such as `64K` or `1G`, into bytes.
pub(crate) fn parse_disk_size(text: &str) -> Result<u64, String> {
    match parse_bytes(text)? {
        bytes if (1 << 10..=1 << 40).contains(&bytes) => Ok(bytes),
        _ => Err("a size is from 1K to 1024G".to_owned()),
    }
}

/// `bytes` in the largest unit that leaves a whole number, as in `32 MiB`.
pub(crate) fn size_in_words(bytes: u64) -> String {
    let units = [(1 << 30, "GiB"), (1 << 20, "MiB")];
    let (size, unit) = units
        .into_iter()
        .find(|(size, _)| bytes.is_multiple_of(*size))
        .unwrap_or((1 << 10, "KiB"));
    format!("{} {unit}", bytes / size)
}

/// Reads a size into bytes. Every unit is a power of 1024.
fn parse_bytes(text: &str) -> Result<u64, String> {
    let kib = 1024.0;
    let mib = 1024.0 * kib;
    let gib = 1024.0 * mib;
    let units = [
        [("k", kib), ("kb", kib), ("kib", kib)],
        [("m", mib), ("mb", mib), ("mib", mib)],
        [("g", gib), ("gb", gib), ("gib", gib)],
    ];
    parse_quantity(text, units.as_flattened())
        .ok_or_else(|| "write a number and its unit, as in 256M or 2G".to_owned())
}

/// Reads a number and one of `units`, and multiplies the number by what that unit stands for.
fn parse_quantity(text: &str, units: &[(&str, f64)]) -> Option<u64> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let (_, scale) = units
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(unit.trim()))?;
    Some((number.parse::<f64>().ok()? * scale).round() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_are_read_with_their_units() {
        assert_eq!(parse_duration("500ms"), Ok(Duration::from_millis(500)));
        assert_eq!(parse_duration(" 1.5 S"), Ok(Duration::from_millis(1500)));
        assert_eq!(
            (parse_size("256M"), parse_size("1.5 GiB")),
            (Ok(256 * MIB), Ok(1536 * MIB))
        );
    }

    #[test]
    fn a_bare_or_absurd_number_is_refused() {
        for text in [
            "",
            "500",
            "ms",
            "-1s",
            "0ms",
            "1e9s",
            "1.2.3s",
            "99999999999999999999999s",
            "½s",
        ] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
        for text in ["512", "1M", "9999G", "lots"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
