//! The ground of a playback, and how it changes.

use serde::{Serialize, Serializer};

use super::glossary;
use crate::engine::game::{Game, Ground, Stack, Tile};
use crate::engine::map::Cell;
use crate::engine::replay::Story;
use crate::engine::ruleset::schema::{CHESTS, ITEMS, SHOPS, TERRAIN, TRAPS};
use crate::engine::ruleset::{Describer, Feature};
use crate::support::text::printable;

#[derive(Default)]
pub(super) struct Scenery {
    /// The round of the last frame, and a ground with its tiles and piles.
    seen: Option<(u32, Ground)>,
    /// For each cell, an index into `looks`.
    cells: Vec<usize>,
    /// By tile, and whether it is a chest or a shrine that has been used.
    looks: Vec<((Tile, bool), CellLook)>,
}

/// How a cell is drawn, and what it is called.
#[derive(Serialize)]
pub(super) struct CellLook {
    kind: &'static str,
    /// Of its row in the ruleset.
    id: String,
    name: String,
    symbol: char,
    /// Whether it is an empty chest, or a shrine that has yet to recover.
    used: bool,
    /// What it does.
    about: String,
}

/// The name of an item, how many lie there, and its picture.
#[derive(Serialize)]
struct FloorItem(String, u32, &'static str);

/// Cells that each get a number, as runs: the first cell, how many, and the number. Most of a large map is in few runs.
#[derive(Default)]
struct Runs(Vec<(Cell, usize, usize)>);

impl Serialize for Runs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let gaps = gaps(self.0.iter().map(|run| run.0));
        serializer.collect_seq(
            gaps.zip(&self.0)
                .map(|(gap, &(_, length, number))| (gap, length, number)),
        )
    }
}

/// Each cell as its distance from the one before. Those repeat from row to row, and so take little room when compressed.
fn gaps(cells: impl Iterator<Item = Cell>) -> impl Iterator<Item = isize> {
    cells.scan(0, |last, cell| {
        Some(cell as isize - std::mem::replace(last, cell) as isize)
    })
}

impl Runs {
    fn add(&mut self, cell: Cell, number: usize) {
        match self.0.last_mut() {
            Some((first, length, same)) if *first + *length == cell && *same == number => {
                *length += 1
            }
            _ => self.0.push((cell, 1, number)),
        }
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Default, Serialize)]
pub(super) struct SceneryChanges {
    /// Cells, each with its new look. All have look 0 before the first frame.
    #[serde(skip_serializing_if = "Runs::is_empty")]
    cells: Runs,
    /// Cells, each with all that now lies there.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    piles: Vec<(Cell, Vec<FloorItem>)>,
    /// The [`gaps`] of all the cells that close next, at the start of a round.
    #[serde(skip_serializing_if = "Option::is_none")]
    closing: Option<Vec<isize>>,
}

impl Scenery {
    pub(super) fn looks(&self) -> Vec<&CellLook> {
        self.looks.iter().map(|(_, look)| look).collect()
    }

