//! A confined process, with no idea of the game.
//!
//! A [`Sandbox`] is a working folder and one [`Program`] that is called in it again and again. Each call is watched by a
//! `Supervisor`, which runs in this process when the sandbox is off and in a helper process when it is on.

mod call_clock;
mod cell;
mod confinement;
mod folder;
mod host_report;
mod inherited;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(unix)]
mod orphan_reaper;
mod output_pipe;
mod plan;
mod portable;
#[cfg(target_os = "linux")]
mod process_monitor;
mod proof;
#[cfg(target_os = "linux")]
mod rest;
mod scratch;
mod supervisor;

pub(crate) use cell::Sandbox;
pub(crate) use confinement::{Confinement, Mode, SandboxKind};
pub(crate) use folder::{Folder, Posted};
#[cfg(unix)]
pub(crate) use inherited::is_hangup_ignored;
pub(crate) use inherited::raise_open_files;
#[cfg(target_os = "linux")]
pub(crate) use linux::serve;
pub(crate) use plan::{CallInput, Program, Quotas, SandboxPlan, Style, TEMPORARY_MARK, WorkDir};
pub(crate) use portable::ask;
pub(crate) use proof::{Attempt, Guard, stack_under};
pub(crate) use scratch::{Scratch, remove};

/// The hidden subcommand that must call `serve`.
pub(crate) const HELPER: &str = "sandbox-helper";
/// The hidden subcommand that must call [`Attempt::make`].
pub(crate) const PROBE: &str = "sandbox-probe";
/// What a program's user is called.
pub(crate) const USER_NAME: &str = "bot";
/// Where a cell with namespaces has its folders. What any cell's program prints calls them by these names.
const WORK: &str = "/bot";
const TEMPORARY: &str = "/tmp";
