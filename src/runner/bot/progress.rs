//! Which builds this process is running, so that the command line can show a long one.

use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use crate::support::pool::lock;

/// The oldest first. A thread runs one build at a time.
static BUILDS: Mutex<Vec<(ThreadId, RunningBuild)>> = Mutex::new(Vec::new());

#[derive(Clone)]
pub(crate) struct RunningBuild {
    pub(crate) bot: String,
    /// The compiler or build tool.
    pub(crate) tool: String,
    began: Instant,
}

impl RunningBuild {
    /// The build that has been running for longest.
    pub(crate) fn oldest() -> Option<RunningBuild> {
        lock(&BUILDS).first().map(|(_, build)| build.clone())
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }
}

/// Lists this thread's build as running until it is dropped.
pub(super) struct Announcement(ThreadId);

impl Announcement {
    pub(super) fn new(bot: &str, tool: &str) -> Announcement {
        let thread = thread::current().id();
        let build = RunningBuild {
            bot: bot.to_owned(),
            tool: tool.to_owned(),
            began: Instant::now(),
        };
        lock(&BUILDS).push((thread, build));
        Announcement(thread)
    }
}

impl Drop for Announcement {
    fn drop(&mut self) {
        lock(&BUILDS).retain(|(thread, _)| *thread != self.0);
    }
}
