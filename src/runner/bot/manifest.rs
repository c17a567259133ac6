//! `bot.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::{Spanned, Value};

use super::contents::Contents;
use super::params::ParamTable;
use crate::engine::spec::LONGEST_NAME;
use crate::support::text::{Error, Result, Source, is_unsafe_control, suggest};

pub(super) const FILE: &str = "bot.toml";
/// The last three are the character sheet, which the rules read.
const KEYS: [&str; 11] = [
    "name",
    "author",
    "main",
    "run",
    "build",
    "mode",
    "tell_result",
    "params",
    "class",
    "traits",
    "points",
];

#[derive(Clone, Debug)]
pub(super) struct Manifest {
    pub(super) source: Source,
    pub(super) name: Option<String>,
    pub(super) author: Option<String>,
    pub(super) main: Option<Spanned<String>>,
    pub(super) run: Option<Spanned<Vec<String>>>,
    pub(super) build: Option<Spanned<Vec<String>>>,
    pub(super) resident: bool,
    /// Whether it is told how each match ended.
    pub(super) tell_result: bool,
    pub(super) params: ParamTable,
}

#[derive(Deserialize)]
struct ManifestFile {
    name: Option<Spanned<String>>,
    author: Option<Spanned<String>>,
    main: Option<Spanned<String>>,
    run: Option<Spanned<Value>>,
    build: Option<Spanned<Value>>,
    mode: Option<Spanned<String>>,
    tell_result: Option<Spanned<bool>>,
    #[serde(default)]
    params: BTreeMap<Spanned<String>, Spanned<Value>>,
}

impl Manifest {
    /// Reads the file at `path`, which errors call `shown`.
    pub(super) fn read(path: &Path, shown: &Path) -> Result<Manifest> {
        let source = Source::read_as(path, shown, 64 * 1024)?;
        let keys: BTreeMap<Spanned<String>, IgnoredAny> = source.toml()?;
        Error::gather(
            keys.keys()
                .filter(|key| !KEYS.contains(&key.as_ref().as_str()))
                .map(|key| {
                    source
                        .error(key.span(), format!("unknown key `{}`", key.as_ref()))
                        .help(suggest(key.as_ref(), KEYS))
                }),
        )?;
        let written: ManifestFile = source.toml()?;
        let resident = match written.mode {
            None => false,
            Some(mode) if ["fresh", "resident"].contains(&mode.as_ref().as_str()) => {
                mode.as_ref() == "resident"
            }
            Some(mode) => {
                let error = source.error(mode.span(), format!("unknown mode `{}`", mode.as_ref()));
                return Err(error.help(suggest(mode.as_ref(), ["fresh", "resident"])));
            }
        };
        let params = ParamTable::read(&source, &written.params)?;
        let tell_result = written.tell_result.filter(|asked| *asked.as_ref());
        if let Some(asked) = tell_result.as_ref().filter(|_| !resident) {
            let error = source.error(asked.span(), "only a resident bot can be told the result");
            return Err(error.help("add `mode = \"resident\"`, or take this line out"));
        }
        let label = |text: Option<_>| text.map(|text| label(&source, &text)).transpose();
        let command =
            |value: Option<_>, key| value.map(|value| command(&source, &value, key)).transpose();
        let (name, author) = (label(written.name)?, label(written.author)?);
        let (run, build) = (
            command(written.run, "run")?,
            command(written.build, "build")?,
        );
        if let (None, Some(build)) = (&run, &build) {
            let error = source.error(build.span(), "there is a `build`, but no `run`");
            return Err(error.help("say how to start what it builds, as in `run = [\"./bot\"]`"));
        }
        if let (Some(main), Some(_)) = (&written.main, &run) {
            return Err(source
                .error(main.span(), "there is both a `main` and a `run`")
                .help("keep one of the two"));
        }
        let tell_result = tell_result.is_some();
        Ok(Manifest {
            source,
            name,
            author,
            main: written.main,
            run,
            build,
            resident,
            tell_result,
            params,
        })
    }

    /// The file among `contents` that `main` names.
    pub(super) fn entry(&self, main: &Spanned<String>, contents: &Contents) -> Result<String> {
        let path = main
            .as_ref()
            .trim()
            .replace('\\', "/")
            .trim_start_matches("./")
            .to_owned();
        if contents.has_file(Path::new(&path)) {
            return Ok(path);
        }
        let error = self
            .source
            .error(main.span(), format!("the bot has no file `{path}`"));
        Err(error.help(suggest(
            &path,
            contents.files().filter_map(Path::to_str).take(1000),
        )))
    }

    /// The file and line of a command.
    pub(super) fn place(&self, command: &Spanned<Vec<String>>) -> String {
        format!(
            "{}:{}",
            self.source.name,
            self.source.text[..command.span().start]
                .matches('\n')
                .count()
                + 1
        )
    }
}

/// Whether a file of this name is a `bot.toml`, as Windows may have saved it.
pub(super) fn is_manifest(name: &str) -> bool {
    [FILE, "bot.toml.txt"]
        .iter()
        .any(|file| file.eq_ignore_ascii_case(name))
}

/// Whether `text` can be shown as the name of a bot or a person.
pub(crate) fn is_name(text: &str) -> bool {
    (1..=LONGEST_NAME).contains(&text.chars().count()) && !text.contains(is_unsafe_control)
}

fn label(source: &Source, text: &Spanned<String>) -> Result<String> {
    let label = text.as_ref().trim();
    if !is_name(label) {
        let help = format!(
            "a name is 1 to {LONGEST_NAME} characters on one line, with no control characters"
        );
        return Err(source
            .error(text.span(), "this cannot be a name")
            .help(help));
    }
    Ok(label.to_owned())
}

fn command(source: &Source, value: &Spanned<Value>, key: &str) -> Result<Spanned<Vec<String>>> {
    let word = |item: &Value| {
        item.as_str()
            .filter(|word| !word.contains('\0'))
            .map(str::to_owned)
    };
    let words: Option<Vec<String>> = value
        .as_ref()
        .as_array()
        .and_then(|items| items.iter().map(word).collect());
    if let Some(words) =
        words.filter(|words| words.first().is_some_and(|program| !program.is_empty()))
    {
        return Ok(Spanned::new(value.span(), words));
    }
    let example: Vec<&str> = match value.as_ref().as_str().map(str::trim) {
        Some(line) if line.contains(['|', '&', ';', '<', '>', '*', '$', '"', '\'']) => {
            vec!["sh", "-c", line]
        }
        Some(line) if !line.is_empty() => line.split_whitespace().collect(),
        _ => vec!["python3", "bot.py"],
    };
    let error = source.error(
        value.span(),
        format!("`{key}` must be a list of a program and its arguments"),
    );
    Err(error.help(format!(
        "no shell splits it, so write `{key} = {}`",
        Value::from(example)
    )))
}
