//! What the tests of the page share: finding calls in a replay, and measuring and touching the page.

use std::fs::File;

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::common::{Desk, shipped};
use crate::viewer::browser::Browser;

pub fn has_event(record: &Value, kind: &str) -> bool {
    record["events"]
        .as_array()
        .is_some_and(|events| events.iter().any(|event| event["type"] == kind))
}

/// The number of the first call that has an event of this kind.
pub fn first_call_with(records: &[Value], kind: &str) -> usize {
    records
        .iter()
        .position(|record| record["type"] == "call" && has_event(record, kind))
        .unwrap()
}

/// Plays `match` with `arguments`, and opens its page. Also gives the records of its replay, by the numbers of the calls.
pub fn watch(arguments: &str) -> Option<(Browser, Desk, Vec<Value>)> {
    watch_at(Desk::new(), arguments)
}

/// Does what [`watch`] does, with the files that are on `desk`.
pub fn watch_at(desk: Desk, arguments: &str) -> Option<(Browser, Desk, Vec<Value>)> {
    let mut browser = Browser::start()?;
    desk.run(&format!("match {arguments} --replay m.jsonl --html m.html"))
        .ok();
    browser.open(&desk.path("m.html"), "");
    let records = desk.records("m.jsonl");
    Some((browser, desk, records))
}

/// Writes `m.jsonl` and `m.html` of a stored `loot` match, which no change to the built-in bots can alter. The scholar's
/// turn begins at call 40: it heals from 27 HP to 28, and loses 2 to poison.
pub fn poisoning(desk: &Desk) -> Vec<Value> {
    let stored = File::open(shipped(
        "tests/golden/engine1-loot-bazaar-06803a3d.jsonl.gz",
    ))
    .unwrap();
    desk.write(
        "m.jsonl",
        std::io::read_to_string(GzDecoder::new(stored)).unwrap(),
    );
    desk.run("replay html m.jsonl --out m.html").ok();
    desk.records("m.jsonl")
}

/// Opens the page of the match of [`poisoning`], and gives what [`watch`] gives.
pub fn watch_poisoning() -> Option<(Browser, Desk, Vec<Value>)> {
    let mut browser = Browser::start()?;
    let desk = Desk::new();
    let records = poisoning(&desk);
    browser.open(&desk.path("m.html"), "");
    Some((browser, desk, records))
}

/// A rectangle of the window, in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn middle(self) -> [f64; 2] {
        [self.x + self.width / 2.0, self.y + self.height / 2.0]
    }

    /// Whether `other` lies inside this area, to within a pixel.
    pub fn holds(self, other: Area) -> bool {
        let right = self.x + self.width + 1.0;
        let bottom = self.y + self.height + 1.0;
        other.x + 1.0 >= self.x
            && other.y + 1.0 >= self.y
            && other.x + other.width <= right
            && other.y + other.height <= bottom
    }

    pub fn overlaps(self, other: Area) -> bool {
        let [x, y] = self.middle();
        let [other_x, other_y] = other.middle();
        2.0 * (x - other_x).abs() < self.width + other.width - 1.0
            && 2.0 * (y - other_y).abs() < self.height + other.height - 1.0
    }
}

impl Browser {
    /// Goes to call `n` by the address, and waits for the log. It comes from the call after, which is not animated.
    pub fn go(&mut self, n: usize) {
        for n in [n + 1, n] {
            self.eval(&format!(
                "new Promise(done => {{
                    history.replaceState(null, '', '#');
                    addEventListener('hashchange', done, {{once: true}});
                    location.hash = 'call={n}';
                }}).then(() => 0)"
            ));
        }
        self.until(&format!(
            "!log.clientHeight || !!document.querySelector('#log [aria-current] [data-call=\"{n}\"]')"
        ));
    }

    /// Waits for the page to be drawn twice.
    pub fn settle(&mut self) {
        self.eval("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.ask("Emulation.setDeviceMetricsOverride", screen);
        self.settle();
    }

    /// The area of each element that `selector` finds.
    pub fn areas(&mut self, selector: &str) -> Vec<Area> {
        let script = format!(
            "[...document.querySelectorAll({selector:?})].map(it => it.getBoundingClientRect().toJSON())"
        );
        serde_json::from_value(self.eval(&script)).unwrap()
    }

    pub fn area(&mut self, selector: &str) -> Area {
        *self.areas(selector).first().expect(selector)
    }

    /// Where a creature is on the board, if it is in view.
    pub fn creature(&mut self, id: impl std::fmt::Display) -> Option<Area> {
        self.areas(&format!("#handles [data-id='{id}']")).pop()
    }

    pub fn is_shown(&mut self, selector: &str) -> bool {
        self.eval(&format!(
            "!!document.querySelector({selector:?})?.checkVisibility()"
        )) == true
    }

    /// Waits until an element is visible and has `text` in it.
    #[track_caller]
    pub fn shows(&mut self, selector: &str, text: &str) {
        self.until(&format!(
            "{{ const element = document.querySelector({selector:?});
                element?.checkVisibility() && element.textContent.includes({text:?}) }}"
        ));
    }

    /// The red, green and blue of the board at a place in the window.
    pub fn pixel(&mut self, [x, y]: [f64; 2]) -> Value {
        let Area {
            x: left, y: top, ..
        } = self.area("#board");
        self.eval(&format!(
            "[...board.getContext('2d').getImageData({}, {}, 1, 1).data]",
            x - left,
            y - top
        ))
    }

    /// Each text that the board has when it is next drawn, and where.
    pub fn writing(&mut self) -> Vec<(String, Area)> {
        let found = self.eval(
            "{ const pen = board.getContext('2d'), {left, top} = board.getBoundingClientRect(), found = [];
               pen.clearRect = () => { found.length = 0 };
               pen.fillText = (text, x, y) => {
                   const at = pen.getTransform().transformPoint({x, y}), {width} = pen.measureText(text);
                   const height = parseFloat(/[\\d.]+px/.exec(pen.font));
                   found.push([text, {x: left + at.x - width / 2, y: top + at.y - height / 2, width, height}]);
               };
               highlights.click(); highlights.click();
               delete pen.fillText; delete pen.clearRect;
               found }",
        );
        serde_json::from_value(found).unwrap()
    }
}
