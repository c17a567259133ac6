//! The `{placeholders}` in a row's commands and variables.

/// Every placeholder. The last two take an argument, after a colon.
pub(super) const PLACEHOLDERS: [&str; 27] = [
    "program",
    "entry",
    "folder",
    "above",
    "module",
    "script",
    "package",
    "class",
    "sources",
    "header_folders",
    "jars",
    "output",
    "product",
    "support",
    "host",
    "tmp",
    "memory",
    "heap",
    "small_heap",
    "heap_hex",
    "stack",
    "stack_kib",
    "stack_bytes",
    ":",
    "name",
    "installed",
    "text",
];

/// A word that is split at its first placeholder, `{name:argument}`.
struct Split<'a> {
    before: &'a str,
    name: &'a str,
    argument: &'a str,
    after: &'a str,
}

/// Splits `word` at its first placeholder. A shell's `${NAME}` is not one.
fn split(word: &str) -> Option<Split<'_>> {
    for (at, _) in word.match_indices('{') {
        let before = &word[..at];
        let (inside, after) = word[at + 1..].split_once('}')?;
        let (name, argument) = match inside.split_once(':') {
            Some(parts) if inside != ":" => parts,
            _ => (inside, ""),
        };
        let is_name = name == ":"
            || (!name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c == '_'));
        if is_name && !before.ends_with('$') {
            return Some(Split {
                before,
                name,
                argument,
                after,
            });
        }
    }
    None
}

/// The first name in braces in `word` that is no placeholder.
pub(super) fn unknown(word: &str) -> Option<&str> {
    let Split { name, after, .. } = split(word)?;
    if PLACEHOLDERS.contains(&name) {
        unknown(after)
    } else {
        Some(name)
    }
}

/// `word` with its placeholders filled in: once for each of a placeholder's values, and so not at all if it has none.
/// `values` gets the placeholder's name and argument. What it gives is not searched for placeholders.
pub(crate) fn expand<E>(
    word: &str,
    values: &impl Fn(&str, &str) -> Result<Vec<String>, E>,
) -> Result<Vec<String>, E> {
    let Some(Split {
        before,
        name,
        argument,
        after,
    }) = split(word)
    else {
        return Ok(vec![word.to_owned()]);
    };
    let middles = values(name, argument)?;
    let ends = expand(after, values)?;
    Ok(middles
        .iter()
        .flat_map(|middle| ends.iter().map(move |end| format!("{before}{middle}{end}")))
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(word: &str) -> Vec<String> {
        let values = |name: &str, argument: &str| match name {
            "sources" => Ok::<_, ()>(vec!["{a}.c".to_owned(), "b.c".to_owned()]),
            "jars" => Ok(Vec::new()),
            _ => Ok(vec![format!("<{name} {argument}>")]),
        };
        expand(word, &values).unwrap()
    }

    #[test]
    fn a_word_is_repeated_for_each_value() {
        assert_eq!(filled("-f{sources}"), ["-f{a}.c", "-fb.c"]);
        assert_eq!(filled("-f{jars}"), [""; 0]);
        assert_eq!(filled("{text:a.py}{:}x"), ["<text a.py><: >x"]);
    }

    #[test]
    fn braces_that_a_shell_or_a_program_reads_are_left_alone() {
        assert_eq!(filled("${home} {print $1} {}"), ["${home} {print $1} {}"]);
        assert_eq!(
            (unknown("{entry} {entri}"), unknown("${entri}")),
            (Some("entri"), None)
        );
    }
}
