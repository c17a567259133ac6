//! Scorers for loot: fetching it, wearing it, drinking it and trading it.

use super::choice::{Act, Choices, Goal};
use super::{Situation, cast, pursue, roam, value, weigh};
use crate::engine::game::{Stack, Tile};
use crate::engine::map::{Cell, Point};
use crate::engine::ruleset::{Figure, Item, Ref, Shop, Stat};

/// The bag slots that it keeps free of what is only good to sell.
const SPARE_SLOTS: usize = 2;
/// The least value for which it buys anything.
const MIN_VALUE_TO_BUY: i32 = 8;
/// The least value of gear for which a hoarder keeps its gold, and so the value that one more potion has for it.
const MIN_VALUE_TO_SAVE_FOR: i32 = 12;
/// What anything done on the spot gains at least, so that it comes before walking on.
const AT_HAND: i32 = 200;

/// Offers a player all that it can do with loot. Monsters use none.
pub(super) fn score(now: &Situation<'_>, choices: &mut Choices) {
    if !now.me.is_player() || (now.rules.items.is_empty() && now.tile_cache.shrines.is_empty()) {
        return;
    }
    use_the_bag(now, choices);
    cast::use_items(now, choices);
    if let Tile::Shop(shop) = now.view.ground().tiles[now.me.at] {
        trade(now, shop, choices);
    }
    fetch(now, choices);
}

/// Offers something that is done on the spot, if it has the EP that the stat `cost` asks.
pub(super) fn offer_here(
    now: &Situation<'_>,
    choices: &mut Choices,
    goal: Goal,
    act: Act,
    gain: i32,
    cost: Ref<Stat>,
) {
    if let Some(score) = now.score_here(gain, now.cost(cost)) {
        choices.offer(goal, act, score);
    }
}

/// How much better off it is for wearing `item`, in a fight and for the places.
fn upgrade(now: &Situation<'_>, item: Ref<Item>) -> i32 {
    let upgrade = value::upgrade(item, now.me, now.rules, now.weights);
    if now.stakes.is_empty() {
        return upgrade;
    }
    let points = |item: Ref<Item>| now.stakes.wearing(item, now.rules);
    upgrade + value::gain_by_swapping(item, now.me, now.rules, points)
}

/// The value of having one more of `item`, other than to sell.
fn usefulness(now: &Situation<'_>, item: Ref<Item>) -> i32 {
    let held = now.view.bag().count(item);
    if held > 0 && !now.rules.items[item].slots.is_empty() {
        return 0;
    }
    upgrade(now, item)
        .max(value::reserve_value(
            &now.rules.items[item],
            held,
            now.rules,
        ))
        .max(now.stakes.using(item, now.rules))
}

/// Whether the bag has room for all that putting `item` on would take off.
fn can_swap(now: &Situation<'_>, item: Ref<Item>) -> bool {
    let slot = now.me.slot_for(item, now.rules);
    let displaced = slot.map_or(0, |slot| now.me.displaced_by(item, slot, now.rules).count());
    now.view.bag().slots().len() + displaced <= now.rules.bag + 1
}

/// Whether `item` is of no use to wear or to use.
fn is_junk(now: &Situation<'_>, item: Ref<Item>) -> bool {
    upgrade(now, item) <= 0
        && value::reserve_value(&now.rules.items[item], 0, now.rules) == 0
        && now.stakes.using(item, now.rules) <= 0
}

