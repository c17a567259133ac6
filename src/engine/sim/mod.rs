//! A match that another program steps: over JSON Lines, or from Python.
//!
//! Start at [`Simulation`], which is one such match. `service` answers the requests of `scriptbot sim`, and `arrays`
//! shows a match as numbers for learning.
//!
//! The items are public only for the package in `python/`, and may change in any release.

mod arrays;
mod briefing;
mod builtins;
mod episodes;
mod export;
mod fields;
mod history;
mod lineup;
mod service;
mod simulation;

pub use arrays::{Arrays, Layout, Observer};
pub use episodes::Episodes;
pub(crate) use export::Export;
pub use lineup::Lineup;
pub(crate) use service::{MAX_REQUEST_BYTES, Service};
pub use simulation::Simulation;
