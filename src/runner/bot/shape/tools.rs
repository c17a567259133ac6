//! Recognises an author's tools: scripts that start matches, merge sources or compile, and are not the bot.

use std::sync::LazyLock;

use regex::Regex;

use super::{SourceFile, litter, stem_of};
use crate::runner::language::Languages;

/// Whether `file` is a shell script that starts a contest's referee: ours, or that of Halite, Ants, Lux, Battlesnake
/// or CodinGame.
pub(super) fn starts_matches(file: &SourceFile) -> bool {
    static REFEREE: LazyLock<Regex> = LazyLock::new(|| {
        let commands = [
            r"scriptbot[ \t]+(?:match|tournament|compare|tune|balance|bot)\b",
            r#"halite(?:\.exe)?[ \t][^\n]*"[^"\n]+"[ \t]+""#,
            r"playgame\.py[ \t]",
            r"(?:lux-ai-20\d\d|luxai-s\d)[ \t]",
            r"battlesnake[ \t]+play\b",
            r"[\w-]*brutaltester",
        ];
        let pattern = format!(r"(?m)^(?:[^#\n]*[ \t/])?(?:{})", commands.join("|"));
        Regex::new(&pattern).expect("the pattern is valid")
    });
    file.is_shell_script()
        && !takes_an_argument(file)
        && !file.mentions_command()
        && REFEREE.is_match(&file.text)
}

/// Whether `file` is a script with the name of a tool, such as one that joins the sources into the one file that
/// CodinGame takes.
pub(super) fn is_helper_script(file: &SourceFile) -> bool {
    const PACKERS: [&str; 6] = [
        "merge",
        "bundle",
        "combine",
        "concat",
        "amalgamat",
        "submission",
    ];
    let stem = stem_of(&file.path).to_lowercase();
    let has_tool_name =
        litter::is_chore(&file.path) || PACKERS.iter().any(|word| stem.contains(word));
    has_tool_name && !file.is_compiled() && !takes_an_argument(file)
}

/// Whether `file` is a shell script that calls a compiler. At every call that would take too long, so the sources are
/// built instead.
pub(super) fn calls_compiler(file: &SourceFile, languages: &Languages) -> bool {
    let mut programs = file
        .text
        .lines()
        .filter_map(|line| line.split_whitespace().next());
    file.is_shell_script() && programs.any(|program| is_compiler(program, languages))
}

fn is_compiler(program: &str, languages: &Languages) -> bool {
    let compiled = languages.rows().iter().filter(|row| row.is_compiled());
    compiled
        .flat_map(|row| &row.programs)
        .any(|compiler| compiler == program)
}

/// Whether a shell script uses its argument. That may be the EP, and the script the bot, whatever else it does.
fn takes_an_argument(script: &SourceFile) -> bool {
    ["$1", "${1", "$@", "$*"]
        .iter()
        .any(|argument| script.text.contains(argument))
}
