//! Putting right, in a copy, what an editor did to a source file and its language cannot read.

use std::fs;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::survey::visible;
use super::{folder_of, jar, name_of, script, stem_of, without_txt};
use crate::runner::bot::contents::Contents;
use crate::runner::bot::running::MIB;
use crate::runner::bot::shelf;
use crate::runner::language::{Language, Languages, Mend};
use crate::sandbox::remove;
use crate::support::text::{self, IoContext, Result};

const LONGEST_FILE: u64 = 4 * MIB;
const MAX_READ: usize = 64 << 20;

/// One file as it should be.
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
    let mut paths = visible(contents);
    if !paths.contains(entry) && contents.has_file(Path::new(entry)) {
        paths.push(entry.clone());
    }
    let (mut repairs, mut read) = (Vec::<Repair>::new(), 0);
    for path in &paths {
        let (name, file) = (Path::new(without_txt(path)), contents.root().join(path));
        let by_shebang =
            || languages.of_program(&script::shebang(&file).filter(|_| path == entry)?[0]);
        let Some(own) = languages
            .of_file(name)
            .or_else(|| languages.of_companion(name))
            .or_else(by_shebang)
        else {
            continue;
        };
        let language = chosen
            .filter(|chosen| chosen.family() == own.id)
            .unwrap_or(own);
        let bytes = script::head(&file, LONGEST_FILE + 1);
        read += bytes.len();
        if read > MAX_READ {
            break;
        }
        let is_free =
            |to: &str| !contents.has(Path::new(to)) && repairs.iter().all(|other| other.to != to);
        repairs.extend(repair(path, bytes, language, is_free));
    }
    if repairs.is_empty() {
        return Ok(None);
    }
    if let Some(moved) = repairs.iter().find(|repair| repair.from == *entry) {
        entry.clone_from(&moved.to);
    }
    let mut key = contents.sha256()?.into_bytes();
    repairs.iter().for_each(|repair| {
        key.extend(
            format!("{:?}", repair.to)
                .as_bytes()
                .iter()
                .chain(&repair.bytes),
        )
    });
    let folder = shelf::folder("mended", &key, |to| {
        contents.copy_to(to)?;
        repairs.iter().try_for_each(|repair| {
            let (old, new) = (to.join(&repair.from), to.join(&repair.to));
            let written = fs::metadata(&old).and_then(|about| {
                // A `.txt` file stays, since the bot may read it.
                if without_txt(&repair.from) == repair.from {
                    remove(&old)?;
                }
                fs::write(&new, &repair.bytes)
                    .and_then(|()| fs::set_permissions(&new, about.permissions()))
            });
            written.cannot(|| format!("write a copy of {}", repair.from))
        })
    })?;
    Contents::of_bot(&folder).map(Some)
}

fn repair(
    path: &str,
    bytes: Vec<u8>,
    language: &Language,
    is_free: impl Fn(&str) -> bool,
) -> Option<Repair> {
    let wants = |mend| language.mend.contains(&mend);
    let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let is_wide = marked.is_some_and(|encoding| encoding != UTF_8);
    if bytes.len() as u64 > LONGEST_FILE || (bytes.contains(&0) && !is_wide) {
        return None;
    }
    let is_code_page = || {
        std::str::from_utf8(&bytes).is_err()
            && !language
                .declares_encoding
                .is_match(&String::from_utf8_lossy(&bytes))
    };
    let recode = is_wide
        || (marked.is_some() && wants(Mend::Bom))
        || (wants(Mend::CodePage) && is_code_page());
    let mut mended = if recode {
        text::decode(&bytes).into_owned().into_bytes()
    } else {
        bytes.clone()
    };
    if wants(Mend::Crlf) {
        let lines = mended
            .split(|&byte| byte == b'\n')
            .map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        mended = lines.collect::<Vec<_>>().join(&b'\n');
    }
    let mut to = without_txt(path).to_owned();
    if wants(Mend::ClassName)
        && let Some(class) =
            jar::public_class(&language.strip(&String::from_utf8_lossy(&mended), false))
    {
        let name = name_of(&to).replacen(stem_of(&to), class, 1);
        let renamed = [folder_of(&to), &name]
            .join("/")
            .trim_start_matches('/')
            .to_owned();
        if is_free(&renamed) {
            to = renamed;
        }
    }
    let is_needed = if to == path {
        mended != bytes
    } else {
        is_free(&to)
    };
    is_needed.then(|| Repair {
        from: path.to_owned(),
        to,
        bytes: mended,
    })
}
