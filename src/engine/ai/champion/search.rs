//! Three turns deep: the champion's, the best attack of each rival on it, and its answer.

use std::cell::Cell;
use std::cmp::Reverse;

use super::position::{Fight, MAX_FIGHTERS, ME, Position};
use super::turns::{self, Scope};

/// The positions after which a search looks deeply at no more turns. It is not a time, so play is repeatable.
const BUDGET: u32 = 30_000;
/// The most turns that it looks at deeply.
const WIDTH: usize = 6;
/// The share of what a second turn would gain that it counts on near the end.
const FOLLOW_UP: f32 = 0.1;
/// How far it expects a rival to make the attack that hurts it most.
const HEED: f32 = 0.85;
/// How far it expects one to attack when every attack is a mistake.
const BAIT: f32 = 0.05;
/// The chance that another rival finishes off what the first has begun.
const FINISHES: f32 = 0.6;

/// A turn that the champion could play now.
pub(super) struct CandidateTurn<P> {
    pub(super) position: Position,
    pub(super) play: P,
    /// What the cell that it ends on is worth beyond the search's horizon, 1 being neutral.
    pub(super) lure: f32,
    pub(super) worth: f32,
}

/// How a turn ends. One of a higher rank is played whatever the search makes of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// Some rival can kill it in one turn.
    Open,
    Safe,
    /// Safe, with a rival dead.
    Kill,
}

pub(super) struct TurnSearch<'a> {
    fight: &'a Fight<'a>,
    /// The rivals that are alive before the turn.
    rivals: usize,
    positions: Cell<u32>,
}

