//! The tools of bot authors and map makers.

mod bot_check;
mod bot_new;
mod bot_test;
mod completions;
mod maps;
