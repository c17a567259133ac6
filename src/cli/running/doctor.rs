//! `scriptbot doctor`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use crate::cli::contest::ContestFlag;
use crate::cli::out::{self, BAD, BOLD, DIM, GOOD, WARN, paint};
use crate::runner::bot;
use crate::runner::language::Language;
use crate::sandbox::{self, Confinement, Guard, Quotas, SandboxKind};
use crate::support::text::{Result, printable};

pub(super) const EXAMPLES: &str = "Examples:
  scriptbot doctor
  scriptbot doctor --json | jq -r .sandbox";

#[derive(Args)]
#[command(mut_arg("contest", |flag| flag.help("A contest.toml whose limits and languages to report")))]
pub(in crate::cli) struct Arguments {
    #[command(flatten)]
    contest: ContestFlag,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Diagnosis {
    /// What `--sandbox auto` gives.
    sandbox: &'static str,
    sandboxes: Vec<SandboxState>,
    /// Empty if there is no sandbox.
    guards: Vec<Proof>,
    /// The bytes of stack that a bot gets.
    stack: Option<u64>,
    languages: Vec<Runtime>,
    cache: Option<String>,
}

#[derive(Serialize)]
struct SandboxState {
    name: &'static str,
    obstacle: Option<&'static str>,
}

#[derive(Serialize)]
struct Proof {
    name: &'static str,
    /// Whether a program that tried to get past it was refused or stopped.
    holds: bool,
    #[serde(skip)]
    promise: String,
}

#[derive(Serialize)]
struct Runtime {
    name: String,
    program: String,
    path: Option<String>,
    /// The first program that the language needs and this machine lacks.
    missing: Option<String>,
}

impl Runtime {
    fn row(&self) -> String {
        let state = match (&self.path, &self.missing) {
            (Some(path), None) => printable(path).into_owned(),
            (_, missing) => {
                let program = missing.as_ref().unwrap_or(&self.program);
                paint(WARN, format!("`{}` is not installed", printable(program)))
            }
        };
        format!("{}\t{state}", printable(&self.name))
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let running = arguments.contest.read()?.running;
    let confinement = running.confinement()?;
    let shown = |path: PathBuf| path.display().to_string();
    let sandbox = |walls: SandboxKind| {
        Ok(SandboxState {
            name: walls.into(),
            obstacle: walls.obstacle(&running.helper)?,
        })
    };
    let runtime = |row: &Language| {
        let program = bot::program_of(row).unwrap_or(&row.programs[0]);
        let path = bot::locate(program).map(shown);
        let missing = bot::missing_for_language(row, &running.languages);
        Runtime {
            name: row.name.clone(),
            program: program.to_owned(),
            path,
            missing,
        }
    };
    let allowed = running
        .languages
        .rows()
        .iter()
        .filter(|row| running.languages.allows(row));
    let guards = Guard::ALL
        .into_iter()
        .filter(|_| confinement.missing().is_none());
    let report = Diagnosis {
        sandbox: confinement.name(),
        sandboxes: SandboxKind::ALL
            .into_iter()
            .map(sandbox)
            .collect::<Result<_>>()?,
        guards: guards
            .map(|guard| prove(guard, running.quotas(), &confinement))
            .collect::<Result<_>>()?,
        stack: sandbox::stack_under(running.quotas(), &confinement)
            .ok()
            .flatten(),
        languages: allowed.map(|row| runtime(row)).collect(),
        cache: bot::cache_folder()
            .ok()
            .map(|folder| shown(folder.to_owned())),
    };
    if arguments.json {
        return out::json(&report);
    }
    let sandboxes = report
        .sandboxes
        .iter()
        .map(|SandboxState { name, obstacle }| {
            let state = match obstacle {
                None if *name == report.sandbox => paint(GOOD, "in use"),
                None => "available".to_owned(),
                Some(obstacle) => paint(WARN, printable(obstacle)),
            };
            format!("{name}\t{state}")
        });
    out::say(out::table("sandbox\t", sandboxes))?;
    if confinement.missing().is_some() {
        out::say(paint(
            BAD,
            "\nBots run with all your rights here. Run only those that you trust.",
        ))?;
    } else {
        let guards = report.guards.iter().map(
            |Proof {
                 name,
                 holds,
                 promise,
             }| {
                let failed = || {
                    paint(
                        BAD,
                        "does not hold here: a test program got past it, or could not run",
                    )
                };
                format!(
                    "{name}\t{}",
                    if *holds { promise.clone() } else { failed() }
                )
            },
        );
        out::say(format!(
            "\n{}",
            out::table("guard, as tried just now\t", guards)
        ))?;
    }
    if let Some(stack) = report
        .stack
        .filter(|&stack| stack < running.quotas().stack())
    {
        let mend = "raise the hard limit that `ulimit -Hs` shows";
        out::say(paint(
            WARN,
            format!("A bot's stack is only {} MiB here: {mend}.", stack >> 20),
        ))?;
    }
    confinement
        .quirks()
        .iter()
        .try_for_each(|quirk| out::say(paint(DIM, format!("Here {quirk}."))))?;
    let languages = report.languages.iter().map(Runtime::row);
    out::say(format!("\n{}", out::table("language\t", languages)))?;
    match &report.cache {
        Some(cache) => out::say(format!(
            "\nBuilds are kept in {}",
            paint(BOLD, printable(cache))
        )),
        None => out::say(paint(
            BAD,
            "\nThere is no folder to keep builds in. Set XDG_CACHE_HOME.",
        )),
    }
}

fn prove(guard: Guard, limits: Quotas, confinement: &Confinement) -> Result<Proof> {
    let (name, promise) = match guard {
        Guard::Files => (
            "files",
            "a bot reads its own folder and its runtime, and writes only its own folder".into(),
        ),
        Guard::Network => ("network", "none".into()),
        Guard::Processes => (
            "processes",
            format!(
                "none outside can be signalled; {} of its own, threads included",
                limits.tasks
            ),
        ),
        Guard::CpuTime => (
            "CPU time",
            format!("{} ms a call (--time-limit)", limits.cpu.as_millis()),
        ),
        Guard::Memory => ("memory", format!("{} MiB (--memory)", limits.memory >> 20)),
        Guard::Disk => (
            "disk",
            format!("{} MiB more than it ships", limits.disk >> 20),
        ),
    };
    Ok(Proof {
        name,
        holds: guard.holds(confinement)?,
        promise,
    })
}
