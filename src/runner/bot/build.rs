//! Getting a submission ready to run: its sources mended, its programs found, and its build done or taken from the cache.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::built::BuiltFiles;
use super::cache;
use super::contents::Contents;
use super::invocation::{Invocation, not_installed};
use super::placeholders::{BUILT, Placeholders};
use super::progress::Announcement;
use super::recipe::Recipe;
use super::runtime;
use super::shape::{litter, mend, slashed};
use super::warm;
use super::{Bot, Running, Submission, compile, shelf};
use crate::runner::language::{Language, SUPPORT, program_name};
use crate::sandbox::{Style, remove};
use crate::support::pool::lock;
use crate::support::text::{Error, ErrorKind, IoContext, Result};

/// The file in a cached build that holds its [`Made`].
const RECORD: &str = "scriptbot.json";

/// How a build in the cache came about.
#[derive(Default, Serialize, Deserialize)]
struct Made {
    /// Which of the bot's recipes worked.
    recipe: usize,
    product: Option<String>,
}

/// How the recipes of one kind have failed so far.
#[derive(Default)]
struct Attempts {
    first_error: Option<Error>,
    /// The others of the kind would take as long, and are not tried.
    timed_out: bool,
}

struct Builder<'a> {
    bot: &'a Submission,
    running: &'a Running,
    /// The bot's files, mended.
    sources: Contents,
    entry: String,
    /// Where paths in the bot's commands start.
    home: PathBuf,
}

impl Submission {
    /// Finds the bot's programs, and builds it unless the cache has it.
    pub(crate) fn build(self, running: &Running) -> Result<Bot> {
        let build = prepare(&self, running).map_err(|error| error.within(self.name()))?;
        Ok(Bot {
            submission: self,
            build: Mutex::new(build.into()).into(),
        })
    }
}

impl Bot {
    /// Whether the build that a match `used` was damaged in the cache, or lost its runtime. If so, it is built again.
    pub(crate) fn repair(&self, used: &Arc<BuiltFiles>, running: &Running) -> Result<bool> {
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
            let failure = |error: Error| {
                Error::host(format!(
                    "cannot build {} again: {}",
                    self.name(),
                    error.message()
                ))
            };
            *current = prepare(&self.submission, running).map_err(failure)?.into();
        }
        Ok(is_damaged)
    }
}

