//! Builds a monster from parts, to about a target power.

use crate::engine::ruleset::{Part, PartKind, Ref, Rules};
use crate::support::rng::Dice;

/// Every generated monster has one part of each of these kinds.
const BASIC_KINDS: [PartKind; 4] = [
    PartKind::Movement,
    PartKind::Attack,
    PartKind::Defense,
    PartKind::Treasure,
];
const MAX_TRIES: usize = 200;

/// Picks parts whose powers add up to about `target`: one of each basic kind, and then buffs, flaws and swaps that
/// bring the sum within a tenth of it. If the tries run out first, it returns the nearest that was found. A `target` of
/// 0 gets no parts.
pub(in crate::engine::game) fn generate(
    rules: &Rules,
    target: i32,
    dice: &mut impl Dice,
) -> Vec<Ref<Part>> {
    let mut parts = Vec::new();
    if target == 0 {
        return parts;
    }
    for kind in BASIC_KINDS {
        parts.extend(draw(rules, kind, &parts, dice));
    }
    let shortfall = |parts: &[Ref<Part>]| target - total_power(parts, rules);
    let mut best = parts.clone();
    for _ in 0..MAX_TRIES {
        if shortfall(&best).abs() <= target / 10 {
            break;
        }
        let short = shortfall(&parts);
        let mut tried = parts.clone();
        let swaps = dice.below(2) == 0 && !tried.is_empty();
        let kind = if swaps {
            let removed = tried.remove(dice.below(tried.len() as u64) as usize);
            rules.parts[removed].kind
        } else if short > 0 {
            PartKind::Buff
        } else {
            PartKind::Flaw
        };
        let Some(part) = draw(rules, kind, &tried, dice) else {
            continue;
        };
        tried.push(part);
        // Now and then a worse monster is kept, as the way to a better one may lead through it.
        if shortfall(&tried).abs() <= short.abs() || dice.chance(20) {
            parts = tried;
        }
        if shortfall(&parts).abs() < shortfall(&best).abs() {
            best.clone_from(&parts);
        }
    }
    best.sort_by_key(|part| part.index());
    best
}

/// Draws by weight a part of `kind` that does not clash with those already `chosen`.
fn draw(
    rules: &Rules,
    kind: PartKind,
    chosen: &[Ref<Part>],
    dice: &mut impl Dice,
) -> Option<Ref<Part>> {
    let mut weights = Vec::with_capacity(rules.parts.len());
    for (part, row) in rules.parts.indexed() {
        let fits = row.kind == kind && !chosen.iter().any(|&other| clash(part, other, rules));
        weights.push(if fits { row.weight } else { 0 });
    }
    rules.parts.indices().nth(dice.weighted(&weights)?)
}

/// Whether one monster cannot have both parts.
fn clash(a: Ref<Part>, b: Ref<Part>, rules: &Rules) -> bool {
    a == b || rules.parts[a].excludes.contains(&b) || rules.parts[b].excludes.contains(&a)
}

fn total_power(parts: &[Ref<Part>], rules: &Rules) -> i32 {
    parts.iter().map(|&part| rules.parts[part].power).sum()
}
