//! The page of a match.

use scriptbot::{
    Answer, Command, Direction, Error, Map, Match, Outcome, Player, Replay, Ruleset, Seat, View,
};
use serde_json::{Value, json};

use crate::common::Desk;
use crate::viewer::browser::Browser;
use crate::viewer::rig::{first_call_with, has_event};

/// The standings as the result shows them, and then as the scoreboard does.
const STANDINGS: &str = "[...document.querySelectorAll('#standings tr')].flatMap(row =>
    [row, document.querySelector(`.card[data-id='${row.dataset.id}']`)].map(it =>
        [+it.dataset.id, ...['.place', '.hp', '.dealt', '.taken'].map(part => parseInt(it.querySelector(part).textContent))]))";

fn standings(result: &Value) -> Value {
    let row = |row: &Value| json!(["id", "place", "hp", "dealt", "taken"].map(|key| &row[key]));
    result["standings"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| [row(it), row(it)])
        .collect()
}

/// Takes one step at random with every call, and never into a trap.
struct Pacer;

impl Player for Pacer {
    fn answer(&mut self, view: &View<'_>) -> Result<Answer, Error> {
        let map = view.map_file();
        let (at, row) = (map.find('@').unwrap(), map.find('\n').unwrap() + 1);
        let way = view.seed() as usize % 4;
        let is_trap = map.as_bytes()[[at - row, at + 1, at + row, at - 1][way]] == b'!';
        Ok(Command::walk(Direction::ALL[if is_trap { (way + 2) % 4 } else { way }], 1).into())
    }
}

/// Makes `m.html` of a match in which four players use all 11 calls of every turn.
fn pacing_match(desk: &Desk, rounds: u32) -> Outcome {
    let rules = Ruleset::load("classic").unwrap();
    let game = Match::new(&Map::load("plaza", &rules).unwrap(), &rules, 1).rounds(rounds);
    let outcome = (0..4)
        .fold(game, |game, _| game.seat(Seat::new("pacer", Pacer)))
        .record(desk.path("m.jsonl"));
    desk.run("replay html m.jsonl --out m.html").ok();
    outcome.unwrap()
}

#[test]
fn the_last_frame_is_the_standings_and_nothing_is_fetched() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let desk = Desk::new();
    for rules in ["classic", "loot", "sudden-death", "rpg"] {
        let result = desk
            .run(&format!(
                "match --rules {rules} --seed 7 --html m.html --json"
            ))
            .json();
        browser.requests.clear();
        browser.open(&desk.path("m.html"), "");
        browser.press("End");
        assert_eq!(browser.call(), result["calls"], "{rules}");
        assert_eq!(browser.eval(STANDINGS), standings(&result), "{rules}");
        assert_eq!(
            browser.text("#verdict"),
            format!("{} wins", result["standings"][0]["name"].as_str().unwrap())
        );
        assert_eq!(
            browser.requests,
            [format!("file://{}", desk.path("m.html").display())]
        );
    }
}

#[test]
fn keys_and_buttons_step_by_call_by_turn_and_to_deaths() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let desk = Desk::new();
    desk.run("match --seed 7 --replay m.jsonl --html m.html")
        .ok();
    let records = desk.records("m.jsonl");
    let next = |after: usize, kind| {
        (after + 1..records.len())
            .find(|&n| has_event(&records[n], kind))
            .unwrap()
    };
    browser.open(&desk.path("m.html"), "");
    let start = browser.eval("document.querySelector('#board').toDataURL()");

    browser.press("ArrowRight");
    assert_eq!(
        (browser.call(), json!(browser.text(".command"))),
        (1, records[1]["command"].clone())
    );
    assert!(
        records[1]["stderr"]
            .as_str()
            .unwrap()
            .starts_with(&browser.text(".score b"))
    );
    browser.click("#call-on");
    browser.press("Shift+ArrowRight");
    assert_eq!(browser.call(), next(2, "turn"));
    browser.click("#call-back");
    assert_eq!(browser.call(), next(2, "turn") - 1);
    browser.press("n");
    assert_eq!(browser.call(), first_call_with(&records, "death"));
    assert_ne!(
        browser.eval("document.querySelector('#board').toDataURL()"),
        start
    );
    browser.click_at("#scrubber", 0.5);
    assert!(browser.call().abs_diff(records.len() / 2) <= 3);
    browser.press("Home");
    assert_eq!(
        browser.eval("document.querySelector('#board').toDataURL()"),
        start
    );

    browser.press(" ");
    browser.until("document.querySelector('#scrubber').value >= 3");
    browser.click("#play");
    let paused = browser.call();
    browser.until(&format!("location.hash === '#call={paused}'"));
}

