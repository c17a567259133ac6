//! Anything alive on the board: what it is, wears and suffers.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Who;
use super::bag::{Bag, Stack};
use super::event::Refusal;
use super::limbs::LimbState;
use super::loot::Recall;
use crate::engine::map::Cell;
use crate::engine::protocol::Fault;
use crate::engine::ruleset::{
    Ability, Build, Figure, Gauge, Mood, Part, Perks, Ref, Rules, Slot, Status, Template, Terrain,
};
use crate::support::rng::Stream;

/// The side of the monsters on the map. A player's side is its id.
const WILD: u32 = 0;

/// Its `pub(crate)` fields are what the files tell every bot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Creature {
    pub(crate) id: u32,
    pub(crate) side: u32,
    /// Where it stands, or where it fell.
    pub(crate) at: Cell,
    /// What is left before it is defeated.
    pub(crate) hp: u32,
    pub(crate) ep: u32,
    /// The share of each turn's EP that it gets.
    pub(crate) ep_percent: u32,
    pub(crate) dealt: u32,
    pub(crate) taken: u32,
    pub(crate) level: u32,
    /// Where it began.
    pub(crate) home: Cell,
    pub(super) kills: u32,
    pub(super) survived: u32,
    /// What effects have added to the EP of its next turn.
    pub(super) ep_owed: i32,
    /// A player's class, or what a monster is.
    pub(crate) template: Option<Ref<Template>>,
    pub(crate) parts: Vec<Ref<Part>>,
    pub(crate) limbs: Vec<LimbState>,
    /// By slot.
    pub(crate) gear: Vec<Option<Stack>>,
    /// Oldest first.
    pub(crate) statuses: Vec<Held>,
    /// By gauge.
    pub(crate) gauges: Vec<u32>,
    /// The gauges that its gear adds to, each with how much of its value that is.
    pub(super) added: Vec<(Ref<Gauge>, u32)>,
    /// Whether armor guards only its own limb, as it does from engine revision 2 on.
    pub(super) is_armor_local: bool,
    /// What it bought with the points of its loadout.
    pub(super) points: Option<Arc<Perks>>,
    pub(super) terrain: Option<Ref<Terrain>>,
    /// The player or monster of the map that it was summoned or revived for.
    pub(super) master: Option<Who>,
    /// The round in which it left the board.
    pub(super) fell: u32,
    pub(super) clock: Clock,
    pub(super) mood: Mood,
    pub(super) last: Last,
    pub(super) conduct: Conduct,
    pub(super) secrets: Secrets,
}

/// A status on a creature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Held {
    pub(crate) status: Ref<Status>,
    /// The bearer's turns left; for ever, if 0.
    pub(crate) turns: u32,
    /// The damage that a shield can still take.
    pub(crate) absorbs: u32,
    /// The casts that are left, if they are counted.
    pub(crate) uses: u32,
    /// Towards a cure, in percent.
    pub(crate) progress: u32,
    /// The turns that it was given for.
    pub(super) length: u32,
    /// Who is credited with its harm.
    pub(super) from: Option<Who>,
    pub(super) from_trap: bool,
    /// The creature that a tie is to.
    pub(super) tie: Option<Who>,
    /// Whether it holds nothing of a gauge, as a constellation's trait does not.
    pub(super) free: bool,
    /// Whether the bearer's present turn began under it, and so counts towards its length.
    pub(super) counting: bool,
}

impl Held {
    pub(super) fn new(status: Ref<Status>, turns: u32, rules: &Rules) -> Held {
        let Status { absorbs, uses, .. } = rules.statuses[status];
        let (from, tie) = (None, None);
        Held {
            status,
            turns,
            absorbs,
            uses,
            progress: 0,
            length: turns,
            from,
            from_trap: false,
            tie,
            free: false,
            counting: false,
        }
    }
}

/// Counts a creature's turns, and what it must wait for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Clock {
    pub(super) begun: u32,
    ended: u32,
    /// Each with the last turn that it covers.
    waits: Vec<(Wait, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wait {
    Cooldown(Ref<Ability>),
    Immunity(Ref<Status>),
}

impl Clock {
    /// Makes `wait` cover what is left of the present turn, and `turns` more.
    pub(super) fn start(&mut self, wait: Wait, turns: u32) {
        let until = self.begun + turns;
        match self.waits.iter_mut().find(|(running, _)| *running == wait) {
            Some((_, later)) => *later = until.max(*later),
            None if until > self.ended => self.waits.push((wait, until)),
            None => {}
        }
    }

    pub(super) fn stop(&mut self, wait: Wait) {
        self.waits.retain(|(running, _)| *running != wait);
    }

    pub(super) fn end_turn(&mut self) {
        self.ended = self.begun;
        self.waits.retain(|&(_, until)| until > self.ended);
    }
}

/// How a creature's last call went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Last {
    None,
    Done,
    Hit,
    Missed,
    Refused(Refusal),
    Fault(Fault),
}

