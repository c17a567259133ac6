//! A working folder, and a program that is called in it.

use std::fs;
use std::io;
use std::path::Path;

use super::confinement::SandboxKind;
#[cfg(target_os = "linux")]
use super::linux::Remote;
use super::portable::Portable;
use super::supervisor::Supervisor;
use super::{CallInput, Confinement, Folder, SandboxPlan, Scratch, WorkDir, remove, scratch};
use crate::engine::protocol::Answer;
use crate::support::text::{IoContext, Result};

/// A working folder, and a program that is called in it. Dropping it ends its processes and then removes its files, so
/// the fields must stay in this order.
pub(crate) struct Sandbox {
    runner: Runner,
    folder: Folder,
    /// Whether the folder already shows the files of the plan's [`WorkDir::Over`].
    filled: bool,
    /// The sandbox's folder on the host. With namespaces there is none: the files are in a tmpfs that goes when the
    /// helper does.
    scratch: Option<Scratch>,
}

/// Where the sandbox's supervisor runs.
enum Runner {
    Here(Box<Supervisor<Portable>>),
    #[cfg(target_os = "linux")]
    Helper(Remote),
}

impl Sandbox {
    /// Makes the folders, and starts the helper if there is to be one. If `reused` is what another sandbox
    /// [left](Sandbox::vacate), the working folder starts as that one's ended.
    pub(crate) fn open(
        plan: SandboxPlan,
        confinement: &Confinement,
        reused: Option<Scratch>,
    ) -> Result<Sandbox> {
        if confinement.kind == Some(SandboxKind::Namespaces) {
            return Sandbox::with_helper(&confinement.helper, SandboxKind::Namespaces, plan, None);
        }

        let scratch = match reused {
            Some(scratch) => scratch,
            None => Scratch::new()?,
        };
        prepare_folders(scratch.path()).cannot(|| "make a working folder")?;
        if let Some(kind) = confinement.kind {
            return Sandbox::with_helper(&confinement.helper, kind, plan, Some(scratch));
        }

        let work = match plan.site {
            WorkDir::At(folder) => folder,
            _ => scratch.path().join(scratch::WORK),
        };
        let folder = Folder::open(&work).cannot(|| format!("open {}", work.display()))?;
        // Programs inherit this. To set it in each child would rule out the fast way of starting one.
        #[cfg(unix)]
        super::inherited::set_soft_limit(rustix::process::Resource::Stack, plan.limits.stack());
        let supervisor = Supervisor::new(
            Portable::new(work, scratch.path()),
            plan.program,
            plan.limits,
        );
        Ok(Sandbox {
            runner: Runner::Here(Box::new(supervisor)),
            folder,
            filled: false,
            scratch: Some(scratch),
        })
    }

    #[cfg(target_os = "linux")]
    fn with_helper(
        helper: &Path,
        kind: SandboxKind,
        plan: SandboxPlan,
        scratch: Option<Scratch>,
    ) -> Result<Sandbox> {
        let scratch_path = scratch.as_ref().map(Scratch::path);
        let (remote, folder, filled) = Remote::start(helper, kind, plan, scratch_path)?;
        Ok(Sandbox {
            runner: Runner::Helper(remote),
            folder,
            filled,
            scratch,
        })
    }

    #[cfg(not(target_os = "linux"))]
    fn with_helper(
        _: &Path,
        _: SandboxKind,
        _: SandboxPlan,
        _: Option<Scratch>,
    ) -> Result<Sandbox> {
        Err(crate::support::text::Error::host("this is not Linux"))
    }

    pub(crate) fn folder(&self) -> &Folder {
        &self.folder
    }

    /// Whether the folder already shows the files of [`WorkDir::Over`].
    pub(crate) fn is_filled(&self) -> bool {
        self.filled
    }

    /// Calls the program once. It fails only at Ctrl-C or when the host does: whatever the program does is an answer.
    pub(crate) fn call(&mut self, call: CallInput<'_>) -> Result<Answer> {
        let mut answer = match &mut self.runner {
            Runner::Here(supervisor) => supervisor.call(call)?,
            #[cfg(target_os = "linux")]
            Runner::Helper(remote) => remote.call(call)?,
        };
        if let Some(scratch) = self.scratch.as_ref().map(Scratch::path) {
            answer.rename_path(&scratch.join(scratch::WORK), super::WORK);
            answer.rename_path(&scratch.join(scratch::TEMPORARY), super::TEMPORARY);
        }
        Ok(answer)
    }

    /// Ends the processes, and returns the files for another sandbox to reuse. It returns none if a change to a file
    /// might not show in that file's times.
    pub(crate) fn vacate(self) -> Option<Scratch> {
        drop(self.runner);
        self.scratch.filter(Scratch::shows_changes)
    }
}

/// Empties the temporary folder in `scratch`, and makes the working folder there unless it exists.
fn prepare_folders(scratch: &Path) -> io::Result<()> {
    let temporary = scratch.join(scratch::TEMPORARY);
    remove(&temporary)?;
    fs::create_dir(&temporary)?;
    fs::create_dir_all(scratch.join(scratch::WORK))
}
