//! What a bot meant, when it ended well and still gave no command.

use super::{Finding, Severity, Subject, crashes};
use crate::engine::protocol::{Answer, Command, Direction, Verb};
use crate::support::text::list;

pub(super) fn of_call(answer: &Answer, cause: &str, subject: &Subject<'_>) -> Finding {
    let allowed = &subject.ruleset.rules().commands;
    let error =
        |code, problem: &str, advice: &str| Finding::new(Severity::Error, code, problem, advice);
    let line = answer.first_line();
    if commands_in(&answer.stdout, allowed) > 0 {
        let is_php = ["Warning:", "Notice:", "Deprecated:"]
            .iter()
            .any(|word| line.contains(word));
        let advice = match is_php {
            true => "Mend what PHP warns of, or start with `ini_set('display_errors', 'stderr');`."
                .to_owned(),
            false => subject.advice_on_notes(),
        };
        let advice = format!("The first line on standard output is taken as the command. {advice}");
        return error(
            "debug_print",
            "it prints something else before its command",
            &advice,
        );
    }
    if line.is_empty() && commands_in(&answer.stderr, allowed) > 0 {
        return error(
            "wrong_stream",
            "it prints its command to standard error",
            "Print it to standard output.",
        );
    }
    if let Some(mistake) = crashes::recognise(answer, subject) {
        return mistake;
    }
    if line.is_empty() || ["None", "undefined", "null", "nil"].contains(&line) {
        let advice = match subject.resident {
            true => "A resident bot stays running, and prints a line for each line that it reads.",
            false => {
                "Every path through the code must print a command, if only PASS: returning one is not enough. The \
                      EP is the bot's argument, and standard input is empty."
            }
        };
        return error("no_command", "it gives no command", advice);
    }
    let forms = allowed
        .iter()
        .map(|verb| format!("`{}{}`", verb.grammar().0, verb.grammar().1));
    let advice = match mend(line, allowed) {
        Some(command) => format!("Print `{command}`, with nothing else on the line."),
        None => format!(
            "The commands are {}. {}",
            list(forms, "and"),
            subject.advice_on_notes()
        ),
    };
    error("bad_command", cause, &advice)
}

/// How many lines of `text` are commands.
pub(super) fn commands_in(text: &str, allowed: &[Verb]) -> usize {
    text.lines()
        .filter(|line| Command::parse(line, allowed).is_ok())
        .count()
}

/// The command nearest to `line`: without punctuation or stray words, with compass directions and a whole count.
fn mend(line: &str, allowed: &[Verb]) -> Option<Command> {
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
    let way = || {
        let says = |spelling: &str| words.iter().any(|word| word.eq_ignore_ascii_case(spelling));
        let mut ways = Direction::ALL.into_iter().zip([
            ["north", "up"],
            ["east", "right"],
            ["south", "down"],
            ["west", "left"],
        ]);
        ways.find(|(way, spellings)| says(way.letter()) || spellings.iter().copied().any(says))
            .map(|(way, _)| way)
    };
    let cells = words
        .iter()
        .find_map(|word| word.parse::<f64>().ok())
        .map_or(1, |cells| cells as u32);
    let command = match verb {
        Verb::Move | Verb::Push if cells == 0 => Command::pass(),
        Verb::Move => Command::walk(way()?, cells),
        Verb::Push => Command::push(way()?, cells),
        Verb::Attack => Command::attack(way()?),
        Verb::Pass => Command::pass(),
        _ => return Command::parse(&format!("{} {}", verb.word(), words.first()?), allowed).ok(),
    };
    allowed.contains(&command.verb()).then_some(command)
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
                mend(line, &Verb::ALL)
                    .map(|command| command.to_string())
                    .as_deref(),
                meant,
                "{line}"
            );
        }
    }
}
