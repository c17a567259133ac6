//! What a newcomer to a live contest waits for its check and its first rated match: alone, and beside six bots that sleep
//! through most of their time limit.

use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::measure::{Bench, judge};
use crate::serve::{STARTER, Server};

const SLEEPERS: usize = 6;
const NEWCOMERS: usize = 5;
const HOUSE: &str = "--house builtin:warrior --house builtin:builder --house builtin:trader";

pub fn measure(bench: &Bench) {
    let server = Server::start(bench, "shared", SLEEPERS + 2 * NEWCOMERS, HOUSE);
    server.wait_for(
        &server.organiser,
        "/organiser.html",
        "All matches are played",
    );
    let alone = newcomers(bench, &server, SLEEPERS);

    let upload_sleepers = |version: u32| {
        for token in &server.tokens[..SLEEPERS] {
            server.ask(
                token,
                "POST /api/submissions?file=bot.sh",
                &format!("sleep 0.9; echo PASS # {version}"),
            );
        }
    };
    upload_sleepers(1);
    for token in &server.tokens[..SLEEPERS] {
        server.wait_for(token, "/api/submissions", "\"playing\"");
    }
    // Their first versions are now playing matches, while their second ones are being checked.
    upload_sleepers(2);
    sleep(Duration::from_secs(3));
    let beside = newcomers(bench, &server, SLEEPERS + NEWCOMERS);

    for (what, alone, beside) in [
        ("check", alone[0], beside[0]),
        ("first rated match", alone[1], beside[1]),
    ] {
        println!(
            "from an upload to its {what}: {alone:.2} s alone, {beside:.2} s beside {SLEEPERS} sleeping bots"
        );
        judge(
            "the second against the first",
            beside / alone,
            "at most 4",
            beside / alone <= 4.0,
        );
    }
}

/// The median seconds to the end of the check and to the first rated match, of entrants from `first` on. Each is removed
/// before the next comes.
fn newcomers(bench: &Bench, server: &Server, first: usize) -> [f64; 2] {
    let mut checks = Vec::new();
    let mut matches = Vec::new();
    for entrant in first..first + NEWCOMERS {
        let token = &server.tokens[entrant];
        let began = Instant::now();
        server.ask(token, "POST /api/submissions?file=bot.py", STARTER);
        server.wait_for(token, "/api/submissions", "\"playing\"");
        checks.push(began.elapsed().as_secs_f64());
        server.wait_for(token, "/me.html", "Place in the ladder");
        matches.push(began.elapsed().as_secs_f64());
        let removed = bench
            .command(&format!(
                "contest remove shared entrant{entrant} --why measured"
            ))
            .output();
        assert!(removed.expect("the command").status.success());
    }
    [checks, matches].map(|mut seconds| {
        *seconds
            .select_nth_unstable_by(NEWCOMERS / 2, f64::total_cmp)
            .1
    })
}
