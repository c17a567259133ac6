//! `scriptbot sim` and `scriptbot replay export`.

#[path = "../common/mod.rs"]
mod common;
mod export;
mod stepping;
