//! Cells that send whoever enters them somewhere else. No walk leads over one, but a teleporter can be a short cut.

use super::worth;
use crate::engine::game::{Tile, View};
use crate::engine::map::Cell;
use crate::engine::protocol::Direction;
use crate::engine::ruleset::{Destination, Effect, EffectKind, Rules};

/// The most teleporters that it knows the way from.
const MAX_GATES: usize = 32;

/// A teleporter that does no harm, and whose far end is known.
pub(super) struct Gate {
    pub(super) at: Cell,
    /// By cell, the steps from the far end.
    pub(super) onward: Vec<Option<u32>>,
}

/// What entering `tile` does.
pub(in crate::engine::ai) fn on_entering(tile: Tile, rules: &Rules) -> &[Effect] {
    match tile {
        Tile::Terrain(terrain) => &rules.terrain[terrain].on_enter,
        Tile::Trap(trap) => &rules.traps[trap].effects,
        _ => &[],
    }
}

/// Whether a walk can lead over `tile`.
pub(in crate::engine::ai) fn is_passable(tile: Tile, rules: &Rules) -> bool {
    let ends_it = |effect: &Effect| {
        matches!(
            effect.deed,
            EffectKind::Teleport(_) | EffectKind::Push(_) | EffectKind::Kill
        )
    };
    tile.is_safe()
        && !on_entering(tile, rules)
            .iter()
            .any(|effect| worth::is_direct(effect) && ends_it(effect))
}

/// `open` tells which cells are passable.
pub(super) fn find(view: &View<'_>, open: &[bool]) -> Vec<Gate> {
    let (ground, tiles) = (view.ground(), &view.ground().tiles);
    let onward = |exit: Cell| {
        let walked = ground.grid.walk([exit], |cell| open[cell]);
        // A goal that no walk leads over is entered from beside it.
        let entered = |cell: Cell| {
            Direction::ALL
                .iter()
                .filter_map(|&way| walked[ground.grid.step(cell, way)])
                .min()
        };
        let steps = |cell: Cell| match tiles[cell] {
            Tile::Wall => None,
            _ => walked[cell].or_else(|| Some(entered(cell)? + 1)),
        };
        (0..tiles.len()).map(steps).collect()
    };
    let gate = |at: Cell| {
        let effects = on_entering(tiles[at], view.rules());
        let pad = effects.iter().find_map(|effect| match effect.deed {
            EffectKind::Teleport(Destination::Next(pad))
                if effect.chance == 100 && worth::is_direct(effect) =>
            {
                Some(pad)
            }
            _ => None,
        })?;
        let exit = (at + 1..tiles.len())
            .chain(0..at)
            .find(|&cell| tiles[cell] == Tile::Terrain(pad))?;
        let is_harmless = effects
            .iter()
            .all(|effect| !matches!(effect.deed, EffectKind::Kill | EffectKind::Harm(_)));
        is_harmless.then(|| Gate {
            at,
            onward: onward(exit),
        })
    };
    (0..tiles.len())
        .filter(|&cell| !open[cell])
        .filter_map(gate)
        .take(MAX_GATES)
        .collect()
}