    pub(super) fn follow(&mut self, story: &Story, game: &Game) -> SceneryChanges {
        let round = game.round();
        let ground = game.ground();
        let mut changes = SceneryChanges::default();
        let (last_round, last) = self.seen.take().unzip();
        let piles = last.as_ref().map(|last| &last.piles);
        for &cell in piles
            .into_iter()
            .flat_map(|piles| piles.keys())
            .filter(|cell| !ground.piles.contains_key(cell))
        {
            changes.piles.push((cell, Vec::new()));
        }
        for (&cell, pile) in ground
            .piles
            .iter()
            .filter(|&(cell, pile)| piles.and_then(|it| it.get(cell)) != Some(pile))
        {
            changes.piles.push((
                cell,
                pile.iter()
                    .map(|stack| FloorItem::of(stack, story, game))
                    .collect(),
            ));
        }
        if last_round != Some(round) && game.rules().closing.is_some() {
            changes.closing = Some(gaps(game.closing()).collect());
        }
        let same_tiles = last
            .as_ref()
            .is_some_and(|last| std::sync::Arc::ptr_eq(&last.tiles, &ground.tiles));
        self.cells.resize(ground.tiles.len(), 0);
        let is_new = |&cell: &Cell| {
            last.as_ref()
                .is_none_or(|last| last.tiles[cell] != ground.tiles[cell])
        };
        let all = if same_tiles {
            0..0
        } else {
            0..ground.tiles.len()
        };
        let tiles = all.filter(is_new).chain(ground.shrines.keys().copied());
        let tiles = tiles.map(|cell| (cell, (ground.tiles[cell], !ground.is_ready(cell, round))));
        let chests = ground
            .chests
            .iter()
            .map(|chest| (chest.at, (Tile::Chest(chest.kind), chest.full_from > round)));
        for (cell, key) in tiles
            .filter(|(_, (tile, _))| !matches!(tile, Tile::Chest(_)))
            .chain(chests)
        {
            if let Some(look) = self.dress(cell, key, story, game) {
                changes.cells.add(cell, look);
            }
        }
        self.seen = Some((
            round,
            last.filter(|_| same_tiles && changes.piles.is_empty())
                .unwrap_or_else(|| ground.clone()),
        ));
        changes
    }

    /// Gives `cell` its look, and returns that if it is a change.
    fn dress(
        &mut self,
        cell: Cell,
        key: (Tile, bool),
        story: &Story,
        game: &Game,
    ) -> Option<usize> {
        let look = self
            .looks
            .iter()
            .position(|(known, _)| *known == key)
            .unwrap_or_else(|| {
                self.looks.push((key, CellLook::of(key, story, game)));
                self.looks.len() - 1
            });
        (std::mem::replace(&mut self.cells[cell], look) != look).then_some(look)
    }
}

impl CellLook {
    fn of((tile, used): (Tile, bool), story: &Story, game: &Game) -> CellLook {
        let rules = game.rules();
        let bare = |kind: &'static str| CellLook {
            kind,
            id: String::new(),
            name: kind.to_owned(),
            symbol: ' ',
            used,
            about: String::new(),
        };
        let (kind, table, id, feature) = match tile {
            Tile::Wall => return bare("wall"),
            Tile::Floor => return bare("floor"),
            Tile::Trap(trap) => {
                let row = &rules.traps[trap];
                (
                    if row.lethal { "pit" } else { "trap" },
                    &TRAPS,
                    &row.id,
                    Feature::Trap(trap),
                )
            }
            Tile::Shop(shop) => ("shop", &SHOPS, &rules.shops[shop].id, Feature::Shop(shop)),
            Tile::Chest(chest) => (
                "chest",
                &CHESTS,
                &rules.chests[chest].id,
                Feature::Chest(chest),
            ),
            Tile::Terrain(terrain) => {
                let row = &rules.terrain[terrain];
                (
                    if row.refill > 0 { "shrine" } else { "terrain" },
                    &TERRAIN,
                    &row.id,
                    Feature::Terrain(terrain),
                )
            }
        };
        let name = printable(story.names().of(table, id));
        let symbol = rules.symbol(feature).map_or(' ', char::from);
        let describer = Describer {
            rules,
            names: story.names(),
        };
        let about = match tile {
            Tile::Trap(trap) => describer
                .when("on entering", &rules.traps[trap].effects)
                .unwrap_or_default(),
            Tile::Terrain(terrain) => describer.terrain(&rules.terrain[terrain]),
            Tile::Shop(_) => "whoever stands here can buy and sell".to_owned(),
            _ => "opens for whoever walks onto it".to_owned(),
        };
        CellLook {
            kind,
            id: id.to_string(),
            name: name.into_owned(),
            symbol,
            used,
            about: printable(&about).into_owned(),
        }
    }
}

impl FloorItem {
    fn of(stack: &Stack, story: &Story, game: &Game) -> FloorItem {
        let name = printable(story.names().of(&ITEMS, &game.rules().items[stack.item].id));
        FloorItem(
            name.into_owned(),
            stack.count,
            glossary::icon(stack.item, game.rules()),
        )
    }
}
