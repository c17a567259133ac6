//! The guards, each tried on files, processes and listeners that the test makes, with a control under `--sandbox off`.
#![cfg(target_os = "linux")]

mod lifetime;
mod limits;
mod runtimes;
mod settings;
mod systems;
mod walls;