#[test]
fn a_link_opens_a_call_with_the_very_files_that_the_bot_was_given() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let desk = Desk::new();
    desk.run("match --rules loot --seed 7 --replay m.jsonl --html m.html")
        .ok();
    let records = desk.records("m.jsonl");
    let by_player = |from: usize| {
        (from..)
            .find(|&n| records[n]["id"].as_u64().unwrap() < 10)
            .unwrap()
    };
    let late = by_player(records.len() - 30);
    browser.open(&desk.path("m.html"), &format!("#call={late}"));
    assert_eq!(browser.call(), late);
    for n in [late, by_player(40), 1, by_player(records.len() / 2)] {
        browser.go(n);
        desk.run(&format!("replay extract m.jsonl --call {n} --out {n}"))
            .ok();
        for (tab, file) in (2..).zip(["map", "stats", "state", "rules"]) {
            browser.click(&format!("#call-tabs :nth-child({tab})"));
            assert_eq!(
                browser.text("#call-body pre"),
                desk.read(&format!("{n}/{file}")),
                "{n}"
            );
        }
    }
    browser.open(&desk.path("m.html"), "#call=99999999");
    assert_eq!(browser.call(), records.len() - 2);
}

#[test]
fn the_files_of_every_call_are_those_that_the_referee_wrote() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let desk = Desk::new();
    desk.write(
        "misty/rules.toml",
        "extends = 'rpg'\nsight = 4\nrespawn = 2\nplaces = ['kills', 'gold']\nrounds = 14",
    );
    for rules in [
        "classic --rounds 30",
        "loot --rounds 20",
        "sudden-death",
        "rpg --rounds 20",
        "misty",
    ] {
        desk.run(&format!(
            "match --rules {rules} --seed 7 --replay m.jsonl --html m.html"
        ))
        .ok();
        browser.open(&desk.path("m.html"), "");
        let shown = browser.eval(
            "Promise.all([import('#viewer/recording.js'), import('#viewer/files.js')]).then(async ([{load}, {Files}]) => {
                const recording = await load(), files = new Files(recording);
                return recording.frames.map(({call}, n) => call?.id < 10 && ['map', 'stats', 'state'].map(it => files.read(it, n)));
            })",
        );
        let mut replay = Replay::open(desk.path("m.jsonl")).unwrap();
        for (n, shown) in shown.as_array().unwrap().iter().enumerate().skip(1) {
            let view = replay.game().view().unwrap();
            let given = json!([view.map_file(), view.stats_file(), view.state_file()]);
            assert!(
                view.id() >= 10 || *shown == given,
                "{rules}, call {n}:\n{shown}\n{given}"
            );
            replay.step().unwrap();
        }
        assert!(replay.game().view().is_none());
    }
}

#[test]
fn standard_error_can_be_enlarged_and_copied() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let desk = Desk::new();
    desk.write("bot.sh", "echo 'a long thought' >&2; echo PASS");
    desk.run("match bot.sh builtin:idle --order 1,2 --rounds 1 --time-limit 9s --html m.html")
        .ok();
    browser.open(&desk.path("m.html"), "#call=1");
    browser.eval("navigator.clipboard.writeText = async text => { window.copied = text }");
    browser.click("#call-body .copy");
    browser.until("window.copied === 'a long thought'");

    // As on a host without TLS.
    browser.eval("delete Navigator.prototype.clipboard; document.oncopy = () => { copied = `${getSelection()}!` }");
    browser.click("#call-body .enlarge");
    assert!(browser.area("#reader pre").width > 3.0 * browser.area("#call-body pre").width);
    browser.click("#reader .copy");
    browser.until("copied === 'a long thought!'");
}

#[test]
fn highlights_play_every_blow_and_skip_the_walks() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let desk = Desk::new();
    desk.run("match --seed 7 --rounds 6 --replay m.jsonl --html m.html")
        .ok();
    let records = desk.records("m.jsonl");
    let stirs = |n: &usize| {
        ["hit", "push"]
            .iter()
            .any(|kind| has_event(&records[*n], kind))
    };
    let wanted: Vec<usize> = (1..records.len()).filter(stirs).take(3).collect();
    assert!(wanted[0] > 3);
    browser.open(&desk.path("m.html"), "");
    browser.eval(
        "window.seen = new Set();
         new MutationObserver(() => seen.add(+scrubber.value)).observe(document.querySelector('#clock'), {childList: true})",
    );
    browser.click("#highlights");
    browser.press(" ");
    browser.until("seen.size > 3");
    assert_eq!(browser.eval("[...seen].slice(1, 4)"), json!(wanted));
}

