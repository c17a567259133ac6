//! External bots, good and bad, played through the binary. Start at `stage`, which the other files use.
#![cfg(unix)]

mod cmake;
mod faults;
mod files;
mod languages;
mod missing;
mod naming;
#[cfg(target_os = "linux")]
mod old_kernel;
mod params;
mod resident;
mod rows;
mod shapes;
pub mod stage;
mod stored;
mod warm;
mod warm_hosts;
