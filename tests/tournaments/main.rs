//! `tournament`, `compare` and `contest.toml`, as organisers and authors use them.

#![cfg(unix)]

mod archives;
mod class;
#[path = "../common/mod.rs"]
mod common;
mod compare;
mod contest_file;
mod deadlines;
mod entries;
mod exports;
mod fairness;
mod field;
mod folder;
mod formats;
mod judge;
mod memory;
mod origins;
mod private;
mod publish;
mod reports;
