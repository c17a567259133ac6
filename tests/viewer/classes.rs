//! Each CSS class of the viewer means one thing, so that no part of the page takes on the style of another.

use std::collections::{BTreeMap, BTreeSet};

use crate::common::Desk;
use crate::viewer::browser::Browser;
use crate::viewer::rig::{first_call_with, watch_at};

/// The classes that only give a look, and that any kind of element may have.
const LOOKS: [&str; 5] = ["dim", "bad", "warn", "icon", "heading"];

/// A match whose cards have a score, and whose creatures have gauges, limbs and gear.
const ARGUMENTS: &str = "--rules scored --seed 7 --rounds 12";

fn desk_with_scored_rules() -> Desk {
    let desk = Desk::new();
    desk.write(
        "scored/rules.toml",
        "extends = 'rpg'\nplaces = ['survived', 'kills']",
    );
    desk
}

/// Notes the tags of the elements that now have each class.
fn note_classes(browser: &mut Browser, tags: &mut BTreeMap<String, BTreeSet<String>>) {
    let pairs = browser.eval(
        "[...document.querySelectorAll('[class]')]
            .flatMap(element => [...element.classList].map(name => [name, element.localName]))",
    );
    let pairs: Vec<(String, String)> = serde_json::from_value(pairs).unwrap();
    for (class, tag) in pairs {
        tags.entry(class).or_default().insert(tag);
    }
}

#[test]
fn no_class_is_on_two_kinds_of_element() {
    let Some((mut browser, _desk, records)) = watch_at(desk_with_scored_rules(), ARGUMENTS) else {
        return;
    };
    let mut tags = BTreeMap::new();
    for call in [1, first_call_with(&records, "hit")] {
        browser.go(call);
        for tab in 1..=6 {
            browser.click(&format!("#call-tabs :nth-child({tab})"));
            note_classes(&mut browser, &mut tags);
        }
    }
    browser.click("#last");
    browser.until("result.checkVisibility()");
    browser.click("#show-legend");
    note_classes(&mut browser, &mut tags);

    for class in ["card-score", "command-score", "meter-value", "result-place"] {
        assert!(tags.contains_key(class), "the test never saw .{class}");
    }
    tags.retain(|class, tags| tags.len() > 1 && !LOOKS.contains(&class.as_str()));
    assert!(tags.is_empty(), "{tags:?}");
}

#[test]
fn a_score_is_one_line_of_its_card_on_a_phone_and_on_a_desk() {
    let Some((mut browser, ..)) = watch_at(desk_with_scored_rules(), ARGUMENTS) else {
        return;
    };
    for (width, height) in [(390, 720), (1366, 650)] {
        browser.resize(width, height);
        let lines = browser.eval(
            "[...document.querySelectorAll('.card-score')].map(score => {
                const text = new Range();
                text.selectNodeContents(score);
                return text.getClientRects().length;
            })",
        );
        assert_eq!(lines, serde_json::json!([1, 1, 1, 1]), "{width}");

        let cards = browser.areas(".card");
        for (card, score) in cards.into_iter().zip(browser.areas(".card-score")) {
            assert!(card.holds(score), "{width}: {score:?}");
        }
    }
}
