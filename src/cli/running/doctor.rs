//! `scriptbot doctor`.

use clap::Args;
use serde::Serialize;

use crate::cli::contest::ContestFlag;
use crate::cli::out::{self, BAD, BOLD, DIM, GOOD, WARN, paint};
use crate::runner::bot::{self, RunSettings};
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

/// All that `doctor` reports. Its fields are those of `--json`.
#[derive(Serialize)]
struct Diagnosis {
    /// What `--sandbox auto` gives.
    sandbox: &'static str,
    sandboxes: Vec<SandboxState>,
    /// The trial of each guard. There are none if there is no sandbox.
    guards: Vec<Proof>,
    /// The bytes of stack that a bot gets.
    stack: Option<u64>,
    languages: Vec<Runtime>,
    cache: Option<String>,
}

#[derive(Serialize)]
struct SandboxState {
    name: &'static str,
    /// Why this kind of sandbox cannot be had here, if it cannot.
    obstacle: Option<&'static str>,
}

/// The result of trying one guard.
#[derive(Serialize)]
struct Proof {
    name: &'static str,
    /// Whether a program that tried to get past it was refused or stopped.
    holds: bool,
    /// What the guard gives a bot or keeps from it, in words.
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

impl SandboxState {
    /// Its row in the table. `in_use` is the name of the sandbox that `auto` gives.
    fn row(&self, in_use: &str) -> String {
        let state = match self.obstacle {
            None if self.name == in_use => paint(GOOD, "in use"),
            None => "available".to_owned(),
            Some(obstacle) => paint(WARN, printable(obstacle)),
        };
        format!("{}\t{state}", self.name)
    }
}

impl Proof {
    fn row(&self) -> String {
        if self.holds {
            return format!("{}\t{}", self.name, self.promise);
        }
        let failure = "does not hold here: a test program got past it, or could not run";
        format!("{}\t{}", self.name, paint(BAD, failure))
    }
}

impl Runtime {
    /// Looks for the programs of `language` on this machine.
    fn find(language: &Language, running: &RunSettings) -> Runtime {
        let program = bot::program_of(language).unwrap_or(&language.programs[0]);
        Runtime {
            name: language.name.clone(),
            program: program.to_owned(),
            path: bot::locate(program).map(|path| path.display().to_string()),
            missing: bot::missing_for_language(language, &running.languages),
        }
    }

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
    let report = diagnose(&running, &confinement)?;
    if arguments.json {
        return out::json(&report);
    }
    print_sandbox(&report, &running, &confinement)?;
    print_languages(&report)
}

/// Tries each kind of sandbox and each guard, and looks for each language.
fn diagnose(running: &RunSettings, confinement: &Confinement) -> Result<Diagnosis> {
    let mut sandboxes = Vec::new();
    for kind in SandboxKind::ALL {
        sandboxes.push(SandboxState {
            name: kind.into(),
            obstacle: kind.obstacle(&running.helper)?,
        });
    }

    let mut guards = Vec::new();
    if confinement.warning().is_none() {
        for guard in Guard::ALL {
            guards.push(prove(guard, running.quotas(), confinement)?);
        }
    }
    let stack = sandbox::stack_under(running.quotas(), confinement)
        .ok()
        .flatten();

    let mut languages = Vec::new();
    for language in running.languages.rows() {
        if running.languages.allows(language) {
            languages.push(Runtime::find(language, running));
        }
    }
    let cache = bot::cache_folder()
        .ok()
        .map(|folder| folder.display().to_string());
    Ok(Diagnosis {
        sandbox: confinement.name(),
        sandboxes,
        guards,
        stack,
        languages,
        cache,
    })
}

fn print_sandbox(
    report: &Diagnosis,
    running: &RunSettings,
    confinement: &Confinement,
) -> Result<()> {
    let sandboxes = report
        .sandboxes
        .iter()
        .map(|state| state.row(report.sandbox));
    out::say(out::table("sandbox\t", sandboxes))?;

    if confinement.warning().is_some() {
        let warning = "\nBots run with all your rights here. Run only those that you trust.";
        out::say(paint(BAD, warning))?;
    } else {
        let guards = report.guards.iter().map(Proof::row);
        let table = out::table("guard, as tried just now\t", guards);
        out::say(format!("\n{table}"))?;
    }

    if let Some(stack) = report.stack
        && stack < running.quotas().stack()
    {
        let mend = "raise the hard limit that `ulimit -Hs` shows";
        let warning = format!("A bot's stack is only {} MiB here: {mend}.", stack >> 20);
        out::say(paint(WARN, warning))?;
    }
    for quirk in confinement.quirks() {
        out::say(paint(DIM, format!("Here {quirk}.")))?;
    }
    Ok(())
}

fn print_languages(report: &Diagnosis) -> Result<()> {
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

/// Tries `guard`, and words its promise for these `limits`.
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
