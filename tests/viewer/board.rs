//! What is drawn on the board, and the camera.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::common::Desk;
use crate::viewer::browser::Browser;
use crate::viewer::rig::{Area, has_event, watch, watch_at, watch_poisoning};

/// An empty square of 127 cells a side, with a player in two opposite corners.
pub fn vast_map() -> String {
    let row = |west, east| format!("#{west}{}{east}#\n", " ".repeat(123));
    let wall = format!("{}\n", "#".repeat(127));
    [
        wall.clone(),
        row('1', ' '),
        row(' ', ' ').repeat(123),
        row(' ', '2'),
        wall,
    ]
    .concat()
}

fn watch_vast() -> Option<(Browser, Desk)> {
    let desk = Desk::new();
    desk.write("vast.map", vast_map());
    watch_at(
        desk,
        "builtin:idle builtin:idle --map vast.map --order 1,2 --rounds 3",
    )
    .map(|(browser, desk, _)| (browser, desk))
}

fn changes_hp(event: &Value) -> bool {
    matches!(event["type"].as_str(), Some("hit" | "harm" | "heal"))
}

/// Opens the legend, and counts the different pictures under `heading`.
fn distinct_pictures(browser: &mut Browser, heading: &str) -> usize {
    browser.click("#show-legend");
    let shapes = browser.eval(&format!(
            "[...[...legend.querySelectorAll('h3')].find(it => it.textContent === {heading:?}).nextSibling.children]
                .map(row => row.querySelector('path').getAttribute('d'))"
        ));
    serde_json::from_value::<BTreeSet<String>>(shapes)
        .unwrap()
        .len()
}

/// Whether each of the two players is in view.
fn in_view(browser: &mut Browser) -> [bool; 2] {
    [1, 2].map(|id| browser.creature(id).is_some())
}

#[test]
fn a_number_is_in_view_and_nearest_to_its_own_creature() {
    let Some((mut browser, _desk, records)) = watch_poisoning() else {
        return;
    };
    let heals_as_it_hits =
        |&n: &usize| has_event(&records[n], "hit") && has_event(&records[n], "heal");
    let calls: Vec<usize> = (1..records.len() - 2)
        .filter(heals_as_it_hits)
        .take(8)
        .chain([40])
        .collect();
    assert_eq!(calls.len(), 9);
    for n in calls {
        browser.go(n);
        let board = browser.area("#board");
        let creatures = browser.areas("#handles button");
        let writing = browser.writing();
        let numbers: Vec<_> = writing
            .iter()
            .filter(|(text, _)| text.starts_with(['+', '−']))
            .collect();
        let events = records[n]["events"].as_array().unwrap().iter();
        let hp_changes: Vec<_> = events.filter(|event| changes_hp(event)).collect();
        assert_eq!(numbers.len(), hp_changes.len(), "{n}");
        for ((text, area), event) in numbers.into_iter().zip(hp_changes) {
            assert!(
                board.holds(*area) && !creatures.iter().any(|creature| creature.overlaps(*area)),
                "{n}: {text}"
            );
            let Some(target) = browser.creature(event.get("target").unwrap_or(&event["id"])) else {
                continue;
            };
            let gap = |[x, y]: [f64; 2]| (x - area.middle()[0]).hypot(y - area.middle()[1]);
            let reach = Area {
                x: target.x - target.width,
                y: target.y - target.height,
                width: 3.0 * target.width,
                height: 3.0 * target.height,
            };
            // There is no such place by one with a creature on each side, so a line leads to its number.
            let is_hemmed_in = creatures
                .iter()
                .filter(|other| other.overlaps(reach))
                .count()
                > 4;
            assert!(
                is_hemmed_in
                    || creatures
                        .iter()
                        .all(|other| gap(other.middle()) >= gap(target.middle())),
                "{n}: {text}"
            );
        }
    }
}

#[test]
fn pits_have_one_look_and_each_monster_and_item_has_its_own() {
    let desk = Desk::new();
    desk.write(
        "zoo.map",
        "############\n#1         #\n#  !  !!!  #\n#     !!! 2#\n#          #\n#rgwskLGXW #\n############\n",
    );
    let Some((mut browser, desk, _)) = watch_at(
        desk,
        "builtin:idle builtin:idle --rules loot --map zoo.map --rounds 1",
    ) else {
        return;
    };
    let first = browser.creature(1).unwrap();
    let mut inside_of = |across: f64| -> Vec<_> {
        let [x, y] = first.middle();
        [-0.3, -0.1, 0.0, 0.2]
            .iter()
            .map(|off| browser.pixel([x + (across + off) * first.width, y + first.height]))
            .collect()
    };
    let lone = inside_of(2.0);
    let among_others = inside_of(6.0);
    let floor = inside_of(3.0);
    assert!(lone == among_others && lone != floor);

    assert_eq!(distinct_pictures(&mut browser, "Monsters"), 9);
    assert!(
        browser
            .text("#legend")
            .contains("rat5 HP; 6 EP; deals 1–3 damage")
    );
    desk.run("match --rules loot --seed 7 --html m.html").ok();
    browser.open(&desk.path("m.html"), "");
    assert!(distinct_pictures(&mut browser, "On the floor") >= 3);
}

