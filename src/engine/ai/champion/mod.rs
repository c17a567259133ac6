//! The search bot. It plans a whole turn at once, by the rivals' best replies rather than by any guess at who they are.
//!
//! Walking, blows and pushes are searched. All else (loot, gear, potions, abilities) is proposed by the utility scorers
//! and tried in an imagined game, after which the search judges what came of it.

mod board;
mod judge;
mod plan;
mod position;
mod rehearse;
mod search;
#[cfg(test)]
mod tests;
mod turns;

use std::fmt::Write as _;

use self::board::SearchBoard;
pub(super) use self::plan::TurnPlan;
use self::position::{Fight, ME, Position};
use self::rehearse::Rehearsal;
use self::search::{CandidateTurn, Rank, TurnSearch};
use self::turns::{Scope, TurnStep};
use super::Utility;
use super::stakes::has_objective;
use crate::engine::game::{Game, View};
use crate::engine::map::Cell;
use crate::engine::player::Player;
use crate::engine::protocol::{Action, Answer, Command, Verb};
use crate::engine::ruleset::{Figure, Weights};
use crate::support::text::Result;

/// How many of the turns that were searched are written to standard error.
const EXPLAINED: usize = 3;
/// The weights of the utility scorers that run its errands. They leave the fighting to the rivals.
const ADVISER: Weights = Weights {
    explore: 600,
    equip: 250,
    attack: 10,
    scheme: 100,
    caution: 110,
};
/// The same when one rival is left.
const DUELLIST: Weights = Weights {
    attack: 200,
    ..ADVISER
};
/// What the utility scorers' own turn gains for the errands that the search cannot see.
const ADVICE: f32 = 0.05;
/// The same in the first half of the match, when gear is still to be had and no skirmish is worth falling behind.
const EARLY_ADVICE: f32 = 0.7;
/// What each point of a utility score adds to that.
const PER_POINT: f32 = 0.0002;
/// What each step from the middle costs while the arena closes.
const CLOSING_PULL: f32 = 0.01;
/// What it costs at other times.
const MIDDLE_PULL: f32 = 0.003;
/// What each step costs by which it is nearer to a trap than [`BRINK`], where the arena closes.
const BRINK_PUSH: f32 = 0.02;
const BRINK: u32 = 3;
/// What each step from its place near the quarry costs, times how far it is from being content.
const QUARRY_PULL: f32 = 0.01;
/// The chance to finish above its quarry at which it keeps away instead.
const CONTENT: f32 = 0.85;
/// The steps from its quarry at which striking first and being struck first cost about the same.
const STALKING: u32 = 7;
/// What each step from its errand costs.
const ERRAND_PULL: f32 = 0.02;

pub(super) struct Champion {
    adviser: Utility,
    rehearsal: Rehearsal,
    board: Option<SearchBoard>,
    plan: TurnPlan,
    /// The round that `plan` is for, and the [`state`] that it was made in.
    planned: (u32, u64),
}

/// One way to spend the rest of a turn.
struct TurnOption {
    rank: Rank,
    worth: f32,
    plan: TurnPlan,
}

/// What one call's searches share.
struct Planner<'a> {
    board: &'a SearchBoard,
    id: u32,
    round: u32,
    rivals: usize,
    /// Where the utility scorers would end the turn.
    errand: Option<Cell>,
}

impl Champion {
    pub(super) fn new() -> Champion {
        let (adviser, rehearsal) = (Utility::hoarder(ADVISER), Rehearsal::new());
        Champion {
            adviser,
            rehearsal,
            board: None,
            plan: TurnPlan::default(),
            planned: (0, 0),
        }
    }

    /// Best first.
    fn choices(&mut self, view: &View<'_>) -> Vec<TurnOption> {
        let board = self.board.get_or_insert_with(|| SearchBoard::new(view));
        board.update(view);
        let mut planner = Planner {
            board,
            id: view.id(),
            round: view.round(),
            rivals: rivals(view),
            errand: None,
        };
        let game = view.imagine(view.round().into());
        let mut choices = Vec::new();
        if has_errands(view) {
            let options = self.adviser.options(view);
            let (plan, end) = follow(&mut self.adviser, game.clone(), view);
            planner.errand = end.creature(view.id()).map(|me| me.at);
            let advice = if view.round() * 2 <= view.rounds() {
                EARLY_ADVICE
            } else {
                ADVICE
            };
            let score = options.first().map_or(0, |&(_, score)| score);
            choices.extend(planner.judge(
                &end,
                plan,
                1.0 + advice + PER_POINT * score.min(300) as f32,
            ));
            for (command, score) in options
                .into_iter()
                .filter(|(command, _)| !is_searched(command))
            {
                let (mut after, mut plan) = (game.clone(), TurnPlan::default());
                after.apply(&command);
                plan.add(command, view.me().at, view.ep());
                let lure = 1.0 + PER_POINT * score.min(500) as f32;
                match is_same_turn(&after, view) {
                    true => choices.extend(planner.search(&after).first().map(|best| TurnOption {
                        plan,
                        worth: best.worth * lure,
                        ..*best
                    })),
                    false => choices.extend(planner.judge(&after, plan, lure)),
                }
            }
        }
        choices.extend(planner.search(&game));
        choices.sort_by(|a, b| b.rank.cmp(&a.rank).then(b.worth.total_cmp(&a.worth)));
        choices
    }

