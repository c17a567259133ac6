//! A bot at work in one match: its working copy, its files and its calls.

use std::fs::File;
use std::io;
use std::path::Path;

use super::built::BuiltFiles;
use super::contents::{Contents, POSTED};
use super::invocation::Invocation;
use super::spare::Spares;
use super::submission::Packaging;
use super::{Bot, Running};
use crate::engine::protocol::{Answer, Stop};
use crate::runner::language::Languages;
use crate::sandbox::{
    CallInput, Confinement, Posted, Program, Sandbox, SandboxPlan, Style, WorkDir, remove,
};
use crate::support::interrupt;
use crate::support::text::{Error, IoContext, Result};

const OPEN: &str = "a process has its cell until it is dropped";

/// What a bot sees.
pub(crate) struct Files<'a> {
    pub(crate) map: &'a [u8],
    pub(crate) stats: &'a [u8],
    pub(crate) state: &'a [u8],
    /// The same at every call of a match.
    pub(crate) rules: &'a [u8],
}

pub(crate) struct Process {
    /// In the order of [`Files`]. `None` where the bot has a folder of that name.
    posted: [Option<Posted>; 4],
    run: Invocation,
    languages: Languages,
    /// There until the process is dropped.
    cell: Option<Sandbox>,
    /// For a big bot that had to be copied: what was placed in the copy, and where to leave it for the next match.
    reusable: Option<(Contents, Spares)>,
    /// Whether the bot has run, so that the state of its folder is its own doing.
    called: bool,
    /// Held while the bot works in its own folder.
    _claim: Option<File>,
}

impl Process {
    /// A working copy for one match. Dropping it ends every process and removes the copy.
    pub(crate) fn start(bot: &Bot, running: &Running) -> Result<Process> {
        Process::open(bot, running).map_err(|error| error.within(bot.name()))
    }

    fn open(bot: &Bot, running: &Running) -> Result<Process> {
        let build = bot.build();
        let template = &build.template;
        let mut run = build.run.clone();
        let mut style = if running.cold && build.style != Style::Resident {
            Style::Fresh
        } else {
            build.style.clone()
        };
        let in_place = running.in_place && bot.submission.form != Packaging::Unpacked;
        let (mut claim, withheld) = (None, bot.submission.withheld());
        let site = if in_place {
            let home = bot.submission.contents.root();
            claim = lay_claim(home, withheld)?;
            borrow_build(&bot.submission.contents, &build, &mut run, &mut style);
            WorkDir::At(home.to_owned())
        } else if template.is_big() {
            WorkDir::Over {
                folder: template.root().to_owned(),
                room: template.room(),
            }
        } else {
            WorkDir::Empty {
                room: template.room(),
            }
        };
        let environment = run
            .variables()
            .into_iter()
            .chain(bot.param_variables())
            .collect();
        let program = Program {
            environment,
            arguments: run.arguments.clone(),
            style,
        };
        let plan = SandboxPlan {
            program,
            limits: running.quotas(),
            site,
            readable: std::mem::take(&mut run.readable),
        };
        let (left, placed) = build.spares.take().unzip();
        let cell = Confinement::open(running.sandbox, &running.helper, plan, left)?;
        let (copy, mut reusable) = (cell.folder().path(), None);
        if cell.is_filled() && !in_place {
            make_own(&cell, template, withheld).cannot(|| "make a working copy")?;
        } else if template.is_big() && !in_place {
            reusable = Some((
                template.restore(copy, placed.as_ref())?,
                build.spares.clone(),
            ));
        } else if !in_place {
            template.copy_to(copy)?;
        }
        if !copy
            .join("data")
            .symlink_metadata()
            .is_ok_and(|about| about.is_file() || about.is_dir())
        {
            cell.folder()
                .replace("data")
                .cannot(|| "make the file `data`")?;
        }
        let posted = POSTED.map(|name| (!withheld.contains(&name)).then(|| Posted::new(name)));
        let languages = running.languages.clone();
        Ok(Process {
            posted,
            run,
            languages,
            cell: Some(cell),
            reusable,
            called: false,
            _claim: claim,
        })
    }

    /// Fails only at Ctrl-C or when the host does. Whatever the bot does is an answer.
    pub(crate) fn call(&mut self, files: &Files<'_>, ep: u32, seed: u32) -> Result<Answer> {
        interrupt::check()?;
        match self.post(files) {
            Ok(()) => self.called = true,
            Err(error) if self.called => {
                let stopped = (error.kind() == io::ErrorKind::StorageFull).then_some(Stop::Disk);
                let note = format!("not called, since its files cannot be put back: {error}\n");
                return Ok(Answer {
                    exit: Some(126),
                    stopped,
                    ..Answer::new("").with_stderr(note)
                });
            }
            Err(error) => return Err(error).cannot(|| "write a bot's files"),
        }
        self.send(&ep.to_string(), seed)
    }

