//! How a tournament tells what it is doing.

/// Receives news of how a run is going, from any thread.
pub(crate) trait Progress: Sync {
    /// `task` begins, and has `total` steps.
    fn begin(&self, task: Task, total: usize);
    /// One step of the current task is done.
    fn step(&self);
    /// Something has happened that the organiser should be told.
    fn notice(&self, notice: Notice<'_>);
}

/// A part of a run that has a progress bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    Admitting,
    Playing,
    Publishing,
}

/// Something to tell the organiser. Its names and texts come from the entries, so escape them before printing.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Notice<'a> {
    SetAside {
        name: &'a str,
        reason: &'a str,
    },
    KeepsEarlierVersion {
        name: &'a str,
        reason: &'a str,
    },
    Joins(&'a str),
    Changed(&'a str),
    Withdrawn(&'a str),
    /// A counted match had no replay, and was played again to get one.
    ReplayGone {
        number: super::ids::MatchId,
        is_restored: bool,
    },
    /// The first matches are about to be played. In a series or a bracket, their results may call for more.
    Starting {
        bots: usize,
        matches: usize,
        more_may_follow: bool,
        place: &'a str,
    },
    /// Something about the entries, the machine or a cluster, as a sentence.
    Remark(&'a str),
}

/// A [`Progress`] that ignores everything.
pub(crate) struct Silent;

impl Progress for Silent {
    fn begin(&self, _: Task, _: usize) {}
    fn step(&self) {}
    fn notice(&self, _: Notice<'_>) {}
}
