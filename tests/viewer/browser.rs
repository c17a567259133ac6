//! Headless Chromium, driven through the DevTools protocol on a pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::installed;
use crate::viewer::eventually;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --remote-debugging-pipe --window-size=1300,900";

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    session: Value,
    sent: u64,
    /// The addresses that pages have asked for, but for `data:` ones.
    pub requests: Vec<String>,
    _profile: TempDir,
}

impl Browser {
    /// `None` when the test is to be skipped. `CHROMIUM` names the program, if it is not `chromium`.
    pub fn start() -> Option<Browser> {
        let program = std::env::var("CHROMIUM").unwrap_or("chromium".to_owned());
        installed(&program).then_some(())?;
        let profile = tempfile::tempdir().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // The protocol runs on descriptors 3 and 4.
        let mut process = Command::new("sh")
            .args([
                "-c",
                r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#,
                "sh",
                &program,
            ])
            .args(
                FLAGS
                    .split_whitespace()
                    .chain(is_root.then_some("--no-sandbox")),
            )
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, messages)) = (
            BufReader::new(process.stdout.take().unwrap()),
            mpsc::channel(),
        );
        std::thread::spawn(move || {
            output
                .split(0)
                .map_while(Result::ok)
                .try_for_each(|bytes| sender.send(serde_json::from_slice(&bytes).unwrap()))
        });
        let mut browser = Browser {
            process,
            messages,
            session: Value::Null,
            sent: 0,
            requests: Vec::new(),
            _profile: profile,
        };
        let target =
            browser.ask("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        browser.session = browser.ask(
            "Target.attachToTarget",
            json!({"targetId": target, "flatten": true}),
        )["sessionId"]
            .take();
        for domain in ["Network", "Runtime", "Log"] {
            browser.ask(&format!("{domain}.enable"), json!({}));
        }
        Some(browser)
    }

    /// Sends one command. An exception in the page, or a breach of its security policy, fails the test.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let mut message = json!({"id": self.sent, "method": method, "params": params});
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        self.process
            .stdin
            .as_ref()
            .unwrap()
            .write_all(format!("{message}\0").as_bytes())
            .unwrap();
        loop {
            let mut message = self
                .messages
                .recv_timeout(Duration::from_secs(120))
                .expect(method);
            let params = &message["params"];
            assert!(
                message["method"] != "Runtime.exceptionThrown"
                    && params["entry"]["source"] != "security",
                "{message}"
            );
            let url = params["request"]["url"]
                .as_str()
                .filter(|url| !url.starts_with("data:"));
            self.requests.extend(url.map(str::to_owned));
            if message["id"] == self.sent {
                return message["result"].take();
            }
        }
    }

    /// Loads `page` afresh, with `rest` after its name, and waits until it shows a match or says why it cannot.
    pub fn open(&mut self, page: &Path, rest: &str) {
        self.ask("Page.navigate", json!({"url": "about:blank"}));
        self.until("location.href === 'about:blank'");
        self.ask(
            "Page.navigate",
            json!({"url": format!("file://{}{rest}", page.display())}),
        );
        self.until(
            "!!document.querySelector('#clock b') || /cannot/.test(document.querySelector('#notice')?.textContent)",
        );
    }

    pub fn eval(&mut self, script: &str) -> Value {
        let mut reply = self.ask(
            "Runtime.evaluate",
            json!({"expression": script, "returnByValue": true, "awaitPromise": true}),
        );
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    #[track_caller]
    pub fn until(&mut self, condition: &str) {
        eventually(|| {
            (self.eval(condition) == true)
                .then_some(())
                .ok_or(condition.to_owned())
        });
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.eval(&format!("document.querySelector({selector:?}).textContent"))
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// With the mouse, `across` of the way from the element's left edge.
    pub fn click_at(&mut self, selector: &str, across: f64) {
        let place = self.eval(&format!(
            "{{ const it = document.querySelector({selector:?}); it.scrollIntoView({{block: 'nearest'}});
                const box = it.getBoundingClientRect(); [box.x + box.width * {across}, box.y + box.height / 2] }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": place[0], "y": place[1], "button": "left", "clickCount": 1});
            self.ask("Input.dispatchMouseEvent", event);
        }
    }

    pub fn click(&mut self, selector: &str) {
        self.click_at(selector, 0.5);
    }

    /// A key such as `End` or `Shift+ArrowRight`.
    pub fn press(&mut self, key: &str) {
        let (key, modifiers) = key.strip_prefix("Shift+").map_or((key, 0), |key| (key, 8));
        for kind in ["keyDown", "keyUp"] {
            self.ask(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "modifiers": modifiers}),
            );
        }
    }

    /// The number of the call that the page shows.
    pub fn call(&mut self) -> usize {
        self.text("#clock b:nth-of-type(2)").parse().unwrap()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium leaves, with all its helpers, when its pipe closes.
        drop(self.process.stdin.take());
        if !matches!(
            wait_timeout::ChildExt::wait_timeout(&mut self.process, Duration::from_secs(20)),
            Ok(Some(_))
        ) {
            let _ = self.process.kill().and_then(|()| self.process.wait());
        }
    }
}
