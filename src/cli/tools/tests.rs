use clap::{CommandFactory, Parser};

use crate::cli::Cli;

/// Every command that `--help` lists, with the words that run it.
fn commands(command: &clap::Command, path: &str) -> Vec<(String, String)> {
    let help = command
        .get_after_long_help()
        .or(command.get_after_help())
        .map(ToString::to_string)
        .unwrap_or_default();
    let shown = command.get_subcommands().filter(|it| !it.is_hide_set());
    let below = shown.flat_map(|it| commands(it, &format!("{path} {}", it.get_name())));
    below.chain([(path.to_owned(), help)]).collect()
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
            // What stands between quotes is one word, and what follows two spaces is a remark.
            let parts = example
                .split("  ")
                .next()
                .unwrap()
                .split(['"', '\''])
                .enumerate();
            let words = parts.flat_map(|(at, part)| {
                if at % 2 == 1 {
                    vec![part]
                } else {
                    part.split_whitespace().collect()
                }
            });
            assert_eq!(
                Cli::try_parse_from(words)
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