    /// Under an objective it chooses a course once a turn, and again when a creature falls or comes into sight.
    fn pursue(&mut self, view: &View<'_>) -> Answer {
        let (now, mut why) = ((view.round(), view.others().count() as u64), String::new());
        if std::mem::replace(&mut self.planned, now) != now {
            let searched = if is_alone(view) {
                Vec::new()
            } else {
                self.searched(view)
            };
            let mut courses = self.rehearsal.courses(view, searched);
            for (points, course) in courses.iter().take(EXPLAINED) {
                let _ = writeln!(why, "{points} {}", course.name);
            }
            let (_, best) = courses.swap_remove(0);
            self.adviser.steer(best.weights, best.aim);
            self.plan = best.opening;
        }
        Answer::from(
            self.plan
                .next(view)
                .unwrap_or_else(|| self.adviser.command(view)),
        )
        .with_stderr(why)
    }

    /// The turns that would be best if only the fight mattered, each without its `PASS`.
    fn searched(&mut self, view: &View<'_>) -> Vec<TurnPlan> {
        let board = self.board.get_or_insert_with(|| SearchBoard::new(view));
        board.update(view);
        let planner = Planner {
            board,
            id: view.id(),
            round: view.round(),
            rivals: rivals(view),
            errand: None,
        };
        planner
            .search(&view.imagine(0))
            .into_iter()
            .take(2)
            .map(|best| best.plan.left_open())
            .collect()
    }

    /// The plan's next command, unless chance has had a say since it was made.
    fn planned(&mut self, view: &View<'_>) -> Option<Command> {
        let command = if self.planned == (view.round(), state(view)) {
            self.plan.next(view)
        } else {
            None
        }?;
        // Blows that all miss change nothing, yet the plan may go on over the cell of their victim.
        let is_taken = |way| {
            view.others()
                .any(|other| other.at == view.ground().grid.step(view.me().at, way))
        };
        Some(command).filter(|command| !matches!(command.0, Action::Move(way, _) if is_taken(way)))
    }
}

impl Player for Champion {
    fn answer(&mut self, view: &View<'_>) -> Result<Answer> {
        if has_objective(view.rules()) {
            return Ok(self.pursue(view));
        }
        if let Some(command) = self.planned(view) {
            return Ok(command.into());
        }
        self.adviser
            .reweigh(if rivals(view) > 1 { ADVISER } else { DUELLIST });
        if has_errands(view) && is_alone(view) {
            return self.adviser.answer(view);
        }
        let choices = self.choices(view);
        let mut why = String::new();
        for TurnOption { rank, worth, plan } in choices.iter().take(EXPLAINED) {
            let risk = if *rank == Rank::Open {
                " (open to a kill)"
            } else {
                ""
            };
            let _ = writeln!(why, "{:.1} {plan}{risk}", worth * 100.0);
        }
        self.plan = choices
            .into_iter()
            .next()
            .map(|best| best.plan)
            .unwrap_or_default();
        self.planned = (view.round(), state(view));
        Ok(Answer::from(self.plan.next(view).unwrap_or_else(Command::pass)).with_stderr(why))
    }
}

fn rivals(view: &View<'_>) -> usize {
    view.others().filter(|other| other.is_player()).count()
}

/// Whether the rules offer more than the search knows of.
fn has_errands(view: &View<'_>) -> bool {
    let rules = view.rules();
    let is_other = |figure: &Figure| {
        !matches!(
            figure,
            Figure::Hp | Figure::Dealt | Figure::Taken | Figure::Survived
        )
    };
    !rules.items.is_empty()
        || rules.commands.contains(&Verb::Cast)
        || rules.sight > 0
        || rules.places.iter().any(is_other)
}

fn is_searched(command: &Command) -> bool {
    matches!(
        command.0,
        Action::Move(..) | Action::Push(..) | Action::Attack(_) | Action::Pass
    )
}

/// Whether no rival could reach it next turn, wherever it walks in this one.
fn is_alone(view: &View<'_>) -> bool {
    let apart = |at| view.ground().grid.distance(view.me().at, at);
    view.others()
        .filter(|other| other.is_player())
        .all(|rival| apart(rival.at) > view.ep() + rival.turn_ep(view.rules()))
}

