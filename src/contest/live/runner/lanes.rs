//! Sharing the machine between quick bots and slow ones.
//!
//! Each bot is in a lane, by how long its calls take, and a match is in the lane of its slowest bot. Beside the places that
//! all matches share, each lane has some of its own. So a match never waits for one that takes many times as long.

/// The longest mean call of each lane but the last, in microseconds.
const BOUNDS: [u64; 4] = [25_000, 100_000, 400_000, 1_600_000];
pub(super) const LANES: usize = BOUNDS.len() + 1;

/// From 0, for the quickest.
pub(super) type Lane = usize;

/// The lane of a bot whose mean call takes so many microseconds.
pub(super) fn lane_of(pace_us: u64) -> Lane {
    BOUNDS.partition_point(|&bound| bound < pace_us)
}

/// How many tasks may run at once.
#[derive(Clone, Copy)]
pub(super) struct Places {
    shared: usize,
    for_each_lane: usize,
}

impl Places {
    pub(super) fn on_this_machine(jobs: usize) -> Places {
        Places {
            shared: jobs,
            for_each_lane: jobs.div_ceil(2),
        }
    }

    /// On a cluster a task is many matches, and the workers share themselves out.
    pub(super) fn on_a_cluster() -> Places {
        Places {
            shared: 0,
            for_each_lane: 1,
        }
    }

    /// For each lane, whether a task may start in it beside those that are `running` in these lanes.
    pub(super) fn free_lanes(self, running: impl Iterator<Item = Lane>) -> [bool; LANES] {
        let mut taken = [0; LANES];
        for lane in running {
            taken[lane] += 1;
        }
        let all: usize = taken.iter().sum();
        // A match that turns out to be slow changes its lane and frees a place, which must not go on for ever.
        let is_full = all >= 2 * (self.shared + LANES * self.for_each_lane);
        taken.map(|own| !is_full && (all < self.shared || own < self.for_each_lane))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_matches_in_every_shared_place_leave_room_for_a_quick_one() {
        let places = Places::on_this_machine(2);
        let slow = lane_of(3_000_000);
        let quick = lane_of(2_000);
        let free = places.free_lanes([slow, slow].into_iter());
        assert!(free[quick] && !free[slow]);
        assert!(!places.free_lanes([slow, slow, quick].into_iter())[quick]);
        assert!(places.free_lanes([quick].into_iter())[quick]);
    }

    #[test]
    fn matches_that_keep_turning_out_slow_are_bounded() {
        let places = Places::on_this_machine(2);
        let most = (0..100)
            .find(|&running| !places.free_lanes(std::iter::repeat_n(LANES - 1, running))[0]);
        assert_eq!(most, Some(14));
    }
}