/// Offers to put on better gear, to use what would heal or help, and to drop junk from a full bag.
fn use_the_bag(now: &Situation<'_>, choices: &mut Choices) {
    let weights = now.weights;
    let slots = now.view.bag().slots();
    for &Stack { item, .. } in slots {
        let better = upgrade(now, item);
        if better > 0 && can_swap(now, item) {
            let gain = weigh(AT_HAND + better, weights.equip);
            offer_here(
                now,
                choices,
                Goal::Gear,
                Act::Equip(item),
                gain,
                Stat::EQUIP_COST,
            );
        }
        let good = value::benefit(&now.rules.items[item].on_use, now.me, now.rules, weights);
        if good > 10 {
            let gain = weigh(good * 5, weights.caution) + weigh(now.danger.here, weights.caution);
            offer_here(
                now,
                choices,
                Goal::Recover,
                Act::Use(item),
                gain,
                Stat::USE_COST,
            );
        }
    }

    if slots.len() != now.rules.bag || now.danger.here != 0 {
        return;
    }
    let junk = slots
        .iter()
        .filter(|stack| stack.count == 1 && is_junk(now, stack.item));
    if let Some(cheapest) = junk.min_by_key(|stack| now.rules.items[stack.item].price) {
        let gain = weigh(AT_HAND / 2, weights.equip);
        let act = Act::Drop(cheapest.item);
        offer_here(now, choices, Goal::Tidy, act, gain, Stat::EQUIP_COST);
    }
}

/// The junk in its bag that a shop would buy, each stack with the price of one item.
fn junk_to_sell<'a>(now: &'a Situation<'_>) -> impl Iterator<Item = (&'a Stack, u32)> {
    let stacks = now.view.bag().slots().iter();
    let priced = stacks.map(|stack| (stack, now.me.selling_price(stack.item, now.rules)));
    priced.filter(|&(stack, price)| price > 0 && is_junk(now, stack.item))
}

/// The gold that its junk would sell for.
pub(super) fn junk_price(now: &Situation<'_>) -> u32 {
    let mut gold: u32 = 0;
    for (stack, price) in junk_to_sell(now) {
        gold = gold.saturating_add(price.saturating_mul(stack.count));
    }
    gold
}

/// The item of most use that `gold` buys in `shop`, and its value. Of two equals, the first that the shop lists wins.
fn best_buy(now: &Situation<'_>, shop: Ref<Shop>, gold: u32) -> Option<(Ref<Item>, i32)> {
    let rules = now.rules;
    let wares = &rules.shops[shop].sells;
    let late_from = rules
        .closing
        .map_or(now.view.rounds() / 2, |closing| closing.start);
    let is_late = now.view.round() >= late_from;
    let stocks_up = now.hoards
        && (is_late
            || wares
                .iter()
                .all(|&item| upgrade(now, item) < MIN_VALUE_TO_SAVE_FOR));

    let mut best: Option<(Ref<Item>, i32)> = None;
    for &item in wares {
        let price = now.me.buying_price(item, rules);
        if price > gold {
            continue;
        }
        let mut value = usefulness(now, item);
        if stocks_up && value::heals(&rules.items[item]) {
            value = value.max(MIN_VALUE_TO_SAVE_FOR);
        }
        value -= cost_of_spending(now, price);

        let is_best = value >= MIN_VALUE_TO_BUY && best.is_none_or(|(_, most)| value > most);
        if is_best && now.view.bag().room(item, rules) > 0 {
            best = Some((item, value));
        }
    }
    best
}

/// What it loses by spending `gold` where gold counts for the places. The loss grows as the match runs out, so that gold
/// goes only on what has the time to earn it back.
fn cost_of_spending(now: &Situation<'_>, gold: u32) -> i32 {
    let points = i64::from(now.stakes.of(Figure::Gold, gold));
    let rounds = now.view.rounds();
    let rounds_left = rounds + 1 - now.view.round();
    (points * i64::from(rounds) / i64::from(8 * rounds_left)) as i32
}

/// Offers to sell junk in the `shop` that it stands in, and once that is gone, to buy.
fn trade(now: &Situation<'_>, shop: Ref<Shop>, choices: &mut Choices) {
    if let Some((stack, _)) = junk_to_sell(now).next() {
        let gain = weigh(AT_HAND, now.weights.equip);
        let act = Act::Sell(stack.item, stack.count);
        offer_here(now, choices, Goal::Tidy, act, gain, Stat::TRADE_COST);
        return;
    }

    let Some((item, value)) = best_buy(now, shop, now.view.gold()) else {
        return;
    };
    // Gear that is still in the bag is put on first, or it would buy a second piece for the same slot.
    let slots = now.view.bag().slots();
    if slots.iter().all(|stack| upgrade(now, stack.item) <= 0) {
        let gain = weigh(AT_HAND + value, now.weights.equip);
        offer_here(
            now,
            choices,
            Goal::Gear,
            Act::Buy(item),
            gain,
            Stat::TRADE_COST,
        );
    }
}

