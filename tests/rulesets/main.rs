//! Rulesets, from `rules init` to a match under them.

#[path = "../common/mod.rs"]
mod common;
mod designing;
mod file_names;
mod loot;
mod names;
mod rpg;
