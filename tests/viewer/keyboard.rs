//! The page without a mouse.

use crate::viewer::browser::Browser;
use crate::viewer::rig::watch;

/// Presses Tab until the focus is on an element that `selector` finds.
fn tab_to(browser: &mut Browser, selector: &str) {
    for _ in 0..80 {
        browser.press("Tab");
        if browser.eval(&format!("document.activeElement.matches({selector:?})")) == true {
            return;
        }
    }
    panic!("Tab never reaches {selector}");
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
        browser.press("Enter");
        assert!(browser.text(".sheet-name").ends_with(name));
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
        browser.press("ArrowRight");
    }
    assert_eq!(
        (
            browser.text("#call-tabs [aria-selected=true]"),
            browser.call()
        ),
        ("rules".to_owned(), 2)
    );

    browser.press("Tab");
    browser.press("ArrowRight");
    browser.until("document.querySelector('#call-body').scrollLeft > 0");
    browser.press("End");
    browser.until("document.querySelector('#call-body').scrollTop > 0");
    assert_eq!(browser.call(), 2);
    browser.press("]");
    assert_eq!(browser.call(), 3);
}
