//! The file `state`: all that a bot may know beyond `map` and `stats`.

use super::RecordField;
use crate::engine::game::{Creature, Game, Last, Stack, Tile, Wait};
use crate::engine::ruleset::{Aim, Rules, Stat, Tags};

/// A run of the file's records, in the order in which they stand. The viewer keeps each part until it changes.
#[derive(Clone, Copy)]
pub(crate) enum StatePart {
    /// `you` and `round`.
    Round,
    /// The turn order, and the scores.
    Order,
    /// The calls that are left, the last one, and the belongings.
    Own,
    /// The creature at this index, if it is alive.
    Creature(usize),
    /// Who can be attacked, what can be cast, and who can be raised.
    Options,
    /// Traps, shops and terrain.
    Tiles,
    /// Chests, and items on the floor. The closing cells stand after them.
    Things,
}

pub(in crate::engine::game) fn state(game: &Game, out: &mut Vec<u8>) {
    let creatures = (0..game.creatures.len()).map(StatePart::Creature);
    for part in [StatePart::Round, StatePart::Order, StatePart::Own]
        .into_iter()
        .chain(creatures)
    {
        state_part(game, part, out);
    }
    [StatePart::Options, StatePart::Tiles, StatePart::Things]
        .into_iter()
        .for_each(|part| state_part(game, part, out));
    for cell in game.closing() {
        record!(out, "closing", game.point(cell));
    }
}

pub(in crate::engine::game) fn state_part(game: &Game, part: StatePart, out: &mut Vec<u8>) {
    match part {
        StatePart::Round => {
            record!(out, "you", game.actor().id);
            record!(out, "round", game.round, game.rounds);
        }
        StatePart::Order => {
            out.extend_from_slice(b"order");
            for creature in game
                .order
                .iter()
                .map(|&who| &game.creatures[who])
                .filter(|it| game.hp_of(it) > 0)
            {
                out.push(b',');
                creature.id.write(out);
            }
            out.push(b'\n');
            scores(game, out);
        }
        StatePart::Own => {
            turn(game, out);
            belongings(game.actor(), game.rules(), out);
        }
        StatePart::Creature(index) => {
            game.creatures
                .get(index)
                .into_iter()
                .filter(|it| it.is_alive())
                .for_each(|it| describe(game, it, out));
        }
        StatePart::Tiles => tiles(game, out),
        StatePart::Options => {
            for (way, target, forecast) in game.attack_forecasts() {
                record!(out, "attack", *way.letter(), game.id(target), forecast);
            }
            for (ability, target, forecast) in game.cast_forecasts() {
                record!(
                    out,
                    "cast",
                    game.rules().abilities[ability].id,
                    game.id(target),
                    forecast
                );
            }
            fallen(game, out);
        }
        StatePart::Things => things(game, out),
    }
}

fn scores(game: &Game, out: &mut Vec<u8>) {
    let rules = game.rules();
    for player in if rules.has_scoreboard() {
        game.players()
    } else {
        &[]
    } {
        record!(
            out,
            "player",
            player.id,
            game.place_of(player),
            game.point(player.home),
            game.returns_in(player)
        );
        for (figure, value) in rules.places.iter().zip(game.figures(player)) {
            record!(out, "score", player.id, *figure.id(rules), value);
        }
    }
}

fn fallen(game: &Game, out: &mut Vec<u8>) {
    let rules = game.rules();
    if rules
        .abilities
        .iter()
        .any(|ability| ability.aim == Aim::Fallen)
    {
        for monster in game.creatures[game.players..]
            .iter()
            .filter(|monster| !monster.is_alive())
        {
            let template = monster
                .template
                .map(|template| &rules.templates[template].id);
            record!(out, "fallen", monster.id, game.point(monster.at), template);
        }
    }
}

/// The durability and the ammunition that a piece has left, if it counts them.
fn condition(stack: &Stack, rules: &Rules) -> (Option<u32>, Option<u32>) {
    let item = &rules.items[stack.item];
    (
        (item.durability > 0).then(|| item.durability - stack.wear),
        (item.ammo > 0).then(|| item.ammo - stack.spent),
    )
}

fn turn(game: &Game, out: &mut Vec<u8>) {
    let me = game.actor();
    record!(out, "calls", game.calls_left);
    match me.last {
        Last::None => record!(out, "last", "none"),
        Last::Done => record!(out, "last", "done"),
        Last::Hit => record!(out, "last", "hit"),
        Last::Missed => record!(out, "last", "missed"),
        Last::Refused(reason) => record!(out, "last", "refused", reason.code()),
        Last::Fault(fault) => record!(out, "last", "fault", *fault.to_string()),
    }
    if !me.is_player() {
        record!(out, "mood", me.mood.as_ref());
    }
}

