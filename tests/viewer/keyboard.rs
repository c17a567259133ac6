//! The page without a mouse.

use serde_json::json;

use crate::viewer::browser::Browser;
use crate::viewer::rig::watch;

/// Presses a key so that the browser itself acts on it, as well as the page.
fn strike(browser: &mut Browser, key: &str, code: u32) {
    let text = if key == "Enter" { "\r" } else { "" };
    for kind in ["keyDown", "keyUp"] {
        let event = json!({"type": kind, "key": key, "code": key, "windowsVirtualKeyCode": code, "text": text});
        browser.ask("Input.dispatchKeyEvent", event);
    }
}

fn tab_to(browser: &mut Browser, selector: &str) {
    let is_reached = |_: &u32| {
        strike(browser, "Tab", 9);
        browser.eval(&format!("document.activeElement.matches({selector:?})")) == true
    };
    assert!(
        (0..80).find(is_reached).is_some(),
        "Tab never reaches {selector}"
    );
}

#[test]
fn cards_and_creatures_are_reached_by_tab_and_keep_the_focus() {
    let Some((mut browser, ..)) = watch("--rules loot --seed 7 --rounds 2") else {
        return;
    };
    for (selector, name) in [
        (".card[data-id='2']", "builder"),
        ("#handles [data-id='10']", " (10)"),
    ] {
        tab_to(&mut browser, selector);
        strike(&mut browser, "Enter", 13);
        assert!(browser.text(".sheet .name").ends_with(name));
        let before = browser.call();
        browser.press("ArrowRight");
        assert_eq!(browser.call(), before + 1);
        assert_eq!(
            browser.eval(&format!("document.activeElement.matches({selector:?})")),
            true
        );
    }
    assert!(browser.is_shown("#tip") && browser.text("#tip").contains(" (10): "));
}

#[test]
fn arrows_move_among_tabs_and_scroll_a_file_and_leave_the_call_alone() {
    let Some((mut browser, ..)) = watch("--rules loot --seed 7 --rounds 2") else {
        return;
    };
    browser.go(2);
    tab_to(&mut browser, "#call-tabs button");
    for _ in 0..4 {
        strike(&mut browser, "ArrowRight", 39);
    }
    assert_eq!(
        (
            browser.text("#call-tabs [aria-selected=true]"),
            browser.call()
        ),
        ("rules".to_owned(), 2)
    );

    strike(&mut browser, "Tab", 9);
    strike(&mut browser, "ArrowRight", 39);
    browser.until("document.querySelector('#call-body').scrollLeft > 0");
    strike(&mut browser, "End", 35);
    browser.until("document.querySelector('#call-body').scrollTop > 0");
    assert_eq!(browser.call(), 2);
    browser.press("]");
    assert_eq!(browser.call(), 3);
}
