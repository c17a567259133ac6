//! Checks the examples in every command's `--help`.

use clap::{CommandFactory, Parser};

use crate::cli::Cli;

/// The words that run `command`, and the examples in its help. The same follows for each subcommand that `--help` lists.
fn commands(command: &clap::Command, path: &str) -> Vec<(String, String)> {
    let help = command.get_after_long_help().or(command.get_after_help());
    let help = help.map(ToString::to_string).unwrap_or_default();
    let mut all = vec![(path.to_owned(), help)];
    for subcommand in command.get_subcommands() {
        if !subcommand.is_hide_set() {
            all.extend(commands(
                subcommand,
                &format!("{path} {}", subcommand.get_name()),
            ));
        }
    }
    all
}

/// The words of an `example`. What stands between quotes is one word, and what follows two spaces is a remark.
fn words_of(example: &str) -> Vec<&str> {
    let command = example.split("  ").next().unwrap();
    let mut words = Vec::new();
    for (index, part) in command.split(['"', '\'']).enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            words.push(part);
        } else {
            words.extend(part.split_whitespace());
        }
    }
    words
}

#[test]
fn every_help_has_an_example_of_its_own_command() {
    let all = commands(&Cli::command(), "scriptbot");
    let bare: Vec<_> = all
        .iter()
        .filter(|(path, help)| !help.contains("Example") || !help.contains(path))
        .collect();
    assert!(all.len() > 15 && bare.is_empty(), "{bare:?}");
}

#[test]
fn every_example_is_a_command_line_that_parses() {
    let mut parsed = 0;
    for (_, help) in commands(&Cli::command(), "scriptbot") {
        let help = help.replace("\\\n", " ");
        let examples = help
            .lines()
            .filter(|line| line.starts_with(' '))
            .flat_map(|line| line.split(['&', '|', '>', '#']));
        for example in examples
            .map(str::trim)
            .filter(|example| example.starts_with("scriptbot "))
        {
            assert_eq!(
                Cli::try_parse_from(words_of(example))
                    .err()
                    .map(|error| error.to_string()),
                None,
                "{example}"
            );
            parsed += 1;
        }
    }
    assert!(parsed > 20);
}

#[test]
fn a_suggested_command_keeps_an_awkward_path_as_one_word() {
    assert_eq!(
        ["bots/a.py", "my bot", "it's", "-x"].map(super::typed),
        ["bots/a.py", "'my bot'", "\"it's\"", "./-x"]
    );
}
