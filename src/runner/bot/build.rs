//! Gets a submission ready to run: its sources mended, its programs found, and its build done or taken from the cache.

use std::cell::OnceCell;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::built::BuiltFiles;
use super::cache;
use super::contents::Contents;
use super::invocation::{Invocation, not_installed};
use super::placeholders::{BUILD_FOLDER, Placeholders};
use super::progress::Announcement;
use super::recipe::Recipe;
use super::runtime;
use super::shape::{litter, mend, slashed};
use super::spare::SpareCopies;
use super::warm;
use super::{Bot, RunSettings, Submission, compile, shelf};
use crate::runner::language::{Language, SUPPORT, program_name};
use crate::sandbox::{CallStyle, remove};
use crate::support::pool::lock;
use crate::support::text::{Error, ErrorKind, IoContext, Result};

/// The file in a cached build that holds its [`BuildRecord`].
const RECORD: &str = "scriptbot.json";

/// How a build in the cache came about.
#[derive(Default, Serialize, Deserialize)]
struct BuildRecord {
    /// Which of the bot's recipes worked.
    recipe: usize,
    /// The program that a project's build made.
    product: Option<String>,
}

/// How the recipes of one kind have failed so far.
#[derive(Default)]
struct Attempts {
    first_error: Option<Error>,
    /// Whether one took too long. The others of its kind would too, and are not tried.
    timed_out: bool,
}

/// Which of a recipe's two commands is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Build,
    Run,
}

/// A bot while it is being built.
struct Builder<'a> {
    bot: &'a Submission,
    running: &'a RunSettings,
    /// The bot's files, mended.
    sources: Contents,
    entry: String,
    /// Where paths in the bot's commands start.
    home: PathBuf,
}

impl BuildRecord {
    /// Writes the record among the built files in `folder`.
    fn write(&self, folder: &Path) -> io::Result<()> {
        let build_folder = folder.join(BUILD_FOLDER);
        let file = build_folder.join(RECORD);
        // The build may have left anything under these names.
        if build_folder
            .symlink_metadata()
            .is_ok_and(|metadata| metadata.is_dir())
        {
            remove(&file)?;
        } else {
            remove(&build_folder)?;
        }
        fs::create_dir_all(&build_folder)?;
        fs::write(file, serde_json::json!(self).to_string())
    }
}

impl Submission {
    /// Finds the bot's programs, and builds it unless the cache has it.
    pub(crate) fn build(self, running: &RunSettings) -> Result<Bot> {
        let build = prepare(&self, running).map_err(|error| error.within(self.name()))?;
        Ok(Bot {
            submission: self,
            build: Mutex::new(build.into()).into(),
        })
    }
}

impl Bot {
    /// Whether the build that a match `used` was damaged in the cache, or lost its runtime. If so, it is built again.
    pub(crate) fn repair(&self, used: &Arc<BuiltFiles>, running: &RunSettings) -> Result<bool> {
        let mut current = lock(&self.build);
        if !Arc::ptr_eq(&current, used) {
            return Ok(true);
        }
        let is_cached = cache::root().is_ok_and(|root| used.template.root().starts_with(root));
        let program = Path::new(&used.run.arguments[0]);
        let is_damaged = (program.is_absolute() && !program.exists())
            || (is_cached && !used.template.is_unchanged())
            || used
                .run
                .support
                .as_ref()
                .is_some_and(|support| !support.is_unchanged());
        if is_damaged {
            let rebuilt = prepare(&self.submission, running).map_err(|error| {
                Error::host(format!(
                    "cannot build {} again: {}",
                    self.name(),
                    error.message()
                ))
            })?;
            *current = Arc::new(rebuilt);
        }
        Ok(is_damaged)
    }
}

