//! The tools of bot authors and map makers.

mod bot_check;
mod bot_new;
mod bot_test;
#[path = "../common/mod.rs"]
mod common;
mod completions;
mod maps;
