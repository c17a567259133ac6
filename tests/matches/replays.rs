//! The replay format, and `replay verify`.

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use scriptbot::{Answer, Error, Map, Match, Player, Replay, Ruleset, Seat, View};
use serde_json::{Value, json};

use crate::common::Desk;

/// A short match with blows in it, in `r.jsonl`.
fn recorded() -> Desk {
    let desk = Desk::new();
    desk.write("hall.map", "#########\n#1   2  #\n#########\n");
    desk.run(
        "match builtin:warrior builtin:idle --map hall.map --order 1,2 --seed 1 --replay r.jsonl",
    )
    .ok();
    std::fs::remove_file(desk.path("hall.map")).unwrap();
    desk
}

/// Verifies a copy of `r.jsonl` whose records have had this `edit`.
fn edited(desk: &Desk, edit: impl FnOnce(&mut Vec<Value>)) -> crate::common::Run {
    let mut records = desk.records("r.jsonl");
    edit(&mut records);
    desk.write(
        "e.jsonl",
        records
            .iter()
            .map(|record| format!("{record}\n"))
            .collect::<String>(),
    );
    desk.run("replay verify e.jsonl")
}

/// Asserts that the replay no longer verifies after `edit`, and that the error names `place`.
fn assert_fails_at(desk: &Desk, edit: &dyn Fn(&mut Vec<Value>), place: &str) {
    edited(desk, edit).exits(1).complains(place);
}

#[test]
fn a_replay_of_the_first_format_still_verifies() {
    let verified = edited(&recorded(), |records| records[0]["format"] = json!(1));
    verified.ok().prints("verified");
}

#[test]
fn a_replay_holds_the_documented_records_and_a_built_in_bots_scores() {
    let records = recorded().records("r.jsonl");
    let header = &records[0];
    let call = &records[1];
    let result = records.last().unwrap();
    assert_eq!(
        json!([
            header["type"],
            header["format"],
            header["engine"],
            header["seed"],
            header["order"]
        ]),
        json!(["header", 2, 2, 1, [1, 2]])
    );
    assert_eq!(
        header["rules"]["settings"]["commands"],
        json!(["MOVE", "PUSH", "ATTACK", "PASS"])
    );
    assert_eq!(
        json!([
            call["type"],
            call["n"],
            call["round"],
            call["id"],
            call["ep"],
            call["exit"]
        ]),
        json!(["call", 1, 1, 1, 11, 0])
    );
    assert_eq!(
        json!([call["stdout"], call["fault"], call["events"][0]["to"]]),
        json!(["MOVE E 3\n", null, [4, 1]])
    );
    assert!(
        call["stderr"]
            .as_str()
            .unwrap()
            .contains("MOVE E 3: strike 2 at odds of")
    );
    assert_eq!(
        json!([result["type"], result["standings"][0]["name"]]),
        json!(["result", "warrior"])
    );
}

#[test]
fn each_edit_fails_verification_at_its_place() {
    let desk = recorded();
    let last = desk.records("r.jsonl").len();
    let fails = |edit: &dyn Fn(&mut Vec<Value>), place: &str| assert_fails_at(&desk, edit, place);
    fails(
        &|records| records[2]["stdout"] = json!("ATTACK W\n"),
        "e.jsonl:3: call 2 (round 1, id 1) differs: for `command`",
    );
    fails(
        &|records| {
            records[2]["stdout"] = json!("ATTACK W");
            records[2]["command"] = json!("ATTACK W");
        },
        "call 2 (round 1, id 1) differs: for `events[0]`",
    );
    fails(
        &|records| records[3]["ep"] = json!(9),
        "e.jsonl:4: call 3 (round 1, id 1) differs: for `ep` the replay has 9, but the rules give 7",
    );
    fails(
        &|records| records[2]["events"][0]["damage"] = json!(5),
        "`events[0].damage`",
    );
    fails(
        &|records| records[2]["fault"] = json!("timeout"),
        "call 2 (round 1, id 1) differs: for `fault`",
    );
    fails(
        &|records| records[last - 1]["standings"][0]["dealt"] = json!(99),
        &format!("e.jsonl:{last}: the result differs: for `standings[0].dealt`"),
    );
    fails(
        &|records| _ = records.remove(4),
        "e.jsonl:5: call 4 is missing",
    );
    fails(
        &|records| _ = records.remove(last - 2),
        &format!("call {} is missing", last - 2),
    );
    fails(
        &|records| records.push(records[1].clone()),
        "more after the result",
    );
    fails(&|records| records[0]["seed"] = json!(2), "`digest`");
    fails(&|records| records[0]["order"] = json!([2, 1]), "call 1");
    fails(
        &|records| records[0]["players"][0]["name"] = json!("me"),
        "`standings[0].name`",
    );
    fails(
        &|records| records[0]["rules"]["settings"]["ep"] = json!(20),
        "call 1",
    );
    fails(
        &|records| records[0]["map"]["rows"][1] = json!("#1   2   "),
        "e.jsonl:1: the header is damaged",
    );
}

