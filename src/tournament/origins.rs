//! A tournament goes on under the shipped tables and maps that it began with, whatever a later release makes of them.
//!
//! The user's own files are taken as they are now, so that an edit of those still differs from the folder's terms.

use std::path::Path;

use super::folder;
use super::store::Store;
use super::terms::{StoredArena, Terms};
use crate::assets;
use crate::batch::Arena;
use crate::contest::Contest;
use crate::map::Map;
use crate::ruleset::{Bases, Ruleset};
use crate::text::Result;

const FACT: &str = "bases";

/// What the matches in a folder were played on.
pub(super) struct Origins {
    terms: Terms,
    /// A folder of the first release has none.
    bases: Option<Bases>,
}

/// Whether `dir` is a tournament's folder in which a match has been played.
pub(crate) fn has_results(dir: &Path) -> Result<bool> {
    Ok(folder::is_tournament(dir) && Store::open_to_read(dir)?.has_results()?)
}

/// The arena that `contest` asks for in `dir`. A flaw in its ruleset is an error unless the folder has results, whose
/// stored terms then decide whether these are the rules that it began with.
#[allow(dead_code)]
pub(crate) fn asked_arena(dir: &Path, contest: &Contest) -> Result<Arena> {
    match &contest.rules {
        Some(name) if has_results(dir)? => {
            Arena::chosen(Ruleset::load_with_flaws(name)?, &contest.maps, contest.generate, contest.rounds)
        }
        _ => contest.arena(),
    }
}

impl Origins {
    /// There are none until a match has been played.
    pub(super) fn read(store: &Store) -> Result<Option<Origins>> {
        match store.fact("terms")? {
            Some(terms) if store.has_results()? => Ok(Some(Origins { terms, bases: store.fact(FACT)? })),
            _ => Ok(None),
        }
    }

    pub(super) fn write<'a>(store: &Store, arenas: impl Iterator<Item = &'a Arena>) -> Result<()> {
        let bases = arenas.map(|arena| arena.rules.base());
        store.set_fact(FACT, &bases.map(|base| (base.name.clone(), base.clone())).collect::<Bases>())
    }

    /// The arena that was `asked` for by `contest`, as it was when the tournament began.
    pub(super) fn arena(&self, asked: &Arena, contest: &Contest) -> Result<Arena> {
        let stored = &self.terms.ground;
        let rules = self.rules(&asked.rules, stored);
        let mut arena = if rules.default_map() == asked.rules.default_map() {
            Arena { rounds: contest.rounds.unwrap_or(rules.rules().rounds), maps: asked.maps.clone(), rules }
        } else {
            Arena::chosen(rules, &contest.maps, contest.generate, contest.rounds)?
        };
        for map in arena.maps.iter_mut().filter(|map| is_shipped(map, &asked.rules)) {
            let drawing = stored.maps.iter().find(|stored| stored.name == map.name());
            if let Some(Ok(earlier)) = drawing.map(|it| it.read(&arena.rules)) {
                *map = earlier;
            }
        }
        Ok(arena)
    }

    pub(super) fn tie_break_rules(&self, asked: &Ruleset) -> Ruleset {
        self.rules(asked, self.terms.ground(true))
    }

    fn rules(&self, asked: &Ruleset, stored: &StoredArena) -> Ruleset {
        let rebased = match &self.bases {
            Some(bases) => asked.rebased(bases, &stored.fingerprint, true),
            None => asked.rebased(&Ruleset::first_bases(), &stored.fingerprint, false),
        };
        rebased.unwrap_or_else(|| asked.clone())
    }
}

fn is_shipped(map: &Map, rules: &Ruleset) -> bool {
    assets::names(&assets::MAPS).contains(&map.name())
        && Map::load(map.name(), rules).is_ok_and(|shipped| shipped.rows() == map.rows())
}
