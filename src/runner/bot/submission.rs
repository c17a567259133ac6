//! A bot as it was handed in: found, read and hashed, but not built.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::contents::Contents;
use super::manifest::{self, Manifest};
use super::params::{ParamKind, ParamTable};
use super::shape::{SourceFile, SourceIndex, Start, archive, script, slashed, stem_of, wrapper};
use super::{runtime, shelf};
use crate::engine::spec::LONGEST_NAME;
use crate::engine::spec::{BotSpec, Params, settings_of};
use crate::runner::language::{Language, Languages};
use crate::support::assets;
use crate::support::text::{Error, IoContext, Result, Source, list, printable, shorten, suggest};

#[derive(Clone, Debug)]
pub(crate) struct Submission {
    name: String,
    sha256: String,
    pub(super) contents: Contents,
    pub(super) manifest: Option<Manifest>,
    /// Where it starts, unless the manifest has a command.
    pub(super) start: Option<Start>,
    language: Option<Arc<Language>>,
    pub(super) form: Packaging,
    /// The folders and archives that it lies in, within what the user named.
    wrappers: PathBuf,
    /// Its folders that have the name of one of the referee's files, and that its source imports.
    pub(super) packages: Vec<&'static str>,
    /// Every parameter that it has.
    params: Params,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Packaging {
    Folder,
    LoneFile,
    /// A folder in the cache, from an archive or a starter.
    Unpacked,
}

impl Submission {
    /// The external bot that `spec` names.
    pub(crate) fn find(spec: &BotSpec, languages: &Languages) -> Result<Submission> {
        let name = match spec {
            BotSpec::Starter(name) => name,
            BotSpec::WithSettings(bot, _) if bot.is_builtin() => {
                return Err(
                    Error::new(format!("{spec}: a built-in bot has no parameters")).help(
                        "a personality's weights are a row of the ruleset's personalities.txt",
                    ),
                );
            }
            BotSpec::WithSettings(bot, settings) => {
                return Submission::find(bot, languages)?.with_settings(settings);
            }
            _ => return Submission::at(Path::new(&spec.to_string()), languages),
        };
        let starters = || {
            assets::BOTS
                .dirs()
                .filter_map(|starter| starter.path().to_str())
        };
        let Some(starter) = assets::BOTS
            .dirs()
            .find(|starter| starter.path() == Path::new(name))
        else {
            return Err(
                Error::new(format!("there is no starter bot called `{name}`"))
                    .help(suggest(name, starters())),
            );
        };
        let unpacked = shelf::embedded("starters", starter)?.join(name);
        Ok(Submission {
            form: Packaging::Unpacked,
            ..Submission::at(&unpacked, &languages.unrestricted())?
        })
    }

    /// The bot that is the file, folder or archive at `path`.
    pub(crate) fn at(path: &Path, languages: &Languages) -> Result<Submission> {
        if !path.exists() {
            return Err(missing(path));
        }
        let real = path
            .canonicalize()
            .cannot(|| format!("read {}", path.display()))?;
        // `.` and `..` have no name of their own.
        let name = name_at(if path.file_name().is_some() {
            path
        } else {
            &real
        });
        let mut bot = if real.is_dir() || (real.is_file() && archive::holds_source(&real)) {
            Submission::of_folder(
                name,
                path,
                wrapper::unwrap(&real, path, languages)?,
                languages,
            )?
        } else {
            let contents = Contents::of_file(&real)?;
            let (start, form) = (
                Some(Start::of_file(&contents, languages, path)?),
                Packaging::LoneFile,
            );
            let sha256 = contents.sha256()?;
            let (wrappers, packages, params) = Default::default();
            Submission {
                name,
                sha256,
                contents,
                manifest: None,
                start,
                language: None,
                form,
                wrappers,
                packages,
                params,
            }
        };
        bot.language = bot.choose_language(languages);
        bot.check_language(languages)
            .and_then(|()| bot.check_packages())
            .map_err(|error| error.within(&bot.name))?;
        Ok(bot)
    }