impl<'a> TurnSearch<'a> {
    pub(super) fn new(fight: &'a Fight<'a>, rivals: usize) -> TurnSearch<'a> {
        TurnSearch {
            fight,
            rivals,
            positions: Cell::new(0),
        }
    }

    /// Of the `lines` that are `playable`, the most promising few of the highest rank, searched and best first.
    pub(super) fn best<P>(
        &self,
        lines: Vec<CandidateTurn<P>>,
        playable: impl Fn(&P) -> bool,
    ) -> (Rank, Vec<CandidateTurn<P>>) {
        self.positions
            .set(self.positions.get() + lines.len() as u32);
        // The bits of a float that is not negative sort as it does.
        let mut order: Vec<usize> = (0..lines.len()).collect();
        order.sort_by_cached_key(|&index| Reverse(lines[index].worth.to_bits()));
        for rank in [Rank::Kill, Rank::Safe, Rank::Open] {
            let (mut kinds, mut chosen) = (Vec::new(), Vec::new());
            for &index in order
                .iter()
                .filter(|&&index| rank != Rank::Kill || self.has_killed(&lines[index].position))
            {
                let (line, kind) = (&lines[index], self.kind(&lines[index].position));
                if kinds.contains(&kind)
                    || (rank != Rank::Open && !self.is_safe(&line.position))
                    || !playable(&line.play)
                {
                    continue;
                }
                kinds.push(kind);
                chosen.push((index, self.deepen(&line.position) * line.lure));
                if chosen.len() >= WIDTH || self.positions.get() > BUDGET {
                    break;
                }
            }
            if !chosen.is_empty() {
                let mut lines: Vec<Option<CandidateTurn<P>>> =
                    lines.into_iter().map(Some).collect();
                chosen.sort_by(|a, b| b.1.total_cmp(&a.1));
                let searched = chosen.into_iter().filter_map(|(index, worth)| {
                    Some(CandidateTurn {
                        worth,
                        ..lines[index].take()?
                    })
                });
                return (rank, searched.collect());
            }
        }
        (Rank::Open, Vec::new())
    }

    /// Equal for turns that are much alike, so that the few that are searched differ: they deal the same damage and
    /// end as far from the nearest rival, or out of reach of all. In a closing arena they also leave the champion and
    /// its rivals as far from the middle.
    fn kind(&self, position: &Position) -> (u32, u32, Option<(u32, u32)>) {
        let fight = self.fight;
        let far = fight.rivals(position).map(|rival| {
            let reach =
                fight.fighters[rival].ep(position[rival].hp) / fight.fighters[rival].move_cost;
            Some(fight.board.distance(position[rival].at, position[ME].at))
                .filter(|&far| far <= reach)
        });
        let ring = |who: usize| fight.board.inward(position[who].at);
        let rings = fight
            .board
            .closes_within(0)
            .then(|| (ring(ME), fight.rivals(position).map(ring).sum()));
        (
            position[ME].dealt as u32,
            far.flatten().min().unwrap_or(0),
            rings,
        )
    }

    fn has_killed(&self, position: &Position) -> bool {
        self.fight.rivals(position).count() < self.rivals
    }

    /// Whether it would more likely than not outlast the worst that any one rival can do in a turn.
    fn is_safe(&self, position: &Position) -> bool {
        let fight = self.fight;
        let outlasts = |rival: usize| {
            let mut least = 1.0_f32;
            self.play(position, rival, Scope::Onslaughts, &mut |end| {
                least = least.min(end[ME].life)
            });
            least > 0.5
        };
        fight.settled(position).is_alive()
            && fight
                .rivals(position)
                .filter(|&rival| self.is_near(position, rival))
                .all(outlasts)
    }

    /// False if `rival` cannot touch the champion in its next turn.
    fn is_near(&self, position: &Position, rival: usize) -> bool {
        let (fight, body) = (self.fight, &position[rival]);
        let fighter = &fight.fighters[rival];
        let reach = fighter.ep(body.hp) / fighter.move_cost.min(fighter.push_cost);
        fight.plays_again(body) && fight.board.distance(body.at, position[ME].at) <= reach + 1
    }

    /// Hands `visit` the end of each turn that `who` can play next.
    fn play(
        &self,
        position: &Position,
        who: usize,
        scope: Scope,
        visit: &mut dyn FnMut(&Position),
    ) {
        let mut start = *position;
        let ep = self.fight.begin(&mut start, who);
        turns::list(
            self.fight,
            &start,
            (who, ep, self.fight.calls),
            scope,
            &mut |end, _| {
                self.positions.set(self.positions.get() + 1);
                visit(end);
            },
        );
    }

    /// The worth of a position after the champion's turn. Each rival scales it by what its best attack would do, though
    /// not in full, since rivals have each other to think of.
    fn deepen(&self, position: &Position) -> f32 {
        let (fight, mut position) = (self.fight, *position);
        position[ME] = fight.settled(&position);
        for monster in fight.players..fight.fighters.len() {
            let Some(threat) = fight.threat(&position, monster, ME) else {
                continue;
            };
            let life = position[monster].life;
            position[ME].life *= 1.0 - life * threat.kill;
            position[ME].hp = (position[ME].hp - life * threat.damage).max(1.0);
        }
        let calm = fight.outlook(&position, &position[ME], &[0.0; MAX_FIGHTERS]);
        if !position[ME].is_alive() || fight.rivals(&position).next().is_none() {
            return calm;
        }
        let is_late = position[ME].next + 2 > fight.rounds || fight.board.closes_within(0);
        let unhindered = if is_late {
            calm + FOLLOW_UP * (self.answer(&position) - calm)
        } else {
            calm
        };
        let attacks = fight
            .rivals(&position)
            .filter(|&rival| self.is_near(&position, rival));
        attacks.fold(unhindered, |worth, rival| {
            let Some(ratio) = self
                .attack(&position, rival)
                .map(|after| after / unhindered)
            else {
                return worth;
            };
            let heed = if ratio < 1.0 { HEED } else { BAIT };
            worth * (1.0 + position[rival].life * heed * (ratio.min(2.0) - 1.0))
        })
    }

    /// The worth of a position after the attack by `rival` that is worst for the champion, if it has any. Three are
    /// tried: the hardest, and the two that look best for doing harm and getting away.
    fn attack(&self, position: &Position, rival: usize) -> Option<f32> {
        let (fight, me) = (self.fight, position[ME]);
        let mut picks: [Option<(f32, Position)>; 3] = [None; 3];
        self.play(position, rival, Scope::Attacks, &mut |end| {
            let harm = me.hp - end[ME].life * end[ME].hp;
            let answer = fight
                .threat(end, ME, rival)
                .filter(|_| end[ME].is_alive())
                .unwrap_or_default();
            let risk = answer.kill * 2.0 * fight.fighters[rival].max_hp + 0.1 * answer.damage;
            for (pick, score) in
                picks
                    .iter_mut()
                    .zip([harm - 0.01 * risk, harm - risk, harm - risk - answer.sting])
            {
                if pick.as_ref().is_none_or(|(best, _)| score > *best) {
                    *pick = Some((score, *end));
                }
            }
        });
        let mut ends: Vec<Position> = picks.into_iter().flatten().map(|(_, end)| end).collect();
        ends.dedup_by_key(|end| (end[rival].at, end[ME].hp.to_bits()));
        let worths = ends.into_iter().map(|mut end| {
            for later in (rival + 1..fight.players).filter(|&later| position[later].is_alive()) {
                end[ME].life *= 1.0
                    - FINISHES
                        * fight
                            .threat(&end, later, ME)
                            .map_or(0.0, |threat| threat.kill);
            }
            self.answer(&end)
        });
        worths.reduce(f32::min)
    }

    /// The worth of the champion's best next turn.
    fn answer(&self, position: &Position) -> f32 {
        let (fight, mut position) = (self.fight, *position);
        if !fight.plays_again(&position[ME]) {
            return fight.outlook(&position, &position[ME], &[0.0; MAX_FIGHTERS]);
        }
        // Those who did not attack have had their turns too.
        for other in 1..fight.fighters.len() {
            if position[other].next
                < position[ME].next + u32::from(fight.fighters[other].moves_first)
            {
                fight.begin(&mut position, other);
            }
        }
        let mut best = 0.0_f32;
        self.play(&position, ME, Scope::Plain, &mut |end| {
            best = best.max(fight.glance(end))
        });
        best
    }
}
