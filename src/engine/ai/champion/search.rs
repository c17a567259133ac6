//! Three turns deep: the champion's, the best attack of each rival on it, and its answer.

use std::cell::Cell;
use std::cmp::Reverse;

use super::position::{Fight, MAX_FIGHTERS, ME, Position};
use super::turns::{self, Mover, Scope};

/// The positions after which a search looks deeply at no more turns. It is not a time, so play is repeatable.
const MAX_POSITIONS: u32 = 30_000;
/// The most turns that it looks at deeply.
const MAX_DEEP_TURNS: usize = 6;
/// The share of what a second turn would gain that it counts on near the end.
const FOLLOW_UP: f32 = 0.1;
/// How far it expects a rival to make the attack that hurts it most.
const HEED: f32 = 0.85;
/// How far it expects one to attack when every attack is a mistake.
const BAIT: f32 = 0.05;
/// The chance that another rival finishes off what the first has begun.
const FINISHES: f32 = 0.6;

/// A turn that the champion could play now.
#[derive(Clone)]
pub(super) struct CandidateTurn<P> {
    pub(super) position: Position,
    /// What its caller needs in order to play it.
    pub(super) play: P,
    /// A factor for the cell that it ends on, for what lies beyond the search's horizon. 1 is neutral.
    pub(super) location_factor: f32,
    pub(super) value: f32,
}

/// How a turn ends. One of a higher rank is played whatever the search makes of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// Some rival can kill it in one turn.
    Open,
    Safe,
    /// The champion is safe, and a rival is dead.
    Kill,
}

/// What makes turns much alike. Only one turn of each kind is searched, so that the few that are searched differ.
#[derive(PartialEq, Eq)]
struct TurnKind {
    dealt: u32,
    /// The steps to the nearest rival that could reach the champion, or 0 if none could.
    nearest_rival: u32,
    /// In a closing arena, the champion's steps from the middle, and the sum of its rivals'.
    from_middle: Option<(u32, u32)>,
}

