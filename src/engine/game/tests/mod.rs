//! The rules, played through real commands. A test reads as before, moves, after.

mod classic;
mod effects;
mod faults;
mod files;
mod fog;
mod forecasts;
mod goals;
mod items;
mod legal;
mod monsters;
mod properties;
mod rpg;
mod scene;

pub(crate) use scene::Scene;

use crate::engine::ruleset::tests::ruleset;
