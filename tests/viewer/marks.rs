//! The lines with which a bot draws on the board.

use serde_json::json;

use crate::common::Desk;
use crate::viewer::rig::watch_at;

const ROOM: &str = "#########\n#1      #\n#       #\n#      2#\n#########\n";

/// A desk with a map, and a bot that prints `marks` at each call. In them, `$n` counts its calls.
fn desk_with_bot(marks: &str) -> Desk {
    let desk = Desk::new();
    desk.write("room.map", ROOM);
    desk.write(
        "bot.sh",
        format!("echo . >> data; n=$(wc -l < data); cat >&2 <<END\n{marks}\nEND\necho PASS\n"),
    );
    desk
}

const ARGUMENTS: &str = "bot.sh builtin:idle --map room.map --order 1,2 --rounds 4 --time-limit 9s";

#[test]
fn cells_heat_paths_and_labels_are_drawn_and_figures_are_plotted() {
    let marks = "::cell 3,1 red\n::cell 5,1 blue\n::heat 1,3=-1 3,3=2.5e3\n::path 2,2 4,2 green\n\
        ::label 6,2 <u>here</u> we go\n::figure depth=$((n * n)) <i>=1";
    let Some((mut browser, ..)) = watch_at(desk_with_bot(marks), ARGUMENTS) else {
        return;
    };
    let player = browser.creature(1).unwrap();
    let [left, top] = player.middle();
    let across = |cells: f64| cells * player.width;
    let at = |x: f64, y: f64, offset: f64| {
        [
            left + across(x - 1.0 + offset),
            top + across(y - 1.0 + offset),
        ]
    };
    let places = [
        at(3.0, 1.0, 0.0),
        at(5.0, 1.0, 0.0),
        at(1.0, 3.0, 0.35),
        at(3.0, 3.0, 0.35),
        at(3.0, 2.0, 0.0),
    ];
    let bare = places.map(|place| browser.pixel(place));
    browser.go(3);
    let drawn = places.map(|place| browser.pixel(place));
    let strongest = drawn.each_ref().map(|pixel| {
        (0..3)
            .max_by_key(|&channel| pixel[channel].as_u64())
            .unwrap()
    });
    assert!(
        strongest == [0, 2, 2, 0, 1] && bare.iter().zip(&drawn).all(|(bare, drawn)| bare != drawn),
        "{drawn:?}"
    );
    let writing: Vec<String> = browser
        .writing()
        .into_iter()
        .map(|(text, _)| text)
        .collect();
    assert!(
        ["-1", "2.5K", "<u>here</u> we go"]
            .iter()
            .all(|text| writing.contains(&text.to_string())),
        "{writing:?}"
    );
    browser.point_at(places[3]);
    assert!(browser.text("#tip").ends_with("heat 2500"));

    let figures = "[...document.querySelectorAll('.figure')].map(it => [...it.children].slice(0, 3).map(it => it.textContent))";
    assert_eq!(
        browser.eval(figures),
        json!([["depth", "4", "1 to 16"], ["<i>", "1", "1 to 1"]])
    );
    let heights =
        "[...new Set([...document.querySelector('.figure polyline').points].map(it => it.y))]";
    assert_eq!(browser.eval(heights), json!([30, 24, 14, 0]));
    assert_eq!(
        browser.eval("document.querySelectorAll('u, .figure i, .malformed').length"),
        0
    );

    browser.click(".drawn");
    assert_eq!(places.map(|place| browser.pixel(place)), bare);
}

#[test]
fn a_malformed_mark_is_pointed_out_and_draws_nothing() {
    let marks = "::cell 3,1 9,1\n::cell 3,1 constructor\n::heat 3,1=nan\n::path 3 1\n::figure depth\n::label 3,1\n::cell \n::cell red";
    let Some((mut browser, ..)) = watch_at(desk_with_bot(marks), ARGUMENTS) else {
        return;
    };
    let player = browser.creature(1).unwrap();
    let place = [player.middle()[0] + 2.0 * player.width, player.middle()[1]];
    let bare = browser.pixel(place);
    browser.go(1);
    assert_eq!(browser.pixel(place), bare);
    let panel = browser.text("#call-body");
    let reasons = [
        "9,1 is off the map",
        "constructor is none of the colours",
        "nan is not a finite number",
        "3 is not X,Y",
    ];
    for reason in reasons
        .into_iter()
        .chain(["depth is not NAME=NUMBER", "and 3 more"])
    {
        assert!(panel.contains(reason), "{reason} in {panel}");
    }
}
