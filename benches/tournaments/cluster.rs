//! Two one-job workers against a local `--jobs 2`, and what the coordinator spends on each match.

use std::fs::{self, File};
use std::process::{Child, Command};
use std::time::Duration;

use crate::measure::{Bench, judge};

/// A process that is killed when dropped.
struct Background(Child);

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Starts `command`, and gives its log as soon as that says `ready`.
fn start(bench: &Bench, command: &mut Command, name: &str, ready: &str) -> (Background, String) {
    let log = File::create(bench.path(name)).expect("a log");
    let mut process = Background(
        command
            .stderr(log)
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {name}: {error}")),
    );
    loop {
        let log = fs::read_to_string(bench.path(name)).expect("a log");
        if log.contains(ready) {
            return (process, log);
        }
        assert!(matches!(process.0.try_wait(), Ok(None)), "{log}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn compare(bench: &Bench) {
    let mut server = Command::new("nats-server");
    server
        .args(["-js", "-a", "127.0.0.1", "-p", "-1", "-sd"])
        .arg(bench.path("store"));
    let (_server, log) = start(bench, &mut server, "nats-server", "Server is ready");
    let address = log
        .split("connections on ")
        .nth(1)
        .and_then(|rest| rest.lines().next())
        .expect("an address");
    let worker = |name| {
        start(
            bench,
            &mut bench.command(&format!("worker --jobs 1 --nats {address}")),
            name,
            "waiting",
        )
    };
    let _workers = ["north", "south"].map(worker);
    let league = bench.shell_league();
    let [local, spread] = bench.best_rates(&[
        format!("{league} --jobs 2"),
        format!("{league} --nats {address}"),
    ]);
    println!(
        "shell bots: {local:.1} matches a second with --jobs 2, {spread:.1} on two one-job workers"
    );
    let ratio = local / spread;
    judge(
        "time on the workers against here",
        ratio,
        "at most 1.15",
        ratio <= 1.15,
    );
    let run = bench.tournament(&format!("{} --games 100 --nats {address}", crate::BUILT_IN));
    println!(
        "the coordinator's CPU time for a full-length built-in match: {:.2} ms",
        1e3 * run.cpu_seconds / run.matches as f64
    );
}
