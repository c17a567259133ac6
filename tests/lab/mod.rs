//! `balance`, `tune` and the ladder of opponents, through the binary.

mod balance;
mod commands;
mod ladder;
mod objectives;
mod params;
mod tune;
