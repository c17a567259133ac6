//! The options of one call, and the answer that explains them.

use std::fmt::{self, Write as _};

use crate::engine::map::Point;
use crate::engine::protocol::{Action, Answer, Command, Direction, Target, Verb};
use crate::engine::ruleset::{Ability, Item, Ref, Rules};

/// What a move must score to beat passing. Anything done on the spot only has to beat 0.
pub(super) const MOVING_FLOOR: i32 = 20;
/// How many options are written to standard error.
const EXPLAINED: usize = 3;
/// How many are kept for a search to choose from.
const KEPT: usize = 8;

/// A command that is cheap to list.
#[derive(Clone, Copy, Debug)]
pub(super) enum Act {
    Move(Direction, u32),
    Push(Direction, u32),
    Attack(Direction),
    Pass,
    Use(Ref<Item>),
    Equip(Ref<Item>),
    Drop(Ref<Item>),
    Buy(Ref<Item>),
    Sell(Ref<Item>, u32),
    Cast(Ref<Ability>, u32),
}

/// What an option is for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Goal {
    Kill(u32),
    Strike { target: u32, odds: i32 },
    LastStand(u32),
    Trap(u32),
    Cast(u32),
    Stalk(u32),
    Hold,
    Retreat,
    Middle,
    Chest(Point),
    Pile(Point),
    Shop(Point),
    Shrine(Point),
    Post(Point),
    Oust(u32),
    Score,
    Gambit,
    Search,
    Gear,
    Recover,
    Tidy,
    Wander,
    Rest,
}

#[derive(Default)]
pub(super) struct Choices {
    allowed: Vec<Verb>,
    /// Best first; of equals, the first listed.
    best: Vec<(Goal, Act, i32)>,
    /// The best goal so far, by its worth, and the option that serves it.
    goal: Option<(i32, (Goal, Act, i32))>,
}

impl Choices {
    pub(super) fn reset(&mut self, rules: &Rules) {
        self.allowed.clone_from(&rules.commands);
        self.best.clear();
    }

    /// Lists an option, if the rules allow it and it beats its floor.
    pub(super) fn offer(&mut self, aim: Goal, act: Act, score: i32) {
        let floor = if matches!(act, Act::Move(..)) {
            MOVING_FLOOR
        } else {
            0
        };
        if score > floor && self.allowed.contains(&act.verb()) {
            self.best.insert(
                self.best.partition_point(|&(.., listed)| listed >= score),
                (aim, act, score),
            );
            self.best.truncate(KEPT);
        }
    }

    /// Names a goal to walk to or to stay at. Only the one of most `worth` is offered: if staying at one goal did not
    /// count against walking to another, it would pace between the two.
    pub(super) fn propose(&mut self, worth: i32, option: (Goal, Act, i32)) {
        if self.goal.is_none_or(|(best, _)| worth > best) {
            self.goal = Some((worth, option));
        }
    }

    pub(super) fn has_goal(&self) -> bool {
        self.goal.is_some()
    }

    /// Offers the best goal that was proposed.
    pub(super) fn set_out(&mut self) {
        if let Some((_, (aim, act, score))) = self.goal.take() {
            self.offer(aim, act, score);
        }
    }

    pub(super) fn commands(&self, rules: &Rules) -> Vec<(Command, i32)> {
        self.best
            .iter()
            .map(|&(_, act, score)| (act.command(rules), score))
            .collect()
    }

    pub(super) fn command(&self, rules: &Rules) -> Command {
        self.best
            .first()
            .map_or_else(Command::pass, |&(_, act, _)| act.command(rules))
    }

    pub(super) fn answer(&self, rules: &Rules) -> Answer {
        let Some(&(_, best, _)) = self.best.first() else {
            return Answer::new("PASS\n").with_stderr("nothing beats passing\n");
        };
        let mut why = String::with_capacity(128);
        for (aim, act, score) in self.best.iter().take(EXPLAINED) {
            let _ = writeln!(why, "{score} {}: {aim}", act.command(rules));
        }
        Answer::from(best.command(rules)).with_stderr(why)
    }
}

impl Act {
    fn verb(self) -> Verb {
        match self {
            Act::Move(..) => Verb::Move,
            Act::Push(..) => Verb::Push,
            Act::Attack(_) => Verb::Attack,
            Act::Pass => Verb::Pass,
            Act::Use(_) => Verb::Use,
            Act::Equip(_) => Verb::Equip,
            Act::Drop(_) => Verb::Drop,
            Act::Buy(_) => Verb::Buy,
            Act::Sell(..) => Verb::Sell,
            Act::Cast(..) => Verb::Cast,
        }
    }

    fn command(self, rules: &Rules) -> Command {
        let id = |item: Ref<Item>| rules.items[item].id.to_string();
        Command(match self {
            Act::Move(way, cells) => Action::Move(way, cells),
            Act::Push(way, cells) => Action::Push(way, cells),
            Act::Attack(way) => Action::Attack(way),
            Act::Pass => Action::Pass,
            Act::Use(item) => Action::Use(id(item)),
            Act::Equip(item) => Action::Equip(id(item)),
            Act::Drop(item) => Action::Drop(id(item), 1),
            Act::Buy(item) => Action::Buy(id(item)),
            Act::Sell(item, count) => Action::Sell(id(item), count),
            Act::Cast(ability, target) => Action::Cast(
                rules.abilities[ability].id.to_string(),
                Some(Target::Creature(target)),
            ),
        })
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Goal::Kill(target) => write!(f, "kill {target}"),
            Goal::Strike { target, odds } => write!(f, "strike {target} at odds of {odds}%"),
            Goal::LastStand(target) => write!(f, "last stand against {target}"),
            Goal::Trap(target) => write!(f, "push {target} into a trap"),
            Goal::Cast(target) => write!(f, "use an ability on {target}"),
            Goal::Stalk(target) => write!(f, "close in on {target}"),
            Goal::Hold => f.write_str("hold this ground"),
            Goal::Retreat => f.write_str("retreat"),
            Goal::Middle => f.write_str("take the middle"),
            Goal::Chest(at) => write!(f, "open the chest at {at}"),
            Goal::Pile(at) => write!(f, "fetch the loot at {at}"),
            Goal::Shop(at) => write!(f, "visit the shop at {at}"),
            Goal::Shrine(at) => write!(f, "visit the shrine at {at}"),
            Goal::Post(at) => write!(f, "score on {at}"),
            Goal::Oust(target) => write!(f, "push {target} off its post"),
            Goal::Score => f.write_str("score"),
            Goal::Gambit => f.write_str("turn the fight with an item"),
            Goal::Search => f.write_str("search the fog"),
            Goal::Gear => f.write_str("gear up"),
            Goal::Recover => f.write_str("recover"),
            Goal::Tidy => f.write_str("get rid of junk"),
            Goal::Wander => f.write_str("wander"),
            Goal::Rest => f.write_str("rest"),
        }
    }
}
