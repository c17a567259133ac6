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

/// The first placeholder in `word`: what stands before it, its text, and what follows. A shell's `${NAME}` is none.
fn split(word: &str) -> Option<(&str, &str, &str)> {
    word.match_indices('{')
        .filter(|&(at, _)| !word[..at].ends_with('$'))
        .find_map(|(at, _)| {
            let (inside, after) = word[at + 1..].split_once('}')?;
            let name = name_of(inside);
            let is_name = name == ":"
                || (!name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c == '_'));
            is_name.then_some((&word[..at], inside, after))
        })
}

fn name_of(inside: &str) -> &str {
    inside
        .split_once(':')
        .filter(|_| inside != ":")
        .map_or(inside, |(name, _)| name)
}

/// The first name in braces in `word` that is no placeholder.
pub(super) fn unknown(word: &str) -> Option<&str> {
    let (_, inside, after) = split(word)?;
    Some(name_of(inside))
        .filter(|name| !PLACEHOLDERS.contains(name))
        .or_else(|| unknown(after))
}

/// `word` with its placeholders filled in: once for each of a placeholder's values, and so not at all if it has none.
/// `values` gets the placeholder's name and argument. What it gives is not searched for placeholders.
pub(crate) fn expand<E>(
    word: &str,
    values: &impl Fn(&str, &str) -> Result<Vec<String>, E>,
) -> Result<Vec<String>, E> {
    let Some((before, inside, after)) = split(word) else {
        return Ok(vec![word.to_owned()]);
    };
    let name = name_of(inside);
    let middles = values(name, inside.get(name.len() + 1..).unwrap_or_default())?;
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
