//! The tests that drive the binary as its users do. They are one program, so that they are linked once and share the
//! machine. `cargo test serve::` runs one group.

mod bots;
mod cluster;
mod common;
mod docs;
mod judging;
mod lab;
mod matches;
mod rulesets;
mod sandbox;
mod serve;
mod sim;
mod site;
mod starters;
mod tools;
mod tournaments;
mod viewer;
