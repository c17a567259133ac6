//! Whether a bot fails because it wants the network, as the bots of contests that are played over HTTP do.

use super::{Finding, Severity, Subject};
use crate::support::text::shorten;

const PROBLEM: &str = "it wants the network, which no bot has";
const ADVICE: &str = "A bot is no server, and can call none. It is started anew for each command: it reads the files `map` \
                      and `stats` in its working folder, prints one command, and exits.";

/// What the system says when a socket is refused, in any language.
const SIGNS: [&str; 4] = [
    "Network is unreachable",
    "failure in name resolution",
    "socket: Operation not permitted",
    "socket: operation not permitted",
];
/// A refusal that does not say of what.
const REFUSAL: &str = "Operation not permitted";

/// The finding for a bot whose `output` shows that it was refused the network.
pub(super) fn refused(output: &str, subject: &Subject<'_>) -> Option<Finding> {
    let languages = &subject.running.languages;
    let is_named = SIGNS.iter().any(|sign| output.contains(sign))
        || languages.shows_mistake("network", output);
    if is_named || (output.contains(REFUSAL) && subject.submission.network_use(languages).is_some())
    {
        return Some(Finding::error("forbidden", PROBLEM, ADVICE));
    }
    None
}

/// A warning for a bot that cannot play and whose source uses the network, unless its `findings` already say so. It may
/// have failed before it came that far, for lack of its web framework, or be waiting for a request outside the sandbox.
pub(super) fn suspected(findings: &[Finding], subject: &Subject<'_>) -> Option<Finding> {
    let has_failed = findings
        .iter()
        .any(|finding| finding.severity == Severity::Error);
    if !has_failed || findings.iter().any(|finding| finding.problem == PROBLEM) {
        return None;
    }
    let (file, words) = subject.submission.network_use(&subject.running.languages)?;
    let problem = format!(
        "it seems to want the network, which no bot has: {file} has `{}`",
        shorten(&words, 60)
    );
    Some(Finding::new(
        Severity::Warning,
        "uses_network",
        problem.replace('\n', " "),
        ADVICE,
    ))
}