#[test]
fn what_decides_nothing_may_differ() {
    let verified = edited(&recorded(), |records| {
        records[0]["referee"] = json!("0.0.1");
        records[1]["stdout"] = json!("move east 3\r\n");
        records[1]["stderr"] = json!("hello");
        records[1]["cpu_ms"] = json!(3.5);
        records[1]["later_key"] = json!(1);
        records[2]["events"][0]
            .as_object_mut()
            .unwrap()
            .remove("hp");
    });
    verified.ok().prints("verified");
}

#[test]
fn a_cut_replay_can_be_shown_but_does_not_verify() {
    let desk = recorded();
    let whole = desk.read("r.jsonl");
    let third_call = whole.find(r#"{"type":"call","n":3,"#).unwrap();
    for length in [third_call, third_call + 30] {
        desk.write("cut.jsonl", &whole[..length]);
        desk.run("replay verify cut.jsonl")
            .exits(1)
            .complains("cut.jsonl:4: the replay is cut short after call 2");
        desk.run("replay show cut.jsonl")
            .ok()
            .prints("#2  ATTACK E")
            .complains("cut short");
    }
    desk.write("cut.jsonl", &whole[..50]);
    desk.run("replay verify cut.jsonl")
        .exits(1)
        .complains("cut short in its header");
}

#[test]
fn a_name_that_ends_in_gz_is_gzipped() {
    let desk = Desk::new();
    desk.run("match --rules loot --rounds 5 --replay r.jsonl.gz")
        .ok();
    let bytes = std::fs::read(desk.path("r.jsonl.gz")).unwrap();
    assert_eq!(bytes[..2], [0x1f, 0x8b]);
    desk.run("replay verify r.jsonl.gz").ok();
    for length in [bytes.len() * 3 / 4, bytes.len() - 2] {
        desk.write("cut.gz", &bytes[..length]);
        desk.run("replay verify cut.gz")
            .exits(1)
            .complains("cut short");
        desk.run("replay show cut.gz").ok().prints("Round 1");
    }
}

#[test]
fn a_file_that_is_no_replay_or_is_newer_gets_status_2() {
    let desk = recorded();
    for content in ["", "hello\n", "{\"type\":\"call\"}\n", "\u{1}\u{2}"] {
        desk.write("other", content);
        desk.run("replay verify other")
            .exits(2)
            .complains("other is not a replay");
    }
    desk.run("replay show missing")
        .exits(2)
        .complains("missing");
    edited(&desk, |records| records[0]["format"] = json!(3))
        .exits(2)
        .complains("newer scriptbot");
    edited(&desk, |records| records[0]["engine"] = json!(99))
        .exits(2)
        .complains("newer scriptbot");
}

/// A player that says its lines over and over.
struct Parrot {
    lines: Vec<String>,
    calls: usize,
}

impl Player for Parrot {
    fn answer(&mut self, _: &View<'_>) -> Result<Answer, Error> {
        self.calls += 1;
        Ok(Answer::new(&self.lines[self.calls % self.lines.len()]))
    }
}

#[test]
fn any_played_match_verifies() {
    let desk = Desk::new();
    let arenas = [
        ("classic", "pit"),
        ("classic", "duel"),
        ("sudden-death", "maze"),
        ("loot", "bazaar"),
    ]
    .map(|(rules, map)| {
        let rules = Ruleset::load(rules).unwrap();
        (Map::load(map, &rules).unwrap(), rules)
    });
    let line = prop_oneof![6 => "(MOVE|PUSH) [NESW] [1-9]|ATTACK [NESW]|PASS|(USE|EQUIP|DROP) (spear|potion_heal)", 1 => any::<String>()];
    let mut runner = TestRunner::deterministic();
    for _ in 0..40 {
        let case = (
            0..arenas.len(),
            any::<u64>(),
            prop::collection::vec(&line, 1..30),
            "warrior|trader|random",
        );
        let (arena, seed, lines, rival) = case
            .new_tree(&mut runner)
            .map(|tree| proptest::strategy::ValueTree::current(&tree))
            .unwrap();
        let (map, rules) = &arenas[arena];
        let game = Match::new(map, rules, seed)
            .rounds(15)
            .seat(Seat::new("parrot", Parrot { lines, calls: 0 }));
        let played = game
            .seat(Seat::builtin(&rival, rules).unwrap())
            .record(desk.path("r.jsonl"))
            .unwrap();
        let verified = Replay::open(desk.path("r.jsonl"))
            .unwrap()
            .verify()
            .unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(
            (verified.digest, verified.standings),
            (played.digest, played.standings)
        );
    }
}