#[test]
fn a_monster_that_is_raised_takes_its_masters_colour() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let desk = Desk::new();
    desk.write(
        "rite/rules.toml",
        "extends = 'classic'\ncommands = ['ATTACK', 'CAST', 'PASS']\nclass = 'priest'",
    );
    desk.write(
        "rite/abilities.txt",
        "id|target|ep|effects|max\nraise|fallen|1|revive 100%|2",
    );
    desk.write(
        "rite/creatures.txt",
        "id|symbol|hp|class|abilities\npriest|-|99|1|raise\nrat|r|1|-|-",
    );
    desk.write("cell.map", "#######\n#1r  2#\n#######\n");
    desk.write(
        "bot.sh",
        "echo . >> data; printf 'PASS\\nATTACK E\\nCAST raise 10\\n' | sed -n $(wc -l < data)p | grep . || echo PASS",
    );
    let flags = "--rules rite --map cell.map --order 1,2 --rounds 3 --time-limit 9s --replay m.jsonl --html m.html";
    desk.run(&format!("match bot.sh builtin:idle {flags}")).ok();
    let records = desk.records("m.jsonl");
    let mut its_calls = records.iter().filter(|record| record["id"] == 10);
    for (call, colour) in [
        (its_calls.next(), "var(--beast)"),
        (its_calls.next_back(), "var(--p1)"),
    ] {
        let n = &call.unwrap()["n"];
        browser.open(&desk.path("m.html"), &format!("#call={n}"));
        browser.until(&format!("document.querySelector('#scrubber').value == {n}"));
        assert_eq!(
            browser.eval("document.querySelector('#call-head path').getAttribute('fill')"),
            colour
        );
    }
}

#[test]
fn an_rpg_match_shows_a_blows_sources_and_all_that_a_creature_has() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let desk = Desk::new();
    desk.run("match --rules rpg --seed 7 --rounds 15 --replay m.jsonl --html m.html")
        .ok();
    let records = desk.records("m.jsonl");
    let is_blow =
        |record: &&Value| record["id"] == 1 && record["events"][0]["sources"][1].is_array();
    let blow = records.iter().find(is_blow).unwrap();
    let n = blow["n"].as_u64().unwrap();
    browser.open(&desk.path("m.html"), &format!("#call={n}"));
    assert!(
        browser
            .text(".blow")
            .starts_with(&format!("{} from ", blow["events"][0]["damage"]))
    );

    browser.click("#players [data-id='2']");
    assert_eq!(
        browser.text(".sheet .name"),
        records[0]["players"][1]["name"]
    );
    let next = (n + 1..)
        .find(|&n| records[n as usize]["id"].as_u64() < Some(10))
        .unwrap();
    browser.go(next as usize - 1);
    desk.run(&format!("replay extract m.jsonl --call {next} --out call"))
        .ok();
    let state = desk.read("call/state");
    for (record, shown) in [
        ("gauge", "span.gauge:not(.chip), span.need"),
        ("limb", "span.limb"),
    ] {
        let rows = state
            .lines()
            .filter_map(|line| line.strip_prefix(&format!("{record},2,")));
        let values: Vec<String> = rows
            .map(|row| row.split(',').collect::<Vec<_>>()[1..3].join("/"))
            .collect();
        let script = format!(
            "[...document.querySelector('.sheet').querySelectorAll({shown:?})].map(it => it.textContent)"
        );
        assert!(!values.is_empty());
        assert_eq!(browser.eval(&script), json!(values), "{record}");
    }
}

#[test]
fn markup_in_a_name_or_in_output_is_shown_as_text() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let desk = Desk::new();
    let (name, markup) = (
        "<img src=x onerror=owned=1>",
        "</script><script>owned=1</script><u>",
    );
    desk.write("evil/bot.toml", format!("name = '{name}'\n"));
    desk.write(
        "evil/bot.sh",
        format!("echo '{markup}'\nprintf '{markup}\\033[2J' >&2\n"),
    );
    desk.run("match evil builtin:idle --order 1,2 --rounds 1 --time-limit 5s --html m.html")
        .ok();
    browser.open(&desk.path("m.html"), "#call=1");
    assert_eq!(browser.text("#players .name"), name);
    assert_eq!(browser.text("#call-body pre"), markup);
    assert_eq!(
        browser.text("#call-body pre:last-of-type"),
        format!("{markup}\\x1b[2J")
    );
    assert!(browser.text(".timing").contains("of 5000 ms"));
    assert!(browser.text("#log").contains("invalid: `</script>"));
    assert_eq!(
        browser.eval("[document.querySelectorAll('img, u').length, typeof owned]"),
        json!([0, "undefined"])
    );
}

