//! Puts right, in a copy, what an editor did to a source file and its language cannot read.

use std::fs;
use std::io;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::index::visible_paths;
use super::{folder_of, jar, name_of, script, stem_of, without_txt};
use crate::runner::bot::contents::Contents;
use crate::runner::bot::shelf;
use crate::runner::bot::units::MIB;
use crate::runner::language::{Language, Languages, Mend};
use crate::sandbox::remove;
use crate::support::text::{self, IoContext, Result};

const MAX_FILE_BYTES: u64 = 4 * MIB;
const MAX_TOTAL_BYTES: usize = 64 << 20;

/// A file that must be rewritten: its path, its new path, and its new bytes.
struct Repair {
    from: String,
    to: String,
    bytes: Vec<u8>,
}

/// A mended copy of `contents` in the cache, unless nothing is wrong. `entry` follows its file to a new name.
///
/// `chosen` is the row that the bot is run by, which may be a variant of its files' own.
pub(in crate::runner::bot) fn mended(
    contents: &Contents,
    entry: &mut String,
    chosen: Option<&Language>,
    languages: &Languages,
) -> Result<Option<Contents>> {
    let mut paths = visible_paths(contents);
    if !paths.contains(entry) && contents.has_file(Path::new(entry)) {
        paths.push(entry.clone());
    }

    let mut repairs: Vec<Repair> = Vec::new();
    let mut total_bytes = 0;
    for path in &paths {
        let file = contents.root().join(path);
        let mut language = languages.of_file_or_companion(Path::new(without_txt(path)));
        if language.is_none() && path == entry {
            language = script::shebang(&file).and_then(|line| languages.of_program(&line[0]));
        }
        let Some(language) = language else {
            continue;
        };
        let language = chosen
            .filter(|chosen| chosen.family() == language.id)
            .unwrap_or(language);

        let bytes = script::first_bytes(&file, MAX_FILE_BYTES + 1);
        total_bytes += bytes.len();
        if total_bytes > MAX_TOTAL_BYTES {
            break;
        }
        let is_free =
            |to: &str| !contents.has(Path::new(to)) && repairs.iter().all(|other| other.to != to);
        repairs.extend(Repair::of(path, &bytes, language, is_free));
    }
    if repairs.is_empty() {
        return Ok(None);
    }
    if let Some(moved) = repairs.iter().find(|repair| repair.from == *entry) {
        entry.clone_from(&moved.to);
    }
    repaired_copy(contents, &repairs).map(Some)
}

/// A copy of `contents` in the cache, with `repairs` made.
fn repaired_copy(contents: &Contents, repairs: &[Repair]) -> Result<Contents> {
    let mut key = contents.sha256()?.into_bytes();
    for repair in repairs {
        key.extend(format!("{:?}", repair.to).as_bytes());
        key.extend(&repair.bytes);
    }
    let folder = shelf::folder("mended", &key, |to| {
        contents.copy_to(to)?;
        for repair in repairs {
            repair
                .apply(to)
                .cannot(|| format!("write a copy of {}", repair.from))?;
        }
        Ok(())
    })?;
    Contents::of_bot(&folder)
}

impl Repair {
    /// The repair that the file at `path` needs, if any. `is_free` says whether the file may move to a path.
    fn of(
        path: &str,
        bytes: &[u8],
        language: &Language,
        is_free: impl Fn(&str) -> bool,
    ) -> Option<Repair> {
        let mended = mended_bytes(bytes, language)?;
        let mut to = without_txt(path).to_owned();
        if language.mend.contains(&Mend::ClassName)
            && let Some(renamed) = path_for_public_class(&to, &mended, language)
            && is_free(&renamed)
        {
            to = renamed;
        }

        let is_needed = if to == path {
            mended != bytes
        } else {
            is_free(&to)
        };
        if !is_needed {
            return None;
        }
        Some(Repair {
            from: path.to_owned(),
            to,
            bytes: mended,
        })
    }

    /// Makes the repair in the folder `copy`.
    fn apply(&self, copy: &Path) -> io::Result<()> {
        let old = copy.join(&self.from);
        let new = copy.join(&self.to);
        let permissions = fs::metadata(&old)?.permissions();
        // A `.txt` file stays, since the bot may read it.
        if without_txt(&self.from) == self.from {
            remove(&old)?;
        }
        fs::write(&new, &self.bytes)?;
        fs::set_permissions(&new, permissions)
    }
}

/// `bytes` with an encoding and line ends that `language` can read. `None` if they are too many, or are not text.
fn mended_bytes(bytes: &[u8], language: &Language) -> Option<Vec<u8>> {
    let marked_encoding = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let is_utf16 = marked_encoding.is_some_and(|encoding| encoding != UTF_8);
    if bytes.len() as u64 > MAX_FILE_BYTES || (bytes.contains(&0) && !is_utf16) {
        return None;
    }

    let must_recode = is_utf16
        || (language.mend.contains(&Mend::Bom) && marked_encoding.is_some())
        || (language.mend.contains(&Mend::CodePage) && is_in_undeclared_code_page(bytes, language));
    let mut mended = if must_recode {
        text::decode(bytes).into_owned().into_bytes()
    } else {
        bytes.to_vec()
    };
    if language.mend.contains(&Mend::Crlf) {
        let lines = mended
            .split(|&byte| byte == b'\n')
            .map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        mended = lines.collect::<Vec<_>>().join(&b'\n');
    }
    Some(mended)
}

fn is_in_undeclared_code_page(bytes: &[u8], language: &Language) -> bool {
    std::str::from_utf8(bytes).is_err()
        && !language
            .declares_encoding
            .is_match(&String::from_utf8_lossy(bytes))
}

/// `path` with the name of the public class in `source` for its stem, as Java demands.
fn path_for_public_class(path: &str, source: &[u8], language: &Language) -> Option<String> {
    let code = language.strip(&String::from_utf8_lossy(source), false);
    let name = name_of(path).replacen(stem_of(path), jar::public_class(&code)?, 1);
    Some(
        [folder_of(path), &name]
            .join("/")
            .trim_start_matches('/')
            .to_owned(),
    )
}
