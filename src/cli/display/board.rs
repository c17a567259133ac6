//! The board, in the symbols of its ruleset.

use anstyle::{AnsiColor, Style};

use super::colour;
use crate::cli::out::{BAD, DIM, WARN, paint};
use crate::engine::game::{Game, Tile};
use crate::engine::ruleset::Feature;
use crate::support::text::join;

/// Larger boards are left out: they would bury the result.
const LARGEST: (usize, usize) = (160, 80);

pub(in crate::cli) type Glyph = (char, Style);

/// The board, or `None` if it is too large for a terminal.
pub(in crate::cli) fn board(game: &Game) -> Option<String> {
    let grid = game.ground().grid;
    let fits = grid.width() <= LARGEST.0 && grid.height() <= LARGEST.1;
    fits.then(|| join(glyphs(game).chunks(grid.width()).map(row), "\n"))
}

/// One for each cell. Loot on the floor is `*`, and a cell that is about to close is `:`.
pub(in crate::cli) fn glyphs(game: &Game) -> Vec<Glyph> {
    let (rules, ground) = (game.rules(), game.ground());
    let symbol = |feature, otherwise| rules.symbol(feature).map_or(otherwise, char::from);
    let tile = |tile: &Tile| match *tile {
        Tile::Wall => ('#', DIM),
        Tile::Trap(trap) => (symbol(Feature::Trap(trap), '!'), BAD),
        Tile::Shop(shop) => (
            symbol(Feature::Shop(shop), '$'),
            AnsiColor::Blue.on_default().bold(),
        ),
        Tile::Terrain(terrain) => (
            symbol(Feature::Terrain(terrain), '%'),
            AnsiColor::Green.on_default(),
        ),
        Tile::Floor | Tile::Chest(_) => (' ', Style::new()),
    };
    let mut cells: Vec<Glyph> = ground.tiles.iter().map(tile).collect();
    for chest in ground
        .chests
        .iter()
        .filter(|chest| chest.full_from <= game.round())
    {
        cells[chest.at] = (symbol(Feature::Chest(chest.kind), 'c'), WARN);
    }
    for &cell in ground
        .piles
        .keys()
        .filter(|&&cell| ground.tiles[cell].is_safe())
    {
        cells[cell] = ('*', WARN);
    }
    game.closing().for_each(|cell| cells[cell] = (':', BAD));
    for creature in game
        .creatures()
        .iter()
        .filter(|creature| creature.is_alive())
    {
        cells[creature.at] = match creature.template.filter(|_| !creature.is_player()) {
            Some(template) => (symbol(Feature::Monster(template), 'm'), BAD.bold()),
            None => (
                char::from(b'0' + creature.id as u8),
                colour(creature.id).invert(),
            ),
        };
    }
    cells
}

pub(in crate::cli) fn row(row: &[Glyph]) -> String {
    let runs = row.chunk_by(|a, b| a.1 == b.1);
    runs.map(|run| {
        paint(
            run[0].1,
            run.iter().map(|&(symbol, _)| symbol).collect::<String>(),
        )
    })
    .collect()
}
