//! What the setting `places` rewards, priced from the tables in the points of utility scoring.

use std::sync::Arc;

use super::utility::gates::on_entering;
use super::utility::worth::is_direct;
use crate::engine::game::{Creature, Stack, Tile, View};
use crate::engine::map::Cell;
use crate::engine::ruleset::{
    Asset, Effect, EffectKind, Figure, Hoard, Item, LootTable, Perks, Prize, Ref, Rules, Stat,
    Template, Trigger,
};

/// The points of an ordinary prize on the map, in the figure that decides first.
pub(super) const PRIZE: i32 = 300;
const GREATEST_PRIZE: i64 = 5 * PRIZE as i64;
/// The turns for which a post is counted on to pay.
pub(super) const STAY: i64 = 3;
/// The same for what is worn, or for a status without an end.
const KEPT: i64 = 8;
/// The percent of a figure's weight that the next has.
const TIE_BREAK: i64 = 10;
/// The same after HP or survival, which are often level.
const AFTER_SURVIVAL: i64 = 40;

/// It is empty under the usual order of places, for which the scorers are written.
#[derive(Default)]
pub(super) struct Stakes {
    tiles: Arc<[Tile]>,
    figures: Vec<Stake>,
    /// The cells that pay whoever starts a turn on them, each with its points.
    pub(super) posts: Vec<(Cell, i32)>,
    /// The cells that pay whoever enters them.
    pub(super) spots: Vec<(Cell, i32)>,
    /// By cell, the steps to the nearest post. Empty if there is none.
    pub(super) to_post: Vec<Option<u32>>,
    /// By kind of chest.
    pub(super) chests: Vec<i32>,
}

struct Stake {
    yields: Yields,
    /// In percent.
    weight: i64,
    /// What an ordinary prize yields.
    prize: i64,
}

/// What things add to one figure, in hundredths.
struct Yields {
    figure: Figure,
    /// Whether there is a shop to sell in.
    sells: bool,
    /// By loot table, for one roll.
    tables: Vec<i64>,
}

/// Whether something other than staying alive decides first.
pub(super) fn has_objective(rules: &Rules) -> bool {
    !matches!(rules.places[0], Figure::Hp | Figure::Survived)
}

impl Stakes {
    /// Prices everything anew, if the tiles have changed.
    pub(super) fn update(&mut self, view: &View<'_>) {
        let (rules, ground) = (view.rules(), view.ground());
        if Arc::ptr_eq(&self.tiles, &ground.tiles) {
            return;
        }
        *self = Stakes {
            tiles: Arc::clone(&ground.tiles),
            ..Stakes::default()
        };
        let mut weight = 100;
        for (nth, &figure) in rules.places.iter().enumerate() {
            let is_survival = matches!(figure, Figure::Hp | Figure::Survived);
            if !is_survival
                && (nth == 0 || !matches!(figure, Figure::Dealt | Figure::Taken))
                && weight > 0
            {
                self.figures.push(Stake::new(figure, weight, view));
            }
            weight = weight
                * if is_survival {
                    AFTER_SURVIVAL
                } else {
                    TIE_BREAK
                }
                / 100;
        }
        if self.is_empty() {
            return;
        }
        let paying = |pays: fn(&Yields, Tile, &Rules) -> i64| {
            let each = ground
                .tiles
                .iter()
                .map(|&tile| self.points(|yields| pays(yields, tile, rules)));
            each.enumerate()
                .filter(|&(_, points)| points > 0)
                .collect::<Vec<_>>()
        };
        let (posts, spots) = (paying(Yields::post), paying(Yields::spot));
        (self.posts, self.spots) = (posts, spots);
        if !self.posts.is_empty() {
            self.to_post = ground
                .grid
                .walk(self.posts.iter().map(|post| post.0), |cell| {
                    ground.tiles[cell].is_safe()
                });
        }
        self.chests = rules
            .chests
            .iter()
            .map(|kind| self.points(|yields| yields.hoard(kind.hoard)))
            .collect();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.figures.is_empty()
    }

    fn points(&self, amount: impl Fn(&Yields) -> i64) -> i32 {
        let each = self.figures.iter().map(|stake| {
            let points = amount(&stake.yields).saturating_mul(PRIZE.into()) / stake.prize;
            points.clamp(-GREATEST_PRIZE, GREATEST_PRIZE) * stake.weight / 100
        });
        each.sum::<i64>() as i32
    }

    /// The points of so much of one figure.
    pub(super) fn of(&self, figure: Figure, amount: u32) -> i32 {
        self.points(|yields| {
            if yields.figure == figure {
                100 * i64::from(amount)
            } else {
                0
            }
        })
    }

    /// A player's figures in points, without a bound.
    pub(super) fn total(&self, figure: impl Fn(Figure) -> i64) -> i64 {
        self.figures
            .iter()
            .map(|it| figure(it.yields.figure) * i64::from(PRIZE) * it.weight / it.prize)
            .sum()
    }

