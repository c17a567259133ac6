//! The maps, rulesets and bots that are embedded in the binary, so that it works from any folder.

use std::path::Path;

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

/// A name that surely loads the shipped ruleset or map called `name`.
///
/// The user's own folder or file takes the place of a shipped one of the same name, so that shipping a new name changes
/// nothing for anybody. A default must not be replaced in that way. It gets `builtin:` when it would be.
pub(crate) fn surely_shipped(name: &str) -> String {
    let is_shipped = names(&RULES).contains(&name) || names(&MAPS).contains(&name);
    if is_shipped && Path::new(name).exists() {
        format!("builtin:{name}")
    } else {
        name.to_owned()
    }
}
