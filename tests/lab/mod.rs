//! `balance`, `tune` and the built-in opponents, through the binary.

mod balance;
mod commands;
mod objectives;
mod opponents;
mod params;
mod resume;
mod tune;