    /// What `effect` is worth to whoever it falls on.
    pub(super) fn effect(&self, effect: &Effect, rules: &Rules) -> i32 {
        self.points(|yields| yields.effect(effect, rules))
    }

    pub(super) fn using(&self, item: Ref<Item>, rules: &Rules) -> i32 {
        self.points(|yields| yields.effects(&rules.items[item].on_use, rules))
    }

    pub(super) fn wearing(&self, item: Ref<Item>, rules: &Rules) -> i32 {
        self.points(|yields| yields.wearing(&rules.items[item], rules))
    }

    pub(super) fn stacks<'a>(
        &self,
        stacks: impl Iterator<Item = &'a Stack> + Clone,
        rules: &Rules,
    ) -> i32 {
        self.points(|yields| {
            stacks
                .clone()
                .map(|it| yields.stack(it.item, it.count, rules))
                .sum()
        })
    }

    /// What the defeat of `foe` brings: a kill, the damage, and all that it drops or gives.
    pub(super) fn bounty(&self, foe: &Creature, view: &View<'_>) -> i32 {
        let rules = view.rules();
        self.points(|yields| match yields.figure {
            Figure::Kills => 100 * i64::from(foe.is_player()),
            Figure::Dealt => 100 * i64::from(foe.hp),
            figure => {
                let purse = if figure == Figure::Gold && foe.is_player() {
                    view.figure(foe, figure)
                } else {
                    0
                };
                // A summon, whose side is a player's, leaves nothing.
                let monster = foe.template.filter(|_| foe.side == 0);
                let parting = foe
                    .perks(rules)
                    .map(|perks| yields.effects(perks.on(Trigger::Defeat), rules));
                let blows = view.me().perks(rules).map(|perks| yields.by_blows(perks));
                let drops = monster.map_or(0, |template| yields.drops(&rules.templates[template]));
                100 * i64::from(purse) + drops + parting.chain(blows).sum::<i64>()
            }
        })
    }

    /// What `cell` pays whoever holds it.
    pub(super) fn post(&self, cell: Cell) -> i32 {
        self.posts
            .binary_search_by_key(&cell, |post| post.0)
            .map_or(0, |found| self.posts[found].1)
    }
}

impl Stake {
    fn new(figure: Figure, weight: i64, view: &View<'_>) -> Stake {
        let (rules, tiles) = (view.rules(), &view.ground().tiles);
        let yields = Yields::new(
            figure,
            tiles.iter().any(|tile| matches!(tile, Tile::Shop(_))),
            rules,
        );
        Stake {
            prize: yields.ordinary_prize(tiles, rules).unwrap_or(100).max(1),
            yields,
            weight,
        }
    }
}

/// Of the amounts that are above 0.
fn mean(amounts: impl Iterator<Item = i64>) -> Option<i64> {
    let (sum, count) = amounts
        .filter(|&amount| amount > 0)
        .fold((0, 0), |(sum, count), it| (sum + it, count + 1));
    i64::checked_div(sum, count)
}

impl Yields {
    /// The bound on each, which keeps their sums from overflowing.
    const MOST: i64 = 1 << 36;

    fn new(figure: Figure, sells: bool, rules: &Rules) -> Yields {
        let mut yields = Yields {
            figure,
            sells,
            tables: vec![-1; rules.loot.len()],
        };
        rules
            .loot
            .all()
            .for_each(|table| _ = yields.table(table, rules));
        yields
    }

    /// The mean of what the map offers, or failing that the monsters, or else items and abilities.
    fn ordinary_prize(&self, tiles: &[Tile], rules: &Rules) -> Option<i64> {
        if matches!(self.figure, Figure::Dealt | Figure::Taken) {
            return Some(100 * i64::from(rules.stats[Stat::MAX_HP].base));
        }
        let on_the_map = tiles.iter().map(|&tile| match tile {
            Tile::Chest(kind) => self.hoard(rules.chests[kind].hoard),
            _ => self.post(tile, rules).max(self.spot(tile, rules)),
        });
        let monsters = rules
            .templates
            .iter()
            .map(|it| self.drops(it) + self.effects(it.perks.on(Trigger::Defeat), rules));
        let items = rules.items.all().map(|item| self.item(item, rules));
        let abilities = rules
            .abilities
            .iter()
            .map(|ability| self.effects(&ability.effects, rules));
        mean(on_the_map)
            .or_else(|| mean(monsters))
            .or_else(|| mean(items.chain(abilities)))
    }

