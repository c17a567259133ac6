//! What a bot meant, when it ended well and still gave no command.

use super::{Finding, Subject, crashes};
use crate::engine::protocol::{Answer, Command, Direction, Verb};
use crate::support::text::list;

/// How PHP begins the complaints that it prints to standard output.
const PHP_WARNINGS: [&str; 3] = ["Warning:", "Notice:", "Deprecated:"];

/// The spellings of each direction beside its letter, in the order of [`Direction::ALL`].
const DIRECTION_WORDS: [[&str; 2]; 4] = [
    ["north", "up"],
    ["east", "right"],
    ["south", "down"],
    ["west", "left"],
];

/// The finding for a call that ended well and gave no command, for the `cause` that the referee gives.
pub(super) fn of_call(answer: &Answer, cause: &str, subject: &Subject<'_>) -> Finding {
    let allowed = &subject.ruleset.rules().commands;
    let line = answer.first_line();
    if count_commands(&answer.stdout, allowed) > 0 {
        return debug_print(line, subject);
    }
    if line.is_empty() && count_commands(&answer.stderr, allowed) > 0 {
        let problem = "it prints its command to standard error";
        return Finding::error("wrong_stream", problem, "Print it to standard output.");
    }
    if let Some(mistake) = crashes::recognise(answer, subject) {
        return mistake;
    }
    if line.is_empty() || ["None", "undefined", "null", "nil"].contains(&line) {
        return no_command(subject);
    }
    bad_command(line, cause, subject)
}

/// The finding for a bot that printed `line` before its command.
fn debug_print(line: &str, subject: &Subject<'_>) -> Finding {
    let advice = if PHP_WARNINGS.iter().any(|word| line.contains(word)) {
        "Mend what PHP warns of, or start with `ini_set('display_errors', 'stderr');`.".to_owned()
    } else {
        subject.advice_on_notes()
    };
    Finding::error(
        "debug_print",
        "it prints something else before its command",
        format!("The first line on standard output is taken as the command. {advice}"),
    )
}

fn no_command(subject: &Subject<'_>) -> Finding {
    let advice = if subject.resident {
        "A resident bot stays running, and prints a line for each line that it reads."
    } else {
        "Every path through the code must print a command, if only PASS: returning one is not enough. The \
         EP is the bot's argument, and standard input is empty."
    };
    Finding::error("no_command", "it gives no command", advice)
}

/// The finding for a bot that printed `line` in the place of a command.
fn bad_command(line: &str, cause: &str, subject: &Subject<'_>) -> Finding {
    let allowed = &subject.ruleset.rules().commands;
    if let Some(command) = nearest_command(line, allowed) {
        let advice = format!("Print `{command}`, with nothing else on the line.");
        return Finding::error("bad_command", cause, advice);
    }

    let forms = allowed
        .iter()
        .map(|verb| verb.grammar())
        .map(|(word, arguments)| format!("`{word}{arguments}`"));
    let advice = format!(
        "The commands are {}. {}",
        list(forms, "and"),
        subject.advice_on_notes()
    );
    Finding::error("bad_command", cause, advice)
}

/// How many lines of `text` are commands.
pub(super) fn count_commands(text: &str, allowed: &[Verb]) -> usize {
    text.lines()
        .filter(|line| Command::parse(line, allowed).is_ok())
        .count()
}

/// The command nearest to `line`: without punctuation or stray words, with compass directions and a whole count.
fn nearest_command(line: &str, allowed: &[Verb]) -> Option<Command> {
    let words = line
        .split(|c: char| !c.is_alphanumeric() && !"_.".contains(c))
        .filter(|word| !word.is_empty());
    let words: Vec<&str> = words.collect();
    let (at, verb) = words
        .iter()
        .enumerate()
        .rev()
        .find_map(|(at, word)| Some((at, Verb::parse(word)?)))?;
    let words = &words[at + 1..];
    let way = named_direction(words);
    let cells = words
        .iter()
        .find_map(|word| word.parse::<f64>().ok())
        .map_or(1, |cells| cells as u32);
    let command = match verb {
        Verb::Move | Verb::Push if cells == 0 => Command::pass(),
        Verb::Move => Command::walk(way?, cells),
        Verb::Push => Command::push(way?, cells),
        Verb::Attack => Command::attack(way?),
        Verb::Pass => Command::pass(),
        _ => return Command::parse(&format!("{} {}", verb.word(), words.first()?), allowed).ok(),
    };
    if allowed.contains(&command.verb()) {
        Some(command)
    } else {
        None
    }
}

/// The first direction, clockwise from north, that one of `words` spells.
fn named_direction(words: &[&str]) -> Option<Direction> {
    let is_said = |spelling: &str| words.iter().any(|word| word.eq_ignore_ascii_case(spelling));
    for (direction, spellings) in Direction::ALL.into_iter().zip(DIRECTION_WORDS) {
        if is_said(direction.letter()) || spellings.into_iter().any(is_said) {
            return Some(direction);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_is_mended_into_the_command_that_was_meant() {
        let cases = [
            ("('MOVE', 'N', 3)", Some("MOVE N 3")),
            ("move left", Some("MOVE W 1")),
            ("MOVE 2 south", Some("MOVE S 2")),
            ("PUSH E 2.0", Some("PUSH E 2")),
            ("MOVE E 0", Some("PASS")),
            ("ATTACK N 1", Some("ATTACK N")),
            ("My move: ATTACK W", Some("ATTACK W")),
            ("EP? PASS", Some("PASS")),
            ("MOVE NE 1", None),
            ("thinking", None),
        ];
        for (line, meant) in cases {
            assert_eq!(
                nearest_command(line, &Verb::ALL)
                    .map(|command| command.to_string())
                    .as_deref(),
                meant,
                "{line}"
            );
        }
    }
}
