//! The page on screens of every size.

use crate::common::{Desk, shipped};
use crate::viewer::rig::{Area, first_call_with, watch_at};

const LONG_NAME: &str = "The Very Patient Bot of Team Rocket";

#[test]
fn nine_players_the_board_the_controls_and_a_blows_sources_share_one_screen() {
    let desk = Desk::new();
    let colosseum = std::fs::read_to_string(shipped("maps/colosseum.map")).unwrap();
    desk.write(
        "nine.map",
        colosseum.replacen(&" ".repeat(23), &format!("{:^23}", 9), 1),
    );
    desk.write("long/bot.toml", format!("name = '{LONG_NAME}'"));
    desk.write("long/bot.sh", "echo PASS");
    let arguments = format!(
        "long {}--rules loot --map nine.map --rounds 4 --time-limit 9s",
        "builtin:warrior ".repeat(8)
    );
    let Some((mut browser, desk, records)) = watch_at(desk, &arguments) else {
        return;
    };
    let screens = [
        (1920, 970, 0.5),
        (1366, 650, 0.4),
        (390, 720, 0.4),
        (720, 390, 0.4),
        (844, 390, 0.4),
    ];
    for (width, height, share) in screens {
        browser.resize(width, height);
        browser.open(
            &desk.path("m.html"),
            &format!("#call={}", first_call_with(&records, "hit")),
        );
        let screen = Area {
            x: 0.0,
            y: 0.0,
            width: width.into(),
            height: height.into(),
        };
        let parts = ["#players", "#board", "#caption .blow", "#deck"]
            .map(|selector| browser.area(selector));
        for (index, part) in parts.iter().enumerate() {
            assert!(part.width > 0.0 && screen.holds(*part), "{width}: {part:?}");
            assert!(
                !parts[..index].iter().any(|other| other.overlaps(*part)),
                "{width}: {part:?}"
            );
        }
        let [players, board, _, deck] = parts;
        assert!(
            board.width * board.height > share * screen.width * screen.height,
            "{width}: {board:?}"
        );
        assert!(
            browser
                .areas("#deck button")
                .into_iter()
                .all(|button| button.width == 0.0 || deck.holds(button)),
            "{width}"
        );
        let cards = browser.areas(".card");
        assert!(
            cards.len() == 9 && cards.iter().all(|card| players.holds(*card)),
            "{width}: {cards:?}"
        );
        assert_eq!(browser.text(".card-name"), LONG_NAME);
        let is_whole =
            "{ const it = document.querySelector('.card-name'); it.scrollWidth <= it.clientWidth }";
        assert_eq!(browser.eval(is_whole), true, "{width}");

        let had_panel = browser.is_shown("#side");
        browser.click("#panel");
        assert!(
            browser.is_shown("#side") != had_panel && screen.holds(browser.area("#side")),
            "{width}"
        );
        assert!(
            !had_panel || browser.area("#board").width > board.width + 300.0,
            "{width}"
        );
    }
}
