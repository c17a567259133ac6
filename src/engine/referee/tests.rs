//! The session as a bot's author uses it.

use super::{Match, Seat, Session};
use crate::engine::ai::Builtin;
use crate::engine::game::{Event, Square};
use crate::engine::map::Map;
use crate::engine::protocol::Command;
use crate::engine::ruleset::Ruleset;
use crate::support::rng::{Dice, Stream};

/// The shipped ruleset `name`, and its own map.
fn arena(name: &str) -> (Map, Ruleset) {
    let rules = Ruleset::load(name).unwrap();
    (Map::load(&rules.default_map(), &rules).unwrap(), rules)
}

fn first_two_words(command: &Command) -> String {
    command.to_string().split(' ').take(2).collect()
}

/// All that `Debug` shows of the view in `session`, and of a session that is imagined from that view.
fn debug_text(session: &Session) -> String {
    let view = session.view().unwrap();
    let imagined = Session::imagine(&view, 1);
    format!("{view:?} {:?} {:?}", imagined.game(), imagined.outcome())
}

#[test]
fn a_session_that_is_stepped_and_cloned_gives_the_referees_digest() {
    let (map, rules) = arena("loot");
    let seat = || Seat::builtin("warrior", &rules).unwrap();
    let refereed = Match::new(&map, &rules, 5)
        .seat(seat())
        .seat(seat())
        .play()
        .unwrap();
    let mut player = Builtin::parse("warrior").unwrap().player(&rules).unwrap();
    let mut session = Session::new(&map, &rules, 2, 5).unwrap();
    let mut monster_turns = 0;
    while let Some(view) = session.view() {
        assert!(view.id() < 10);
        let answer = player.answer(&view).unwrap();
        session = session.clone();
        session.answer(answer);
        monster_turns += session
            .events()
            .iter()
            .filter(|event| matches!(event, Event::Turn { id: 10.., .. }))
            .count();
    }
    assert!(monster_turns > 0);
    assert_eq!(session.outcome().digest, refereed.digest);
}

#[test]
fn no_legal_command_is_refused_and_a_built_in_bots_commands_are_legal() {
    for name in ["classic", "loot", "rpg"] {
        let (map, rules) = arena(name);
        let mut player = Builtin::parse("trader").unwrap().player(&rules).unwrap();
        let mut session = Session::new(&map, &rules, 4, 3).unwrap();
        let mut dice = Stream::new(1, name);
        for _ in 0..300 {
            let Some(view) = session.view() else { break };
            let id = view.id();
            let legal = view.legal();
            let mut tried = session.clone();
            tried.answer(legal[dice.below(legal.len() as u64) as usize].clone());
            assert!(
                !matches!(tried.events().first(), Some(Event::Refused { id: refused, .. }) if *refused == id)
            );
            let answer = player.answer(&view).unwrap();
            let chosen: Command = answer.first_line().parse().unwrap();
            assert!(
                legal
                    .iter()
                    .any(|command| first_two_words(command) == first_two_words(&chosen)),
                "{chosen} under {name}"
            );
            session.answer(answer);
        }
    }
}

#[test]
fn moves_and_pushes_are_listed_for_each_distance_and_the_board_is_data() {
    let rules = Ruleset::load("classic").unwrap();
    let map = Map::parse("ledge", "#########\n#  12 ! #\n#########", &rules).unwrap();
    let session = (1..100)
        .map(|seed| Session::new(&map, &rules, 2, seed).unwrap())
        .find(|session| session.view().unwrap().id() == 1)
        .unwrap();
    let legal: Vec<String> = session
        .legal()
        .iter()
        .map(Command::to_string)
        .filter(|command| !command.starts_with("ATTACK"))
        .collect();
    assert_eq!(
        legal,
        ["PUSH E 1", "PUSH E 2", "MOVE W 1", "MOVE W 2", "PASS"]
    );
    let seen = session.view().unwrap().observe();
    assert_eq!(
        (
            seen.me.at.x,
            seen.me.at.y,
            seen.others[0].id,
            seen.others[0].hp
        ),
        (3, 1, 2, 10)
    );
    assert!(matches!(
        seen.squares[1][..],
        [
            Square::Wall,
            Square::Floor,
            ..,
            Square::Trap(_),
            Square::Floor,
            Square::Wall
        ]
    ));
}

#[test]
fn neither_a_view_nor_an_imagined_session_tells_the_seed() {
    let (map, rules) = arena("classic");
    let sessions = (987_654_321..).map(|seed| Session::new(&map, &rules, 2, seed).unwrap());
    let texts: Vec<String> = sessions
        .filter(|session| session.view().unwrap().id() == 1)
        .take(2)
        .map(|session| debug_text(&session))
        .collect();
    assert_eq!(texts[0], texts[1]);
}

#[test]
fn a_replay_is_played_under_its_own_engine_revision() {
    let (map, rules) = arena("classic");
    let seat = || Seat::builtin("warrior", &rules).unwrap();
    let mut game = Match::new(&map, &rules, 5).seat(seat()).seat(seat());
    game.header.spec.engine = crate::engine::game::ENGINE - 1;
    let mut writer = crate::engine::replay::Writer::in_memory();
    let played = game.play_with(&mut writer).unwrap();
    let bytes = writer.into_bytes().unwrap();
    let mut replay = crate::Replay::read("old", &bytes[..]).unwrap();
    assert_eq!(replay.game().engine(), crate::engine::game::ENGINE - 1);
    assert_eq!(replay.verify().unwrap().digest, played.digest);
}

#[test]
fn the_librarys_errors_name_no_command_or_flag() {
    let (map, rules) = arena("classic");
    let (loot, _) = arena("loot");
    let errors = [
        Session::new(&map, &rules, 1, 1).unwrap_err(),
        Session::new(&map, &rules, 9, 1).unwrap_err(),
        Map::parse("loot", &loot.rows().join("\n"), &rules).unwrap_err(),
        Seat::builtin("warrior@0", &rules).err().unwrap(),
        crate::Replay::read("empty", &b""[..]).err().unwrap(),
    ];
    let advice = regex::Regex::new("--[a-z]|scriptbot |builtin:").unwrap();
    for error in &errors {
        assert!(!advice.is_match(&error.to_string()), "{error}");
    }
}
