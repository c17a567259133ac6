//! The three result tables that the 2014 contest published. Its moves are lost, so these are moves that lead to them.

use std::collections::VecDeque;

use scriptbot::{Answer, Error, Map, Match, Player, Ruleset, Seat, View};

/// Says its commands in turn, where `3x` repeats one, and then passes.
struct Script(VecDeque<String>);

impl Player for Script {
    fn answer(&mut self, _: &View<'_>) -> Result<Answer, Error> {
        Ok(Answer::new(self.0.pop_front().unwrap_or("PASS".to_owned())))
    }
}

/// Reads commands that are parted by `; `.
fn script(text: &str) -> Script {
    let mut commands = Vec::new();
    for entry in text.split_terminator("; ") {
        let (times, command) = entry.split_once("x ").unwrap_or(("1", entry));
        commands.extend(vec![command.to_owned(); times.parse().unwrap()]);
    }
    Script(commands.into())
}

/// Plays the `scripts` on `map`, and returns a row `place: HP/dealt/taken` for each player, the best first.
fn table(map: &str, scripts: [&str; 4]) -> Vec<String> {
    let rules = Ruleset::load("classic").unwrap();
    let map = Map::parse("contest", map, &rules).unwrap();
    let mut game = Match::new(&map, &rules, 2014).order([1, 2, 3, 4]);
    for text in scripts {
        game = game.seat(Seat::new("script", script(text)));
    }
    let outcome = game.play().unwrap();

    assert!(outcome.standings.iter().all(|player| player.faults == 0));
    outcome
        .standings
        .iter()
        .map(|player| {
            format!(
                "{}: {}/{}/{}",
                player.place, player.hp, player.dealt, player.taken
            )
        })
        .collect()
}

#[test]
fn match_1_an_early_kill_and_two_bystanders() {
    let results = table(
        "########\n#12 3 4#\n########",
        ["3x ATTACK E", "10x ATTACK W", "", ""],
    );
    assert_eq!(
        results,
        ["1: 10/10/3", "2: 10/0/0", "2: 10/0/0", "4: 0/3/10"]
    );
}

#[test]
fn match_2_the_busiest_bot_is_killed_last() {
    // 1 wounds 3 and 4, which heal 2 and 1 before it finishes them. Then it wounds 2, which heals 1 and kills it.
    let busiest =
        "2x ATTACK N; ATTACK W; PASS; PASS; 10x ATTACK N; PASS; 10x ATTACK W; PASS; 9x ATTACK E";
    let results = table(
        "#####\n##3##\n#412#\n#####",
        [busiest, "4x PASS; 10x ATTACK W", "", ""],
    );
    assert_eq!(
        results,
        ["1: 2/10/9", "2: 0/32/10", "3: 0/0/12", "4: 0/0/11"]
    );
}

#[test]
fn match_3_three_trap_pushes() {
    let pusher = "PUSH E 1; MOVE W 1; PUSH W 1; MOVE E 1; PUSH N 1";
    let results = table(
        "#######\n###!###\n###4###\n#!312!#\n#######",
        [pusher, "", "", ""],
    );
    assert_eq!(results, ["1: 10/30/0", "2: 0/0/0", "2: 0/0/0", "2: 0/0/0"]);
}
