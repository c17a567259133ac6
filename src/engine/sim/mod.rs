//! A match that another program steps: over JSON Lines, or from Python.
//!
//! The items are public only for the package in `python/`, and may change in any release.

mod arrays;
mod briefing;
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
pub(crate) use service::{LONGEST_LINE, Service};
pub use simulation::Simulation;
