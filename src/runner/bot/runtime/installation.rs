//! What a runtime must read to work. A bot chooses the programs here, so what becomes readable is kept narrow.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use wildmatch::WildMatch;

use super::programs::{is_program, on_path};
use crate::runner::bot::manifest;
use crate::runner::language::{Language, Languages};

/// The parts of an installation that hold a runtime, and none of its owner's documents.
const INSTALLED: [&str; 9] = [
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "release",
    "pyvenv.cfg",
    "ssl/openssl.cnf",
];

/// The settings that the shipped languages keep in the system's folders. Any bot may read them.
pub(in crate::runner::bot) fn system_settings() -> &'static [PathBuf] {
    static FOUND: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        Languages::shipped()
            .iter()
            .flat_map(|row| settings_of(row))
            .collect()
    });
    &FOUND
}

pub(in crate::runner::bot) fn settings_of(language: &Language) -> impl Iterator<Item = PathBuf> {
    language
        .readable
        .iter()
        .flat_map(|pattern| glob(Path::new(""), pattern, false))
}

/// What is there of `pattern`, which starts at `folder` and may have `*` in any part. With `newest`, only the highest
/// version of each folder on the way is taken.
pub(in crate::runner::bot) fn glob(folder: &Path, pattern: &str, newest: bool) -> Vec<PathBuf> {
    let (mut found, mut parts) = (
        vec![folder.to_owned()],
        Path::new(pattern).iter().peekable(),
    );
    while let Some(part) = parts.next() {
        let Some(wild) = part
            .to_str()
            .filter(|part| part.contains('*'))
            .map(WildMatch::new)
        else {
            found.iter_mut().for_each(|path| path.push(part));
            continue;
        };
        let inside = found
            .iter()
            .flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten());
        found = inside
            .filter(|it| wild.matches(&it.file_name().to_string_lossy()))
            .map(|it| it.path())
            .collect();
        found.sort_by(|a, b| natord::compare(&a.to_string_lossy(), &b.to_string_lossy()));
        if newest && parts.peek().is_some() {
            found = found.pop().into_iter().collect();
        }
    }
    found
        .into_iter()
        .map(|path| tidy(&path))
        .filter(|path| path.exists())
        .collect()
}

/// The folders, other than the system's, that `program` is installed in: through each of its links, and a virtualenv's
/// base. `home` is the bot's own folder.
pub(in crate::runner::bot) fn prefixes(program: &Path, home: &Path) -> Vec<PathBuf> {
    let steps = links(program).chain(program.canonicalize());
    let mut folders: Vec<PathBuf> = steps
        .filter_map(|step| Some(step.parent()?.to_owned()))
        .collect();
    let settings = folders[0].with_file_name("pyvenv.cfg");
    if settings
        .symlink_metadata()
        .is_ok_and(|about| about.is_file() && about.len() < 65536)
    {
        let text = fs::read_to_string(settings).unwrap_or_default();
        let base = text
            .lines()
            .filter_map(|line| line.split_once('='))
            .find(|(key, _)| key.trim() == "home");
        folders.extend(
            base.map(|(_, folder)| PathBuf::from(folder.trim()))
                .filter(|it| is_program(&it.join("python3"))),
        );
    }
    let prefixes = folders
        .iter()
        .filter(|folder| folder.is_absolute() && folder.ends_with("bin"))
        .filter_map(|it| it.parent());
    let mut prefixes: Vec<PathBuf> = prefixes
        .filter(|it| is_installation(it, home))
        .map(Path::to_owned)
        .collect();
    prefixes.sort();
    prefixes.dedup();
    prefixes
}

/// What `language`, if it is known, needs of the folders around its `program`, beyond the usual parts.
pub(in crate::runner::bot) fn beside(
    program: &Path,
    language: Option<&Language>,
    home: &Path,
) -> Vec<PathBuf> {
    let Ok(real) = program.canonicalize() else {
        return Vec::new();
    };
    let folder = real.parent().unwrap_or(&real);
    let prefix = if folder.ends_with("bin") {
        folder.parent().unwrap_or(folder)
    } else {
        folder
    };
    let is_private = std::env::home_dir().is_some_and(|own| own.starts_with(prefix));
    if is_system(prefix) || is_private || real.starts_with(home) || is_in_a_bot(&real) {
        return Vec::new();
    }
    let patterns = language
        .into_iter()
        .flat_map(|language| &language.installed);
    // A program that npm has installed loads the packages beside its own.
    let packages = real
        .ancestors()
        .filter(|above| above.ends_with("node_modules"))
        .last()
        .filter(|_| language.is_some());
    patterns
        .flat_map(|pattern| glob(folder, pattern, false))
        .chain(packages.map(Path::to_owned))
        .collect()
}

pub(in crate::runner::bot) fn is_system(prefix: &Path) -> bool {
    ["/", "/usr", "/usr/local"]
        .iter()
        .any(|system| prefix == Path::new(system))
}

/// `path`, and each path that its link leads to in turn.
pub(in crate::runner::bot) fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(tidy(&link.parent()?.join(fs::read_link(link).ok()?)));
    std::iter::successors(Some(path.to_owned()), follow).take(16)
}

/// Whether the program at the `real` path is one for anybody to run, and not somebody's bot.
pub(in crate::runner::bot) fn is_public(real: &Path) -> bool {
    let on_the_path = real
        .file_name()
        .and_then(|name| on_path(name.to_str()?)?.canonicalize().ok());
    let in_a_bin = real
        .parent()
        .is_some_and(|folder| folder.ends_with("bin") || folder.ends_with("sbin"));
    let in_the_system = ["/usr/lib", "/usr/libexec", "/usr/share", "/nix/store"]
        .iter()
        .any(|top| real.starts_with(top));
    on_the_path.as_deref() == Some(real) || ((in_a_bin || in_the_system) && !is_in_a_bot(real))
}

fn is_in_a_bot(path: &Path) -> bool {
    path.ancestors()
        .any(|folder| folder.join(manifest::FILE).exists())
}

/// Whether `prefix` is a runtime's, and neither in this bot's folder, where its author decides what links lead to, nor
/// in another bot's.
fn is_installation(prefix: &Path, home: &Path) -> bool {
    let Ok(real) = prefix.canonicalize() else {
        return false;
    };
    let in_a_bot = |path: &Path| path.starts_with(home) || is_in_a_bot(path);
    (real.join("lib").is_dir() || is_conda(&real)) && !in_a_bot(prefix) && !in_a_bot(&real)
}

pub(in crate::runner::bot) fn parts(prefix: &Path) -> Vec<PathBuf> {
    // Homebrew's programs are linked with libraries all over its prefix, and conda's keep their data all over theirs.
    let brew: &[&str] = if prefix.join("Cellar").is_dir() {
        &["Cellar", "opt"]
    } else {
        &[]
    };
    let conda: &[&str] = if is_conda(prefix) {
        &["share", "etc", "opt"]
    } else {
        &[]
    };
    let stays_inside = |part: &&&str| {
        let (real, top) = (prefix.join(part).canonicalize(), prefix.canonicalize());
        real.is_ok_and(|real| top.is_ok_and(|top| real.parent() == top.join(part).parent()))
    };
    INSTALLED
        .iter()
        .chain(brew)
        .chain(conda)
        .filter(stays_inside)
        .map(|part| prefix.join(part))
        .collect()
}

pub(in crate::runner::bot) fn is_conda(prefix: &Path) -> bool {
    prefix.join("conda-meta").is_dir()
}

/// `path` with each `..` taken out, and no link followed.
pub(in crate::runner::bot) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}
