//! What a map holds, how far each seat is from it, and whether a first turn can kill.

mod ambush;

use serde::Serialize;

pub(crate) use self::ambush::Kill;
use crate::engine::game::{Game, Tile};
use crate::engine::map::{Cell, Map, Point};
use crate::engine::protocol::Direction;
use crate::engine::ruleset::Ruleset;
use crate::support::text::Result;

#[derive(Serialize)]
pub(crate) struct Survey {
    pub(crate) map: String,
    pub(crate) rules: String,
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// No first turn kills, and all seats can meet.
    pub(crate) ok: bool,
    pub(crate) floor: usize,
    pub(crate) traps: usize,
    pub(crate) chests: usize,
    pub(crate) shops: usize,
    pub(crate) monsters: usize,
    pub(crate) seats: Vec<SpawnFacts>,
    /// The names of the measures in which seats differ.
    pub(crate) uneven: Vec<&'static str>,
    /// The chests and shops that no seat can reach without entering a trap.
    pub(crate) out_of_reach: Vec<Point>,
    pub(crate) first_turn_kills: Vec<Kill>,
    /// False if a first turn had too many courses to try them all.
    pub(crate) search_complete: bool,
}

/// Distances are the steps of a walk that enters no trap on the way, to the nearest of each kind.
#[derive(Serialize)]
pub(crate) struct SpawnFacts {
    pub(crate) id: u32,
    pub(crate) at: Point,
    pub(crate) rivals: Vec<Rival>,
    rival: Option<u32>,
    trap: Option<u32>,
    chest: Option<u32>,
    shop: Option<u32>,
    monster: Option<u32>,
    /// Where a closing arena ends.
    middle: Option<u32>,
    /// The cells, and the chests, that it reaches before any rival.
    own_floor: u32,
    own_chests: Option<u32>,
}

#[derive(Serialize)]
pub(crate) struct Rival {
    pub(crate) id: u32,
    pub(crate) steps: Option<u32>,
}

impl SpawnFacts {
    pub(crate) const MEASURES: [&str; 8] = [
        "rival",
        "trap",
        "chest",
        "shop",
        "monster",
        "middle",
        "own_floor",
        "own_chests",
    ];

    /// In the order of [`SpawnFacts::MEASURES`].
    pub(crate) fn measures(&self) -> [Option<u32>; 8] {
        [
            self.rival,
            self.trap,
            self.chest,
            self.shop,
            self.monster,
            self.middle,
            Some(self.own_floor),
            self.own_chests,
        ]
    }
}

impl Survey {
    /// Surveys `map` with every seat taken.
    pub(crate) fn of(map: &Map, ruleset: &Ruleset) -> Result<Survey> {
        let (spawns, grid) = (map.spawn_cells(), map.grid());
        let game = Game::new(map, ruleset, spawns.len(), 0)?;
        let tiles = &game.ground().tiles;
        let cells_of = |wanted: fn(Tile) -> bool| {
            (0..grid.cells())
                .filter(|&cell| wanted(tiles[cell]))
                .collect()
        };
        let floor: Vec<Cell> = cells_of(Tile::is_safe);
        let traps: Vec<Cell> = cells_of(|tile| matches!(tile, Tile::Trap(_)));
        let chests: Vec<Cell> = cells_of(|tile| matches!(tile, Tile::Chest(_)));
        let shops: Vec<Cell> = cells_of(|tile| matches!(tile, Tile::Shop(_)));
        let monsters: Vec<Cell> = game
            .creatures()
            .iter()
            .filter(|it| !it.is_player())
            .map(|it| it.at)
            .collect();
        let brinks: Vec<Cell> = traps
            .iter()
            .flat_map(|&trap| Direction::ALL.map(|way| grid.step(trap, way)))
            .collect();
        let middle = game.view().map(|view| view.heart()).unwrap_or_default();

        let walks: Vec<_> = spawns
            .iter()
            .map(|&(_, at)| grid.walk([at], |cell| tiles[cell].is_safe()))
            .collect();
        let seat = |(own, &(id, at)): (usize, &(u32, Cell))| {
            let nearest = |cells: &[Cell]| cells.iter().filter_map(|&cell| walks[own][cell]).min();
            let others = || (0..spawns.len()).filter(move |&other| other != own);
            let is_first = |&&cell: &&Cell| {
                walks[own][cell].is_some_and(|steps| {
                    others().all(|it| walks[it][cell].is_none_or(|its| its > steps))
                })
            };
            let rivals: Vec<Rival> = others()
                .map(|other| Rival {
                    id: spawns[other].0,
                    steps: nearest(&[spawns[other].1]),
                })
                .collect();
            SpawnFacts {
                id,
                at: grid.point(at),
                rival: rivals.iter().filter_map(|rival| rival.steps).min(),
                rivals,
                trap: nearest(&brinks).map(|steps| steps + 1),
                chest: nearest(&chests),
                shop: nearest(&shops),
                monster: nearest(&monsters),
                middle: nearest(&middle),
                own_floor: floor.iter().filter(is_first).count() as u32,
                own_chests: (!chests.is_empty())
                    .then(|| chests.iter().filter(is_first).count() as u32),
            }
        };
        let seats: Vec<SpawnFacts> = spawns.iter().enumerate().map(seat).collect();
        let differs = |&(at, _): &(usize, &str)| {
            seats
                .iter()
                .any(|it| it.measures()[at] != seats[0].measures()[at])
        };
        let lost = chests
            .iter()
            .chain(&shops)
            .filter(|&&cell| walks.iter().all(|walk| walk[cell].is_none()));
        let (first_turn_kills, search_complete) = ambush::search(map, ruleset)?;
        Ok(Survey {
            map: map.name().to_owned(),
            rules: ruleset.name().to_owned(),
            width: grid.width(),
            height: grid.height(),
            ok: first_turn_kills.is_empty()
                && seats[0].rivals.iter().all(|rival| rival.steps.is_some()),
            floor: floor.len(),
            traps: traps.len(),
            chests: chests.len(),
            shops: shops.len(),
            monsters: monsters.len(),
            uneven: SpawnFacts::MEASURES
                .into_iter()
                .enumerate()
                .filter(differs)
                .map(|(_, name)| name)
                .collect(),
            out_of_reach: lost.map(|&cell| grid.point(cell)).collect(),
            seats,
            first_turn_kills,
            search_complete,
        })
    }
}