    fn of_folder(
        name: String,
        named: &Path,
        inner: wrapper::Unwrapped,
        languages: &Languages,
    ) -> Result<Submission> {
        let wrapper::Unwrapped {
            contents,
            shown,
            is_unpacked,
            packages,
        } = inner;
        let manifest = read_manifest(&contents, &shown)?;
        let start = match &manifest {
            Some(Manifest { run: Some(_), .. }) => None,
            Some(
                manifest @ Manifest {
                    main: Some(main), ..
                },
            ) => Some(Start::at(
                &manifest.entry(main, &contents)?,
                false,
                languages,
            )),
            _ => Some(Start::of_folder(&contents, languages, &shown)?),
        };
        let name = manifest
            .as_ref()
            .and_then(|manifest| manifest.name.clone())
            .unwrap_or(name);
        let form = if is_unpacked {
            Packaging::Unpacked
        } else {
            Packaging::Folder
        };
        let params = manifest
            .as_ref()
            .map_or(Params::new(), |manifest| manifest.params.defaults());
        let sha256 = contents.sha256()?;
        let wrappers = shown
            .strip_prefix(named)
            .unwrap_or(Path::new(""))
            .to_owned();
        Ok(Submission {
            name,
            sha256,
            contents,
            manifest,
            start,
            language: None,
            form,
            wrappers,
            packages,
            params,
        })
    }

    /// The entry point, or else the first file of the bot that `run` or `build` names.
    pub(super) fn entry(&self) -> Option<&str> {
        let named = || {
            self.command_words()
                .skip(1)
                .find(|word| self.contents.has_file(Path::new(word)))
        };
        self.start
            .as_ref()
            .map(|start| &start.entry)
            .or_else(named)
            .map(|entry| entry.trim_start_matches("./"))
    }

    /// The entry point as its author knows it: by its path from the folder or archive that was named.
    pub(crate) fn entry_path(&self) -> Option<String> {
        slashed(&self.wrappers.join(self.entry()?))
    }

    /// Whether scriptbot chose the entry point, from a folder whose `bot.toml` names none.
    pub(crate) fn is_entry_guessed(&self) -> bool {
        let is_named = self
            .manifest
            .as_ref()
            .is_some_and(|manifest| manifest.main.is_some() || manifest.run.is_some());
        !is_named && self.contents.files().nth(1).is_some()
    }

    /// The path of a source that the bot runs and that uses the network, and the words in it that show this.
    pub(crate) fn network_use(&self, languages: &Languages) -> Option<(String, String)> {
        let index = SourceIndex::of(&self.contents, languages);
        for file in index.program_at(self.entry()?) {
            let Some(pattern) = file
                .language
                .as_ref()
                .and_then(|language| language.network.regex())
            else {
                continue;
            };
            if let Some(found) = pattern.find(&file.text) {
                return Some((
                    slashed(&self.wrappers.join(&file.path))?,
                    found.as_str().trim().to_owned(),
                ));
            }
        }
        None
    }

    fn command_words(&self) -> impl Iterator<Item = &String> {
        let commands = self
            .manifest
            .iter()
            .flat_map(|manifest| manifest.run.iter().chain(&manifest.build));
        commands.flat_map(|command| command.as_ref())
    }

    fn choose_language(&self, languages: &Languages) -> Option<Arc<Language>> {
        let Some(start) = &self.start else {
            return self
                .command_words()
                .find_map(|file| languages.of_file(Path::new(file)))
                .cloned();
        };
        let base = start.language.as_ref()?;
        let is_installed = |row: &Language| runtime::program_of(row).is_some();
        let suits = |row: &&Arc<Language>| {
            let source = || SourceFile::read(&self.contents, &start.entry, languages);
            match row.recognise.is_empty() {
                true => !is_installed(base),
                false => source().is_some_and(|source| row.recognise.is_match(&source.code)),
            }
        };
        let variants = languages
            .rows()
            .iter()
            .filter(|row| row.variant_of.as_ref() == Some(&base.id));
        let mut variants = variants
            .filter(|row| row.extensions.is_empty())
            .filter(suits);
        Some(Arc::clone(
            variants.find(|row| is_installed(row)).unwrap_or(base),
        ))
    }

