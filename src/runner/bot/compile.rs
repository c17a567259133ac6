//! One run of a compiler, confined as a call is.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::Running;
use super::contents::Contents;
use super::invocation::Invocation;
use super::placeholders::BUILT;
use super::running::MIB;
use super::shape::{litter, script, slashed};
use crate::engine::protocol::Stop;
use crate::runner::language::program_name;
use crate::sandbox::{CallInput, Program, Quotas, Sandbox, SandboxPlan, Style, WorkDir};
use crate::support::text::{Error, IoContext, Result, list};

const TIME_LIMIT: Duration = Duration::from_secs(120);

pub(super) struct CompileJob<'a> {
    pub(super) sources: &'a Contents,
    pub(super) command: Invocation,
    /// Whether the program that it makes must be looked for.
    pub(super) wants_product: bool,
    /// The folders to keep, of those that are named like the referee's files.
    pub(super) kept: &'a [&'a str],
}

/// A build that failed through the bot's own fault.
pub(super) struct BuildFailure {
    pub(super) error: Error,
    pub(super) timed_out: bool,
}

/// The bytes that a build may use.
pub(super) fn memory(running: &Running) -> u64 {
    running.limits.memory.max(2048 * MIB)
}

impl CompileJob<'_> {
    /// Builds, and copies the result into `to`. Gives the path of the product, if one is wanted.
    pub(super) fn run(
        self,
        running: &Running,
        to: &Path,
    ) -> Result<Result<Option<String>, BuildFailure>> {
        let CompileJob {
            command,
            wants_product,
            ..
        } = &self;
        let name = program_name(&command.arguments[0]);
        // What was built on the author's machine must not pass for up to date, nor for the product.
        let is_stale = |file: &Path| {
            let is_library = file.extension().is_some_and(|it| it == "so" || it == "a");
            *wants_product
                && !is_library
                && !file.starts_with("vendor")
                && script::system_of(&self.sources.root().join(file)).is_some()
        };
        let mut sources = self.sources.without(BUILT).without_files(is_stale);
        sources.make_executable(Path::new(&command.arguments[0]));
        let (cpu, clock, memory) = (TIME_LIMIT, TIME_LIMIT, memory(running));
        let limits = Quotas {
            cpu,
            clock,
            output: usize::MAX,
            memory,
            disk: 1024 * MIB,
            tasks: 512,
        };
        let program = Program {
            arguments: command.arguments.clone(),
            environment: command.variables(),
            style: Style::Fresh,
        };
        let site = WorkDir::Empty {
            room: sources.room(),
        };
        let plan = SandboxPlan {
            program,
            limits,
            site,
            readable: command.readable.clone(),
        };
        let mut cell = Sandbox::open(plan, &running.confinement()?, None)?;
        let folder = cell.folder().path().to_owned();
        sources.copy_to(&folder)?;
        fs::create_dir(folder.join(BUILT)).cannot(|| "make a folder for the build")?;

        let mut answer = cell.call(CallInput::default())?;
        if answer.exit != Some(0) || answer.stopped.is_some() {
            command.hide_paths(&mut answer);
            let timed_out = matches!(answer.stopped, Some(Stop::Cpu | Stop::Clock));
            let cause = if timed_out {
                format!("over the limit of {} s", TIME_LIMIT.as_secs())
            } else {
                answer.cause(&[])
            };
            let output = format!("{}{}", answer.stdout, answer.stderr);
            let error = Error::new(format!(
                "the build failed ({name}: {cause})\n{}",
                output.trim_end()
            ));
            return Ok(Err(BuildFailure {
                error: running.languages.advise(error, &output),
                timed_out,
            }));
        }
        let mut built = Contents::of_bot(&folder)?.without_posted(self.kept);
        let made: Vec<_> = built
            .files()
            .filter(|file| !sources.has(file))
            .map(Path::to_owned)
            .collect();
        // Where the sandbox ignores `chmod`, a linker cannot mark what it made as a program.
        made.iter().for_each(|file| _ = built.make_executable(file));
        let programs = made
            .iter()
            .filter(|file| script::is_binary(&folder.join(file)))
            .filter_map(|file| slashed(file));
        match wants_product
            .then(|| product(programs.collect(), name))
            .transpose()
        {
            Ok(product) => built.copy_to(to).map(|()| Ok(product)),
            Err(error) => Ok(Err(BuildFailure {
                error,
                timed_out: false,
            })),
        }
    }
}

/// The bot among the `programs` that `tool` made.
fn product(mut programs: Vec<String>, tool: &str) -> Result<String> {
    let name = |path: &String| program_name(path).to_lowercase();
    let signs: [&dyn Fn(&String) -> bool; 2] = [&|path| !litter::is_aside(&name(path)), &|path| {
        name(path) == "main" || name(path).contains("bot")
    }];
    for sign in signs {
        if programs.iter().any(sign) {
            programs.retain(sign);
        }
    }
    let made = match &programs[..] {
        [only] => return Ok(only.clone()),
        [] => "no program".to_owned(),
        several => list(several.iter().take(6), "and"),
    };
    Err(Error::new(format!(
        "`{tool}` made {made}, so there is no telling what to run"
    ))
    .help(format!(
        "add a bot.toml with lines such as `build = [\"{tool}\"]` and `run = [\"./bot\"]`"
    )))
}
