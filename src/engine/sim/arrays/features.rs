//! The numbers of the `state` file, each at a fixed place and unscaled.

use super::roster::{CreatureRows, RowCounts};
use crate::engine::game::{Creature, Game, View, Wait};
use crate::engine::ruleset::{Id, Rules};

const TURN: [&str; 4] = ["ep", "calls", "round", "rounds"];
const PURSE: [&str; 3] = ["gold", "xp", "auto_equip"];
const CREATURE: [&str; 12] = [
    "alive",
    "x",
    "y",
    "hp",
    "max_hp",
    "dealt",
    "taken",
    "next_ep",
    "weapon_min",
    "weapon_max",
    "level",
    "ally",
];

/// First come the player's own numbers, and then a row for each creature.
pub(super) struct FeatureTable {
    pub(super) names: Vec<String>,
    own: usize,
    row: usize,
}

impl FeatureTable {
    pub(super) fn new(rules: &Rules, rows: &RowCounts) -> FeatureTable {
        let named = |kind: &'static str| move |id: &Id| format!("{kind}.{id}");
        let mut names = Vec::from(TURN.map(str::to_owned));
        if rules.has_belongings() {
            names.extend(PURSE.map(str::to_owned));
        }
        names.extend(rules.items.iter().map(|row| &row.id).map(named("bag")));
        names.extend(rules.abilities.iter().map(|row| &row.id).map(named("wait")));
        let own = names.len();

        let mut columns = Vec::from(CREATURE.map(str::to_owned));
        columns.extend(
            rules
                .templates
                .iter()
                .map(|row| &row.id)
                .map(named("template")),
        );
        columns.extend(rules.items.iter().map(|row| &row.id).map(named("gear")));
        columns.extend(
            rules
                .statuses
                .iter()
                .map(|row| &row.id)
                .map(named("status")),
        );
        columns.extend(rules.gauges.iter().map(|row| &row.id).map(named("gauge")));
        for row in rows.names() {
            names.extend(columns.iter().map(|column| format!("{row}.{column}")));
        }
        FeatureTable {
            names,
            own,
            row: columns.len(),
        }
    }

    /// `turn` is the view of the first row's player, if that is to act.
    pub(super) fn write(
        &self,
        game: &Game,
        turn: Option<View<'_>>,
        roster: &CreatureRows<'_>,
        out: &mut [f32],
    ) {
        let Some(me) = roster[0] else { return };
        let (own, rows) = out.split_at_mut(self.own);
        write_own(game, turn, me, own);
        for (creature, row) in roster.iter().zip(rows.chunks_exact_mut(self.row)) {
            if let Some(creature) = creature {
                write_creature(game, creature, me, row);
            }
        }
    }
}

/// Takes the first `length` places off `out`.
fn section<'a>(out: &mut &'a mut [f32], length: usize) -> &'a mut [f32] {
    out.split_off_mut(..length)
        .expect("each feature has a name")
}

fn put(out: &mut [f32], numbers: &[u32]) {
    out.iter_mut()
        .zip(numbers)
        .for_each(|(place, &number)| *place = number as f32);
}

fn write_own(game: &Game, turn: Option<View<'_>>, me: &Creature, mut out: &mut [f32]) {
    let rules = game.rules();
    let (ep, calls) = turn.map_or((0, 0), |view| (view.ep(), view.calls_left()));
    put(
        section(&mut out, TURN.len()),
        &[ep, calls, game.round(), game.rounds()],
    );
    let (bag, gold) = game.belongings(me);
    if rules.has_belongings() {
        put(
            section(&mut out, PURSE.len()),
            &[gold, game.xp_of(me), game.auto_equips(me).into()],
        );
    }
    let counts = section(&mut out, rules.items.len());
    bag.slots()
        .iter()
        .for_each(|stack| counts[stack.item.index()] += stack.count as f32);
    for ability in me.abilities(rules) {
        out[ability.index()] = me.waits_for(Wait::Cooldown(ability)) as f32;
    }
}

/// Of the fallen, `state` tells only where they lie and what they were.
fn write_creature(game: &Game, creature: &Creature, me: &Creature, mut out: &mut [f32]) {
    let rules = game.rules();
    let at = game.ground().grid.point(creature.at);
    let numbers = section(&mut out, CREATURE.len());
    let templates = section(&mut out, rules.templates.len());
    creature
        .template
        .into_iter()
        .for_each(|template| templates[template.index()] = 1.0);
    if !creature.is_alive() {
        return put(numbers, &[0, at.x, at.y]);
    }
    let &Creature {
        hp,
        dealt,
        taken,
        level,
        ..
    } = creature;
    let (max_hp, next_ep) = (creature.max_hp(rules), creature.turn_ep(rules));
    let weapon = creature.weapon(rules);
    let ally = u32::from(!creature.is_foe_of(me));
    put(
        numbers,
        &[
            1, at.x, at.y, hp, max_hp, dealt, taken, next_ep, weapon.min, weapon.max, level, ally,
        ],
    );
    let gear = section(&mut out, rules.items.len());
    creature
        .gear
        .iter()
        .flatten()
        .for_each(|worn| gear[worn.item.index()] += 1.0);
    let statuses = section(&mut out, rules.statuses.len());
    creature
        .statuses
        .iter()
        .for_each(|held| statuses[held.status.index()] = 1.0);
    put(out, &creature.gauges);
}
