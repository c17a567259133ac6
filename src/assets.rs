//! The maps, rulesets and bots that are embedded in the binary, so that it works from any folder.

use include_dir::{Dir, include_dir};

pub(crate) static MAPS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/maps");
pub(crate) static RULES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/rules");
pub(crate) static BOTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/bots");

/// The names of the entries of `folder`, without their extensions, in alphabetical order.
pub(crate) fn names(folder: &'static Dir<'static>) -> Vec<&'static str> {
    let mut names: Vec<_> = folder.entries().iter().filter_map(|entry| entry.path().file_stem()?.to_str()).collect();
    names.sort_unstable();
    names
}

/// Whether `name` means a shipped ruleset or map even where the user has one of that name. It is so only for those of
/// the first release: a name that is shipped later must not take the place of somebody's own.
pub(crate) fn is_reserved(name: &str) -> bool {
    const RULES: [&str; 4] = ["classic", "loot", "rpg", "sudden-death"];
    const MAPS: [&str; 10] =
        ["bazaar", "colosseum", "crypt", "duel", "marsh", "maze", "pit", "plaza", "sanctum", "warren"];
    RULES.contains(&name) || MAPS.contains(&name)
}
