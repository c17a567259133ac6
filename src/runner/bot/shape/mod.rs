//! The shapes that bots arrive in: archives, wrapper folders, projects and litter, and where in them a bot starts.

pub(crate) mod archive;
pub(super) mod cmake;
mod entry;
pub(super) mod jar;
pub(crate) mod litter;
pub(super) mod mend;
mod refusal;
pub(super) mod script;
mod second_look;
mod several;
mod survey;
#[cfg(all(test, unix))]
mod tests;
pub(super) mod wrapper;

pub(super) use entry::Start;
pub(crate) use several::Holding;
pub(super) use survey::{SourceFile, SourceIndex};

use std::path::Path;

/// A path within a bot, with `/` between its parts on every system. `None` if it is not Unicode.
pub(super) fn slashed(path: &Path) -> Option<String> {
    Some(
        path.iter()
            .map(|part| part.to_str())
            .collect::<Option<Vec<_>>>()?
            .join("/"),
    )
}

/// The folder that `path` is in, which is empty at the top.
pub(super) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The file or folder at the top that `path` is, or is in.
fn top_of(path: &str) -> &str {
    path.split('/').next().unwrap_or(path)
}

/// The name of a file without its extension, nor the `.txt` that Notepad adds after it.
pub(crate) fn stem_of(path: &str) -> &str {
    let name = without_txt(name_of(path));
    name.rsplit_once('.')
        .map_or(name, |(stem, _)| if stem.is_empty() { name } else { stem })
}

/// `bot.py` for `bot.py.txt`.
pub(super) fn without_txt(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((rest, txt)) if txt.eq_ignore_ascii_case("txt") && name_of(rest).contains('.') => rest,
        _ => path,
    }
}

fn extension_of(path: &str) -> String {
    name_of(path)
        .rsplit_once('.')
        .map_or(String::new(), |(_, extension)| {
            extension.to_ascii_lowercase()
        })
}