    /// Refuses a bot in a language that the contest does not allow. A script that starts others counts as them.
    fn check_language(&self, languages: &Languages) -> Result<()> {
        let Some(allowed) = languages.restriction() else {
            return Ok(());
        };
        let shebang = self
            .start
            .as_ref()
            .and_then(|start| script::shebang(&self.contents.root().join(&start.entry)));
        let commands = self
            .manifest
            .iter()
            .flat_map(|manifest| manifest.run.iter().chain(&manifest.build));
        let programs = commands
            .map(|command| &command.as_ref()[0])
            .chain(shebang.iter().flatten().take(1));
        let is_own = |program: &&String| program.starts_with('.') && !program.starts_with("..");
        let mut used: Vec<Option<&Language>> = self.language.iter().map(|it| Some(&**it)).collect();
        used.extend(
            programs
                .filter(|it| !is_own(it))
                .map(|program| languages.of_program(program).map(|it| &**it)),
        );
        let survey = used
            .iter()
            .flatten()
            .all(|it| it.launcher)
            .then(|| SourceIndex::of(&self.contents, languages));
        used.extend(
            survey
                .iter()
                .flat_map(|survey| survey.live().map(|at| survey.files[at].language.as_deref())),
        );
        if used.iter().flatten().any(|language| !language.launcher) {
            let needed: Vec<&String> = used
                .iter()
                .flatten()
                .flat_map(|language| &language.needs)
                .collect();
            used.retain(|it| {
                it.is_none_or(|language| !language.launcher && !needed.contains(&&language.id))
            });
        }
        let refused = used
            .iter()
            .find(|it| it.is_none_or(|language| !languages.allows(language)));
        let what = match refused {
            None if !used.is_empty() => return Ok(()),
            Some(Some(language)) => format!("it is written in {}", language.name),
            _ => "it is in no known language".to_owned(),
        };
        let allowed = list(allowed, "or");
        Err(
            Error::new(format!("{what}, and this contest allows only {allowed}"))
                .help(format!("hand in source in {allowed}")),
        )
    }

    fn check_packages(&self) -> Result<()> {
        match self
            .withheld()
            .iter()
            .find(|name| ["map", "stats"].contains(name))
        {
            Some(name) => Err(Error::new(format!(
                "its folder `{name}` is where the referee must write the file `{name}`"
            ))
            .help("rename the folder, and the imports that name it")),
            None => Ok(()),
        }
    }

    /// The referee's files that it goes without, since it has folders of those names when it runs.
    pub(super) fn withheld(&self) -> &[&'static str] {
        let is_compiled = self
            .language
            .as_ref()
            .is_some_and(|language| language.is_compiled());
        if is_compiled { &[] } else { &self.packages }
    }