    /// The mean of a first roll, whatever its rows ask of the player.
    fn table(&mut self, table: Ref<LootTable>, rules: &Rules) -> i64 {
        let (rows, table) = (&rules.loot[table].rows, table.index());
        if self.tables[table] < 0 {
            let weights: i64 = rows
                .iter()
                .filter_map(|row| row.weight)
                .map(i64::from)
                .sum();
            let each = rows.iter().map(|row| {
                let one = match &row.prize {
                    Prize::Nothing => 0,
                    Prize::Items(items) => items
                        .iter()
                        .map(|&(item, count)| self.stack(item, count, rules))
                        .sum(),
                    Prize::Table(nested) => self.table(*nested, rules),
                };
                let mean =
                    (one.min(Yields::MOST) * i64::from(row.min + row.max) / 2).min(Yields::MOST);
                row.weight
                    .map_or(mean, |weight| mean * i64::from(weight) / weights.max(1))
            });
            self.tables[table] = each.sum::<i64>().clamp(0, Yields::MOST);
        }
        self.tables[table]
    }

    fn hoard(&self, hoard: Option<Hoard>) -> i64 {
        hoard.map_or(0, |hoard| {
            (self.tables[hoard.table.index()] * i64::from(hoard.rolls)).min(Yields::MOST)
        })
    }

    fn drops(&self, monster: &Template) -> i64 {
        self.hoard(monster.hoard)
            + if self.figure == Figure::Xp {
                100 * i64::from(monster.xp)
            } else {
                0
            }
    }

    fn stack(&self, item: Ref<Item>, count: u32, rules: &Rules) -> i64 {
        self.item(item, rules)
            .saturating_mul(count.into())
            .min(Yields::MOST)
    }

    fn item(&self, item: Ref<Item>, rules: &Rules) -> i64 {
        let row = &rules.items[item];
        let sold = match self.figure {
            Figure::Gold if Some(item) == rules.gold => 100,
            Figure::Gold if self.sells => i64::from(row.price * rules.sell_percent),
            _ => 0,
        };
        sold.max(self.effects(&row.on_use, rules))
            .max(self.wearing(row, rules))
            .min(Yields::MOST)
    }

    fn wearing(&self, item: &Item, rules: &Rules) -> i64 {
        let worn = KEPT * self.each_turn(&item.perks, rules) + self.by_blows(&item.perks);
        if item.slots.is_empty() {
            0
        } else {
            worn + self.effects(&item.on_equip, rules)
        }
    }

    fn post(&self, tile: Tile, rules: &Rules) -> i64 {
        let Tile::Terrain(terrain) = tile else {
            return 0;
        };
        let row = &rules.terrain[terrain];
        STAY * (self.effects(&row.on_turn, rules) + self.each_turn(&row.perks, rules))
    }

    fn spot(&self, tile: Tile, rules: &Rules) -> i64 {
        let effects = on_entering(tile, rules);
        if effects.iter().any(|effect| effect.deed == EffectKind::Kill) {
            0
        } else {
            self.effects(effects, rules)
        }
    }

    fn each_turn(&self, perks: &Perks, rules: &Rules) -> i64 {
        let regen = if let Figure::Gauge(gauge) = self.figure {
            Some(rules.gauges[gauge].regen)
        } else {
            None
        };
        let modifiers = perks
            .modifiers
            .iter()
            .filter(|modifier| Some(modifier.stat) == regen);
        let effects = perks
            .on(Trigger::Turn)
            .iter()
            .map(|effect| self.transaction(effect));
        modifiers
            .map(|modifier| 100 * i64::from(modifier.extra))
            .chain(effects)
            .sum()
    }

    /// What the hits of one fight bring the bearer of `perks`.
    fn by_blows(&self, perks: &Perks) -> i64 {
        STAY * perks
            .on(Trigger::Hit)
            .iter()
            .filter(|effect| effect.on_self)
            .map(|it| self.transaction(it))
            .sum::<i64>()
    }

    fn effects(&self, effects: &[Effect], rules: &Rules) -> i64 {
        effects
            .iter()
            .filter(|effect| is_direct(effect))
            .map(|effect| self.effect(effect, rules))
            .sum::<i64>()
            .clamp(-Yields::MOST, Yields::MOST)
    }

    fn effect(&self, effect: &Effect, rules: &Rules) -> i64 {
        let EffectKind::Apply(status, turns) = effect.deed else {
            return self.transaction(effect);
        };
        let row = &rules.statuses[status];
        let turns = Some(i64::from(turns.unwrap_or(row.turns)))
            .filter(|&turns| turns > 0)
            .unwrap_or(KEPT);
        turns.min(KEPT) * self.each_turn(&row.perks, rules) * i64::from(effect.chance) / 100
    }

    fn transaction(&self, effect: &Effect) -> i64 {
        let amount = match (effect.deed, self.figure) {
            (EffectKind::Shift(gauge, by), Figure::Gauge(own)) if gauge == own => by,
            (EffectKind::Grant(Asset::Gold, by), Figure::Gold)
            | (EffectKind::Grant(Asset::Xp, by), Figure::Xp) => by,
            _ => 0,
        };
        i64::from(amount) * i64::from(effect.chance)
    }
}
