//! The command that starts a bot's warm host: a runtime that stays for the match, and runs the bot anew at each call.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::invocation::Invocation;
use super::placeholders::Placeholders;
use super::{runtime, shelf};
use crate::runner::language::Language;
use crate::sandbox::Style;
use crate::support::text::{Error, ErrorKind, IoContext, Result, shorten};

/// In a row's `warm` and `warm_build`, the folder that `warm_build` writes to.
const HOST: &str = "{host}";

/// How `run` is called when it need not be cold.
pub(super) fn style(run: &mut Invocation, fill: &Placeholders<'_>) -> Result<Style> {
    let Some((row, own)) = run
        .runtime
        .as_ref()
        .and_then(|(id, own)| Some((fill.languages.called(id)?, *own)))
    else {
        return Ok(Style::Fresh);
    };
    if row.warm.is_empty() || !cfg!(target_os = "linux") {
        return Ok(Style::Fresh);
    }
    let (options, script) = match script_position(row, &run.arguments[own..]) {
        Ok(at) => run.arguments.split_at(own + at),
        Err(reason) => return Ok(Style::Cold(reason)),
    };
    let host = match build(row, fill) {
        Err(error) if error.kind() == ErrorKind::Input => {
            return Ok(Style::Cold(error.message().to_owned()));
        }
        built => built?,
    };
    let style = Style::Warm([options, &words(&row.warm, host.as_deref(), fill)?, script].concat());
    run.readable
        .extend(host.into_iter().chain(fill.support_if_used()));
    Ok(style)
}

/// Where the script stands in the bot's own `arguments`, or else why a host cannot run them.
fn script_position(row: &Language, arguments: &[String]) -> std::result::Result<usize, String> {
    let mut at = 0;
    while let Some(option) = arguments
        .get(at)
        .filter(|word| word.starts_with(['-', '@']))
    {
        let takes_value = row.warm_options.contains(&format!("{option} "));
        if !takes_value
            && !row
                .warm_options
                .iter()
                .any(|start| option.starts_with(start))
        {
            return Err(format!(
                "its command has the option {}",
                shorten(option, 40)
            ));
        }
        at += 1 + usize::from(takes_value);
    }
    if at < arguments.len() {
        Ok(at)
    } else {
        Err("its command names no script".to_owned())
    }
}

fn words(words: &[String], host: Option<&Path>, fill: &Placeholders<'_>) -> Result<Vec<String>> {
    let host = host.unwrap_or(Path::new("")).to_string_lossy();
    let fill_one = |word: &String| match word.strip_suffix(HOST) {
        Some(before) => Ok(vec![format!("{before}{host}")]),
        None => fill.words(std::slice::from_ref(word)),
    };
    Ok(words
        .iter()
        .map(fill_one)
        .collect::<Result<Vec<_>>>()?
        .concat())
}

/// The compiled host, if it needs compiling. It is our own code, so it is built outside the sandbox, and only once.
fn build(row: &Language, fill: &Placeholders<'_>) -> Result<Option<PathBuf>> {
    let Some(name) = row.warm_build.first() else {
        return Ok(None);
    };
    let compiler = runtime::locate(name)
        .ok_or_else(|| Error::new(format!("the host needs {name} to be built")))?;
    // The sources are named by a path that has their hash.
    let key = words(&row.warm_build, None, fill)?.join("\n");
    let folder = shelf::folder("hosts", key.as_bytes(), |to| {
        let mut command = Command::new(&compiler);
        command
            .args(&words(&row.warm_build, Some(to), fill)?[1..])
            .current_dir(to)
            .env_clear()
            .stdin(Stdio::null());
        match command
            .output()
            .cannot(|| format!("start {name}"))?
            .status
            .success()
        {
            true => Ok(()),
            false => Err(Error::new(format!("this {name} cannot build the host"))),
        }
    });
    folder.map(Some)
}
