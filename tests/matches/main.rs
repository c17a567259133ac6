//! `match` and `replay`, driven as their users drive them.

#[path = "../common/mod.rs"]
mod common;
mod contest;
mod from;
mod games;
mod gif;
mod golden;
mod maps;
mod output;
mod replays;
