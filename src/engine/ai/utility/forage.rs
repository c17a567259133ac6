//! Scorers for loot: fetching it, wearing it, drinking it and trading it.

use super::choice::{Act, Choices, Goal};
use super::{Situation, cast, roam, weigh, worth};
use crate::engine::game::{Stack, Tile};
use crate::engine::map::Cell;
use crate::engine::ruleset::{Figure, Item, Ref, Shop, Stat};

/// The bag slots that it keeps free of what is only good to sell.
const SPARE_SLOTS: usize = 2;
/// The least worth for which it buys anything.
const WORTH_BUYING: i32 = 8;
/// The least worth of gear for which a hoarder keeps its gold, and so what one more potion is worth to it.
const WORTH_SAVING: i32 = 12;
/// What anything done on the spot gains at least, so that it comes before walking on.
const AT_HAND: i32 = 200;

pub(super) fn score(now: &Situation<'_>, choices: &mut Choices) {
    if !now.me.is_player() || (now.rules.items.is_empty() && now.atlas.shrines.is_empty()) {
        return;
    }
    use_the_bag(now, choices);
    cast::use_items(now, choices);
    if let Tile::Shop(shop) = now.view.ground().tiles[now.me.at] {
        trade(now, shop, choices);
    }
    fetch(now, choices);
}

pub(super) fn offer_here(
    now: &Situation<'_>,
    choices: &mut Choices,
    (aim, act): (Goal, Act),
    gain: i32,
    cost: Ref<Stat>,
) {
    if let Some(score) = now.score_here(gain, now.cost(cost)) {
        choices.offer(aim, act, score);
    }
}

fn upgrade(now: &Situation<'_>, item: Ref<Item>) -> i32 {
    let upgrade = worth::upgrade(item, now.me, now.rules, now.weights);
    if now.stakes.is_empty() {
        return upgrade;
    }
    let points = |item: Ref<Item>| now.stakes.wearing(item, now.rules);
    now.me.slot_for(item, now.rules).map_or(0, |slot| {
        let displaced = now
            .me
            .displaced_by(item, slot, now.rules)
            .filter_map(|slot| now.me.worn(slot));
        upgrade + points(item) - displaced.map(|worn| points(worn.item)).sum::<i32>()
    })
}

/// What having one more of `item` is worth, other than to sell.
fn use_of(now: &Situation<'_>, item: Ref<Item>) -> i32 {
    let held = now.view.bag().count(item);
    if held > 0 && !now.rules.items[item].slots.is_empty() {
        return 0;
    }
    upgrade(now, item)
        .max(worth::supply(&now.rules.items[item], held, now.rules))
        .max(now.stakes.using(item, now.rules))
}

/// Whether the bag has room for all that putting `item` on would take off.
fn can_swap(now: &Situation<'_>, item: Ref<Item>) -> bool {
    let displaced = now
        .me
        .slot_for(item, now.rules)
        .map_or(0, |slot| now.me.displaced_by(item, slot, now.rules).count());
    now.view.bag().slots().len() + displaced <= now.rules.bag + 1
}

fn is_junk(now: &Situation<'_>, item: Ref<Item>) -> bool {
    upgrade(now, item) <= 0
        && worth::supply(&now.rules.items[item], 0, now.rules) == 0
        && now.stakes.using(item, now.rules) <= 0
}

fn use_the_bag(now: &Situation<'_>, choices: &mut Choices) {
    let (weights, slots) = (now.weights, now.view.bag().slots());
    for &Stack { item, .. } in slots {
        let better = upgrade(now, item);
        if better > 0 && can_swap(now, item) {
            let gain = weigh(AT_HAND + better, weights.equip);
            offer_here(
                now,
                choices,
                (Goal::Gear, Act::Equip(item)),
                gain,
                Stat::EQUIP_COST,
            );
        }
        let good = worth::remedy(&now.rules.items[item].on_use, now.me, now.rules, weights);
        if good > 10 {
            let gain = weigh(good * 5, weights.caution) + weigh(now.danger.here, weights.caution);
            offer_here(
                now,
                choices,
                (Goal::Recover, Act::Use(item)),
                gain,
                Stat::USE_COST,
            );
        }
    }
    let junk = slots.iter().filter(|stack| {
        slots.len() == now.rules.bag && stack.count == 1 && is_junk(now, stack.item)
    });
    if let Some(cheapest) = junk
        .min_by_key(|stack| now.rules.items[stack.item].price)
        .filter(|_| now.danger.here == 0)
    {
        let gain = weigh(AT_HAND / 2, weights.equip);
        offer_here(
            now,
            choices,
            (Goal::Tidy, Act::Drop(cheapest.item)),
            gain,
            Stat::EQUIP_COST,
        );
    }
}

fn junk<'a>(now: &'a Situation<'_>) -> impl Iterator<Item = (&'a Stack, u32)> {
    let priced = now
        .view
        .bag()
        .slots()
        .iter()
        .map(|stack| (stack, now.me.selling_price(stack.item, now.rules)));
    priced.filter(|&(stack, price)| price > 0 && is_junk(now, stack.item))
}

/// The gold that its junk would sell for.
pub(super) fn takings(now: &Situation<'_>) -> u32 {
    junk(now).fold(0, |gold: u32, (stack, price)| {
        gold.saturating_add(price.saturating_mul(stack.count))
    })
}

