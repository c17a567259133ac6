//! A working folder, and a program that is called in it.

use std::fs;
use std::path::Path;

use super::confinement::SandboxKind;
#[cfg(target_os = "linux")]
use super::linux::Remote;
use super::portable::Portable;
use super::supervisor::Supervisor;
use super::{CallInput, Confinement, Folder, SandboxPlan, Scratch, WorkDir, remove, scratch};
use crate::engine::protocol::Answer;
use crate::support::text::{IoContext, Result};

/// Dropping a cell ends its processes, and then removes its files.
pub(crate) struct Sandbox {
    runner: Runner,
    folder: Folder,
    filled: bool,
    /// With namespaces there is none: the files are in a tmpfs that goes when the helper does.
    scratch: Option<Scratch>,
}

enum Runner {
    Here(Box<Supervisor<Portable>>),
    #[cfg(target_os = "linux")]
    Helper(Remote),
}

impl Sandbox {
    /// If the cell is given what another one [left](Sandbox::vacate), its working folder starts as that one's ended.
    pub(crate) fn open(
        plan: SandboxPlan,
        confinement: &Confinement,
        left: Option<Scratch>,
    ) -> Result<Sandbox> {
        if confinement.walls == Some(SandboxKind::Namespaces) {
            return Sandbox::walled(&confinement.helper, SandboxKind::Namespaces, plan, None);
        }
        let scratch = left.map_or_else(Scratch::new, Ok)?;
        let (temporary, work) = (
            scratch.path().join(scratch::TEMPORARY),
            scratch.path().join(scratch::WORK),
        );
        let made = remove(&temporary)
            .and_then(|()| fs::create_dir(&temporary))
            .and_then(|()| fs::create_dir_all(&work));
        made.cannot(|| "make a working folder")?;
        if let Some(walls) = confinement.walls {
            return Sandbox::walled(&confinement.helper, walls, plan, Some(scratch));
        }
        let work = if let WorkDir::At(folder) = plan.site {
            folder
        } else {
            work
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
    fn walled(
        helper: &Path,
        walls: SandboxKind,
        plan: SandboxPlan,
        scratch: Option<Scratch>,
    ) -> Result<Sandbox> {
        let (remote, folder, filled) =
            Remote::start(helper, walls, plan, scratch.as_ref().map(Scratch::path))?;
        Ok(Sandbox {
            runner: Runner::Helper(remote),
            folder,
            filled,
            scratch,
        })
    }

    #[cfg(not(target_os = "linux"))]
    fn walled(_: &Path, _: SandboxKind, _: SandboxPlan, _: Option<Scratch>) -> Result<Sandbox> {
        Err(crate::support::text::Error::host("this is not Linux"))
    }

    pub(crate) fn folder(&self) -> &Folder {
        &self.folder
    }

    /// Whether the folder already shows the files of [`Site::Over`].
    pub(crate) fn is_filled(&self) -> bool {
        self.filled
    }

    /// Fails only at Ctrl-C or when the host does. Whatever the program does is an answer.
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

    /// Ends the processes. Keeps the files, if they are where every change to one shows in its times.
    pub(crate) fn vacate(self) -> Option<Scratch> {
        drop(self.runner);
        self.scratch.filter(Scratch::shows_changes)
    }
}
