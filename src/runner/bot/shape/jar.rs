//! Which class a Java program starts at.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use zip::ZipArchive;

use super::{SourceFile, stem_of};

const MAX_CLASSES: usize = 500;
const LONGEST_FILE: u64 = 256 * 1024;

/// The class that the jar's manifest names, or else its only class with a `main` method.
pub(in crate::runner::bot) fn main_class(jar: &Path) -> Option<String> {
    let mut jar = ZipArchive::new(BufReader::new(File::open(jar).ok()?)).ok()?;
    let text = |file: &mut dyn Read| {
        let mut bytes = Vec::new();
        file.take(LONGEST_FILE)
            .read_to_end(&mut bytes)
            .ok()
            .map(|_| String::from_utf8_lossy(&bytes).into_owned())
    };
    let manifest = jar
        .by_name("META-INF/MANIFEST.MF")
        .ok()
        .and_then(|mut file| text(&mut file))
        .unwrap_or_default();
    // A long line goes on in the next, after a space.
    let manifest = manifest.replace('\r', "").replace("\n ", "");
    if let Some(named) = manifest
        .lines()
        .find_map(|line| line.strip_prefix("Main-Class:"))
    {
        return Some(named.trim().to_owned()).filter(|class| is_class(class));
    }
    let mut mains = (0..jar.len().min(MAX_CLASSES)).filter_map(|index| {
        let mut file = jar.by_index(index).ok()?;
        let class = file.name().ok()?.strip_suffix(".class")?.replace('/', ".");
        let bytes = text(&mut file)?;
        (bytes.contains("\x01\0\x04main") && bytes.contains("([Ljava/lang/String;)V"))
            .then_some(class)
    });
    mains
        .next()
        .filter(|class| is_class(class) && mains.next().is_none())
}

fn is_class(name: &str) -> bool {
    !name.is_empty()
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "._$/".contains(c))
}

/// The class of `source` that has `main`, without its package. Of several, the one that is named like the file.
pub(in crate::runner::bot) fn class_with_main(source: &SourceFile) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b(?:class|enum|record|interface)\s+([\w$]+)|\bvoid\s+main\s*\(|[{}]")
            .expect("the pattern is valid")
    });
    let stem = stem_of(&source.path);
    let (mut open, mut declared, mut first) = (Vec::new(), None, None);
    for token in TOKEN.captures_iter(&source.code) {
        match (&token[0], token.get(1)) {
            (_, Some(name)) => declared = Some(name.as_str()),
            ("{", _) => open.push(declared.take()),
            ("}", _) => _ = open.pop(),
            _ if open.is_empty() || open == [Some(stem)] => return stem.to_owned(),
            _ => {
                _ = first.get_or_insert_with(|| {
                    open.iter().flatten().copied().collect::<Vec<_>>().join("$")
                })
            }
        }
    }
    first.unwrap_or_else(|| stem.to_owned())
}

/// The public class at the top of `code`, which Java wants the file to be named for.
pub(super) fn public_class(code: &str) -> Option<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let class = r"\bpublic\s+(?:(?:final|abstract|sealed)\s+)?(?:class|enum|record|interface)\s+([\w$]{1,200})";
        Regex::new(&format!("{class}|[{{}}]")).expect("the pattern is valid")
    });
    let mut depth = 0;
    TOKEN.captures_iter(code).find_map(|token| {
        depth += i64::from(&token[0] == "{") - i64::from(&token[0] == "}");
        token
            .get(1)
            .filter(|_| depth == 0)
            .map(|name| name.as_str())
    })
}
