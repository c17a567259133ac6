//! Which guards were asked for, and which this system has.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Program, Quotas, Sandbox, SandboxPlan, Scratch, Style, WorkDir};
use crate::support::text::{Error, ErrorKind, Result};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Mode {
    /// Use the guards that this system has, and say what is missing
    Auto,
    /// Refuse to run bots without the sandbox
    Require,
    /// Run bots with all your rights
    Off,
}

/// What keeps a program from the rest of the machine. Either kind gives every guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum SandboxKind {
    Namespaces,
    Landlock,
}

#[derive(Clone, Debug)]
pub(crate) struct Confinement {
    pub(super) walls: Option<SandboxKind>,
    pub(super) helper: PathBuf,
    missing: Option<String>,
}

/// For each kind of walls that has been put up, what stood in its way.
static TRIED: [OnceLock<Option<String>>; 2] = [OnceLock::new(), OnceLock::new()];

impl SandboxKind {
    pub(crate) const ALL: [SandboxKind; 2] = [SandboxKind::Namespaces, SandboxKind::Landlock];

    /// Why these walls cannot be had, if they cannot. Only putting them up tells, which is done once.
    pub(crate) fn obstacle(self, helper: &Path) -> Result<Option<&'static str>> {
        let tried = &TRIED[self as usize];
        if let Some(obstacle) = tried.get() {
            return Ok(obstacle.as_deref());
        }
        let program = Program {
            arguments: Vec::new(),
            environment: Vec::new(),
            style: Style::Fresh,
        };
        let (time, size) = (Duration::ZERO, 1 << 20);
        let limits = Quotas {
            cpu: time,
            clock: time,
            output: 0,
            memory: size,
            disk: size,
            tasks: 1,
        };
        let plan = SandboxPlan {
            program,
            limits,
            site: WorkDir::Empty { room: 0 },
            readable: Vec::new(),
        };
        let trial = Confinement {
            walls: Some(self),
            helper: helper.to_owned(),
            missing: None,
        };
        match Sandbox::open(plan, &trial, None).err() {
            Some(error) if error.kind() == ErrorKind::Interrupted => Err(error),
            error => Ok(tried
                .get_or_init(|| error.map(|error| error.message().to_owned()))
                .as_deref()),
        }
    }
}

impl Confinement {
    pub(crate) fn choose(mode: Mode, helper: &Path) -> Result<Confinement> {
        let chosen = |walls, missing| {
            Ok(Confinement {
                walls,
                helper: helper.to_owned(),
                missing,
            })
        };
        if mode == Mode::Off {
            return chosen(None, None);
        }
        let mut obstacles = Vec::new();
        for walls in SandboxKind::ALL {
            let Some(obstacle) = walls.obstacle(helper)? else {
                return chosen(Some(walls), None);
            };
            obstacles.push(obstacle);
        }
        obstacles.dedup();
        let why = obstacles.join("; ");
        if mode == Mode::Auto {
            return chosen(
                None,
                Some(format!(
                    "no sandbox, so bots run with all your rights ({why})"
                )),
            );
        }
        Err(Error::new(format!("this system has no sandbox ({why})"))
            .help("the sandbox needs Linux 5.14 with user namespaces, or Linux 6.2 with Landlock")
            .help("if you trust every bot, pass `--sandbox off`"))
    }

    /// Opens a sandbox with the guards that [`Confinement::choose`] gives. If the best walls are untried, this sandbox is
    /// their trial, which spares an empty one. Its failure proves nothing, since the plan may be at fault.
    pub(crate) fn open(
        mode: Mode,
        helper: &Path,
        plan: SandboxPlan,
        left: Option<Scratch>,
    ) -> Result<Sandbox> {
        let best = SandboxKind::ALL[0];
        if mode != Mode::Off && TRIED[best as usize].get().is_none() {
            let trial = Confinement {
                walls: Some(best),
                helper: helper.to_owned(),
                missing: None,
            };
            if let Ok(sandbox) = Sandbox::open(plan.clone(), &trial, None)
                && TRIED[best as usize].get_or_init(|| None).is_none()
            {
                return Ok(sandbox);
            }
        }
        Sandbox::open(plan, &Confinement::choose(mode, helper)?, left)
    }

    /// The name that a replay records.
    pub(crate) fn name(&self) -> &'static str {
        self.walls.map_or("off", SandboxKind::into)
    }

    /// The one line that says what `auto` could not have.
    pub(crate) fn missing(&self) -> Option<String> {
        self.missing.clone()
    }

    /// What an honest bot could notice of these walls, that it would not of the best.
    pub(crate) fn quirks(&self) -> Vec<&'static str> {
        #[cfg(target_os = "linux")]
        if self.walls == Some(SandboxKind::Landlock) {
            let signals = (!super::linux::allows_own_signals())
                .then_some("a bot can signal its first process and its process group, but no other one of its own");
            let modes = "a bot cannot change the modes or times of even its own files";
            return [modes].into_iter().chain(signals).collect();
        }
        Vec::new()
    }
}
