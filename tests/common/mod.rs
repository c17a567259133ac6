//! Drives the binary as its users do.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_scriptbot");

/// A file or folder of the repository.
pub fn shipped(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Whether `program` is installed. Without it a test is skipped, saying so, unless `CI=true`, where it fails.
pub fn installed(program: &str) -> bool {
    // A version manager's shim ends with 127 when it has no such program.
    let asked = Command::new(program)
        .arg("--version")
        .stdin(Stdio::null())
        .output();
    let found = asked.is_ok_and(|output| output.status.code() != Some(127));
    found || skip(&format!("{program} is not installed"))
}

/// Says that a test is skipped and returns false, or fails it under `CI=true`.
pub fn skip(reason: &str) -> bool {
    assert!(
        std::env::var("CI").as_deref() != Ok("true"),
        "{reason}, and CI skips no test"
    );
    // The test harness hides what `eprintln!` writes in a test that passes.
    let _ = std::io::Write::write_all(
        &mut std::io::stderr(),
        format!("skipped: {reason}\n").as_bytes(),
    );
    false
}

/// An empty folder to work in, removed when dropped.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The records of an uncompressed replay.
    pub fn records(&self, name: &str) -> Vec<Value> {
        self.read(name)
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// The binary, about to run in this folder, with a build cache that all tests share. `SCRIPTBOT_BINARY`
    /// names another build to test.
    pub fn command(&self) -> Command {
        let mut command =
            Command::new(std::env::var_os("SCRIPTBOT_BINARY").unwrap_or(BINARY.into()));
        command
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .env_remove("CLICOLOR_FORCE");
        command.env(
            "XDG_CACHE_HOME",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        );
        command
    }

    /// Runs the binary with the space-separated `arguments`.
    pub fn run(&self, arguments: &str) -> Run {
        self.run_with(&arguments.split_whitespace().collect::<Vec<_>>())
    }

    pub fn run_with(&self, arguments: &[&str]) -> Run {
        Run::from(self.command().args(seeded(arguments)).output().unwrap())
    }

    /// [`Desk::run`] for the tests of a seed that is drawn, or kept in a folder. They have to pass with any seed.
    pub fn run_unseeded(&self, arguments: &str) -> Run {
        Run::from(
            self.command()
                .args(arguments.split_whitespace())
                .output()
                .unwrap(),
        )
    }
}

/// `arguments`, with a seed if the command would draw one, so that no test passes by luck.
pub fn seeded<'a>(arguments: &[&'a str]) -> Vec<&'a str> {
    let draws = matches!(
        arguments,
        ["match" | "tournament" | "compare" | "balance" | "tune", ..]
            | ["map", "gen", ..]
            | ["loot", "roll", ..]
    );
    let is_open = draws
        && !arguments
            .iter()
            .any(|argument| argument.starts_with("--seed"));
    arguments
        .iter()
        .copied()
        .chain(is_open.then_some("--seed=1"))
        .collect()
}

/// What a finished command left.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> Run {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Run {
        assert_eq!(
            self.status,
            Some(status),
            "\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Run {
        assert!(
            self.stdout.contains(text),
            "`{text}` is not in:\n{}",
            self.stdout
        );
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Run {
        assert!(
            self.stderr.contains(text),
            "`{text}` is not in:\n{}",
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok().stdout).unwrap()
    }
}

/// The first thing that `look` finds. Its error says what it saw instead, should that go on for a minute.
#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Result<T, String>) -> T {
    let start = std::time::Instant::now();
    loop {
        match look() {
            Ok(found) => return found,
            Err(seen) => assert!(start.elapsed().as_secs() < 60, "{seen}"),
        }
        std::thread::sleep(std::time::Duration::from_millis(30));
    }
}
