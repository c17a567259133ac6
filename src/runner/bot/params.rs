//! A bot's parameters: `[params]` in its `bot.toml`, and the settings after its name.

use std::collections::BTreeMap;

use toml::{Spanned, Value};

use crate::engine::spec::Params;
use crate::support::text::{Error, Result, Source, is_unsafe_control, shorten, suggest};

const MAX_PARAMS: usize = 200;
const MAX_NAME_LENGTH: usize = 40;
const MAX_TEXT_LENGTH: usize = 200;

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
ParamKind::Whole => match value.parse::<i64>() {
    Ok(number) => Ok(number.to_string()),
    Err(_) => Err("write a whole number; for fractions, give its default in bot.toml a decimal point, as in 1.0".to_owned()),
},
            ParamKind::Decimal => match value.parse::<f64>() {
                Ok(number) if number.is_finite() => Ok(format!("{number:?}")),
                _ => Err("write a number, such as 0.5".to_owned()),
            },
            ParamKind::Switch => match value.to_ascii_lowercase() {
                word if word == "true" || word == "false" => Ok(word),
                _ => Err("write true or false".to_owned()),
            },
            ParamKind::Text if value.chars().count() > MAX_TEXT_LENGTH || value.contains(|c| c == ',' || is_unsafe_control(c)) => {
                Err(format!("a text is at most {MAX_TEXT_LENGTH} characters on one line, with no comma"))
            }
            ParamKind::Text if value != value.trim() => Err("take out the spaces at its ends".to_owned()),
            ParamKind::Text => Ok(value.to_owned()),
        }
    }
}

impl DeclaredParam {
    /// The parameter whose default is written as `value`, or else advice.
    fn with_default(value: &Value) -> Result<DeclaredParam, String> {
        let (kind, default) = match value {
            Value::Integer(number) => (ParamKind::Whole, number.to_string()),
            Value::Float(number) => (ParamKind::Decimal, number.to_string()),
            Value::Boolean(switch) => (ParamKind::Switch, switch.to_string()),
            Value::String(text) => (ParamKind::Text, text.clone()),
            _ => {
                return Err(
                    "a default is one number, true, false, or a text in \"quotes\"".to_owned(),
                );
            }
        };
        Ok(DeclaredParam {
            kind,
            default: kind.normalise(&default)?,
        })
    }
}

impl ParamTable {
    /// The empty table of a bot without a `bot.toml`.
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
            table.check_new_name(source, key, value.as_ref())?;
            let name = key.as_ref();
            let param = DeclaredParam::with_default(value.as_ref()).map_err(|help| {
                source
                    .error(value.span(), format!("`{name}` cannot be this"))
                    .help(help)
            })?;
            table.0.insert(name.clone(), param);
        }
        Ok(table)
    }

    /// Checks that the table can take one more parameter, called `key`.
    fn check_new_name(&self, source: &Source, key: &Spanned<String>, value: &Value) -> Result<()> {
        let name = key.as_ref();
        let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_word || name.len() > MAX_NAME_LENGTH {
            let help = format!(
                "a name is a letter and then letters, digits or _, {MAX_NAME_LENGTH} at most"
            );
            return Err(source
                .error(key.span(), "this cannot be a parameter's name")
                .help(help));
        }
        if is_misplaced(name, value) {
            let message = format!("`{name}` stands under [params], so it is a parameter");
            let help = "move the line above [params], or give the parameter another name";
            return Err(source.error(key.span(), message).help(help));
        }
        if self.find(name).is_ok() {
            let message = format!("two parameters would be {}", param_variable(name));
            return Err(source.error(key.span(), message).help("rename one of them"));
        }
        if self.0.len() == MAX_PARAMS {
            let message = format!("a bot has at most {MAX_PARAMS} parameters");
            let help = "keep the others in a file of the bot's own";
            return Err(source.error(key.span(), message).help(help));
        }
        Ok(())
    }

    pub(super) fn defaults(&self) -> Params {
        self.0
            .iter()
            .map(|(name, param)| (name.clone(), param.default.clone()))
            .collect()
    }

    /// The parameter that `name` stands for in any case of letters: its own name, and its kind.
    pub(super) fn find(&self, name: &str) -> Result<(&str, ParamKind)> {
        for (declared, param) in &self.0 {
            if declared.eq_ignore_ascii_case(name) {
                return Ok((declared, param.kind));
            }
        }
        let name = shorten(name, MAX_NAME_LENGTH);
        let help = if self.0.is_empty() {
            format!(
                "in the bot's folder, give bot.toml a table [params] with `{name} = ` and its default"
            )
        } else {
            suggest(&name, self.0.keys())
        };
        Err(Error::new(format!("it has no parameter `{name}`")).help(help))
    }

    /// Checks one setting. Returns its name and its value in the form in which the bot gets them.
    pub(super) fn check(&self, name: &str, value: &str) -> Result<(String, String)> {
        let (name, kind) = self.find(name)?;
        match kind.normalise(value) {
            Ok(value) => Ok((name.to_owned(), value)),
            Err(help) => {
                Err(Error::new(format!("`{name}` cannot be `{}`", shorten(value, 40))).help(help))
            }
        }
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