/// One search, which counts the positions that it looks at.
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
    pub(super) fn best<P: Clone>(
        &self,
        lines: &[CandidateTurn<P>],
        playable: impl Fn(&P) -> bool,
    ) -> (Rank, Vec<CandidateTurn<P>>) {
        self.count_positions(lines.len() as u32);
        // The bits of a float that is not negative sort as it does.
        let mut order: Vec<usize> = (0..lines.len()).collect();
        order.sort_by_cached_key(|&index| Reverse(lines[index].value.to_bits()));

        for rank in [Rank::Kill, Rank::Safe, Rank::Open] {
            let mut best =
                self.search_rank(rank, order.iter().map(|&index| &lines[index]), &playable);
            if !best.is_empty() {
                best.sort_by(|a, b| b.value.total_cmp(&a.value));
                return (rank, best);
            }
        }
        (Rank::Open, Vec::new())
    }

    /// Searches the first few `lines` that have this `rank`, are `playable` and differ in kind, and gives each its new value.
    fn search_rank<'l, P: Clone + 'l>(
        &self,
        rank: Rank,
        lines: impl Iterator<Item = &'l CandidateTurn<P>>,
        playable: impl Fn(&P) -> bool,
    ) -> Vec<CandidateTurn<P>> {
        let mut kinds = Vec::new();
        let mut searched = Vec::new();
        for line in lines {
            if rank == Rank::Kill && !self.has_killed(&line.position) {
                continue;
            }
            let kind = self.kind(&line.position);
            if kinds.contains(&kind)
                || (rank != Rank::Open && !self.is_safe(&line.position))
                || !playable(&line.play)
            {
                continue;
            }
            kinds.push(kind);
            searched.push(CandidateTurn {
                value: self.deepen(&line.position) * line.location_factor,
                ..line.clone()
            });
            if searched.len() >= MAX_DEEP_TURNS || self.positions.get() > MAX_POSITIONS {
                break;
            }
        }
        searched
    }

    fn count_positions(&self, count: u32) {
        self.positions.set(self.positions.get() + count);
    }

    fn kind(&self, position: &Position) -> TurnKind {
        let fight = self.fight;
        let board = fight.board;
        let in_reach = fight
            .rivals(position)
            .filter_map(|rival| self.distance_in_reach(position, rival));
        let from_middle = if board.closes_within(0) {
            let inward = |who: usize| board.inward(position[who].at);
            Some((inward(ME), fight.rivals(position).map(inward).sum()))
        } else {
            None
        };
        TurnKind {
            dealt: position[ME].dealt as u32,
            nearest_rival: in_reach.min().unwrap_or(0),
            from_middle,
        }
    }

    /// The steps from `rival` to the champion, if it could walk so far in a turn.
    fn distance_in_reach(&self, position: &Position, rival: usize) -> Option<u32> {
        let fighter = &self.fight.fighters[rival];
        let reach = fighter.ep(position[rival].hp) / fighter.move_cost;
        let distance = self
            .fight
            .board
            .distance(position[rival].at, position[ME].at);
        if distance <= reach {
            Some(distance)
        } else {
            None
        }
    }

    fn has_killed(&self, position: &Position) -> bool {
        self.fight.rivals(position).count() < self.rivals
    }

    /// Whether it would more likely than not outlast the worst that any one rival can do in a turn.
    fn is_safe(&self, position: &Position) -> bool {
        if !self.fight.after_closing(position).is_alive() {
            return false;
        }
        for rival in self.fight.rivals(position) {
            if !self.is_near(position, rival) {
                continue;
            }
            let mut least_life = 1.0_f32;
            self.play(position, rival, Scope::Onslaughts, &mut |end| {
                least_life = least_life.min(end[ME].life);
            });
            if least_life <= 0.5 {
                return false;
            }
        }
        true
    }

    /// Whether `rival` might touch the champion in its next turn.
    fn is_near(&self, position: &Position, rival: usize) -> bool {
        let fight = self.fight;
        let body = &position[rival];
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
        let mover = Mover {
            who,
            ep,
            calls: self.fight.calls,
        };
        turns::list(self.fight, &start, mover, scope, &mut |end, _| {
            self.count_positions(1);
            visit(end);
        });
    }

    /// The value of a position after the champion's turn. Each rival scales it by what its best attack would do, though
    /// not in full, since rivals have each other to think of.
    fn deepen(&self, position: &Position) -> f32 {
        let fight = self.fight;
        let mut position = *position;
        position[ME] = fight.after_closing(&position);
        for monster in fight.players..fight.fighters.len() {
            let Some(threat) = fight.threat(&position, monster, ME) else {
                continue;
            };
            let life = position[monster].life;
            position[ME].life *= 1.0 - life * threat.kill;
            position[ME].hp = (position[ME].hp - life * threat.damage).max(1.0);
        }

        let calm = fight.quiet_value(&position, &position[ME], &[0.0; MAX_FIGHTERS]);
        if !position[ME].is_alive() || fight.rivals(&position).next().is_none() {
            return calm;
        }
        let is_late = position[ME].next + 2 > fight.rounds || fight.board.closes_within(0);
        let unhindered = if is_late {
            calm + FOLLOW_UP * (self.answer(&position) - calm)
        } else {
            calm
        };

        let mut value = unhindered;
        for rival in fight.rivals(&position) {
            if self.is_near(&position, rival)
                && let Some(attacked) = self.worst_attack(&position, rival)
            {
                let ratio = attacked / unhindered;
                let heed = if ratio < 1.0 { HEED } else { BAIT };
                value *= 1.0 + position[rival].life * heed * (ratio.min(2.0) - 1.0);
            }
        }
        value
    }

    /// The value of a position after the attack by `rival` that is worst for the champion, if it has any.
    #[expect(
        clippy::needless_range_loop,
        reason = "the index is a player, and is used as one"
    )]
    fn worst_attack(&self, position: &Position, rival: usize) -> Option<f32> {
        let fight = self.fight;
        let mut worst: Option<f32> = None;
        for mut end in self.likely_attacks(position, rival) {
            for later in rival + 1..fight.players {
                if position[later].is_alive()
                    && let Some(threat) = fight.threat(&end, later, ME)
                {
                    end[ME].life *= 1.0 - FINISHES * threat.kill;
                }
            }
            let value = self.answer(&end);
            worst = Some(worst.map_or(value, |worst| worst.min(value)));
        }
        worst
    }

    /// The positions after up to three attacks by `rival`: the hardest, and the two that look best for doing harm and
    /// getting away.
    fn likely_attacks(&self, position: &Position, rival: usize) -> Vec<Position> {
        let mut picks: [Option<(f32, Position)>; 3] = [None; 3];
        self.play(position, rival, Scope::Attacks, &mut |end| {
            let scores = self.attack_scores(position, end, rival);
            for (pick, score) in picks.iter_mut().zip(scores) {
                if pick.as_ref().is_none_or(|(best, _)| score > *best) {
                    *pick = Some((score, *end));
                }
            }
        });
        let mut ends: Vec<Position> = picks.into_iter().flatten().map(|(_, end)| end).collect();
        ends.dedup_by_key(|end| (end[rival].at, end[ME].hp.to_bits()));
        ends
    }

    /// How good the attack from `start` to `end` looks to `rival`, with three degrees of care for the champion's answer.
    #[inline]
    fn attack_scores(&self, start: &Position, end: &Position, rival: usize) -> [f32; 3] {
        let harm = start[ME].hp - end[ME].life * end[ME].hp;
        let answer = self.fight.threat(end, ME, rival).unwrap_or_default();
        let risk = answer.kill * 2.0 * self.fight.fighters[rival].max_hp + 0.1 * answer.damage;
        [
            harm - 0.01 * risk,
            harm - risk,
            harm - risk - answer.hit_and_run,
        ]
    }

    /// The value of the champion's best next turn.
    fn answer(&self, position: &Position) -> f32 {
        let fight = self.fight;
        let mut position = *position;
        if !fight.plays_again(&position[ME]) {
            return fight.quiet_value(&position, &position[ME], &[0.0; MAX_FIGHTERS]);
        }
        // Those who did not attack have had their turns too.
        for other in 1..fight.fighters.len() {
            let due = position[ME].next + u32::from(fight.fighters[other].moves_first);
            if position[other].next < due {
                fight.begin(&mut position, other);
            }
        }
        let mut best = 0.0_f32;
        self.play(&position, ME, Scope::Plain, &mut |end| {
            best = best.max(fight.quick_value(end));
        });
        best
    }
}
