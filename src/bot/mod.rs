//! An external bot: its folder, language, build and working copy.
//!
//! A [`Submission`] is a bot as it was handed in: found, read and hashed. A [`Bot`] is one that is built and ready to
//! run. A [`Process`] is a bot at work in one match.

mod build;
mod cache;
mod compile;
mod contents;
mod manifest;
mod placeholders;
mod process;
mod recipe;
mod running;
mod runtime;
mod shape;
mod spare;
mod submission;
#[cfg(all(test, unix))]
mod tests;

use std::path::Path;

pub(crate) use cache::root as cache_folder;
pub(crate) use manifest::LONGEST_NAME;
pub(crate) use process::{Files, Process};
pub(crate) use running::{Running, parse_duration, parse_size};
pub(crate) use runtime::{locate, program_of};
pub(crate) use shape::{Holding, archive, stem_of};
pub(crate) use submission::{Submission, name_at};

use crate::sandbox::TEMPORARY_MARK;
use crate::text::{Result, Source};
use contents::Contents;
use runtime::Invocation;
use spare::Spares;

pub(crate) struct Bot {
    submission: Submission,
    /// What a working copy starts as: the bot's files, and whatever its build made.
    template: Contents,
    run: Invocation,
    /// Whether some of its source is not as it was handed in.
    is_mended: bool,
    spares: Spares,
}

impl Bot {
    /// Finds and builds the bot that `spec` names: a path, or `starter:NAME`.
    pub(crate) fn load(spec: &str, running: &Running) -> Result<Bot> {
        Submission::find(spec, &running.languages)?.build(running)
    }

    pub(crate) fn submission(&self) -> &Submission {
        &self.submission
    }

    pub(crate) fn name(&self) -> &str {
        self.submission.name()
    }

    pub(crate) fn sha256(&self) -> &str {
        self.submission.sha256()
    }

    pub(crate) fn manifest(&self) -> Option<&Source> {
        self.submission.manifest()
    }

    /// A working copy for one match. Dropping it ends every process and removes the copy.
    pub(crate) fn start(&self, running: &Running) -> Result<Process> {
        Process::start(self, running).map_err(|error| error.within(self.name()))
    }

    /// Copies what a working copy starts as into the folder `to`.
    pub(crate) fn unpack(&self, to: &Path) -> Result<()> {
        self.template.copy_to(to)
    }

    /// The command of a call, to be run in a working copy. A resident bot takes its EP on standard input instead.
    pub(crate) fn command(&self, ep: u32) -> Vec<String> {
        let ep = (!self.submission.is_resident()).then(|| ep.to_string());
        self.run.arguments.iter().map(|word| word.replace(TEMPORARY_MARK, "/tmp")).chain(ep).collect()
    }

    /// The variables that its language sets, for a call that is made by hand.
    pub(crate) fn variables(&self) -> Vec<(String, String)> {
        self.run
            .runtime_variables()
            .map(|(name, value)| (name.clone(), value.replace(TEMPORARY_MARK, "/tmp")))
            .collect()
    }
}
