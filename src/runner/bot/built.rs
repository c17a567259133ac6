//! A bot that is built and ready to run.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::contents::Contents;
use super::invocation::Invocation;
use super::params::param_variable;
use super::spare::SpareCopies;
use super::submission::Submission;
use crate::engine::spec::Params;
use crate::sandbox::{CallStyle, TEMPORARY_MARK};
use crate::support::pool::lock;
use crate::support::text::Result;

/// A submission with its build.
#[derive(derive_more::Deref)]
pub(crate) struct Bot {
    #[deref]
    pub(super) submission: Submission,
    /// The build, which is replaced if the cache loses it. The same bot under other parameters shares it.
    pub(super) build: Arc<Mutex<Arc<BuiltFiles>>>,
}

/// What a build gave: the files of a working copy, and the command that runs in it.
pub(crate) struct BuiltFiles {
    /// What a working copy starts as: the bot's files, and whatever its build made.
    pub(super) template: Contents,
    pub(super) run: Invocation,
    pub(super) style: CallStyle,
    /// Whether some of its source is not as it was handed in.
    pub(super) is_mended: bool,
    /// The file that it was built by, such as a Makefile.
    pub(super) project_file: Option<String>,
    pub(super) spares: SpareCopies,
}

impl Bot {
    /// The build as it is now.
    pub(crate) fn build(&self) -> Arc<BuiltFiles> {
        Arc::clone(&lock(&self.build))
    }

    /// The same build, with these values for its parameters.
    pub(crate) fn with_params(&self, params: &Params) -> Result<Bot> {
        Ok(Bot {
            submission: self.submission.clone().with_params(params)?,
            build: Arc::clone(&self.build),
        })
    }

    /// The file that it was built by, such as a Makefile.
    pub(crate) fn project_file(&self) -> Option<String> {
        self.build().project_file.clone()
    }

    /// The same build, started with a standard input on which nothing arrives, and which stays open for `time`. If it
    /// reads from there, it waits. `None` on a system that has no shell to start it so.
    pub(crate) fn with_silent_input(&self, time: Duration) -> Option<Bot> {
        const SHELL: &str = "/bin/sh";
        if !Path::new(SHELL).exists() {
            return None;
        }
        // The shell would wait for `sleep` as well, so it is ended when the bot ends.
        let script = format!("sleep {} | {{ \"$@\"; kill -9 $$; }}", time.as_secs());
        let build = self.build();
        let mut run = build.run.clone();
        run.arguments
            .splice(0..0, [SHELL, "-c", &script, "sh"].map(str::to_owned));
        let build = BuiltFiles {
            template: build.template.clone(),
            run,
            style: CallStyle::Fresh,
            is_mended: build.is_mended,
            project_file: build.project_file.clone(),
            spares: SpareCopies::default(),
        };
        Some(Bot {
            submission: self.submission.clone(),
            build: Arc::new(Mutex::new(Arc::new(build))),
        })
    }

    /// The variables that hold its parameters.
    pub(super) fn param_variables(&self) -> impl Iterator<Item = (String, String)> {
        self.submission
            .params()
            .iter()
            .map(|(name, value)| (param_variable(name), value.clone()))
    }

    /// Copies what a working copy starts as into the folder `to`.
    pub(crate) fn unpack(&self, to: &Path) -> Result<()> {
        self.build().template.copy_to(to)
    }

    /// The command of a call, to be run in a working copy. A resident bot takes its EP on standard input instead.
    pub(crate) fn command(&self, ep: u32) -> Vec<String> {
        let build = self.build();
        let mut command: Vec<String> = build
            .run
            .arguments
            .iter()
            .map(|word| word.replace(TEMPORARY_MARK, "/tmp"))
            .collect();
        if !self.submission.is_resident() {
            command.push(ep.to_string());
        }
        command
    }

    /// The variables that its language and its parameters set, for a call that is made by hand.
    pub(crate) fn variables(&self) -> Vec<(String, String)> {
        let mut variables = Vec::new();
        for (name, value) in self.build().run.runtime_variables() {
            variables.push((name.clone(), value.replace(TEMPORARY_MARK, "/tmp")));
        }
        variables.extend(self.param_variables());
        variables
    }
}