/// The value of picking up `stack`, to use or to sell.
fn stack_value(now: &Situation<'_>, stack: &Stack) -> i32 {
    let bag = now.view.bag();
    let has_shop = !now.tile_cache.shops.is_empty();
    if Some(stack.item) == now.rules.gold {
        return if has_shop {
            stack.count.min(200) as i32
        } else {
            0
        };
    }
    if bag.room(stack.item, now.rules) == 0 {
        return 0;
    }

    let value = usefulness(now, stack.item);
    if value > 0 {
        2 * value.min(200)
    } else if has_shop && bag.slots().len() + SPARE_SLOTS < now.rules.bag {
        now.me.selling_price(stack.item, now.rules).min(200) as i32
    } else {
        0
    }
}

/// Heads for the chest, pile, shrine or shop that gives most for the walk, of those that are worth their risk.
fn fetch(now: &Situation<'_>, choices: &mut Choices) {
    let Situation { rules, weights, .. } = *now;
    let ground = now.view.ground();
    let round = now.view.round();
    let mut search = LootSearch { now, best: None };

    for chest in ground
        .chests
        .iter()
        .filter(|chest| chest.full_from <= round)
    {
        let level = rules.chests[chest.kind].level.min(5) as i32;
        search.consider(chest.at, Goal::Chest, weights.explore, || 50 + 20 * level);
    }
    for (&cell, pile) in &ground.piles {
        search.consider(cell, Goal::Pile, weights.explore, || {
            let values = pile.iter().map(|stack| stack_value(now, stack));
            values.sum::<i32>().min(200)
        });
    }
    for &(cell, shrine) in &now.tile_cache.shrines {
        if ground.is_ready(cell, round) {
            let effects = &rules.terrain[shrine].on_enter;
            search.consider(cell, Goal::Shrine, weights.explore, || {
                2 * value::benefit(effects, now.me, rules, weights).min(60)
            });
        }
    }
    if !now.tile_cache.shops.is_empty() {
        let gold = now.view.gold().saturating_add(junk_price(now));
        for &cell in &now.tile_cache.shops {
            let Tile::Shop(shop) = ground.tiles[cell] else {
                continue;
            };
            search.consider(cell, Goal::Shop, weights.equip, || {
                best_buy(now, shop, gold).map_or(0, |(_, value)| 2 * value.min(100))
            });
        }
    }

    if let Some(best) = search.best {
        roam::travel(now, best.cell, best.pull, best.goal, choices);
    }
}

/// A cell with something to fetch.
#[derive(Clone, Copy)]
struct Destination {
    cell: Cell,
    pull: i32,
    goal: Goal,
}

/// The search for the destination with the strongest pull.
struct LootSearch<'a> {
    now: &'a Situation<'a>,
    best: Option<Destination>,
}

impl LootSearch<'_> {
    /// Takes `cell` if it beats the best so far. Its `value` can be costly, so it is asked only of a cell that can be reached.
    fn consider(
        &mut self,
        cell: Cell,
        goal: fn(Point) -> Goal,
        weight: i32,
        value: impl FnOnce() -> i32,
    ) {
        let now = self.now;
        if weight <= 0 {
            return;
        }
        let Some(steps @ 1..) = roam::steps_to(now, cell) else {
            return;
        };
        let pull = weigh(pursue::pull(value(), steps), weight);

        let tie_break = |cell: Cell| (now.paths.steps(cell), now.rank(cell));
        let is_best = match self.best {
            Some(best) if best.pull == pull => tie_break(cell) < tie_break(best.cell),
            Some(best) => pull > best.pull,
            None => true,
        };
        if is_best && roam::is_worth_risk(now, pull, now.danger.at(cell)) {
            let goal = goal(now.view.ground().grid.point(cell));
            self.best = Some(Destination { cell, pull, goal });
        }
    }
}
