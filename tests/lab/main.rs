//! `balance`, `tune` and the ladder of opponents, through the binary.

#[path = "../common/mod.rs"]
mod common;

mod balance;
mod commands;
mod ladder;
mod objectives;
mod params;
mod tune;
