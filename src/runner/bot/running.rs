//! How bots are run: their limits and their sandbox.

use std::path::PathBuf;
use std::time::Duration;

use crate::engine::game::MatchSpec;
use crate::engine::protocol::OUTPUT_LIMIT;
use crate::engine::referee::Header;
use crate::engine::spec::Limits;
use crate::runner::language::Languages;
use crate::sandbox::{Confinement, Mode, Quotas};
use crate::support::text::Result;

pub(super) const MIB: u64 = 1024 * 1024;

#[derive(Clone, Debug)]
pub(crate) struct Running {
    pub(crate) limits: Limits,
    pub(crate) sandbox: Mode,
    /// Whether every runtime starts anew for each call.
    pub(crate) cold: bool,
    /// Whether a bot works in its own folder, and not in a copy.
    pub(crate) in_place: bool,
    pub(crate) languages: Languages,
    /// The `scriptbot` binary, whose hidden subcommand keeps the sandbox.
    pub(crate) helper: PathBuf,
}

impl Default for Running {
    fn default() -> Running {
        // On Linux this name holds even if the binary is replaced during a long tournament.
        let own = if cfg!(target_os = "linux") {
            Ok("/proc/self/exe".into())
        } else {
            std::env::current_exe()
        };
        Running {
            limits: Limits::default(),
            sandbox: Mode::Auto,
            cold: false,
            in_place: false,
            languages: Languages::default(),
            helper: own.unwrap_or_default(),
        }
    }
}

impl Running {
    /// The guards that bots get. The system is probed once.
    pub(crate) fn confinement(&self) -> Result<Confinement> {
        Confinement::choose(self.sandbox, &self.helper)
    }

    /// The header of the match of `spec`. The sandbox is probed only if an external bot plays.
    pub(crate) fn header(&self, spec: MatchSpec) -> Result<Header> {
        let is_external = spec.players.iter().any(|player| player.sha256.is_some());
        let sandbox = if is_external {
            Some(self.confinement()?.name().to_owned())
        } else {
            None
        };
        Ok(Header {
            sandbox,
            ..Header::new(spec)
        })
    }

    /// All that a sandbox holds a call to.
    pub(crate) fn quotas(&self) -> Quotas {
        Quotas {
            cpu: self.limits.time,
            clock: 3 * self.limits.time + Duration::from_secs(1),
            output: OUTPUT_LIMIT,
            memory: self.limits.memory,
            disk: 64 * MIB,
            tasks: 128,
        }
    }
}

/// Reads a time limit, such as `500ms` or `1.5s`.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    let units = [
        ("ms", 1e3),
        ("s", 1e6),
        ("sec", 1e6),
        ("m", 60e6),
        ("min", 60e6),
    ];
    match quantity(text, &units).map(Duration::from_micros) {
        None => Err("write a number and its unit, as in 500ms or 2s".to_owned()),
        Some(time) if (Limits::LEAST.time..=Limits::MOST.time).contains(&time) => Ok(time),
        Some(_) => Err("a time limit is from 1ms to 60min".to_owned()),
    }
}

/// Reads an amount of memory, such as `256M` or `1.5GB`, into bytes.
pub(crate) fn parse_size(text: &str) -> Result<u64, String> {
    match bytes(text)? {
        bytes if (Limits::LEAST.memory..=Limits::MOST.memory).contains(&bytes) => Ok(bytes),
        _ => Err("a memory limit is from 16M to 1024G".to_owned()),
    }
}

/// Reads the size of a file or a folder, such as `64K` or `1G`, into bytes.
pub(crate) fn parse_disk_size(text: &str) -> Result<u64, String> {
    match bytes(text)? {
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

/// Every unit is a power of 1024.
fn bytes(text: &str) -> Result<u64, String> {
    let kib = 1024.0;
    let mib = 1024.0 * kib;
    let gib = 1024.0 * mib;
    let units = [
        [("k", kib), ("kb", kib), ("kib", kib)],
        [("m", mib), ("mb", mib), ("mib", mib)],
        [("g", gib), ("gb", gib), ("gib", gib)],
    ];
    quantity(text, units.as_flattened())
        .ok_or_else(|| "write a number and its unit, as in 256M or 2G".to_owned())
}

fn quantity(text: &str, units: &[(&str, f64)]) -> Option<u64> {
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
