//! Builds a monster from parts, to about a target power.

use crate::engine::ruleset::{Part, PartKind, Ref, Rules};
use crate::support::rng::Dice;

const BASIC: [PartKind; 4] = [
    PartKind::Movement,
    PartKind::Attack,
    PartKind::Defense,
    PartKind::Treasure,
];
const MAX_TRIES: usize = 200;

/// One part of each basic kind, and then buffs, flaws and swaps that bring the sum within a tenth of `target`. If the
/// tries run out first, the nearest that was found. A `target` of 0 gets no parts.
pub(in crate::engine::game) fn generate(
    rules: &Rules,
    target: i32,
    dice: &mut impl Dice,
) -> Vec<Ref<Part>> {
    let mut parts = Vec::new();
    if target == 0 {
        return parts;
    }
    for kind in BASIC {
        parts.extend(draw(rules, kind, &parts, dice));
    }
    let shortfall = |parts: &[Ref<Part>]| {
        target
            - parts
                .iter()
                .map(|&part| rules.parts[part].power)
                .sum::<i32>()
    };
    let mut best = parts.clone();
    for _ in 0..MAX_TRIES {
        if shortfall(&best).abs() <= target / 10 {
            break;
        }
        let (short, mut tried) = (shortfall(&parts), parts.clone());
        let kind = match dice.below(2) {
            0 if !tried.is_empty() => {
                rules.parts[tried.remove(dice.below(tried.len() as u64) as usize)].kind
            }
            _ if short > 0 => PartKind::Buff,
            _ => PartKind::Flaw,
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

/// A part of `kind` that goes with those `chosen`.
fn draw(
    rules: &Rules,
    kind: PartKind,
    chosen: &[Ref<Part>],
    dice: &mut impl Dice,
) -> Option<Ref<Part>> {
    let weigh = |(own, part): (Ref<Part>, &Part)| {
        let clashes = |&other: &Ref<Part>| {
            other == own
                || part.excludes.contains(&other)
                || rules.parts[other].excludes.contains(&own)
        };
        if part.kind == kind && !chosen.iter().any(clashes) {
            part.weight
        } else {
            0
        }
    };
    let weights: Vec<u64> = rules.parts.refs().map(weigh).collect();
    rules.parts.all().nth(dice.weighted(&weights)?)
}