    /// Gives the bot `word` in the place of its EP, with its files as they are. A word has no space in it.
    pub(crate) fn send(&mut self, word: &str, seed: u32) -> Result<Answer> {
        let seed = format!("SCRIPTBOT_SEED={seed}");
        let mut answer = self.cell.as_mut().expect(OPEN).call(CallInput {
            word: Some(word),
            variable: Some(&seed),
        })?;
        self.run.hide_paths(&mut answer);
        Ok(Answer {
            stopped: answer
                .stopped
                .or_else(|| limit_behind(&answer, &self.languages)),
            ..answer
        })
    }

    fn post(&mut self, files: &Files<'_>) -> io::Result<()> {
        let (folder, [map, stats, state, rules]) =
            (self.cell.as_ref().expect(OPEN).folder(), &mut self.posted);
        for (file, content) in [(map, files.map), (stats, files.stats), (state, files.state)] {
            file.iter_mut()
                .try_for_each(|file| file.write(folder, content))?;
        }
        rules
            .iter_mut()
            .try_for_each(|file| file.keep(folder, files.rules))
    }

    /// The first `limit` bytes of the bot's `data` file. None, if it has made that a link or anything else.
    pub(crate) fn data(&self, limit: u64) -> Vec<u8> {
        self.cell
            .as_ref()
            .expect(OPEN)
            .folder()
            .read("data", limit)
            .unwrap_or_default()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let (Some(left), Some((placed, spares))) = (
            self.cell.take().and_then(Sandbox::vacate),
            self.reusable.take(),
        ) {
            spares.put(left, placed);
        }
    }
}

/// Gives a folder that only shows the bot's files what a copy would have: room for the referee's, and a `data` that can
/// be written to, whoever owns the shipped one.
fn make_own(cell: &Sandbox, template: &Contents, withheld: &[&str]) -> io::Result<()> {
    let mut written = POSTED.iter().filter(|name| !withheld.contains(name));
    written.try_for_each(|name| remove(&cell.folder().path().join(name)))?;
    if template.has_file(Path::new("data")) {
        io::copy(
            &mut File::open(template.root().join("data"))?,
            &mut cell.folder().replace("data")?,
        )?;
    }
    Ok(())
}

/// The limit that a crash came of, when the kernel or the runtime refused something before an inspection saw the
/// excess. It is the bot's own word, and so changes only how the crash is told.
fn limit_behind(answer: &Answer, languages: &Languages) -> Option<Stop> {
    const ANY_LANGUAGE: [&str; 3] = ["out of memory", "Out of memory", "Cannot allocate memory"];
    let shows = |output: &String| {
        ANY_LANGUAGE.iter().any(|sign| output.contains(sign))
            || languages.shows("out_of_memory", output)
    };
    (answer.exit != Some(0) && (shows(&answer.stderr) || shows(&answer.stdout)))
        .then_some(Stop::Memory)
}

/// Makes sure that no other player, of this match or another, works in `home`, and that we overwrite no folder there.
fn lay_claim(home: &Path, withheld: &[&str]) -> Result<Option<File>> {
    let is_folder = |path: &Path| path.symlink_metadata().is_ok_and(|about| about.is_dir());
    let mut written = POSTED
        .iter()
        .filter(|name| !withheld.contains(name))
        .map(|name| home.join(name));
    if let Some(folder) = written.find(|path| is_folder(path)) {
        let error = Error::new(format!(
            "{} is a folder, where the referee must write a file",
            folder.display()
        ));
        return Err(error.help("rename it, or leave out --in-place"));
    }
    // Not every system lets a folder be opened and locked.
    let Ok(claim) = File::open(home).or_else(|_| File::create(home.join(".scriptbot-lock"))) else {
        return Ok(None);
    };
    if let Err(std::fs::TryLockError::WouldBlock) = claim.try_lock() {
        let error = Error::new(format!(
            "two players cannot share {} under --in-place",
            home.display()
        ));
        return Err(error.help("give each a folder of its own, or leave out --in-place"));
    }
    Ok(Some(claim))
}

/// Points the arguments that name what a build made at the cache, since the bot's own folder does not have them.
fn borrow_build(own: &Contents, build: &BuiltFiles, run: &mut Invocation, style: &mut Style) {
    let built = &build.template;
    if built.root() != own.root() {
        let is_made = |path: &Path| {
            built.has(path) && (!own.has(path) || (build.is_mended && built.has_file(path)))
        };
        let borrowed = |part: &str| match is_made(Path::new(part)) {
            true => built.root().join(part).to_string_lossy().into_owned(),
            false => part.to_owned(),
        };
        // A class path names several.
        let separator = if cfg!(windows) { ";" } else { ":" };
        for argument in run.arguments.iter_mut().chain(style.host_command()) {
            *argument = argument
                .split(separator)
                .map(borrowed)
                .collect::<Vec<_>>()
                .join(separator);
        }
        run.readable.push(built.root().to_owned());
    }
}