    /// What its author should know, though it can play.
    pub(crate) fn notes(&self) -> Vec<String> {
        let note = |name| {
            format!(
                "it has a folder called `{name}`, so it goes without the referee's file `{name}`"
            )
        };
        self.withheld().iter().map(note).collect()
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The same bot under the name that a tournament gives it.
    pub(crate) fn renamed(self, name: &str) -> Submission {
        Submission {
            name: name.to_owned(),
            ..self
        }
    }

    /// The same bot with settings such as `risk=0.5,depth=3`, which become part of its name.
    pub(crate) fn with_settings(mut self, settings: &str) -> Result<Submission> {
        let given = self
            .param_table()
            .parse(settings)
            .map_err(|error| error.within(&self.name))?;
        if !given.is_empty() {
            self.name = shorten(
                &format!("{}:{}", self.name, settings_of(&given)),
                LONGEST_NAME,
            )
            .into_owned();
        }
        self.params.extend(given);
        Ok(self)
    }

    /// The same bot, under the same name, with these values for its parameters.
    pub(crate) fn with_params(mut self, params: &Params) -> Result<Submission> {
        let checked = params
            .iter()
            .map(|(name, value)| self.param_table().check(name, value));
        let checked: Params = checked
            .collect::<Result<_>>()
            .map_err(|error| error.within(&self.name))?;
        self.params.extend(checked);
        Ok(self)
    }

    pub(crate) fn params(&self) -> &Params {
        &self.params
    }

    /// The parameter that `name` stands for in any case of letters: its own name, and its kind.
    pub(crate) fn param(&self, name: &str) -> Result<(&str, ParamKind)> {
        self.param_table()
            .find(name)
            .map_err(|error| error.within(&self.name))
    }

    fn param_table(&self) -> &ParamTable {
        self.manifest
            .as_ref()
            .map_or(ParamTable::none(), |manifest| &manifest.params)
    }

    pub(crate) fn author(&self) -> Option<&str> {
        self.manifest.as_ref()?.author.as_deref()
    }

    /// The hash of the content, which is the same wherever the bot is copied.
    pub(crate) fn sha256(&self) -> &str {
        &self.sha256
    }

    /// `bot.toml`, for the rules to read `class`, `traits` and `points` from.
    pub(crate) fn manifest(&self) -> Option<&Source> {
        self.manifest.as_ref().map(|manifest| &manifest.source)
    }

    /// The language of the entry point, or of the first source file that `run` or `build` names.
    pub(crate) fn language(&self) -> Option<&Arc<Language>> {
        self.language.as_ref()
    }

    /// The bytes that its files take on a disk.
    pub(crate) fn room(&self) -> u64 {
        self.contents.room()
    }

    pub(crate) fn is_resident(&self) -> bool {
        self.manifest
            .as_ref()
            .is_some_and(|manifest| manifest.resident)
    }

    pub(crate) fn wants_result(&self) -> bool {
        self.manifest
            .as_ref()
            .is_some_and(|manifest| manifest.tell_result)
    }

    /// The code of each of its source files, without comments and with every string left empty.
    pub(crate) fn code(&self, languages: &Languages) -> Vec<String> {
        let index = SourceIndex::of(&self.contents, languages);
        index
            .live()
            .map(|at| index.files[at].code.clone())
            .collect()
    }

    pub(crate) fn is_lone_file(&self) -> bool {
        self.form == Packaging::LoneFile
    }

    /// Copies the bot into the folder `to`, and gives the path at which it has the same hash. A lone file stays a lone
    /// file.
    pub(crate) fn snapshot(&self, to: &Path) -> Result<PathBuf> {
        let (folder, bot) = match &self.start {
            Some(start) if self.is_lone_file() => (to.to_owned(), to.join(&start.entry)),
            _ => {
                let names_itself = self
                    .manifest
                    .as_ref()
                    .is_some_and(|manifest| manifest.name.is_some());
                let is_usable =
                    !names_itself && self.name.len() < 200 && !self.name.starts_with('.');
                let folder = to.join(if is_usable && !self.name.contains(['/', '\\', ':']) {
                    &self.name
                } else {
                    "bot"
                });
                (folder.clone(), folder)
            }
        };
        self.contents.copy_to(&folder).map(|()| bot)
    }
}

/// What a bot at `path` is called, unless its `bot.toml` says otherwise.
pub(crate) fn name_at(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let own = if path.is_dir() {
        &name
    } else {
        archive::stem(&name).unwrap_or_else(|| stem_of(&name))
    };
    shorten(
        &printable(if own.is_empty() { "bot" } else { own }),
        LONGEST_NAME,
    )
    .into_owned()
}

fn read_manifest(contents: &Contents, shown: &Path) -> Result<Option<Manifest>> {
    let name = contents
        .top_file(manifest::FILE)
        .or_else(|| contents.top_file("bot.toml.txt"));
    match name {
        Some(name) => Manifest::read(&contents.root().join(name), &shown.join(name)).map(Some),
        None if contents
            .root()
            .join(manifest::FILE)
            .symlink_metadata()
            .is_ok() =>
        {
            let message = format!(
                "{} is not a plain file",
                shown.join(manifest::FILE).display()
            );
            Err(Error::new(message).help("links in a bot are not followed"))
        }
        None => Ok(None),
    }
}

fn missing(path: &Path) -> Error {
    let error = Error::new(format!("there is no bot at {}", path.display()));
    if let Some((bot, _)) = path
        .to_str()
        .and_then(|text| text.rsplit_once(':'))
        .filter(|it| Path::new(it.0).exists())
    {
        return error.help(format!("parameters are set as in `{bot}:risk=0.5,depth=3`"));
    }
    match path
        .file_name()
        .and_then(|name| name.to_str())
        .filter(|name| assets::BOTS.get_dir(name).is_some())
    {
        Some(name) => error.help(format!("the starter bot of that name is `starter:{name}`")),
        None => {
            error.help("a bot is a file, a folder, an archive, `builtin:NAME` or `starter:NAME`")
        }
    }
}
