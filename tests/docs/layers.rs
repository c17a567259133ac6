//! The source is laid out as `docs/design.md` says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::common::shipped;
use crate::docs::{files, read};

/// A file of the library that is not a test.
struct SourceFile {
    /// The path of its module, such as `["engine", "map", "grid"]`.
    modules: Vec<String>,
    /// Its text without comments and unit tests.
    code: String,
}

fn source_files() -> Vec<SourceFile> {
    let root = shipped("src");
    let mut sources = Vec::new();
    for file in files(&root) {
        if file.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let parts = path.iter().map(|part| part.to_str().unwrap().to_owned());
        let modules: Vec<String> = parts.filter(|part| part != "mod").collect();
        if modules
            .iter()
            .any(|name| ["lib", "main", "tests"].contains(&name.as_str()))
        {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let before_tests = text.split("mod tests {").next().unwrap();
        let lines: Vec<&str> = before_tests
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        sources.push(SourceFile {
            modules,
            code: lines.join("\n"),
        });
    }
    sources
}

fn first_word(text: &str) -> String {
    let chars = text.trim_start().chars();
    chars
        .take_while(|&c| c.is_alphanumeric() || c == '_')
        .collect()
}

/// The names that follow `prefix` in `code`. After `prefix{`, that is the first name of each item in the braces.
fn names_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for rest in code.split(prefix).skip(1) {
        names.insert(first_word(rest));
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            match c {
                '{' => depth += 1,
                '}' => depth -= 1,
                _ => {}
            }
            if depth <= 0 {
                break;
            }
            if depth == 1 && matches!(c, '{' | ',') {
                names.insert(first_word(&rest[at + 1..]));
            }
        }
    }
    names.remove("");
    names
}

/// The order of the wings and of their modules, from the table on the design page.
struct Layout {
    /// Each wing with its modules. Both are listed from the lowest to the highest.
    wings: Vec<(String, Vec<String>)>,
}

impl Layout {
    fn read() -> Layout {
        let design = read("docs/design.md");
        let rows = design
            .lines()
            .skip_while(|line| !line.starts_with("| Wing |"))
            .skip(2);
        let mut wings = Vec::new();
        for row in rows.take_while(|line| line.starts_with('|')) {
            let cells: Vec<&str> = row.split('|').collect();
            wings.push((names_in_code(cells[1]).remove(0), names_in_code(cells[3])));
        }
        wings.reverse();
        Layout { wings }
    }

    /// What `code` in the module `path` uses of a higher wing, or of a higher module of its own wing.
    fn used_from_above(&self, path: &[&str], code: &str) -> Vec<String> {
        let wing = path[0];
        let wings: Vec<String> = self.wings.iter().map(|(name, _)| name.clone()).collect();
        let level = wings.iter().position(|name| name == wing);
        let level = level.unwrap_or_else(|| panic!("`{wing}` is not on the design page"));
        let mut above: Vec<String> = names_after("crate::", code)
            .into_iter()
            .filter(|name| !wings[..=level].contains(name))
            .collect();

        let modules = &self.wings[level].1;
        if let Some(module) = path.get(1)
            && !modules.is_empty()
        {
            let level = modules.iter().position(|name| name == module);
            let level =
                level.unwrap_or_else(|| panic!("`{wing}::{module}` is not on the design page"));
            let used = names_after(&format!("crate::{wing}::"), code);
            above.extend(
                used.into_iter()
                    .filter(|name| modules[level + 1..].contains(name)),
            );
        }
        above
    }
}

/// The words of `markdown` that stand between backticks.
fn names_in_code(markdown: &str) -> Vec<String> {
    markdown
        .split('`')
        .skip(1)
        .step_by(2)
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_module_uses_only_those_below_it() {
    let layout = Layout::read();
    assert_eq!(layout.wings.len(), 8);
    let mut wrong = Vec::new();
    for file in source_files() {
        let path: Vec<&str> = file.modules.iter().map(String::as_str).collect();
        for name in layout.used_from_above(&path, &file.code) {
            wrong.push(format!("{} uses {name}", path.join("::")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_use_of_something_higher_is_seen_however_it_is_written() {
    let layout = Layout::read();
    let game = ["engine", "game"];
    for code in [
        "use crate::cli;",
        "use crate::{support, cli};",
        "use crate::{\n  support::{a, b},\n  cli::{c},\n};",
        "crate::cli::main()",
    ] {
        assert_eq!(layout.used_from_above(&game, code), ["cli"], "{code}");
    }
    assert_eq!(
        layout.used_from_above(&game, "use crate::{Match, sandbox};"),
        ["Match", "sandbox"]
    );
    assert_eq!(
        layout.used_from_above(&game, "use crate::engine::{map, replay};"),
        ["replay"]
    );
}

#[test]
fn the_engine_has_no_process_thread_clock_or_socket() {
    for file in source_files() {
        if file.modules[0] != "engine" {
            continue;
        }
        for word in [
            "std::process",
            "thread::",
            "pool::",
            "Instant",
            "SystemTime",
            "std::net",
        ] {
            assert!(!file.code.contains(word), "{:?} has {word}", file.modules);
        }
    }
}

/// For each part of the module `wing::module`, the other parts of it that it imports.
fn imports_between_parts(wing: &str, module: &str) -> BTreeMap<String, BTreeSet<String>> {
    let mut sources = source_files();
    sources.retain(|file| file.modules.len() > 2 && file.modules[..2] == [wing, module]);

    // A name stands for a part if it is the part's own, or if the front page exports it from that part.
    let front_page = read(&format!("src/{wing}/{module}/mod.rs")).replace("use self::", "use ");
    let mut part_of = BTreeMap::new();
    for file in &sources {
        let part = &file.modules[2];
        part_of.insert(part.clone(), part);
        for name in names_after(&format!("use {part}::"), &front_page) {
            part_of.insert(name, part);
        }
    }

    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for file in &sources {
        let part = &file.modules[2];
        let mut names = names_after(&format!("crate::{wing}::{module}::"), &file.code);
        if file.modules.len() == 3 {
            names.extend(names_after("super::", &file.code));
        }
        let used = imports.entry(part.clone()).or_default();
        used.extend(
            names
                .iter()
                .filter_map(|name| part_of.get(name).copied().cloned()),
        );
        used.remove(part);
    }
    imports
}

#[test]
fn the_parts_of_bot_and_of_event_do_not_import_each_other_in_a_circle() {
    for (wing, module) in [("runner", "bot"), ("contest", "event")] {
        let mut imports = imports_between_parts(wing, module);
        assert!(imports.values().map(BTreeSet::len).sum::<usize>() > 20);
        // A part that imports none of the remaining parts cannot be in a circle.
        for _ in 0..imports.len() {
            let remaining: BTreeSet<String> = imports.keys().cloned().collect();
            imports.retain(|_, used| !used.is_disjoint(&remaining));
        }
        assert!(imports.is_empty(), "{imports:?}");
    }
}
