//! The maps, rulesets and bots that are embedded in the binary, so that it works from any folder.

use include_dir::{Dir, include_dir};

pub(crate) static MAPS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/maps");
pub(crate) static RULES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/rules");
pub(crate) static BOTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/bots");

/// The names of the entries of `folder`, without their extensions, in alphabetical order.
pub(crate) fn names(folder: &'static Dir<'static>) -> Vec<&'static str> {
    let mut names: Vec<_> = folder
        .entries()
        .iter()
        .filter_map(|entry| entry.path().file_stem()?.to_str())
        .collect();
    names.sort_unstable();
    names
}

/// The `loot` of `builtin:loot`, which means the shipped ruleset or map whatever files the user has.
pub(crate) fn builtin_name(name: &str) -> Option<&str> {
    name.strip_prefix("builtin:")
}

pub(crate) const RESERVED_RULES: [&str; 4] = ["classic", "loot", "rpg", "sudden-death"];
pub(crate) const RESERVED_MAPS: [&str; 10] = [
    "bazaar",
    "colosseum",
    "crypt",
    "duel",
    "marsh",
    "maze",
    "pit",
    "plaza",
    "sanctum",
    "warren",
];

/// Whether `name` loads a shipped ruleset or map even where the user has one of that name. It is so only for those of
/// the first release: a name that is shipped later must not take the place of somebody's own.
pub(crate) fn is_reserved(name: &str) -> bool {
    RESERVED_RULES.contains(&name) || RESERVED_MAPS.contains(&name)
}
