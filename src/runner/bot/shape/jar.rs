//! Finds the class that a Java program starts at, in a jar or in its source.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use zip::ZipArchive;

use super::{SourceFile, stem_of};

const MAX_CLASSES: usize = 500;
const MAX_BYTES: u64 = 256 * 1024;

/// The class that the jar's manifest names, or else its only class with a `main` method.
pub(in crate::runner::bot) fn main_class(jar: &Path) -> Option<String> {
    let mut jar = ZipArchive::new(BufReader::new(File::open(jar).ok()?)).ok()?;
    let manifest = jar
        .by_name("META-INF/MANIFEST.MF")
        .ok()
        .and_then(read_text)
        .unwrap_or_default();
    // A long line goes on in the next, after a space.
    let manifest = manifest.replace('\r', "").replace("\n ", "");
    if let Some(named) = manifest
        .lines()
        .find_map(|line| line.strip_prefix("Main-Class:"))
    {
        return Some(named.trim().to_owned()).filter(|class| is_class_name(class));
    }

    let mut runnable =
        (0..jar.len().min(MAX_CLASSES)).filter_map(|index| runnable_class(&mut jar, index));
    match (runnable.next(), runnable.next()) {
        (Some(only), None) if is_class_name(&only) => Some(only),
        _ => None,
    }
}

/// The name of the class at `index` in `jar`, if that item is a class with a `main` method.
fn runnable_class(jar: &mut ZipArchive<BufReader<File>>, index: usize) -> Option<String> {
    let file = jar.by_index(index).ok()?;
    let class = file.name().ok()?.strip_suffix(".class")?.replace('/', ".");
    // The constant pool has the method's name after its length, and the method's signature.
    let bytes = read_text(file)?;
    let has_main = bytes.contains("\x01\0\x04main") && bytes.contains("([Ljava/lang/String;)V");
    if has_main { Some(class) } else { None }
}

fn read_text(file: impl Read) -> Option<String> {
    let mut bytes = Vec::new();
    file.take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn is_class_name(name: &str) -> bool {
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
    // For each brace that is open, the class that it belongs to, if it is a class's.
    let mut open_braces = Vec::new();
    let mut declared = None;
    let mut first_with_main = None;
    for token in TOKEN.captures_iter(&source.code) {
        if let Some(name) = token.get(1) {
            declared = Some(name.as_str());
        } else if &token[0] == "{" {
            open_braces.push(declared.take());
        } else if &token[0] == "}" {
            open_braces.pop();
        } else if open_braces.is_empty() || open_braces == [Some(stem)] {
            return stem.to_owned();
        } else if first_with_main.is_none() {
            let classes: Vec<&str> = open_braces.iter().flatten().copied().collect();
            first_with_main = Some(classes.join("$"));
        }
    }
    first_with_main.unwrap_or_else(|| stem.to_owned())
}

/// The public class at the top of `code`, which Java wants the file to be named for.
pub(super) fn public_class(code: &str) -> Option<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let class = r"\bpublic\s+(?:(?:final|abstract|sealed)\s+)?(?:class|enum|record|interface)\s+([\w$]{1,200})";
        Regex::new(&format!("{class}|[{{}}]")).expect("the pattern is valid")
    });
    let mut depth = 0;
    for token in TOKEN.captures_iter(code) {
        match (&token[0], token.get(1)) {
            ("{", _) => depth += 1,
            ("}", _) => depth -= 1,
            (_, Some(name)) if depth == 0 => return Some(name.as_str()),
            _ => {}
        }
    }
    None
}
