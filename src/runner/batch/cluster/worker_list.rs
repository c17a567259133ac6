//! What a coordinator knows of the workers, and whether any of them can still be expected to play a match.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Instant;

use super::link::LEASE;
use super::wire::Beat;
use crate::support::text::{count, join};

/// So many workers that vanish with a match, or so many wrong replays of it, and it is given up.
const MAX_MISHAPS: usize = 4;

#[derive(Default)]
pub(super) struct WorkerList {
    /// By id, with when each was last heard.
    workers: HashMap<u64, (Beat, Instant)>,
}

/// What has happened to a match that is in the queue.
#[derive(Default)]
pub(super) struct History {
    takers: BTreeSet<u64>,
    refusals: BTreeMap<u64, String>,
    /// Since when every worker has refused it.
    unwanted: Option<Instant>,
    pub(super) rejections: Vec<String>,
}

impl WorkerList {
    /// Notes a beat. Gives whether the worker is new.
    pub(super) fn hear(
        &mut self,
        beat: Beat,
        queued: &mut HashMap<String, History>,
        now: Instant,
    ) -> bool {
        for key in &beat.holds {
            if let Some(history) = queued.get_mut(key) {
                history.takers.insert(beat.id);
            }
        }
        if let Some((history, reason)) = beat
            .refusal
            .as_ref()
            .and_then(|(key, why)| Some((queued.get_mut(key)?, why)))
        {
            history
                .refusals
                .insert(beat.id, format!("{}: {reason}", beat.name));
        }
        self.workers.insert(beat.id, (beat, now)).is_none()
    }

    /// Forgets the workers that have fallen silent, and gives their names.
    pub(super) fn depart(&mut self, now: Instant) -> Vec<String> {
        self.workers
            .extract_if(|_, (_, heard)| now - *heard > LEASE)
            .map(|(_, (beat, _))| beat.name)
            .collect()
    }

    /// How many matches the workers can play at once.
    pub(super) fn jobs(&self) -> usize {
        self.workers
            .values()
            .map(|(beat, _)| beat.jobs.min(crate::support::pool::MAX_JOBS))
            .sum()
    }

    /// Whether there are workers, and none has anything to do.
    pub(super) fn idle(&self) -> bool {
        !self.workers.is_empty() && self.workers.values().all(|(beat, _)| beat.holds.is_empty())
    }

    /// Why the match `key` should be given up, if it should.
    pub(super) fn hopeless(
        &self,
        key: &str,
        history: &mut History,
        now: Instant,
    ) -> Option<String> {
        let refused = |id: &u64| history.refusals.contains_key(id);
        let unwanted = !self.workers.is_empty() && self.workers.keys().all(refused);
        history.unwanted = unwanted.then(|| history.unwanted.unwrap_or(now));
        let lost = history
            .takers
            .iter()
            .filter(|id| !self.workers.contains_key(id) && !refused(id))
            .count();
        if self
            .workers
            .values()
            .any(|(beat, _)| beat.holds.iter().any(|held| held == key))
        {
            None
        } else if history.rejections.len() >= MAX_MISHAPS {
            history.rejections.last().cloned()
        } else if lost >= MAX_MISHAPS {
            Some(format!(
                "{} stopped while playing it",
                count(lost, "worker")
            ))
        } else {
            // A worker that can play it may be just about to start.
            let reasons = |_| join(BTreeSet::from_iter(history.refusals.values()), "\n");
            history
                .unwanted
                .filter(|&since| now - since > LEASE)
                .map(reasons)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn beat(id: u64, holds: bool, refuses: bool) -> Beat {
        let holds = holds.then(|| "key".to_owned()).into_iter().collect();
        Beat {
            id,
            name: format!("w{id}"),
            jobs: 1,
            holds,
            refusal: refuses.then(|| ("key".into(), "no java".into())),
        }
    }

    /// The verdict on one match after each round of beats, with more than a lease between the rounds.
    fn verdicts(rounds: &[&[Beat]]) -> Vec<Option<String>> {
        let (mut worker_list, mut now) = (WorkerList::default(), Instant::now());
        let mut queued = HashMap::from([("key".to_owned(), History::default())]);
        let mut judge = |beats: &[Beat]| {
            now += 2 * LEASE;
            beats
                .iter()
                .for_each(|beat| _ = worker_list.hear(beat.clone(), &mut queued, now));
            worker_list.depart(now);
            worker_list.hopeless("key", queued.get_mut("key").unwrap(), now)
        };
        rounds.iter().map(|beats| judge(beats)).collect()
    }

    #[test]
    fn a_match_waits_for_a_busy_worker_however_often_another_refuses_it() {
        let (both, one) = (
            [beat(1, false, true), beat(2, false, false)],
            [beat(1, false, true)],
        );
        assert_eq!(
            verdicts(&[&both, &both, &both, &one, &one]),
            [None, None, None, None, Some("w1: no java".into())]
        );
    }

    #[test]
    fn a_match_that_brings_down_every_worker_is_given_up() {
        let takers = [1, 2, 3, 4].map(|id| beat(id, true, false));
        assert_eq!(
            verdicts(&[&takers, &[]]),
            [None, Some("4 workers stopped while playing it".into())]
        );
    }
}