/// The item of most use that `gold` buys in `shop`, and its worth.
fn best_buy(now: &Situation<'_>, shop: Ref<Shop>, gold: u32) -> Option<(Ref<Item>, i32)> {
    let (rules, wares) = (now.rules, &now.rules.shops[shop].sells);
    let is_late = now.view.round()
        >= rules
            .closing
            .map_or(now.view.rounds() / 2, |closing| closing.start);
    let stocks_up =
        now.hoards && (is_late || wares.iter().all(|&item| upgrade(now, item) < WORTH_SAVING));
    let worth = |item: Ref<Item>| match stocks_up && worth::heals(&rules.items[item]) {
        true => use_of(now, item).max(WORTH_SAVING),
        false => use_of(now, item),
    };
    let within_means = wares
        .iter()
        .filter(|&&item| now.me.buying_price(item, rules) <= gold);
    // Gold that counts for the places is spent only on what has the time to earn it back.
    let spent = |item: Ref<Item>| {
        let points = i64::from(
            now.stakes
                .of(Figure::Gold, now.me.buying_price(item, rules)),
        );
        (points * i64::from(now.view.rounds())
            / i64::from(8 * (now.view.rounds() + 1 - now.view.round()))) as i32
    };
    let wanted = within_means
        .map(|&item| (item, worth(item) - spent(item)))
        .filter(|&(_, worth)| worth >= WORTH_BUYING);
    wanted
        .filter(|&(item, _)| now.view.bag().room(item, rules) > 0)
        .min_by_key(|&(_, worth)| -worth)
}

fn trade(now: &Situation<'_>, shop: Ref<Shop>, choices: &mut Choices) {
    let gain = |worth: i32| weigh(AT_HAND + worth, now.weights.equip);
    if let Some((stack, _)) = junk(now).next() {
        offer_here(
            now,
            choices,
            (Goal::Tidy, Act::Sell(stack.item, stack.count)),
            gain(0),
            Stat::TRADE_COST,
        );
    } else if let Some((item, worth)) = best_buy(now, shop, now.view.gold()) {
        // Gear that is still in the bag is put on first, or it would buy a second piece for the same slot.
        if now
            .view
            .bag()
            .slots()
            .iter()
            .all(|stack| upgrade(now, stack.item) <= 0)
        {
            offer_here(
                now,
                choices,
                (Goal::Gear, Act::Buy(item)),
                gain(worth),
                Stat::TRADE_COST,
            );
        }
    }
}

fn pile_worth(now: &Situation<'_>, pile: &[Stack]) -> i32 {
    let (bag, sells) = (now.view.bag(), !now.atlas.shops.is_empty());
    let each = pile
        .iter()
        .map(|&Stack { item, count, .. }| match use_of(now, item) {
            _ if Some(item) == now.rules.gold => i32::from(sells) * count.min(200) as i32,
            _ if bag.room(item, now.rules) == 0 => 0,
            worth @ 1.. => 2 * worth.min(200),
            _ if sells && bag.slots().len() + SPARE_SLOTS < now.rules.bag => {
                now.me.selling_price(item, now.rules).min(200) as i32
            }
            _ => 0,
        });
    each.sum::<i32>().min(200)
}

/// Heads for the chest, pile or shop that gives most for the walk, of those that are worth their risk.
fn fetch(now: &Situation<'_>, choices: &mut Choices) {
    let (ground, weights) = (now.view.ground(), now.weights);
    let mut best: Option<(i32, Cell, Goal)> = None;
    let mut consider = |cell: Cell, aim: fn(_) -> Goal, weight: i32, worth: &dyn Fn() -> i32| {
        let Some(steps @ 1..) = roam::steps_to(now, cell).filter(|_| weight > 0) else {
            return;
        };
        let pull = weigh(worth() * 20 / (steps as i32 + 10), weight);
        let order = |cell: Cell| (now.paths.steps(cell), now.rank(cell));
        if best.is_none_or(|(most, there, _)| {
            pull > most || (pull == most && order(cell) < order(there))
        }) && roam::is_worth(now, pull, now.danger.at(cell))
        {
            best = Some((pull, cell, aim(ground.grid.point(cell))));
        }
    };
    for chest in ground
        .chests
        .iter()
        .filter(|chest| chest.full_from <= now.view.round())
    {
        consider(chest.at, Goal::Chest, weights.explore, &|| {
            50 + 20 * now.rules.chests[chest.kind].level.min(5) as i32
        });
    }
    for (&cell, pile) in &ground.piles {
        consider(cell, Goal::Pile, weights.explore, &|| pile_worth(now, pile));
    }
    for &(cell, shrine) in now
        .atlas
        .shrines
        .iter()
        .filter(|(cell, _)| ground.is_ready(*cell, now.view.round()))
    {
        let effects = &now.rules.terrain[shrine].on_enter;
        consider(cell, Goal::Shrine, weights.explore, &|| {
            2 * worth::remedy(effects, now.me, now.rules, weights).min(60)
        });
    }
    if !now.atlas.shops.is_empty() {
        let gold = now.view.gold().saturating_add(takings(now));
        for &cell in &now.atlas.shops {
            let Tile::Shop(shop) = ground.tiles[cell] else {
                continue;
            };
            consider(cell, Goal::Shop, weights.equip, &|| {
                best_buy(now, shop, gold).map_or(0, |(_, worth)| 2 * worth.min(100))
            });
        }
    }
    if let Some((pull, cell, aim)) = best {
        roam::travel(now, cell, pull, aim, choices);
    }
}
