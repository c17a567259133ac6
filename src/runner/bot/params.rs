//! A bot's parameters: `[params]` in its `bot.toml`, and the settings after its name.

use std::collections::BTreeMap;

use toml::{Spanned, Value};

use crate::engine::spec::Params;
use crate::support::text::{Error, Result, Source, is_unsafe_control, shorten, suggest};

const MAX_PARAMS: usize = 200;
const LONGEST_PARAM_NAME: usize = 40;
const LONGEST_TEXT: usize = 200;

/// What a parameter can be set to, which follows from how its default is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ParamKind {
    Whole,
    Decimal,
    Switch,
    Text,
}

/// The parameters that a bot has, by name.
#[derive(Clone, Debug, Default)]
pub(super) struct ParamTable(BTreeMap<String, DeclaredParam>);

#[derive(Clone, Debug)]
struct DeclaredParam {
    kind: ParamKind,
    default: String,
}

/// The environment variable in which a bot gets the parameter `name`.
pub(crate) fn param_variable(name: &str) -> String {
    format!("SCRIPTBOT_PARAM_{}", name.to_ascii_uppercase())
}

/// Whether a line was meant for the top of `bot.toml`, and was added at its end.
fn is_misplaced(name: &str, value: &Value) -> bool {
    match name {
        "mode" => matches!(value.as_str(), Some("fresh" | "resident")),
        _ => [
            "name",
            "author",
            "main",
            "run",
            "build",
            "class",
            "traits",
            "tell_result",
        ]
        .contains(&name),
    }
}

impl ParamKind {
    /// `value` in the one form that a bot gets it in, or else advice.
    fn normalise(self, value: &str) -> Result<String, String> {
        match self {
            ParamKind::Whole => value.parse::<i64>().map(|number| number.to_string()).map_err(|_| {
                "write a whole number; for fractions, give its default in bot.toml a decimal point, as in 1.0"
                    .to_owned()
            }),
            ParamKind::Decimal => match value.parse::<f64>() {
                Ok(number) if number.is_finite() => Ok(format!("{number:?}")),
                _ => Err("write a number, such as 0.5".to_owned()),
            },
            ParamKind::Switch => match value.to_ascii_lowercase() {
                word if word == "true" || word == "false" => Ok(word),
                _ => Err("write true or false".to_owned()),
            },
            ParamKind::Text if value.chars().count() > LONGEST_TEXT || value.contains(|c| c == ',' || is_unsafe_control(c)) => {
                Err(format!("a text is at most {LONGEST_TEXT} characters on one line, with no comma"))
            }
            ParamKind::Text if value != value.trim() => Err("take out the spaces at its ends".to_owned()),
            ParamKind::Text => Ok(value.to_owned()),
        }
    }
}

impl ParamTable {
    /// That of a bot without a `bot.toml`.
    pub(super) fn none() -> &'static ParamTable {
        static NONE: ParamTable = ParamTable(BTreeMap::new());
        &NONE
    }

    /// Checks the table `[params]` of `source`.
    pub(super) fn read(
        source: &Source,
        written: &BTreeMap<Spanned<String>, Spanned<Value>>,
    ) -> Result<ParamTable> {
        let mut table = ParamTable::default();
        for (key, value) in written {
            let name = key.as_ref();
            let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if !is_word || name.len() > LONGEST_PARAM_NAME {
                let help = format!(
                    "a name is a letter and then letters, digits or _, {LONGEST_PARAM_NAME} at most"
                );
                return Err(source
                    .error(key.span(), "this cannot be a parameter's name")
                    .help(help));
            } else if is_misplaced(name, value.as_ref()) {
                let error = source.error(
                    key.span(),
                    format!("`{name}` stands under [params], so it is a parameter"),
                );
                return Err(
                    error.help("move the line above [params], or give the parameter another name")
                );
            } else if table.find(name).is_ok() {
                let error = source.error(
                    key.span(),
                    format!("two parameters would be {}", param_variable(name)),
                );
                return Err(error.help("rename one of them"));
            } else if table.0.len() == MAX_PARAMS {
                let error = source.error(
                    key.span(),
                    format!("a bot has at most {MAX_PARAMS} parameters"),
                );
                return Err(error.help("keep the others in a file of the bot's own"));
            }
            let wrong = |help: String| {
                source
                    .error(value.span(), format!("`{name}` cannot be this"))
                    .help(help)
            };
            let (kind, default) = match value.as_ref() {
                Value::Integer(number) => (ParamKind::Whole, number.to_string()),
                Value::Float(number) => (ParamKind::Decimal, number.to_string()),
                Value::Boolean(switch) => (ParamKind::Switch, switch.to_string()),
                Value::String(text) => (ParamKind::Text, text.clone()),
                _ => {
                    return Err(wrong(
                        "a default is one number, true, false, or a text in \"quotes\"".to_owned(),
                    ));
                }
            };
            table.0.insert(
                name.clone(),
                DeclaredParam {
                    kind,
                    default: kind.normalise(&default).map_err(wrong)?,
                },
            );
        }
        Ok(table)
    }

    pub(super) fn defaults(&self) -> Params {
        self.0
            .iter()
            .map(|(name, param)| (name.clone(), param.default.clone()))
            .collect()
    }

    /// The parameter that `name` stands for in any case of letters: its own name, and its kind.
    pub(super) fn find(&self, name: &str) -> Result<(&str, ParamKind)> {
        let found = self
            .0
            .iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(name));
        found.map(|(own, param)| (own.as_str(), param.kind)).ok_or_else(|| {
            let name = shorten(name, LONGEST_PARAM_NAME);
            Error::new(format!("it has no parameter `{name}`")).help(match self.0.is_empty() {
                true => format!("in the bot's folder, give bot.toml a table [params] with `{name} = ` and its default"),
                false => suggest(&name, self.0.keys()),
            })
        })
    }

    /// `value` for the parameter `name`, as the bot gets both.
    pub(super) fn check(&self, name: &str, value: &str) -> Result<(String, String)> {
        let (name, kind) = self.find(name)?;
        let wrong =
            |help| Error::new(format!("`{name}` cannot be `{}`", shorten(value, 40))).help(help);
        Ok((name.to_owned(), kind.normalise(value).map_err(wrong)?))
    }

    /// Reads settings such as `risk=0.5,depth=3`.
    pub(super) fn parse(&self, settings: &str) -> Result<Params> {
        let mut given = Params::new();
        for setting in settings
            .split(',')
            .map(str::trim)
            .filter(|setting| !setting.is_empty())
        {
            let Some((name, value)) = setting.split_once('=') else {
                return Err(Error::new(format!(
                    "`{}` is not of the form NAME=VALUE",
                    shorten(setting, 40)
                ))
                .help(
                    "commas part the settings, and a fraction has a point, as in risk=0.5,depth=3",
                ));
            };
            let (name, value) = self.check(name.trim(), value.trim())?;
            if given.insert(name.clone(), value).is_some() {
                return Err(
                    Error::new(format!("`{name}` is set twice")).help("keep one of the two")
                );
            }
        }
        Ok(given)
    }
}