/// The counts that lead to a forfeit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Conduct {
    pub(super) faults: u32,
    pub(super) timeouts: u32,
    /// Whether it gave a valid command in this turn.
    pub(super) spoke: bool,
    pub(super) silent_turns: u32,
    pub(super) forfeit: bool,
}

/// What no other bot is told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Secrets {
    pub(super) bag: Bag,
    pub(super) gold: u32,
    pub(super) xp: u32,
    /// Whether it has ever chosen its own gear, after which none is put on for it.
    pub(super) picky: bool,
    pub(super) calls: u32,
    pub(super) recall: Recall,
    /// The HP that a monster has lost to each side.
    pub(super) wounds: Vec<(u32, u32)>,
    /// Under fog, the round from which each chest and shrine is ready, as a player last saw it.
    pub(super) ready_from: BTreeMap<Cell, u32>,
    pub(super) dice: Streams,
}

/// A creature's sources of chance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Streams {
    pub(super) blows: Stream,
    /// For the effects that fall on it.
    pub(super) effects: Stream,
    pub(super) moods: Stream,
    pub(super) drops: Stream,
    pub(super) diseases: Stream,
}

impl Secrets {
    /// An empty bag and no past, with the streams that `stream` gives for their names.
    pub(super) fn new(stream: impl FnMut(&str) -> Stream) -> Secrets {
        let [blows, effects, moods, drops, diseases] =
            ["blows", "effects", "moods", "drops", "diseases"].map(stream);
        let (bag, recall, dice) = (
            Bag::default(),
            Recall::default(),
            Streams {
                blows,
                effects,
                moods,
                drops,
                diseases,
            },
        );
        Secrets {
            bag,
            gold: 0,
            xp: 0,
            picky: false,
            calls: 0,
            recall,
            wounds: Vec::new(),
            ready_from: BTreeMap::new(),
            dice,
        }
    }
}

impl Creature {
    /// With the traits of its `build`, and those of its constellation after them.
    pub(super) fn player(id: u32, at: Cell, build: Build, rules: &Rules, seed: u64) -> Creature {
        let mut player = Creature {
            side: id,
            template: build.class,
            ..Creature::bare(id, at, rules, seed)
        };
        player.secrets.gold = rules.start_gold;
        player.points = (!build.points.modifiers.is_empty()).then(|| build.points.into());
        player.statuses = build
            .traits
            .iter()
            .map(|&chosen| Held::new(chosen, 0, rules))
            .collect();
        player.draw_constellation(rules, seed);
        player.outfitted(rules)
    }

    pub(super) fn monster(
        id: u32,
        at: Cell,
        template: Ref<Template>,
        rules: &Rules,
        seed: u64,
    ) -> Creature {
        let row = &rules.templates[template];
        // One stream for each template: its monsters are alike, so no seat gets the easy one.
        let parts = super::loot::generate(
            rules,
            row.power,
            &mut Stream::new(seed, &format!("parts {}", row.id)),
        );
        Creature {
            template: Some(template),
            level: row.level,
            parts,
            ..Creature::bare(id, at, rules, seed)
        }
        .outfitted(rules)
    }

    fn bare(id: u32, at: Cell, rules: &Rules, seed: u64) -> Creature {
        Creature {
            id,
            side: WILD,
            at,
            hp: 0,
            ep: 0,
            ep_percent: 100,
            dealt: 0,
            taken: 0,
            level: 1,
            home: at,
            kills: 0,
            survived: 0,
            ep_owed: 0,
            template: None,
            parts: Vec::new(),
            limbs: Vec::new(),
            gear: vec![None; rules.slots.len()],
            statuses: Vec::new(),
            gauges: vec![0; rules.gauges.len()],
            added: Vec::new(),
            is_armor_local: true,
            points: None,
            terrain: None,
            master: None,
            fell: 0,
            clock: Clock::default(),
            mood: Mood::Fight,
            last: Last::None,
            conduct: Conduct::default(),
            secrets: Secrets::new(|name| Stream::new(seed, &format!("{name} {id}"))),
        }
    }

