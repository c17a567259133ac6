//! External bots, good and bad, played through the binary.
#![cfg(unix)]

mod cmake;
mod faults;
mod files;
mod languages;
mod missing;
mod naming;
mod params;
mod resident;
mod rows;
mod shapes;
pub mod stage;
mod warm;
mod warm_hosts;
