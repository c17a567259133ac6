//! The addresses that open a match.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::common::Desk;
use crate::viewer::browser::Browser;

use crate::viewer::rig::{first_call_with, watch, watch_at};

/// Serves `site` as npm's `serve` does: `/page.html?query` is redirected to `/page`. Gives its address.
fn redirecting_host(site: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let site = site.clone();
            std::thread::spawn(move || answer(stream, &site));
        }
    });
    address
}

/// Answers one request to [`redirecting_host`]. Gives `None` if the browser hangs up first.
fn answer(mut stream: TcpStream, site: &Path) -> Option<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head.first()?.split([' ', '?']).nth(1)?;

    let file = site.join(&path[1..]);
    let read = |file: &Path| std::fs::read(file).unwrap_or_default();
    let (status, body) = match path.rsplit_once('.') {
        Some((bare, "html")) => (format!("301 Moved\r\nlocation: {bare}"), Vec::new()),
        Some((_, "js")) => (
            "200 OK\r\ncontent-type: text/javascript".to_owned(),
            read(&file),
        ),
        _ => (
            "200 OK\r\ncontent-type: text/html".to_owned(),
            read(&file.with_extension("html")),
        ),
    };
    let length = body.len();
    let head =
        format!("HTTP/1.1 {status}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n");
    stream.write_all(head.as_bytes()).ok()?;
    stream.write_all(&body).ok()
}

#[test]
fn a_match_opens_on_a_host_that_redirects_and_its_links_keep_naming_it() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let desk = Desk::new();
    desk.run("tournament builtin:warrior builtin:scholar --games 2 --seed 1 --out t")
        .ok();
    let host = redirecting_host(desk.path("t/site"));
    browser.visit(&format!("{host}/viewer.html#m=2&call=3"));
    browser.until("document.querySelector('#title')?.textContent === 'Match 2'");
    assert_eq!(
        (browser.eval("location.pathname"), browser.call()),
        (json!("/viewer"), 3)
    );
    assert_eq!(
        browser.eval("document.querySelector('#call-head a').hash"),
        "#m=2&call=3"
    );
    browser.press("ArrowRight");
    browser.until("location.hash === '#m=2&call=4'");

    browser.eval("location.hash = 'm=1&call=2'");
    browser.until("document.title.includes('Match 1:')");
    assert_eq!(browser.call(), 2);
}

#[test]
fn a_link_opens_at_a_seats_first_fault_and_may_end_in_a_full_stop() {
    let desk = Desk::new();
    desk.write(
        "late.sh",
        "echo . >> data; [ $(wc -l < data) -ge 3 ] && echo DANCE || echo PASS",
    );
    let arguments = "builtin:idle late.sh --rounds 4 --time-limit 9s";
    let Some((mut browser, desk, records)) = watch_at(desk, arguments) else {
        return;
    };
    let first = records
        .iter()
        .position(|record| record["fault"].is_string())
        .unwrap();
    for (address, call) in [
        ("#fault=1", first),
        ("#fault=0", 0),
        ("#fault=7", 0),
        ("#call=5.", 5),
        ("#call=5),", 5),
        ("#call=x", 0),
    ] {
        browser.open(&desk.path("m.html"), address);
        assert_eq!(browser.call(), call, "{address}");
    }
    browser.resize(390, 720);
    browser.open(&desk.path("m.html"), "#fault=1");
    assert!(browser.is_shown("#call-body") && browser.text("#call-body").contains("DANCE"));
}

#[test]
fn without_spoilers_nothing_tells_of_what_has_not_been_watched() {
    let Some((mut browser, desk, records)) = watch("--seed 7") else {
        return;
    };
    let death = first_call_with(&records, "death");
    let last = records.len() - 2;
    browser.open(&desk.path("m.html"), "#call=10&spoilers=0");
    assert!(!browser.text("#clock").contains(" of "));
    assert_ne!(browser.eval("+scrubber.max"), last);
    assert_eq!(
        browser.eval("document.querySelector('#log li:last-child a').dataset.call"),
        "10"
    );
    let colours_ahead = "new Set(new Uint32Array(chart.getContext('2d')
        .getImageData(chart.width / 4, 0, chart.width / 2, chart.height - 16).data.buffer)).size";
    assert_eq!(browser.eval(colours_ahead), 1);
    browser.click("#log-tabs :last-child");
    assert!(browser.is_shown(".log-empty"));

    browser.click("#first");
    browser.press("n");
    browser.until(&format!(
        "location.hash === '#call={death}&spoilers=0' && !!document.querySelector('#log a')"
    ));
    browser.click("#spoilers");
    assert!(browser.text("#clock").ends_with(&format!(" of {last}")));
    assert!(browser.eval(colours_ahead).as_u64() > Some(1));
    browser.until(&format!("location.hash === '#call={death}'"));
}
