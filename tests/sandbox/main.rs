//! The guards, each tried on files, processes and listeners that the test makes, with a control under `--sandbox off`.
#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;
mod lifetime;
mod limits;
mod runtimes;
mod settings;
#[path = "../bots/stage.rs"]
mod stage;
mod systems;
mod walls;