/// What calls for a new plan when it changes: a death, and where there are errands any wound or find.
fn state(view: &View<'_>) -> u64 {
    if !has_errands(view) {
        return view.others().count() as u64;
    }
    let things = view
        .bag()
        .slots()
        .iter()
        .map(|stack| stack.count)
        .chain(view.others().map(|other| other.hp));
    things.chain([view.me().hp]).fold(0, |sum, number| {
        sum.wrapping_mul(1021).wrapping_add(number.into())
    })
}

pub(super) fn is_same_turn(game: &Game, turn: &View<'_>) -> bool {
    game.view()
        .is_some_and(|view| (view.id(), view.round()) == (turn.id(), turn.round()))
}

/// Plays the rest of the `turn` in an imagined `game`, as the utility scorers would.
fn follow(adviser: &mut Utility, mut game: Game, turn: &View<'_>) -> (TurnPlan, Game) {
    let mut plan = TurnPlan::default();
    while let Some(view) = game.view().filter(|_| is_same_turn(&game, turn)) {
        let command = adviser
            .options(&view)
            .into_iter()
            .next()
            .map_or_else(Command::pass, |(command, _)| command);
        plan.add(command.clone(), view.me().at, view.ep());
        game.apply(&command);
    }
    (plan, game)
}

impl Planner<'_> {
    /// The best ways to play on from `game`, in which it is the champion's turn.
    fn search(&self, game: &Game) -> Vec<TurnOption> {
        let (Some(view), Some((fight, start))) = (
            game.view(),
            Fight::of(game, self.id, self.round, self.board),
        ) else {
            return Vec::new();
        };
        let (mut lines, mut steps) = (Vec::new(), Vec::<TurnStep>::new());
        let quarry = self.quarry(&fight, &start);
        turns::list(
            &fight,
            &start,
            (ME, view.ep(), view.calls_left()),
            Scope::All,
            &mut |end, turn| {
                let (lure, play) = (
                    self.lure(&fight, end[ME].at, quarry),
                    steps.len()..steps.len() + turn.len(),
                );
                steps.extend_from_slice(turn);
                lines.push(CandidateTurn {
                    position: *end,
                    play,
                    lure,
                    worth: fight.glance(end) * lure,
                });
            },
        );
        let plan = |play: &std::ops::Range<usize>| {
            TurnPlan::of(&fight, start, view.ep(), &steps[play.clone()])
        };
        let is_short = view.ep() <= view.calls_left();
        let (rank, best) = TurnSearch::new(&fight, self.rivals).best(lines, |play| {
            is_short || plan(play).calls() <= view.calls_left()
        });
        best.iter()
            .take(EXPLAINED)
            .map(|line| TurnOption {
                rank,
                worth: line.worth,
                plan: plan(&line.play),
            })
            .collect()
    }

    /// What a `plan` is worth that has played the turn out in `game`.
    fn judge(&self, game: &Game, plan: TurnPlan, lure: f32) -> Option<TurnOption> {
        let (fight, position) = Fight::of(game, self.id, self.round, self.board)?;
        let lure = lure * self.lure(&fight, position[ME].at, None);
        let (rank, best) = TurnSearch::new(&fight, self.rivals).best(
            vec![CandidateTurn {
                position,
                play: (),
                lure,
                worth: 0.0,
            }],
            |()| true,
        );
        Some(TurnOption {
            rank,
            worth: best.first()?.worth,
            plan,
        })
    }

    /// Where the rival stands that it is least likely to finish above, and how likely that is.
    fn quarry(&self, fight: &Fight<'_>, position: &Position) -> Option<(Cell, f32)> {
        let edges = fight.rivals(position).map(|rival| {
            (
                position[rival].at,
                fight.edge(&position[ME], rival, &position[rival]),
            )
        });
        edges
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|_| self.errand.is_none())
    }

    /// What ending the turn on `cell` is worth in the long run: near its errand, or its quarry unless it leads that, and
    /// towards the middle, most of all when the arena closes.
    fn lure(&self, fight: &Fight<'_>, cell: Cell, quarry: Option<(Cell, f32)>) -> f32 {
        let board = self.board;
        let inward = if board.closes_within(0) && !fight.on_points {
            CLOSING_PULL
        } else {
            MIDDLE_PULL
        };
        let mut cost = inward * board.inward(cell) as f32;
        if let Some((at, edge)) = quarry {
            let (far, need) = (board.distance(at, cell), QUARRY_PULL * (CONTENT - edge));
            cost += if need > 0.0 {
                need * far.abs_diff(STALKING) as f32
            } else {
                need * far.min(20) as f32
            };
        }
        if !fight.on_points {
            cost += BRINK_PUSH * BRINK.saturating_sub(board.brink(cell)) as f32;
        }
        cost += self
            .errand
            .map_or(0.0, |goal| ERRAND_PULL * board.distance(goal, cell) as f32);
        1.0 / (1.0 + cost)
    }
}
