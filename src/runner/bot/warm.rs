//! The command that starts a bot's warm host: a runtime that stays for the match, and runs the bot anew at each call.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::invocation::Invocation;
use super::placeholders::Placeholders;
use super::{runtime, shelf};
use crate::runner::language::Language;
use crate::sandbox::CallStyle;
use crate::support::text::{Error, ErrorKind, IoContext, Result, shorten};

/// In a row's `warm` and `warm_build`, the folder that `warm_build` writes to.
const HOST: &str = "{host}";

/// Whether the command `run` can be served by a warm host, and if so the command of that host.
pub(super) fn style(run: &mut Invocation, placeholders: &Placeholders<'_>) -> Result<CallStyle> {
    let Some((id, first_own)) = &run.runtime else {
        return Ok(CallStyle::Fresh);
    };
    let Some(row) = placeholders.languages.by_name(id) else {
        return Ok(CallStyle::Fresh);
    };
    if row.warm.is_empty() || !cfg!(target_os = "linux") {
        return Ok(CallStyle::Fresh);
    }
    let (options, script) = match script_position(row, &run.arguments[*first_own..]) {
        Ok(at) => run.arguments.split_at(first_own + at),
        Err(reason) => return Ok(CallStyle::Cold(reason)),
    };
    let host = match build_host(row, placeholders) {
        Err(error) if error.kind() == ErrorKind::Input => {
            return Ok(CallStyle::Cold(error.message().to_owned()));
        }
        built => built?,
    };
    let style = CallStyle::Warm(
        [
            options,
            &expand_with_host(&row.warm, host.as_deref(), placeholders)?,
            script,
        ]
        .concat(),
    );
    run.readable
        .extend(host.into_iter().chain(placeholders.support_if_used()));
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

/// Fills in the placeholders of `words`, with the folder `host` for `{host}`.
fn expand_with_host(
    words: &[String],
    host: Option<&Path>,
    placeholders: &Placeholders<'_>,
) -> Result<Vec<String>> {
    let host = host.unwrap_or(Path::new("")).to_string_lossy();
    let mut expanded = Vec::new();
    for word in words {
        match word.strip_suffix(HOST) {
            Some(before) => expanded.push(format!("{before}{host}")),
            None => expanded.extend(placeholders.expand_all(std::slice::from_ref(word))?),
        }
    }
    Ok(expanded)
}

/// The compiled host, if it needs compiling. It is our own code, so it is built outside the sandbox, and only once.
fn build_host(row: &Language, placeholders: &Placeholders<'_>) -> Result<Option<PathBuf>> {
    let Some(name) = row.warm_build.first() else {
        return Ok(None);
    };
    let compiler = runtime::locate(name)
        .ok_or_else(|| Error::new(format!("the host needs {name} to be built")))?;
    // The sources are named by a path that has their hash.
    let key = expand_with_host(&row.warm_build, None, placeholders)?.join("\n");
    let folder = shelf::folder("hosts", key.as_bytes(), |to| {
        let mut command = Command::new(&compiler);
        command
            .args(&expand_with_host(&row.warm_build, Some(to), placeholders)?[1..])
            .current_dir(to)
            .env_clear()
            .stdin(Stdio::null());
        let output = command.output().cannot(|| format!("start {name}"))?;
        if !output.status.success() {
            return Err(Error::new(format!("this {name} cannot build the host")));
        }
        Ok(())
    });
    folder.map(Some)
}
