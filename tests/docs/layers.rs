//! The source is laid out as `docs/design.md` says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::common::shipped;
use crate::docs::files;
use crate::docs::read;

/// Each source file but the tests: its path of modules, and its code without comments and unit tests.
fn sources() -> Vec<(Vec<String>, String)> {
    let paths = files(&shipped("src"))
        .into_iter()
        .filter(|file| file.extension().is_some_and(|end| end == "rs"));
    let source = |file: std::path::PathBuf| {
        let within = file
            .strip_prefix(shipped("src"))
            .unwrap()
            .with_extension("");
        let modules: Vec<String> = within
            .iter()
            .map(|part| part.to_str().unwrap().to_owned())
            .filter(|it| it != "mod")
            .collect();
        let text = fs::read_to_string(&file).unwrap();
        let code = text
            .split("mod tests {")
            .next()
            .unwrap()
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        (modules, code.collect::<Vec<_>>().join("\n"))
    };
    paths
        .map(source)
        .filter(|(modules, _)| {
            !modules
                .iter()
                .any(|it| ["lib", "main", "tests"].contains(&it.as_str()))
        })
        .collect()
}

/// The names that follow `prefix` in `code`. After `prefix{`, the first name of each item in the braces.
fn names_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let word = |text: &str| {
        text.trim_start()
            .chars()
            .take_while(|c| c.is_alphanumeric() || *c == '_')
            .collect::<String>()
    };
    let mut names = BTreeSet::new();
    for rest in code.split(prefix).skip(1) {
        names.insert(word(rest));
        let mut depth = 0;
        for (at, c) in rest.char_indices().filter(|_| rest.starts_with('{')) {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => _ = names.insert(word(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    names.remove("");
    names
}

/// What `code` in the module `own` uses of its own floor or a higher one. What the crate's root exports is on no floor.
fn used_from_above(own: &str, code: &str) -> Vec<String> {
    let design = read("docs/design.md");
    let floor = |module: &str| {
        let mut rows = design
            .lines()
            .map(|line| line.split('|').collect::<Vec<_>>());
        let row = rows.find(|row| row.len() == 5 && row[2].contains(&format!("`{module}`")))?;
        row[1].trim().parse::<u32>().ok()
    };
    let own_floor = floor(own).unwrap_or_else(|| panic!("`{own}` has no floor"));
    let is_above =
        |used: &String| used != own && floor(used).is_none_or(|floor| floor >= own_floor);
    names_after("crate::", code)
        .into_iter()
        .filter(is_above)
        .collect()
}

#[test]
fn a_module_uses_only_those_on_lower_floors() {
    for (modules, code) in sources() {
        assert_eq!(
            used_from_above(&modules[0], &code),
            [""; 0],
            "in {modules:?}"
        );
    }
}

#[test]
fn a_use_of_a_higher_floor_is_seen_however_it_is_written() {
    for code in [
        "use crate::docs::cli;",
        "use crate::{rng, cli};",
        "use crate::{\n  text::{a, b},\n  cli::{c},\n};",
        "crate::docs::cli::main()",
    ] {
        assert_eq!(used_from_above("game", code), ["cli"], "{code}");
    }
    assert_eq!(
        used_from_above("game", "use crate::{Match, sandbox};"),
        ["Match", "sandbox"]
    );
}

#[test]
fn the_parts_of_bot_and_of_tournament_do_not_import_each_other_in_a_circle() {
    let sources = sources();
    for module in ["bot", "tournament"] {
        let root = read(&format!("src/{module}/mod.rs"));
        let parts: BTreeSet<&str> = sources
            .iter()
            .filter(|(path, _)| path[0] == module)
            .filter_map(|(path, _)| path.get(1))
            .map(String::as_str)
            .collect();
        let owner = |name: &str| {
            parts.iter().copied().find(|part| {
                *part == name || names_after(&format!("use {part}::"), &root).contains(name)
            })
        };
        let mut imports: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (path, code) in sources
            .iter()
            .filter(|(path, _)| path[0] == module && path.len() > 1)
        {
            let mut names = names_after(&format!("crate::{module}::"), code);
            names.extend(
                names_after("super::", code)
                    .into_iter()
                    .filter(|_| path.len() == 2),
            );
            imports.entry(&path[1]).or_default().extend(
                names
                    .iter()
                    .filter_map(|name| owner(name))
                    .filter(|it| *it != path[1]),
            );
        }
        assert!(imports.values().map(BTreeSet::len).sum::<usize>() > 20);
        // What imports nothing that is left cannot be in a circle.
        while let Some(&leaf) = imports.keys().find(|part| {
            imports[*part]
                .iter()
                .all(|used| !imports.contains_key(used))
        }) {
            imports.remove(leaf);
        }
        assert!(imports.is_empty(), "{imports:?}");
    }
}
