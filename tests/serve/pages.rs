//! A whole contest in a real browser. With `SCRIPTBOT_SHOTS=DIR`, a picture of each page is left there.

use base64::Engine;
use serde_json::json;

use crate::common::Desk;
use crate::serve::rig::*;
use crate::viewer::browser::Browser;

struct Visitor {
    browser: Browser,
    width: u32,
}

impl Visitor {
    fn go(&mut self, address: &str, text: &str) {
        self.browser.ask("Page.navigate", json!({ "url": address }));
        self.sees(text);
    }

    #[track_caller]
    fn sees(&mut self, text: &str) {
        self.browser.until(&format!(
            "document.readyState === 'complete' && document.body.innerText.includes({text:?})"
        ));
    }

    fn fill(&mut self, selector: &str, value: &str) {
        self.browser.eval(&format!(
            "document.querySelector({selector:?}).value = {value:?}"
        ));
    }

    fn click(&mut self, selector: &str, text: &str) {
        self.browser.click(selector);
        self.sees(text);
    }

    /// The page must fit the screen's width.
    fn look(&mut self, name: &str) {
        assert!(
            self.browser
                .eval("document.documentElement.scrollWidth")
                .as_u64()
                <= Some(self.width.into()),
            "{name}"
        );
        if let Some(folder) = std::env::var_os("SCRIPTBOT_SHOTS") {
            let shot = self.browser.ask(
                "Page.captureScreenshot",
                json!({ "captureBeyondViewport": true }),
            );
            let png = base64::engine::general_purpose::STANDARD
                .decode(shot["data"].as_str().unwrap())
                .unwrap();
            std::fs::write(
                std::path::Path::new(&folder).join(format!("{name}-{}.png", self.width)),
                png,
            )
            .unwrap();
        }
    }
}

fn whole_contest(width: u32, prefix: &str) {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let screen = json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
    browser.ask("Emulation.setDeviceMetricsOverride", screen);
    let mut visitor = Visitor { browser, width };
    let desk = Desk::new();
    desk.write("page.md", "## Prizes\n\nThe winner gets a **cake**.");
    let house = format!(
        "--house builtin:warrior --house builtin:trader --house builtin:random --url http://contest.test{prefix}/"
    );
    let served = Served::start(
        &desk,
        "page = 'page.md'\ndeadline = '2999-03-01T18:00Z'",
        &house,
    );
    let home = format!("http://{}{prefix}/", served.address);
    let as_organiser = format!("{home}login#{}", served.organiser);
    visitor.go(&home, "cake");
    visitor.look("task");
    visitor.click("[href='manual-rules.html']", "forfeits");
    visitor.look("manual");
    visitor.click(".top [href='me.html']", "Sign in");
    visitor.look("login");

    visitor.go(&as_organiser, "The queue");
    visitor.fill("#invite textarea", "Ada\nTeam Red");
    visitor.click("#invite button", "New links");
    visitor.look("invited");
    let link = visitor.browser.text("#invited pre");
    visitor.go(
        &format!("{home}login#{}", link.split('#').nth(1).unwrap()),
        "None yet",
    );
    visitor.browser.click("#upload summary");
    visitor.fill("[name=file]", "bot.sh");
    visitor.fill("[name=source]", "echo thinking >&2\necho WALK E");
    visitor.click("#upload details button", "failed");
    visitor.look("failure");
    let mended = desk.write("mended.sh", "echo thinking >&2\necho MOVE E 1");
    let root = visitor.browser.ask("DOM.getDocument", json!({}))["root"]["nodeId"].take();
    let input = visitor.browser.ask(
        "DOM.querySelector",
        json!({ "nodeId": root, "selector": "[name=chosen]" }),
    );
    visitor.browser.ask(
        "DOM.setFileInputFiles",
        json!({ "nodeId": input["nodeId"], "files": [mended] }),
    );
    visitor.click("#upload button", "See its matches");
    visitor.click("#practice button", "▶ 1");
    visitor.look("entrant");
    visitor.browser.click("#duels a");
    visitor
        .browser
        .until("!!document.querySelector('#clock b')");
    visitor.click("#back", "Versions");
    visitor.click(".top [href='index.html']", "4 bots");
    visitor.look("standings");
    visitor.click(".top [href='history.html']", "Ratings over time");
    visitor.look("history");
    visitor.click(".top [href='matches-1.html']", "Finishing order");
    visitor.look("matches");
    visitor.browser.click(".matches .chip");
    visitor
        .browser
        .until("!!document.querySelector('#clock b')");
    visitor.look("viewer");

    visitor.go(&as_organiser, "version 2");
    visitor.fill("#rule [name=subject]", "random");
    visitor.fill("#rule [name=why]", "It only flails.");
    visitor.click("#rule button", "random is disqualified");
    visitor.look("organiser");
    visitor.browser.click("#close input");
    visitor.click("#close button", "See the final");
    visitor.click("#banner a", "Its seal is");
    visitor.look("final");
    assert_eq!(
        visitor
            .browser
            .eval("document.querySelector('.standings tbody').rows.length"),
        3
    );
    visitor.sees("random is disqualified");
    assert!(
        visitor
            .browser
            .requests
            .iter()
            .all(|address| address.starts_with(&home)),
        "{:?}",
        visitor.browser.requests
    );
}

#[test]
fn on_a_wide_screen() {
    whole_contest(1280, "");
}

#[test]
fn on_a_phone_and_under_a_prefix() {
    whole_contest(375, "/cup");
}