/// Mends and builds `bot`, and works out the command that runs it.
fn prepare(bot: &Submission, running: &RunSettings) -> Result<BuiltFiles> {
    // A command of `bot.toml` is refused later, with its line.
    if bot.entry_point.is_some()
        && let Some(program) = bot.missing_program(&running.languages)
    {
        return Err(not_installed(&program));
    }

    let mut entry = bot.entry().unwrap_or_default().to_owned();
    // In place, `data` changes with every match, which is no reason to build again.
    let originals = if running.in_place {
        &bot.contents.without("data")
    } else {
        &bot.contents
    };
    let language = bot.language().map(Arc::as_ref);
    let mended = mend::mended(originals, &mut entry, language, &running.languages)?;
    let is_mended = mended.is_some();
    let sources = mended.unwrap_or_else(|| originals.clone());
    let home = match bot.contents.files().next() {
        // What lies beside a lone file is not the bot's.
        Some(file) if bot.is_lone_file() => bot.contents.root().join(file),
        _ => bot.contents.root().to_owned(),
    };
    let builder = Builder {
        bot,
        running,
        sources,
        entry,
        home,
    };

    let recipes = Recipe::all(bot, &builder.sources, &builder.entry, &running.languages);
    let (mut template, record) = if recipes[0].build.is_empty() {
        (builder.sources.clone(), BuildRecord::default())
    } else {
        builder.cached_build(&recipes)?
    };
    let recipe = recipes.get(record.recipe).unwrap_or(&recipes[0]);
    let mut placeholders = builder.placeholders(recipe, &template, running.limits.memory);
    placeholders.product = record.product.as_deref();
    let mut run = builder.invocation(recipe, &placeholders, Step::Run)?;
    let style = if bot.is_resident() {
        CallStyle::Resident
    } else {
        warm::style(&mut run, &placeholders)?
    };

    // A big bot is shown to each match from a folder, which must hold all that it needs and nothing else.
    let lost_its_mode = !template.make_executable(Path::new(&run.arguments[0]));
    let has_neighbours = template.root() == originals.root() && bot.is_lone_file();
    if template.is_big() && !running.in_place && (lost_its_mode || has_neighbours) {
        let key = format!("{} {:?}", bot.sha256(), run.arguments);
        let folder = shelf::folder("builds", key.as_bytes(), |to| template.copy_to(to))?;
        template = Contents::of_bot(&folder)?;
    }

    let project_file = if recipe.build.is_empty() {
        None
    } else {
        recipe.project_file.clone()
    };
    Ok(BuiltFiles {
        template,
        run,
        style,
        is_mended,
        project_file,
        spares: SpareCopies::default(),
    })
}