fn prepare(bot: &Submission, running: &Running) -> Result<BuiltFiles> {
    // A command of `bot.toml` is refused later, with its line.
    if bot.start.is_some()
        && let Some(program) = bot.missing_program(&running.languages)
    {
        return Err(not_installed(&program));
    }
    let (mut entry, language) = (
        bot.entry().unwrap_or_default().to_owned(),
        bot.language().map(|row| &**row),
    );
    // In place, `data` changes with every match, which is no reason to build again.
    let own = if running.in_place {
        &bot.contents.without("data")
    } else {
        &bot.contents
    };
    let mended = mend::mended(own, &mut entry, language, &running.languages)?;
    let is_mended = mended.is_some();
    let sources = mended.unwrap_or_else(|| own.clone());
    // What lies beside a lone file is not the bot's.
    let lone = bot.contents.files().next().filter(|_| bot.is_lone_file());
    let home = lone.map_or_else(
        || bot.contents.root().to_owned(),
        |file| bot.contents.root().join(file),
    );
    let builder = Builder {
        bot,
        running,
        sources,
        entry,
        home,
    };

    let recipes = Recipe::all(bot, &builder.sources, &builder.entry, &running.languages);
    let (mut template, made) = match recipes[0].build.is_empty() {
        true => (builder.sources.clone(), Made::default()),
        false => builder.cached_build(&recipes)?,
    };
    let recipe = recipes.get(made.recipe).unwrap_or(&recipes[0]);
    let mut fill = builder.placeholders(recipe, &template, running.limits.memory);
    fill.product = made.product.as_deref();
    let mut run = builder.invocation(recipe, &fill, false)?;
    let style = if bot.is_resident() {
        Style::Resident
    } else {
        warm::style(&mut run, &fill)?
    };
    let lost_its_mode = !template.make_executable(Path::new(&run.arguments[0]));
    // A big bot is shown to each match from a folder, which must hold all that it needs and nothing else.
    if template.is_big()
        && !running.in_place
        && (lost_its_mode || template.root() == own.root() && bot.is_lone_file())
    {
        let key = format!("{} {:?}", bot.sha256(), run.arguments);
        template = Contents::of_bot(&shelf::folder("builds", key.as_bytes(), |to| {
            template.copy_to(to)
        })?)?;
    }
    let project_file = recipe
        .project_file
        .clone()
        .filter(|_| !recipe.build.is_empty());
    Ok(BuiltFiles {
        template,
        run,
        style,
        is_mended,
        project_file,
        spares: Default::default(),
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
            language: self.bot.language().map(|row| &**row),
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
        fill: &Placeholders<'_>,
        is_build: bool,
    ) -> Result<Invocation> {
        let words = if is_build { &recipe.build } else { &recipe.run };
        let words = if recipe.is_literal {
            words.clone()
        } else {
            fill.words(words)?
        };
        let found = match words.is_empty() {
            true => Err(Error::new("its language's command is empty")
                .help("mend the row in the contest's file")),
            false => Invocation::resolve(&words, fill.contents, &self.home, fill.languages),
        };
        let visible = |found: Invocation| {
            if !found.hidden || self.running.confinement()?.name() == "off" {
                return Ok(found);
            }
            Err(Error::new(format!("the sandbox does not let a bot run {}", words[0])).help(
                "a program must be in the bot's folder, on the PATH, or in a `bin` folder that is no other bot's",
            ))
        };
        let found = found.and_then(visible).map_err(|error| {
            let manifest = self.bot.manifest.as_ref();
            match manifest.zip(manifest.and_then(|it| {
                if is_build {
                    it.build.as_ref()
                } else {
                    it.run.as_ref()
                }
            })) {
                Some((manifest, written)) => error.within(manifest.place(written)),
                None => error,
            }
        })?;
        found.equip(
            &self.languages_started(&words[0], is_build),
            fill,
            &self.home,
        )
    }

    /// The languages whose runtimes `program` may start: the bot's own, or behind a script all that it has files in.
    fn languages_started(&self, program: &str, is_build: bool) -> Vec<&Language> {
        let (languages, own) = (
            &self.running.languages,
            self.bot.language().map(|row| &**row),
        );
        let is_launcher = match languages.of_program(program) {
            Some(row) => row.launcher,
            None => own.is_none_or(|row| row.launcher) || self.bot.start.is_none(),
        };
        let mut started: Vec<&Language> = own.into_iter().collect();
        for file in self.sources.files().filter(|_| is_launcher) {
            let row = languages
                .of_file(file)
                .or_else(|| languages.of_companion(file));
            if let Some(row) = row.filter(|row| started.iter().all(|known| known.id != row.id))
                && slashed(file).is_some_and(|path| !litter::is_junk(&path))
            {
                started.push(row);
            }
        }
        // What runs by itself needs no compiler.
        started.retain(|row| {
            is_build || !row.run[0].starts_with("{output}") || !row.environment.is_empty()
        });
        started
    }

    fn cached_build(&self, recipes: &[Recipe]) -> Result<(Contents, Made)> {
        let (bot, running) = (self.bot, self.running);
        let content = if running.in_place {
            self.sources.sha256()?
        } else {
            bot.sha256().to_owned()
        };
        let programs = recipes
            .iter()
            .filter_map(|recipe| recipe.build.first().map(String::as_str));
        let compilers = programs
            .chain(bot.language().and_then(|row| runtime::program_of(row)))
            .map(|program| {
                let path = runtime::locate(program)?;
                Some((
                    fs::metadata(&path).and_then(|about| about.modified()).ok(),
                    path,
                ))
            });
        let (compilers, sandbox) = (compilers.collect::<Vec<_>>(), running.confinement()?.name());
        let (version, languages) = (env!("CARGO_PKG_VERSION"), running.languages.unrestricted());
        // Some builds are run by scripts of our own.
        let support = cache::digest(&shelf::describe(&SUPPORT));
        let entry = &self.entry;
        let key = format!(
            "{version} {support} {content} {entry:?} {recipes:?} {compilers:?} {languages:?} {sandbox}"
        );
        let folder = shelf::folder("builds", key.as_bytes(), |to| {
            let made = self.first_that_works(recipes, to)?;
            let (built, record) = (to.join(BUILT), serde_json::json!(made).to_string());
            // The build may have left anything under these names.
            let cleared = if built.symlink_metadata().is_ok_and(|it| it.is_dir()) {
                built.join(RECORD)
            } else {
                built.clone()
            };
            let written = remove(&cleared).and_then(|()| fs::create_dir_all(&built));
            written
                .and_then(|()| fs::write(built.join(RECORD), record))
                .cannot(|| "record a build")
        })?;
        let record =
            fs::read(folder.join(BUILT).join(RECORD)).cannot(|| "read a build in the cache")?;
        let built = Contents::of_bot(&folder)?.without(&format!("{BUILT}/{RECORD}"));
        Ok((built, serde_json::from_slice(&record).unwrap_or_default()))
    }

    /// Builds into `to`. If no recipe works, the error is that of the bot's own project, or else the compiler's.
    fn first_that_works(&self, recipes: &[Recipe], to: &Path) -> Result<Made> {
        let mut tried = Vec::new();
        let mut with_project = Attempts::default();
        let mut with_compiler = Attempts::default();
        let mut missing_tool = None;
        for (index, recipe) in recipes.iter().enumerate() {
            if recipe.build.is_empty() {
                return self.sources.copy_to(to).map(|()| Made {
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
            let fill = self.placeholders(recipe, &self.sources, compile::memory(self.running));
            let command = match self.invocation(recipe, &fill, true) {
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
                kept: self.bot.withheld(),
            };
            match job.run(self.running, to)? {
                Ok(product) => {
                    return Ok(Made {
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