#[test]
fn it_fits_a_phone_and_follows_the_theme() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let desk = Desk::new();
    desk.run("match --rules loot --seed 7 --rounds 12 --html m.html")
        .ok();
    browser.ask(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 340, "height": 700, "deviceScaleFactor": 2, "mobile": true}),
    );
    browser.ask(
        "Emulation.setEmulatedMedia",
        json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}),
    );
    browser.open(&desk.path("m.html"), "#call=200");
    assert_eq!(browser.eval("document.documentElement.scrollWidth"), 340);
    let floor =
        "document.querySelector('#board').getContext('2d').getImageData(330, 450, 1, 1).data[1]";
    let dark = browser.eval(floor).as_u64();
    browser.click("#theme");
    assert!(browser.eval(floor).as_u64() > dark);
}

#[test]
fn a_tournament_opens_each_match_in_one_shared_viewer() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let desk = Desk::new();
    desk.run("tournament builtin:warrior builtin:scholar --games 2 --seed 1 --out t")
        .ok();
    browser.open(&desk.path("t/site/viewer.html"), "?m=matches/0/2.js#call=3");
    assert_eq!(
        (browser.text("#title").as_str(), browser.call()),
        ("Match 2", 3)
    );
    let digest = browser.eval("document.querySelector('#terms span').title");
    desk.run("replay verify t 2")
        .prints(digest.as_str().unwrap());

    browser.open(&desk.path("t/site/viewer.html"), "?m=matches/0/999.js");
    assert!(browser.text("#notice").contains("no file matches/0/999.js"));
    desk.write("t/other.js", "owned = 1");
    browser.open(&desk.path("t/site/viewer.html"), "?m=../other.js");
    assert!(browser.text("#notice").contains("names no match"));
    assert_eq!(browser.eval("typeof owned"), "undefined");
}

#[test]
fn a_replay_that_is_cut_short_is_shown_but_not_as_a_result() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let desk = Desk::new();
    desk.run("match --seed 7 --replay m.jsonl").ok();
    desk.write(
        "cut.jsonl",
        desk.read("m.jsonl")
            .split_inclusive('\n')
            .take(21)
            .collect::<String>(),
    );
    desk.run("replay html cut.jsonl --out m.html")
        .exits(1)
        .complains("cut short after call 20");
    browser.open(&desk.path("m.html"), "#call=20");
    assert!(browser.text("#caption").contains("no result"));
}

#[test]
fn a_match_of_4400_calls_makes_a_page_under_a_megabyte() {
    let desk = Desk::new();
    assert_eq!(pacing_match(&desk, 100).calls, 4400);
    assert!(desk.path("m.html").metadata().unwrap().len() < 1_000_000);
}

#[test]
fn a_match_three_times_as_long_opens_and_keeps_the_page_as_small() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let desk = Desk::new();
    let outcome = pacing_match(&desk, 300);
    browser.open(&desk.path("m.html"), "#call=11000");
    assert_eq!(browser.call(), 11_000);
    assert!(
        browser
            .eval("document.querySelectorAll('*').length")
            .as_u64()
            .unwrap()
            < 2000
    );
    browser.press("End");
    assert_eq!(
        (browser.call(), browser.eval(STANDINGS)),
        (13_200, standings(&json!(outcome)))
    );
}

#[test]
fn a_page_is_the_same_from_the_match_and_from_its_replay() {
    let desk = Desk::new();
    desk.run("match --rules loot --seed 3 --rounds 8 --lang de --replay m.jsonl.gz --html a.html")
        .ok();
    desk.run("replay html m.jsonl.gz --lang de --out b.html")
        .ok();
    assert!(desk.read("a.html") == desk.read("b.html"));
}

#[test]
fn a_page_that_cannot_be_written_is_refused_before_the_match_and_never_overwrites_the_replay() {
    let desk = Desk::new();
    assert_eq!(
        desk.run("match --html nowhere/m.html")
            .exits(2)
            .complains("cannot write the page")
            .stdout,
        ""
    );
    desk.run("match --rounds 1 --replay m --html ./m")
        .exits(2)
        .complains("would overwrite the replay");
    desk.run("match --rounds 1 --replay m").ok();
    desk.run("replay html m --out m")
        .exits(2)
        .complains("would overwrite the replay");
    desk.run("replay verify m").ok();
}
