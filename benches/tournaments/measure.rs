//! Runs the binary, and reads what it cost from `/proc`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub struct Bench {
    folder: TempDir,
    binary: PathBuf,
}

/// One tournament in a new folder, from its start to its reports.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub matches: u64,
    pub seconds: f64,
    /// Its own CPU time, without that of the bots.
    #[cfg(feature = "cluster")]
    pub cpu_seconds: f64,
    pub megabytes: f64,
}

impl Bench {
    pub fn new() -> Bench {
        Bench::of(env!("CARGO_BIN_EXE_scriptbot").into())
    }

    pub fn of(binary: PathBuf) -> Bench {
        Bench {
            folder: tempfile::tempdir().expect("a temporary folder"),
            binary,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a folder"))
            .and_then(|()| fs::write(path, text))
            .expect("a file");
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command
            .args(arguments.split_whitespace())
            .current_dir(self.path(""))
            .stdin(Stdio::null());
        command.env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    /// The arguments of a league of five shell bots that wander about in the sandbox.
    pub fn shell_league(&self) -> String {
        let walker = "set -- N E S W\nshift $((SCRIPTBOT_SEED % 4))\necho MOVE $1 9\n";
        for bot in 1..=5 {
            self.write(&format!("bots/walker{bot}.sh"), walker);
        }
        "bots --games 24 --rounds 8".to_owned()
    }

    /// The matches a second of two tournaments, run in turn five times. Other work on the machine can only slow a run
    /// down, so each keeps its best.
    pub fn best_rates(&self, tournaments: &[String; 2]) -> [f64; 2] {
        let mut best = [0.0, 0.0];
        for index in [0, 1].repeat(5) {
            let run = self.tournament(&tournaments[index]);
            best[index] = f64::max(best[index], run.matches as f64 / run.seconds);
        }
        best
    }

    pub fn tournament(&self, arguments: &str) -> Run {
        // The folders stay until the end: removing one keeps the disk busy into the next run.
        self.tournament_in(
            arguments,
            &tempfile::tempdir_in(self.path(""))
                .expect("a folder")
                .keep(),
        )
    }

    /// A tournament up to its first replay.
    pub fn start_of(&self, arguments: &str) -> Run {
        let started = Instant::now();
        let mut command = self.command(&format!("tournament {arguments} --seed 1 --out start"));
        let mut child = command.stderr(Stdio::null()).spawn().expect("scriptbot");
        while !self.path("start/replays/0/1.jsonl.gz").exists() {
            assert!(
                child.try_wait().expect("a status").is_none(),
                "the tournament has ended"
            );
            std::thread::sleep(Duration::from_millis(2));
        }
        let mut run = Run {
            seconds: started.elapsed().as_secs_f64(),
            ..Run::default()
        };
        run.sample(child.id());
        child.kill().and_then(|()| child.wait()).expect("an end");
        run
    }

    pub fn tournament_in(&self, arguments: &str, out: &Path) -> Run {
        let mut command = self.command(&format!("tournament {arguments} --seed 1 --json"));
        let log = |name| File::create(self.path(name)).expect("a log");
        let started = Instant::now();
        let mut child = command
            .arg("--out")
            .arg(out)
            .stdout(log("json"))
            .stderr(log("log"))
            .spawn()
            .expect("scriptbot");
        let mut run = Run::default();
        loop {
            run.sample(child.id());
            if let Some(status) = child.try_wait().expect("a status") {
                assert!(
                    status.success(),
                    "{}",
                    fs::read_to_string(self.path("log")).unwrap_or_default()
                );
                break;
            }
            std::thread::sleep(Duration::from_millis(3));
        }
        run.seconds = started.elapsed().as_secs_f64();
        let report: serde_json::Value =
            serde_json::from_slice(&fs::read(self.path("json")).expect("JSON")).expect("JSON");
        Run {
            matches: report["played"].as_u64().expect("a number of matches"),
            ..run
        }
    }
}

impl Run {
    pub fn sample(&mut self, pid: u32) {
        let read =
            |file: &str| fs::read_to_string(format!("/proc/{pid}/{file}")).unwrap_or_default();
        let peak = read("status")
            .split("VmHWM:")
            .nth(1)
            .and_then(|rest| rest.split_whitespace().next()?.parse().ok());
        self.megabytes = peak.map_or(self.megabytes, |kibibytes: f64| kibibytes * 1024.0 / 1e6);
        #[cfg(feature = "cluster")]
        {
            // User and system time, in hundredths of a second.
            let ticks: f64 = read("stat")
                .split(' ')
                .skip(13)
                .take(2)
                .filter_map(|ticks| ticks.parse::<f64>().ok())
                .sum();
            self.cpu_seconds = self.cpu_seconds.max(ticks / 100.0);
        }
    }
}

pub fn judge(what: &str, figure: f64, target: &str, met: bool) {
    println!(
        "  {what}: {figure:.2} (target: {target}; {})",
        if met { "met" } else { "MISSED" }
    );
}
