//! The rules, played through real commands. A test reads as before, moves, after.

mod classic;
mod faults;
mod files;
mod forecasts;
mod items;
mod legal;
mod monsters;
mod properties;
mod rpg;
mod scene;

pub(crate) use scene::Scene;

use crate::ruleset::tests::ruleset;
