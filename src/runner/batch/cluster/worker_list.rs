//! What a coordinator knows of the workers, and whether any of them can still be expected to play a match.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Instant;

use super::link::LEASE;
use super::wire::Heartbeat;
use crate::support::text::{count, join};

/// So many workers that vanish with a match, or so many wrong replays of it, and it is given up.
const MAX_FAILURES: usize = 4;

#[derive(Default)]
pub(super) struct WorkerList {
    /// Each worker's last heartbeat and when it came, by the worker's id.
    workers: HashMap<u64, (Heartbeat, Instant)>,
}

/// What has happened to a match that is in the queue.
#[derive(Default)]
pub(super) struct MatchHistory {
    /// The ids of the workers that have taken it.
    takers: BTreeSet<u64>,
    /// Why each worker handed it back, by the worker's id.
    refusals: BTreeMap<u64, String>,
    /// Since when every worker has refused it.
    refused_since: Option<Instant>,
    /// What was wrong with each replay that was refused.
    pub(super) rejections: Vec<String>,
}

impl WorkerList {
    /// Notes a heartbeat. Returns whether the worker is new.
    pub(super) fn record_heartbeat(
        &mut self,
        beat: Heartbeat,
        queued: &mut HashMap<String, MatchHistory>,
        now: Instant,
    ) -> bool {
        for key in &beat.holds {
            if let Some(history) = queued.get_mut(key) {
                history.takers.insert(beat.id);
            }
        }
        if let Some((key, reason)) = &beat.refusal
            && let Some(history) = queued.get_mut(key)
        {
            history
                .refusals
                .insert(beat.id, format!("{}: {reason}", beat.name));
        }
        self.workers.insert(beat.id, (beat, now)).is_none()
    }

    /// Forgets the workers that have fallen silent, and gives their names.
    pub(super) fn remove_silent(&mut self, now: Instant) -> Vec<String> {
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
    pub(super) fn is_idle(&self) -> bool {
        !self.workers.is_empty() && self.workers.values().all(|(beat, _)| beat.holds.is_empty())
    }

    /// Why the match `key` should be given up, if it should.
    pub(super) fn reason_to_give_up(
        &self,
        key: &str,
        history: &mut MatchHistory,
        now: Instant,
    ) -> Option<String> {
        let refused = |id: &u64| history.refusals.contains_key(id);
        if !self.workers.is_empty() && self.workers.keys().all(refused) {
            history.refused_since.get_or_insert(now);
        } else {
            history.refused_since = None;
        }

        let is_being_played = self
            .workers
            .values()
            .any(|(beat, _)| beat.holds.iter().any(|held| held == key));
        if is_being_played {
            return None;
        }
        if history.rejections.len() >= MAX_FAILURES {
            return history.rejections.last().cloned();
        }
        let vanished = history
            .takers
            .iter()
            .filter(|id| !self.workers.contains_key(id) && !refused(id))
            .count();
        if vanished >= MAX_FAILURES {
            return Some(format!(
                "{} stopped while playing it",
                count(vanished, "worker")
            ));
        }
        // A worker that can play it may be just about to start.
        if now - history.refused_since? <= LEASE {
            return None;
        }
        let reasons: BTreeSet<&String> = history.refusals.values().collect();
        Some(join(reasons, "\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn beat(id: u64, holds: bool, refuses: bool) -> Heartbeat {
        let holds = if holds {
            vec!["key".to_owned()]
        } else {
            Vec::new()
        };
        Heartbeat {
            id,
            name: format!("w{id}"),
            jobs: 1,
            holds,
            refusal: if refuses {
                Some(("key".into(), "no java".into()))
            } else {
                None
            },
        }
    }

    /// The verdict on one match after each round of beats, with more than a lease between the rounds.
    fn verdicts(rounds: &[&[Heartbeat]]) -> Vec<Option<String>> {
        let mut worker_list = WorkerList::default();
        let mut now = Instant::now();
        let mut queued = HashMap::from([("key".to_owned(), MatchHistory::default())]);
        let mut verdicts = Vec::new();
        for &beats in rounds {
            now += 2 * LEASE;
            for beat in beats {
                worker_list.record_heartbeat(beat.clone(), &mut queued, now);
            }
            worker_list.remove_silent(now);
            verdicts.push(worker_list.reason_to_give_up(
                "key",
                queued.get_mut("key").unwrap(),
                now,
            ));
        }
        verdicts
    }

    #[test]
    fn a_match_waits_for_a_busy_worker_however_often_another_refuses_it() {
        let both = [beat(1, false, true), beat(2, false, false)];
        let one = [beat(1, false, true)];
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
