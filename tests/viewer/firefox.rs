//! The main flows in headless Firefox, driven through its Marionette protocol.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use wait_timeout::ChildExt;

use crate::common::{Desk, installed};
use crate::viewer::board::vast_map;
use crate::viewer::eventually;
use crate::viewer::rig::poisoning;

/// Marionette itself turns off updates and telemetry. With port 0, it writes the one that it got into the profile.
const PREFERENCES: &str =
    r#"user_pref("marionette.port", 0); user_pref("network.dns.disabled", true);"#;
const RIGHT: &str = "\u{e014}";
const END: &str = "\u{e010}";

struct Firefox {
    process: Child,
    stream: BufReader<TcpStream>,
    _profile: TempDir,
}

impl Firefox {
    /// `None` when the test is to be skipped. `FIREFOX` names the program, if it is not `firefox-esr`.
    fn start() -> Option<Firefox> {
        let program = std::env::var("FIREFOX").unwrap_or("firefox-esr".to_owned());
        installed(&program).then_some(())?;
        let profile = tempfile::tempdir().unwrap();
        std::fs::write(profile.path().join("user.js"), PREFERENCES).unwrap();
        let process = Command::new(program)
            .args(["--headless", "--marionette", "--no-remote", "--profile"])
            .arg(profile.path())
            .env("HOME", profile.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let stream = eventually(|| {
            let port = std::fs::read_to_string(profile.path().join("MarionetteActivePort"))
                .unwrap_or_default();
            TcpStream::connect(format!("127.0.0.1:{}", port.trim()))
                .map_err(|error| format!("Firefox does not listen: {error}"))
        });
        stream
            .set_read_timeout(Some(Duration::from_secs(120)))
            .unwrap();
        let mut firefox = Firefox {
            process,
            stream: BufReader::new(stream),
            _profile: profile,
        };
        assert_eq!(firefox.receive()["marionetteProtocol"], 3);
        firefox.ask("NewSession", json!({}));
        firefox.ask("SetWindowRect", json!({"width": 1366, "height": 800}));
        Some(firefox)
    }

    fn send(&mut self, command: &str, parameters: Value) -> std::io::Result<()> {
        let message = json!([0, 0, command, parameters]).to_string();
        self.stream
            .get_mut()
            .write_all(format!("{}:{message}", message.len()).as_bytes())
    }

    fn receive(&mut self) -> Value {
        let mut length = Vec::new();
        self.stream.read_until(b':', &mut length).unwrap();
        let length = String::from_utf8_lossy(&length)
            .trim_end_matches(':')
            .parse()
            .unwrap();
        serde_json::from_reader(self.stream.by_ref().take(length)).unwrap()
    }

    fn ask(&mut self, command: &str, parameters: Value) -> Value {
        self.send(&format!("WebDriver:{command}"), parameters.clone())
            .unwrap();
        let mut reply = self.receive();
        assert!(reply[2].is_null(), "{command} {parameters}: {reply}");
        reply[3]["value"].take()
    }

    /// In `expression`, `$` finds an element. An exception that the page has thrown fails the test.
    fn eval(&mut self, expression: &str) -> Value {
        let script = format!(
            "const $ = it => document.querySelector(it); return [window.thrown, {expression}]"
        );
        let mut reply = self.ask(
            "ExecuteScript",
            json!({"script": script, "args": [], "sandbox": null}),
        );
        assert_eq!(reply[0], Value::Null);
        // A script that leaves the page may get no answer.
        reply.get_mut(1).map(Value::take).unwrap_or_default()
    }

    #[track_caller]
    fn until(&mut self, condition: &str) {
        eventually(|| {
            (self.eval(condition) == true)
                .then_some(())
                .ok_or(condition.to_owned())
        });
    }

    #[track_caller]
    fn shows(&mut self, selector: &str, text: &str) {
        self.until(&format!(
            "$({selector:?})?.checkVisibility() && $({selector:?}).textContent.includes({text:?})"
        ));
    }

    fn open(&mut self, desk: &Desk, page: &str) {
        self.ask(
            "Navigate",
            json!({"url": format!("file://{}", desk.path(page).display())}),
        );
        self.shows("#clock", "call");
        self.eval("addEventListener('error', ({message}) => { window.thrown = message })");
    }

    fn press(&mut self, key: &str) {
        let strokes = ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        self.ask(
            "PerformActions",
            json!({"actions": [{"type": "key", "id": "keys", "actions": strokes}]}),
        );
    }

    /// Presses the mouse in the middle of an element, and lets go `across` pixels to the right.
    fn drag(&mut self, selector: &str, across: i32) {
        let element = self.eval(&format!("$({selector:?})"));
        let moves = json!([
            {"type": "pointerMove", "origin": element, "x": 0, "y": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "origin": "pointer", "x": across, "y": 0},
            {"type": "pointerUp", "button": 0},
        ]);
        self.ask(
            "PerformActions",
            json!({"actions": [{"type": "pointer", "id": "mouse", "actions": moves}]}),
        );
    }

    fn click(&mut self, selector: &str) {
        self.drag(selector, 0);
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        let asked = self.send("Marionette:Quit", json!({"flags": ["eForceQuit"]}));
        if asked.is_err()
            || !matches!(
                self.process.wait_timeout(Duration::from_secs(20)),
                Ok(Some(_))
            )
        {
            let _ = self.process.kill().and_then(|()| self.process.wait());
        }
    }
}

#[test]
fn a_match_is_stepped_played_inspected_zoomed_and_finished() {
    let Some(mut firefox) = Firefox::start() else {
        return;
    };
    let desk = Desk::new();
    let result = poisoning(&desk).pop().unwrap();
    firefox.open(&desk, "m.html#call=39.");
    firefox.press(RIGHT);
    firefox.shows("#caption", "loses 2 HP to poison");
    firefox.shows("#log .turn[aria-current]", "poison");
    firefox.click("#handles [data-id='3']");
    firefox.shows(".sheet .name", "scholar");
    firefox.shows("#tip", "scholar: 26/30 HP");
    firefox.click("#call-tabs :nth-child(4)");
    firefox.click(".enlarge");
    desk.run("replay extract m.jsonl --call 40 --out call").ok();
    assert_eq!(
        firefox.eval("$('#reader[open] pre').textContent"),
        desk.read("call/state")
    );
    firefox.click("#reader .copy");
    firefox.shows("#reader .copy", "Copied");
    firefox.click("#reader form button");
    firefox.eval("$('#log').scrollTop = 1e9");
    firefox.shows("#log li:last-child", &result["calls"].to_string());

    firefox.click("#play");
    firefox.until("$('#scrubber').value > 42");
    firefox.click("#scrubber");
    firefox.until("Math.abs($('#scrubber').value - $('#scrubber').max / 2) < 4");
    firefox.press(END);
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
    firefox.open(&desk, "t/site/viewer.html#m=2&call=1");
    firefox.shows("#title", "Match 2");
    firefox.until("$('#handles').children.length === 1 && $('#minimap').checkVisibility()");
    firefox.click("#whole");
    firefox.until("$('#handles').children.length === 2");
    firefox.press("1");
    firefox.until("$('#handles').children.length === 1");
    firefox.drag("#board", -300);
    firefox.until("$('#handles').children.length === 0");
}

#[test]
fn a_site_is_sorted_and_filtered_and_leads_to_a_match() {
    let Some(mut firefox) = Firefox::start() else {
        return;
    };
    let desk = Desk::new();
    desk.run("tournament builtin:warrior builtin:idle builtin:random --games 6 --rounds 2 --out t")
        .ok();
    firefox.ask(
        "Navigate",
        json!({"url": format!("file://{}", desk.path("t/site/index.html").display())}),
    );
    firefox.eval("$('#ranking th:nth-child(2) .sort').click()");
    firefox.shows("#ranking .bot", "idle");
    firefox.eval("$('#ranking .bot').click()");
    firefox.shows("#by-map", "pit");
    firefox.eval("$('#by-map [href$=pit]').click()");
    firefox.shows("#found", "2 matches");
    firefox.eval("$('#matches .chip').click()");
    firefox.shows("#terms", "pit · classic");
}