    /// Given its template's limbs and gear, and filled up. Gear for which there is no room is left out.
    fn outfitted(mut self, rules: &Rules) -> Creature {
        let template = self.template.map(|template| &rules.templates[template]);
        self.grow_limbs(rules);
        for &item in template.iter().flat_map(|row| &row.gear) {
            match self
                .slot_for(item, rules)
                .filter(|&slot| self.displaced_by(item, slot, rules).next().is_none())
            {
                Some(slot) => self.gear[slot.index()] = Some(Stack::of(item, 1)),
                None => _ = self.secrets.stow(Stack::of(item, 1), rules),
            }
        }
        self.fill_up(rules, |_| true);
        self
    }

    /// Makes a fallen player whole. Its gauges start afresh, but for those that decide places.
    pub(super) fn recover(&mut self, rules: &Rules) {
        (self.ep, self.ep_owed) = (0, 0);
        self.grow_limbs(rules);
        self.fill_up(rules, |gauge| !rules.places.contains(&Figure::Gauge(gauge)));
    }

    /// What stands for a player that is hidden by fog. It is not on the board.
    pub(super) fn stand_in(&self, rules: &Rules) -> Creature {
        let conduct = Conduct {
            forfeit: self.conduct.forfeit,
            ..Conduct::default()
        };
        Creature {
            side: self.side,
            fell: self.fell,
            conduct,
            ..Creature::bare(self.id, self.home, rules, 0)
        }
    }

    fn grow_limbs(&mut self, rules: &Rules) {
        let own = self
            .template
            .iter()
            .flat_map(|&template| rules.templates[template].limbs.iter().copied());
        let grown = self
            .statuses
            .iter()
            .filter_map(|held| rules.statuses[held.status].grows);
        self.limbs = own.chain(grown).map(LimbState::new).collect();
    }

    fn fill_up(&mut self, rules: &Rules, starts: impl Fn(Ref<Gauge>) -> bool) {
        self.hp = self.max_hp(rules);
        self.remove_added();
        let value = |(gauge, row): (Ref<Gauge>, &Gauge)| match starts(gauge) {
            true => self.stat(rules, row.max) as u32 * row.start_percent / 100,
            false => self.gauges[gauge.index()],
        };
        self.gauges = rules.gauges.refs().map(value).collect();
        self.clamp(rules);
    }

    /// Whether no file or display could tell it from `other`. Its dice and the count of its turns are not shown.
    pub(crate) fn looks_like(&self, other: &Creature) -> bool {
        let numbers = |it: &Creature| {
            (
                it.id,
                it.side,
                it.at,
                it.hp,
                it.ep,
                it.dealt,
                it.taken,
                it.level,
                it.secrets.gold,
            )
        };
        numbers(self) == numbers(other)
            && (self.kills, self.survived, self.ep_owed, self.secrets.xp)
                == (other.kills, other.survived, other.ep_owed, other.secrets.xp)
            && self.terrain == other.terrain
            && self.gauges == other.gauges
            && self.statuses == other.statuses
            && self.limbs == other.limbs
            && self.gear == other.gear
            && self.secrets.bag == other.secrets.bag
            && self.waits().eq(other.waits())
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.hp > 0
    }

    pub(crate) fn is_player(&self) -> bool {
        self.id == self.side
    }

    pub(crate) fn is_foe_of(&self, other: &Creature) -> bool {
        self.side != other.side
    }

    /// How near a foe must be to wake it. A player never sleeps.
    pub(crate) fn sight(&self, rules: &Rules) -> u32 {
        self.template
            .filter(|_| !self.is_player())
            .map_or(u32::MAX, |template| rules.templates[template].sight)
    }

    pub(crate) fn worn(&self, slot: Ref<Slot>) -> Option<Stack> {
        self.gear[slot.index()]
    }

    pub(crate) fn has(&self, status: Ref<Status>) -> bool {
        self.statuses.iter().any(|held| held.status == status)
    }

    /// Its cooldowns and immunities, each with the number of its turns that have to end first.
    pub(crate) fn waits(&self) -> impl Iterator<Item = (Wait, u32)> {
        self.clock
            .waits
            .iter()
            .map(|&(wait, until)| (wait, until - self.clock.ended))
    }

    /// The turns that have to end before `wait` does; 0 if it is not running.
    pub(crate) fn waits_for(&self, wait: Wait) -> u32 {
        self.waits()
            .find(|&(running, _)| running == wait)
            .map_or(0, |(_, turns)| turns)
    }
}