fn belongings(me: &Creature, rules: &Rules, out: &mut Vec<u8>) {
    if !rules.has_belongings() {
        return;
    }
    record!(out, "gold", me.secrets.gold);
    record!(out, "xp", me.secrets.xp);
    record!(out, "auto_equip", !me.secrets.picky);
    for stack in me.secrets.bag.slots() {
        let (durability, ammo) = condition(stack, rules);
        record!(
            out,
            "bag",
            rules.items[stack.item].id,
            stack.count,
            durability,
            ammo
        );
    }
}

fn describe(game: &Game, creature: &Creature, out: &mut Vec<u8>) {
    let (rules, id) = (game.rules(), creature.id);
    let stat = |stat| creature.stat(rules, stat);
    let template = creature
        .template
        .map(|template| &rules.templates[template].id);
    let Creature {
        side,
        hp,
        dealt,
        taken,
        level,
        ..
    } = *creature;
    record!(
        out,
        "creature",
        id,
        game.point(creature.at),
        hp,
        stat(Stat::MAX_HP),
        dealt,
        taken,
        side,
        level,
        template
    );
    let weapon = creature.weapon(rules);
    let kind = weapon.kind.map(|kind| &rules.damage_types[kind].id);
    record!(out, "weapon", id, weapon.min, weapon.max, kind);
    record!(out, "ep", id, creature.turn_ep(rules), creature.ep_percent);
    for (which, row) in rules.stats.refs().filter(|(_, row)| row.varies) {
        let value = stat(which);
        if value != row.base {
            record!(out, "stat", id, row.id, value);
        }
    }
    for (slot, worn) in rules.slots.iter().zip(&creature.gear) {
        if let Some(worn) = worn {
            let (durability, ammo) = condition(worn, rules);
            record!(
                out,
                "gear",
                id,
                slot.id,
                rules.items[worn.item].id,
                durability,
                ammo
            );
        }
    }
    for held in &creature.statuses {
        let (status, tie) = (
            &rules.statuses[held.status],
            held.tie.map(|other| game.id(other)),
        );
        let [absorbs, uses] = [held.absorbs, held.uses].map(|left| (left > 0).then_some(left));
        record!(
            out,
            "status",
            id,
            status.id,
            held.turns,
            absorbs,
            uses,
            status.cure.map(|_| held.progress),
            tie
        );
    }
    for ((which, gauge), value) in rules.gauges.refs().zip(&creature.gauges) {
        record!(
            out,
            "gauge",
            id,
            gauge.id,
            value,
            stat(gauge.max),
            creature.tiredness(which, rules)
        );
    }
    for member in &creature.limbs {
        let defense = creature.compute(rules, Stat::DEFENSE, Tags::NONE, Some(member.limb));
        record!(
            out,
            "limb",
            id,
            rules.limbs[member.limb].id,
            member.hp(),
            member.max,
            defense
        );
    }
    for ability in creature.abilities(rules) {
        record!(
            out,
            "ability",
            id,
            rules.abilities[ability].id,
            creature.waits_for(Wait::Cooldown(ability))
        );
    }
    for (wait, turns) in creature.waits() {
        if let Wait::Immunity(status) = wait {
            record!(out, "immune", id, rules.statuses[status].id, turns);
        }
    }
    for &part in &creature.parts {
        record!(out, "part", id, rules.parts[part].perks.id);
    }
}

fn tiles(game: &Game, out: &mut Vec<u8>) {
    let (rules, ground) = (game.rules(), &game.ground);
    for (cell, tile) in ground.tiles.iter().enumerate() {
        match *tile {
            Tile::Trap(trap) => record!(out, "trap", game.point(cell), rules.traps[trap].id),
            Tile::Shop(shop) => record!(out, "shop", game.point(cell), rules.shops[shop].id),
            Tile::Terrain(terrain) => {
                record!(
                    out,
                    "terrain",
                    game.point(cell),
                    rules.terrain[terrain].id,
                    ground.is_ready(cell, game.round)
                );
            }
            Tile::Wall | Tile::Floor | Tile::Chest(_) => {}
        }
    }
}

fn things(game: &Game, out: &mut Vec<u8>) {
    let (rules, ground) = (game.rules(), &game.ground);
    for chest in &ground.chests {
        let (at, kind) = (game.point(chest.at), &rules.chests[chest.kind].id);
        let refill = Some(chest.full_from).filter(|&round| round > game.round && round != u32::MAX);
        record!(
            out,
            "chest",
            at,
            kind,
            chest.full_from <= game.round,
            refill
        );
    }
    for (&cell, pile) in &ground.piles {
        for stack in pile {
            record!(
                out,
                "item",
                game.point(cell),
                rules.items[stack.item].id,
                stack.count
            );
        }
    }
}