impl Builder<'_> {
    fn placeholders<'a>(
        &'a self,
        recipe: &Recipe,
        contents: &'a Contents,
        memory: u64,
    ) -> Placeholders<'a> {
        Placeholders {
            languages: &self.running.languages,
            language: self.bot.language().map(Arc::as_ref),
            contents,
            entry: &self.entry,
            memory,
            sources: recipe.sources,
            product: None,
            support: OnceCell::new(),
        }
    }

    /// The command of `recipe` that builds or runs the bot, ready for a sandbox.
    fn invocation(
        &self,
        recipe: &Recipe,
        placeholders: &Placeholders<'_>,
        step: Step,
    ) -> Result<Invocation> {
        let words = match step {
            Step::Build => &recipe.build,
            Step::Run => &recipe.run,
        };
        let words = if recipe.is_literal {
            words.clone()
        } else {
            placeholders.expand_all(words)?
        };
        let found = self
            .find_program(&words, placeholders.contents)
            .map_err(|error| self.point_at_manifest(error, step))?;
        found.with_runtimes(
            &self.languages_started(&words[0], step),
            placeholders,
            &self.home,
        )
    }

    /// Finds the program of the command `words`, which must lie where the sandbox shows it.
    fn find_program(&self, words: &[String], contents: &Contents) -> Result<Invocation> {
        if words.is_empty() {
            return Err(Error::new("its language's command is empty")
                .help("mend the row in the contest's file"));
        }
        let found = Invocation::resolve(words, contents, &self.home, &self.running.languages)?;
        if found.is_hidden && self.running.confinement()?.name() != "off" {
            let error = Error::new(format!("the sandbox does not let a bot run {}", words[0]));
            return Err(error.help("a program must be in the bot's folder, on the PATH, or in a `bin` folder that is no other bot's"));
        }
        Ok(found)
    }

    /// Adds to `error` the line of `bot.toml` that has the command of `step`, if there is one.
    fn point_at_manifest(&self, error: Error, step: Step) -> Error {
        let Some(manifest) = &self.bot.manifest else {
            return error;
        };
        let command = match step {
            Step::Build => &manifest.build,
            Step::Run => &manifest.run,
        };
        match command {
            Some(command) => error.within(manifest.place(command)),
            None => error,
        }
    }

    /// The languages whose runtimes `program` may start: the bot's own, or behind a script all that it has files in.
    fn languages_started(&self, program: &str, step: Step) -> Vec<&Language> {
        let languages = &self.running.languages;
        let bot_language = self.bot.language().map(Arc::as_ref);
        let is_launcher = match languages.of_program(program) {
            Some(row) => row.launcher,
            None => bot_language.is_none_or(|row| row.launcher) || self.bot.entry_point.is_none(),
        };

        let mut started: Vec<&Language> = bot_language.into_iter().collect();
        if is_launcher {
            for file in self.sources.files() {
                if let Some(row) = languages.of_file_or_companion(file)
                    && started.iter().all(|known| known.id != row.id)
                    && slashed(file).is_some_and(|path| !litter::is_junk(&path))
                {
                    started.push(row);
                }
            }
        }
        if step == Step::Run {
            // What runs by itself needs no compiler.
            started
                .retain(|row| !row.run[0].starts_with("{output}") || !row.environment.is_empty());
        }
        started
    }

    /// The bot's built files in the cache. It is built now if they are not there.
    fn cached_build(&self, recipes: &[Recipe]) -> Result<(Contents, BuildRecord)> {
        let folder = shelf::folder("builds", self.cache_key(recipes)?.as_bytes(), |to| {
            let record = self.first_that_works(recipes, to)?;
            record.write(to).cannot(|| "record a build")
        })?;
        let record = fs::read(folder.join(BUILD_FOLDER).join(RECORD))
            .cannot(|| "read a build in the cache")?;
        let built = Contents::of_bot(&folder)?.without(&format!("{BUILD_FOLDER}/{RECORD}"));
        Ok((built, serde_json::from_slice(&record).unwrap_or_default()))
    }

    /// A text that changes whenever a build might come out differently.
    fn cache_key(&self, recipes: &[Recipe]) -> Result<String> {
        let content = if self.running.in_place {
            self.sources.sha256()?
        } else {
            self.bot.sha256().to_owned()
        };
        let compilers: Vec<_> = recipes
            .iter()
            .filter_map(|recipe| recipe.build.first().map(String::as_str))
            .chain(self.bot.language().and_then(|row| runtime::program_of(row)))
            .map(program_version)
            .collect();
        let sandbox = self.running.confinement()?.name();
        let version = env!("CARGO_PKG_VERSION");
        let languages = self.running.languages.unrestricted();
        // Some builds are run by scripts of our own.
        let support = cache::digest(&shelf::cache_key(&SUPPORT));
        let entry = &self.entry;
        Ok(format!(
            "{version} {support} {content} {entry:?} {recipes:?} {compilers:?} {languages:?} {sandbox}"
        ))
    }

    /// Builds into `to`. If no recipe works, the error is that of the bot's own project, or else the compiler's.
    fn first_that_works(&self, recipes: &[Recipe], to: &Path) -> Result<BuildRecord> {
        let mut tried = Vec::new();
        let mut with_project = Attempts::default();
        let mut with_compiler = Attempts::default();
        let mut missing_tool = None;
        for (index, recipe) in recipes.iter().enumerate() {
            if recipe.build.is_empty() {
                return self.sources.copy_to(to).map(|()| BuildRecord {
                    recipe: index,
                    product: None,
                });
            }
            let attempts = if recipe.is_project {
                &mut with_project
            } else {
                &mut with_compiler
            };
            if attempts.timed_out {
                continue;
            }
            let placeholders =
                self.placeholders(recipe, &self.sources, compile::memory(self.running));
            let command = match self.invocation(recipe, &placeholders, Step::Build) {
                Ok(command) => command,
                Err(error) if error.kind() != ErrorKind::Input => return Err(error),
                Err(error) if recipe.is_project => {
                    missing_tool = Some(error);
                    continue;
                }
                Err(error) => {
                    attempts.first_error.get_or_insert(error);
                    continue;
                }
            };
            if tried.contains(&command.arguments) {
                continue;
            }
            tried.push(command.arguments.clone());
            let _announcement = Announcement::new(self.bot.name(), self.tool_of(recipe, &command));
            let job = compile::CompileJob {
                sources: &self.sources,
                command,
                wants_product: recipe.run.iter().any(|word| word.contains("{product}")),
                kept: self.bot.withheld_files(),
            };
            match job.run(self.running, to)? {
                Ok(product) => {
                    return Ok(BuildRecord {
                        recipe: index,
                        product,
                    });
                }
                Err(failure) => {
                    attempts.first_error.get_or_insert(failure.error);
                    attempts.timed_out = failure.timed_out;
                }
            }
        }
        // The project might have built where the compiler alone failed, so the lack of its tool is told as well.
        let errors = with_project
            .first_error
            .or(with_compiler.first_error)
            .into_iter()
            .chain(missing_tool);
        Err(Error::gather(errors).expect_err("the first recipe has a build"))
    }

    /// What the author would call the program that builds by `recipe`: `tsc`, and not the `node` that starts it.
    fn tool_of<'a>(&'a self, recipe: &Recipe, command: &'a Invocation) -> &'a str {
        match self.bot.language() {
            Some(language)
                if !recipe.is_literal && recipe.build.iter().any(|word| word == "{program}") =>
            {
                program_name(runtime::program_of(language).unwrap_or(language.usual_program()))
            }
            _ => program_name(&command.arguments[0]),
        }
    }
}

/// When an installed `program` was last changed, and its path.
fn program_version(program: &str) -> Option<(Option<SystemTime>, PathBuf)> {
    let path = runtime::locate(program)?;
    let modified = fs::metadata(&path).and_then(|metadata| metadata.modified());
    Some((modified.ok(), path))
}
