//! External bots, good and bad, played through the binary.
#![cfg(unix)]

mod cmake;
#[path = "../common/mod.rs"]
mod common;
mod faults;
mod files;
mod languages;
mod missing;
mod naming;
mod params;
mod resident;
mod rows;
mod shapes;
mod stage;
mod warm;
mod warm_hosts;
