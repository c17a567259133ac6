//! One run of a compiler, confined as a call is.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::RunSettings;
use super::contents::Contents;
use super::invocation::Invocation;
use super::placeholders::BUILD_FOLDER;
use super::shape::{litter, prefer, script, slashed};
use super::units::MIB;
use crate::engine::protocol::Stop;
use crate::runner::language::program_name;
use crate::sandbox::{CallInput, CallStyle, Program, Quotas, Sandbox, SandboxPlan, WorkDir};
use crate::support::text::{Error, IoContext, Result, list};

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// One command that builds a bot, and the files that it is given.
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
pub(super) fn memory(running: &RunSettings) -> u64 {
    running.limits.memory.max(2048 * MIB)
}

impl CompileJob<'_> {
    /// Builds, and copies the result into `to`. Gives the path of the product, if one is wanted.
    pub(super) fn run(
        self,
        running: &RunSettings,
        to: &Path,
    ) -> Result<Result<Option<String>, BuildFailure>> {
        let command = &self.command;
        let name = program_name(&command.arguments[0]);
        let mut sources = self
            .sources
            .without(BUILD_FOLDER)
            .without_files(|file| self.is_stale(file));
        sources.make_executable(Path::new(&command.arguments[0]));

        let plan = self.sandbox_plan(&sources, running);
        let mut sandbox = Sandbox::open(plan, &running.confinement()?, None)?;
        let folder = sandbox.folder().path().to_owned();
        sources.copy_to(&folder)?;
        fs::create_dir(folder.join(BUILD_FOLDER)).cannot(|| "make a folder for the build")?;

        let mut answer = sandbox.call(CallInput::default())?;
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
                error: running.languages.with_advice(error, &output),
                timed_out,
            }));
        }

        let mut built = Contents::of_bot(&folder)?.without_referee_files(self.kept);
        let new_files: Vec<_> = built
            .files()
            .filter(|file| !sources.has(file))
            .map(Path::to_owned)
            .collect();
        // Where the sandbox ignores `chmod`, a linker cannot mark what it made as a program.
        for file in &new_files {
            built.make_executable(file);
        }

        let mut product = None;
        if self.wants_product {
            let programs = new_files
                .iter()
                .filter(|file| script::is_binary(&folder.join(file)))
                .filter_map(|file| slashed(file));
            match choose_product(programs.collect(), name) {
                Ok(program) => product = Some(program),
                Err(error) => {
                    return Ok(Err(BuildFailure {
                        error,
                        timed_out: false,
                    }));
                }
            }
        }
        built.copy_to(to)?;
        Ok(Ok(product))
    }

    /// Whether `file` was built on the author's machine. It must not pass for up to date, nor for the product.
    fn is_stale(&self, file: &Path) -> bool {
        let is_library = file
            .extension()
            .is_some_and(|extension| extension == "so" || extension == "a");
        self.wants_product
            && !is_library
            && !file.starts_with("vendor")
            && script::system_of(&self.sources.root().join(file)).is_some()
    }

    fn sandbox_plan(&self, sources: &Contents, running: &RunSettings) -> SandboxPlan {
        SandboxPlan {
            program: Program {
                arguments: self.command.arguments.clone(),
                environment: self.command.variables(),
                style: CallStyle::Fresh,
            },
            limits: Quotas {
                cpu: TIME_LIMIT,
                clock: TIME_LIMIT,
                output: usize::MAX,
                memory: memory(running),
                disk: 1024 * MIB,
                tasks: 512,
            },
            site: WorkDir::Empty {
                room: sources.disk_bytes(),
            },
            readable: self.command.readable.clone(),
        }
    }
}

/// The bot among the `programs` that `tool` made.
fn choose_product(mut programs: Vec<String>, tool: &str) -> Result<String> {
    let name = |path: &String| program_name(path).to_lowercase();
    prefer(&mut programs, |path| !litter::is_side_file(&name(path)));
    prefer(&mut programs, |path| {
        name(path) == "main" || name(path).contains("bot")
    });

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
