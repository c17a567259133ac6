//! Effects that cannot act where they are written. Only `rules check` refuses them, since stored rulesets may have some.

use super::check::{Cells, Mistake};
use super::effect::{Asset, Effect, EffectKind};
use super::schema::{ABILITIES, ITEMS, LEVELS, STATUSES, TERRAIN, TRAPS, Table};

/// Why `effect`, which follows the `earlier` ones in a `column` of `row`, can never act, and the mend.
pub(super) fn idleness(
    row: &Cells<'_>,
    column: &str,
    earlier: &[Effect],
    effect: &Effect,
) -> Option<Mistake> {
    let rows = |table: &'static Table| row.check.sheets.rows(table);
    let is_in = |table: &Table| row.table.name == table.name;
    let is_set = |text: Option<&str>| text.is_some_and(|text| text != "0");
    let any_has = |table, column| rows(table).iter().any(|other| is_set(other.text(column)));
    let aim = row.text("target").filter(|_| is_in(&ABILITIES));
    let has_two_parties = aim.map_or(
        ["on_hit", "on_hurt", "on_defeat"].contains(&column),
        |aim| aim != "self",
    );
    let is_single = effect.area.is_none();
    let is_alone = is_single && !has_two_parties;
    let is_entered = is_in(&TRAPS) || (is_in(&TERRAIN) && column == "on_enter");
    let follows = |fits: fn(&Effect) -> bool| {
        earlier.iter().any(|it| {
            fits(it) && it.area.is_none() && (it.on_self == effect.on_self || !has_two_parties)
        })
    };
    let is_never_worn = is_in(&ITEMS)
        && matches!(row.text("kind"), Some("potion" | "misc"))
        && (column == "on_equip"
            || !rows(&STATUSES)
                .iter()
                .any(|status| status.text("lends") == row.text("id")));
    let (why, mend) = match effect.deed {
        _ if is_never_worn && column != "on_use" => (
            "only gear has this, and the item cannot be worn",
            "move it to `on_use`, or give the item a slot's kind",
        ),
        _ if is_single && effect.on_self && column == "on_defeat" => (
            "its bearer has fallen by then",
            "leave out `self`, or write `self around 1` for those beside it",
        ),
        _ if is_single && follows(|it| it.deed == EffectKind::Kill && it.chance == 100) => (
            "the `kill` before it leaves nobody to act on",
            "put it before the `kill`",
        ),
        EffectKind::Revive(_) if effect.on_self && is_single => {
            ("the caster has not fallen", "leave out `self`")
        }
        EffectKind::Revive(_) => return None,
        _ if aim == Some("fallen")
            && is_single
            && !effect.on_self
            && !follows(|it| matches!(it.deed, EffectKind::Revive(_))) =>
        {
            (
                "its target is not alive",
                "put it after a `revive`, or begin it with `self`",
            )
        }
        EffectKind::Push(_) if is_alone && !is_entered => (
            "there is nobody here to be pushed away from",
            "write `around 1 push 2` to push others, or use `teleport`",
        ),
        EffectKind::Apply(status, _)
            if is_alone && rows(&STATUSES)[status.index()].text("kind") == Some("tie") =>
        {
            (
                "there is nobody here to be tied to",
                "give the status another `kind`, or put it on by a blow or an ability",
            )
        }
        EffectKind::Reload if !any_has(&ITEMS, "ammo") => (
            "no item has `ammo`",
            "give a weapon some, or remove the effect",
        ),
        EffectKind::Repair(_) if !any_has(&ITEMS, "durability") => (
            "no item has a `durability`",
            "give some gear one, or remove the effect",
        ),
        EffectKind::Reset(Some(ability))
            if !is_set(rows(&ABILITIES)[ability.index()].text("cooldown")) =>
        {
            (
                "that ability has no `cooldown`",
                "give it one, or name another",
            )
        }
        EffectKind::Reset(None) if !any_has(&ABILITIES, "cooldown") => (
            "no ability has a `cooldown`",
            "give one a cooldown, or remove the effect",
        ),
        EffectKind::Grant(Asset::Xp, _)
            if rows(&LEVELS).is_empty() && !row.check.words("places").contains(&"xp".into()) =>
        {
            (
                "XP counts for nothing under these rules",
                "add a table `levels`, or put `xp` in `places`",
            )
        }
        _ => return None,
    };
    Some((why.to_owned(), mend.to_owned()))
}
