//! The lines that a warm host writes. A bot may have written them too, so they decide nothing about its limits.

use crate::support::text::shorten;

const LONGEST_REASON: usize = 160;

/// What a warm host has said about itself and about the current call.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct HostReport {
    /// From `ready N`: the number of processes that it has during a call.
    pub(super) ready: Option<usize>,
    /// From `cold REASON`: why the bot must run cold from now on.
    pub(super) cold: Option<String>,
    /// From any other line: the call's exit status, or minus its signal.
    pub(super) status: Option<i32>,
}

impl HostReport {
    /// What the whole lines of `bytes` say.
    pub(super) fn read(bytes: &[u8]) -> HostReport {
        let mut report = HostReport::default();
        let text = String::from_utf8_lossy(bytes);
        let whole_lines = text
            .split_inclusive('\n')
            .filter_map(|line| line.strip_suffix('\n'));
        for line in whole_lines {
            match line.split_once(' ') {
                Some(("ready", processes)) => report.ready = processes.parse().ok(),
                Some(("cold", reason)) => {
                    report.cold = Some(shorten(reason, LONGEST_REASON).into_owned());
                }
                _ => report.status = Some(line.parse::<i16>().map_or(1, i32::from)),
            }
        }
        report
    }

    /// Whether the host has got ready, or has finished a call.
    pub(super) fn is_answer(&self) -> bool {
        self.ready.is_some() || self.status.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_or_half_a_line_does_not_end_a_call() {
        assert!(!HostReport::read(b"cold it starts threads\n-").is_answer());
        let report = HostReport::read(b"cold it starts threads\n-9\n");
        assert_eq!(
            (report.cold.as_deref(), report.status),
            (Some("it starts threads"), Some(-9))
        );
        assert_eq!(HostReport::read(b"\xff 99999999999\n").status, Some(1));
    }
}