#[test]
fn a_vast_map_is_followed_seen_whole_and_reached_by_the_minimap() {
    let Some((mut browser, _desk)) = watch_vast() else {
        return;
    };
    assert!(in_view(&mut browser) == [true, false] && browser.is_shown("#minimap"));
    browser.go(2);
    assert_eq!(in_view(&mut browser), [false, true]);
    browser.press("1");
    browser.go(4);
    assert_eq!(in_view(&mut browser), [true, false]);

    browser.click("#whole");
    assert!(in_view(&mut browser) == [true, true] && !browser.is_shown("#minimap"));
    let board = browser.area("#board");
    let corner = browser.creature(2).unwrap();
    assert_ne!(browser.pixel(board.middle()), json!([0, 0, 0, 0]));
    browser.point_at(corner.middle());
    assert!(browser.text("#tip").contains("at 125,125"));

    browser.click("#whole");
    browser.click("#minimap");
    browser.go(1);
    assert_eq!(in_view(&mut browser), [false, false]);
    browser.point_at(board.middle());
    let tip = browser.text("#tip");
    assert!(
        ["62", "63", "64"]
            .iter()
            .any(|x| tip.starts_with(&format!("floor at {x},6"))),
        "{tip}"
    );
    browser.click(".card[data-id='2']");
    assert_eq!(in_view(&mut browser), [false, true]);
}

#[test]
#[expect(
    clippy::float_cmp,
    reason = "the same drawing gives exactly the same numbers"
)]
fn the_wheel_and_a_pinch_zoom_a_drag_pans_and_the_board_fills_the_screen() {
    let Some((mut browser, ..)) = watch("--seed 7 --rounds 2") else {
        return;
    };
    let whole = browser.creature(1).unwrap();
    let [x, y] = browser.area("#board").middle();
    let touches = |spread: f64| json!([{"x": x - spread, "y": y}, {"x": x + spread, "y": y}]);
    for (kind, points) in [
        ("touchStart", touches(100.0)),
        ("touchMove", touches(120.0)),
        ("touchEnd", json!([])),
    ] {
        browser.ask(
            "Input.dispatchTouchEvent",
            json!({"type": kind, "touchPoints": points}),
        );
    }
    browser.until(&format!(
        "handles.firstChild.offsetWidth > {}",
        1.1 * whole.width
    ));
    browser.press("m");
    assert_eq!(browser.creature(1), Some(whole));

    let x = x - 100.0;
    let y = y - 100.0;
    browser.point_at([x, y]);
    let under_pointer = browser.text("#tip");
    browser.turn_wheel([x, y], -240.0);
    browser.until(&format!(
        "handles.firstChild.offsetWidth > {}",
        1.5 * whole.width
    ));
    assert_eq!(browser.text("#tip"), under_pointer);
    let close = browser.area("#handles button");
    browser.drag([x, y], 20.0);
    assert_eq!(browser.area("#handles button").x, close.x + 20.0);
    assert!(!browser.is_shown(".sheet"), "a drag is no click");

    browser.click("#full");
    browser.until("!!document.fullscreenElement && side.hidden");
    browser.eval("document.exitFullscreen()");
    browser.until("!side.hidden");
}

#[test]
fn a_game_s_own_figures_are_on_the_cards_and_any_player_s_view_of_the_fog_can_be_shown() {
    let desk = Desk::new();
    desk.write(
        "misty/rules.toml",
        "places = ['survived', 'kills']\ngoal = 2\nsight = 3",
    );
    desk.write("hall.map", "##########\n#1  2   3#\n##########\n");
    let bots = "builtin:idle builtin:idle builtin:idle --rules misty --map hall.map";
    let Some((mut browser, _desk, _)) = watch_at(desk, bots) else {
        return;
    };
    browser.go(4);
    assert_eq!(
        browser.text(".card[data-id='1'] .card-score"),
        "1 of 2 rounds survived"
    );
    let third = browser.creature(3).unwrap().middle();
    let clear = browser.pixel(third);
    browser.press("1");
    assert_eq!(
        [1, 2, 3].map(|id| browser.creature(id).is_some()),
        [true, true, false]
    );
    assert_ne!(browser.pixel(third), clear);
    browser.press("3");
    assert_eq!(
        [1, 2, 3].map(|id| browser.creature(id).is_some()),
        [false, false, true]
    );
    browser.press("0");
    assert_eq!(browser.pixel(third), clear);
    browser.press("End");
    browser.until("merits.textContent === 'rounds survivedkills'");
}
