//! The main flows of the viewer and the site in Firefox. The other tests use Chromium.

use crate::common::Desk;
use crate::viewer::board::vast_map;
use crate::viewer::browser::Browser;
use crate::viewer::rig::poisoning;

#[test]
fn a_match_is_stepped_played_inspected_zoomed_and_finished() {
    let Some(mut firefox) = Browser::start_firefox() else {
        return;
    };
    let desk = Desk::new();
    let result = poisoning(&desk).pop().unwrap();
    firefox.open(&desk.path("m.html"), "#call=39.");
    firefox.shows("#clock", "call");
    firefox.press("ArrowRight");
    firefox.shows("#caption", "loses 2 HP to poison");
    firefox.shows("#log [data-kind=turn][aria-current]", "poison");
    firefox.click("#handles [data-id='3']");
    firefox.shows(".sheet-name", "scholar");
    firefox.shows("#tip", "scholar: 26/30 HP");
    firefox.click("#call-tabs :nth-child(4)");
    firefox.click(".enlarge");
    desk.run("replay extract m.jsonl --call 40 --out call").ok();
    assert_eq!(
        firefox.eval("document.querySelector('#reader[open] pre').textContent"),
        desk.read("call/state")
    );
    firefox.click("#reader .copy");
    firefox.shows("#reader .copy", "Copied");
    firefox.click("#reader form button");
    firefox.eval("document.querySelector('#log').scrollTop = 1e9");
    firefox.shows("#log li:last-child", &result["calls"].to_string());

    firefox.click("#play");
    firefox.until("document.querySelector('#scrubber').value > 42");
    firefox.click("#scrubber");
    firefox.until("Math.abs(document.querySelector('#scrubber').value - document.querySelector('#scrubber').max / 2) < 4");
    firefox.press("End");
    firefox.shows(
        "#verdict",
        &format!("{} wins", result["standings"][0]["name"].as_str().unwrap()),
    );
    assert_eq!(
        firefox.eval("document.documentElement.scrollHeight <= innerHeight"),
        true
    );

    desk.write("vast.map", vast_map());
    desk.run("tournament builtin:idle builtin:random --map vast.map --rounds 2 --games 2 --out t")
        .ok();
    firefox.open(&desk.path("t/site/viewer.html"), "#m=2&call=1");
    firefox.shows("#clock", "call");
    firefox.shows("#title", "Match 2");
    firefox.until("document.querySelector('#handles').children.length === 1 && document.querySelector('#minimap').checkVisibility()");
    firefox.click("#whole");
    firefox.until("document.querySelector('#handles').children.length === 2");
    firefox.press("1");
    firefox.until("document.querySelector('#handles').children.length === 1");
    let board = firefox.area("#board");
    firefox.drag(board.middle(), -300.0);
    firefox.until("document.querySelector('#handles').children.length === 0");
}

#[test]
fn a_site_is_sorted_and_filtered_and_leads_to_a_match() {
    let Some(mut firefox) = Browser::start_firefox() else {
        return;
    };
    let desk = Desk::new();
    desk.run("tournament builtin:warrior builtin:idle builtin:random --games 6 --rounds 2 --out t")
        .ok();
    firefox.visit(&format!(
        "file://{}",
        desk.path("t/site/index.html").display()
    ));
    firefox.eval("document.querySelector('#ranking th:nth-child(2) .sort').click()");
    firefox.shows("#ranking .bot", "idle");
    firefox.eval("document.querySelector('#ranking .bot').click()");
    firefox.shows("#by-map", "pit");
    firefox.eval("document.querySelector('#by-map [href$=pit]').click()");
    firefox.shows("#found", "2 matches");
    firefox.eval("document.querySelector('#matches .chip').click()");
    firefox.shows("#terms", "pit · classic");
}
