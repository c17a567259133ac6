//! A mock bot in a match against an idle one, under each kind of sandbox and as each kind of user.

// On other systems the tests of Linux's sandbox, which use the rest, are left out.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

use std::ffi::OsString;
use std::fs;
use std::ops::Deref;
use std::os::unix::fs::{PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;

#[cfg(target_os = "linux")]
use crate::bots::old_kernel;
use crate::common::{BINARY, Desk, Run, installed, skip};

const NOBODY: u32 = 65534;
/// A map on which the two players cannot reach each other with one command.
const MAP: &str = "#########\n#1 #   2#\n#       #\n#########\n";

/// A kind of sandbox.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SandboxKind {
    Off,
    Namespaces,
    /// What `require` gives when user namespaces are refused.
    Landlock,
}

/// How the referee is run: under which sandbox, and as which user.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    pub walls: SandboxKind,
    /// Whether root runs the referee as an ordinary user.
    pub demoted: bool,
    /// The version that Landlock reports, if not the kernel's own.
    pub landlock: Option<u8>,
}

/// No sandbox, and the user who runs the tests.
pub const OFF: Setting = Setting {
    walls: SandboxKind::Off,
    demoted: false,
    landlock: None,
};

/// Every sandbox that this machine has, as root and as an ordinary user. With `SCRIPTBOT_LANDLOCK=4`, only Landlock, as
/// that version.
pub fn sandboxes() -> Vec<Setting> {
    static FOUND: LazyLock<Vec<Setting>> = LazyLock::new(find_sandboxes);
    FOUND.clone()
}

fn find_sandboxes() -> Vec<Setting> {
    let report = Desk::new().run("doctor --json").json();
    let is_root =
        rustix::process::geteuid().is_root() || skip("only root can test the sandbox as root");
    let landlock = std::env::var("SCRIPTBOT_LANDLOCK")
        .ok()
        .map(|version| version.parse().unwrap());

    let mut settings = Vec::new();
    for (at, walls) in [SandboxKind::Namespaces, SandboxKind::Landlock]
        .into_iter()
        .enumerate()
    {
        let obstacle = &report["sandboxes"][at]["obstacle"];
        let works = obstacle.is_null() || skip(&obstacle.to_string());
        if !works || (landlock.is_some() && walls != SandboxKind::Landlock) {
            continue;
        }
        let setting = Setting {
            walls,
            demoted: false,
            landlock,
        };
        settings.push(setting);
        if is_root {
            settings.push(Setting {
                demoted: true,
                ..setting
            });
        }
    }
    settings
}

/// `settings` if `program` is installed, and otherwise none.
pub fn if_installed(program: &str, settings: Vec<Setting>) -> Vec<Setting> {
    if settings.is_empty() || installed(program) {
        settings
    } else {
        Vec::new()
    }
}

/// Those of `settings` in which the referee runs as the user who runs the tests.
pub fn as_this_user(mut settings: Vec<Setting>) -> Vec<Setting> {
    settings.retain(|setting| !setting.demoted);
    settings
}

/// No sandbox, and every sandbox.
pub fn everywhere() -> Vec<Setting> {
    [vec![OFF], sandboxes()].concat()
}

/// No sandbox, and the best one.
pub fn off_and_on() -> Vec<Setting> {
    everywhere().into_iter().take(2).collect()
}

/// A temporary folder with a map, in which the referee runs under one [`Setting`].
pub struct Stage {
    desk: Desk,
    pub setting: Setting,
    /// Folders that are searched for programs before the usual ones.
    pub path: Vec<PathBuf>,
}

impl Deref for Stage {
    type Target = Desk;

    fn deref(&self) -> &Desk {
        &self.desk
    }
}

impl Stage {
    pub fn new(setting: Setting) -> Stage {
        // Shown only if the test fails.
        println!("under {setting:?}");
        let desk = Desk::new();
        desk.write("arena.map", MAP);
        fs::create_dir(desk.path("tmp")).unwrap();
        if setting.demoted {
            // The build folder may be closed to other users. `cp` holds no handle that our other children could inherit.
            assert!(copy_binary(&desk, "-l") || copy_binary(&desk, "-p"));
        }
        Stage {
            desk,
            setting,
            path: Vec::new(),
        }
    }

    /// A stage with one bot, which is the lone `file`.
    pub fn with(setting: Setting, file: &str, source: &str) -> Stage {
        let stage = Stage::new(setting);
        stage.write(file, source);
        stage
    }

    /// Writes a file that is executable.
    pub fn write_program(&self, name: &str, source: &str) -> PathBuf {
        let path = self.write(name, source);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    /// Starts the binary with `arguments`, and the flag for this setting's sandbox.
    pub fn spawn(&self, arguments: &[&str]) -> Child {
        let mut command = self.command();
        let mut path = self.path.clone();
        if self.setting.demoted {
            hand_over(&self.desk.path(""));
            command = Command::new(self.desk.path("scriptbot"));
            command
                .uid(NOBODY)
                .gid(NOBODY)
                .current_dir(self.desk.path(""))
                .env_clear()
                .env("HOME", self.desk.path(""));
            path.extend(["/usr/bin", "/bin"].map(PathBuf::from));
        } else {
            path.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
        }
        let path: OsString = std::env::join_paths(path).unwrap();
        let mode = if self.setting.walls == SandboxKind::Off {
            "off"
        } else {
            "require"
        };
        command
            .args(arguments)
            .args(["--sandbox", mode])
            .env("PATH", path)
            .env("TMPDIR", self.desk.path("tmp"));
        command
            .env("ORGANISERS_SECRET", "hunter2")
            .process_group(0)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if self.setting.walls == SandboxKind::Landlock {
            refusing(&[], self.setting.landlock, &mut command)
        } else {
            command.spawn().unwrap()
        }
    }

    /// Starts a match of `bots` that writes `replay.jsonl`. Unless `flags` say otherwise it has one round, and a time
    /// limit that no busy machine reaches.
    pub fn start(&self, bots: &[&str], flags: &str) -> Child {
        let mut arguments = [&["match"], bots, &["--replay", "replay.jsonl"]].concat();
        arguments.extend(flags.split_whitespace());
        for (flag, usual) in [
            ("--map", "arena.map"),
            ("--rounds", "1"),
            ("--seed", "1"),
            ("--time-limit", "10s"),
        ] {
            if !flags.contains(flag) {
                arguments.extend([flag, usual]);
            }
        }
        self.spawn(&arguments)
    }

    /// Plays `bot` against an idle bot, however that ends.
    pub fn try_play(&self, bot: &str, flags: &str) -> Run {
        finish(self.start(&[bot, "builtin:idle"], flags))
    }

    /// The calls of `bot` in a match that ends well, under the right sandbox, and leaves no working copy.
    #[track_caller]
    pub fn play(&self, bot: &str, flags: &str) -> Vec<Call> {
        self.try_play(bot, flags).ok();
        let name = format!("{:?}", self.setting.walls).to_lowercase();
        assert!(
            self.records("replay.jsonl")[0]
                .to_string()
                .contains(&format!("\"sandbox\":\"{name}\""))
        );
        assert_eq!(self.working_copies(), 0);
        self.calls(1)
    }

    /// The calls of player `id` in the last match.
    pub fn calls(&self, id: u64) -> Vec<Call> {
        let records = self.records("replay.jsonl").into_iter();
        records
            .filter(|record| record["type"] == "call" && record["id"] == id)
            .map(Call)
            .collect()
    }

    /// How many working copies have not been removed.
    pub fn working_copies(&self) -> usize {
        fs::read_dir(self.desk.path("tmp")).unwrap().count()
    }
}

/// Copies the binary into `desk` by `cp` with `flag`, and returns whether that worked.
fn copy_binary(desk: &Desk, flag: &str) -> bool {
    let output = Command::new("cp")
        .args([flag, BINARY])
        .arg(desk.path("scriptbot"))
        .output();
    output.unwrap().status.success()
}

/// Waits for the referee to end.
pub fn finish(referee: Child) -> Run {
    referee.wait_with_output().unwrap().into()
}

/// Gives `path` and all that is in it to the user `nobody`, but for the programs that are shared.
fn hand_over(path: &Path) {
    if path.ends_with("scriptbot") || path.ends_with("toolchain") {
        return;
    }
    lchown(path, Some(NOBODY), Some(NOBODY)).unwrap();
    if path.symlink_metadata().unwrap().is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            hand_over(&entry.unwrap().path());
        }
    }
}

/// Starts `command` with user namespaces and `calls` refused, as a container would, and with Landlock reporting the
/// version `landlock`. The filters are on a thread of their own, so only this child has them.
#[cfg(target_os = "linux")]
pub fn refusing(calls: &[i64], landlock: Option<u8>, command: &mut Command) -> Child {
    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
        SeccompRule,
    };
    let flag = libc::CLONE_NEWUSER as u64;
    let asks = SeccompCondition::new(
        0,
        SeccompCmpArgLen::Dword,
        SeccompCmpOp::MaskedEq(flag),
        flag,
    )
    .unwrap();
    let rules = [libc::SYS_clone, libc::SYS_unshare]
        .map(|call| (call, vec![SeccompRule::new(vec![asks.clone()]).unwrap()]));
    let rules = rules
        .into_iter()
        .chain(calls.iter().map(|&call| (call, Vec::new())))
        .collect();
    let refusal = SeccompAction::Errno(libc::EPERM as u32);
    let machine = std::env::consts::ARCH.try_into().unwrap();
    let filter: BpfProgram = SeccompFilter::new(rules, SeccompAction::Allow, refusal, machine)
        .unwrap()
        .try_into()
        .unwrap();
    let start = || {
        seccompiler::apply_filter(&filter).unwrap();
        let listener = landlock.map(|version| (old_kernel::intercept(), version));
        (command.spawn().unwrap(), listener)
    };
    let (child, listener) = std::thread::scope(|scope| scope.spawn(start).join().unwrap());
    if let Some((listener, version)) = listener {
        std::thread::spawn(move || old_kernel::answer(&listener, version));
    }
    child
}

#[cfg(not(target_os = "linux"))]
pub fn refusing(_: &[i64], _: Option<u8>, command: &mut Command) -> Child {
    command.spawn().unwrap()
}

/// A call's record.
#[derive(Debug)]
pub struct Call(pub Value);

impl Call {
    fn text(&self, key: &str) -> &str {
        self.0[key].as_str().unwrap_or_default()
    }

    pub fn stdout(&self) -> &str {
        self.text("stdout")
    }

    pub fn stderr(&self) -> &str {
        self.text("stderr")
    }

    /// The call's fault, which is empty if there was none.
    pub fn fault(&self) -> &str {
        self.text("fault")
    }

    /// The limit that it ran into, or nothing.
    pub fn stopped(&self) -> &str {
        self.text("stopped")
    }

    pub fn cpu_ms(&self) -> f64 {
        self.0["cpu_ms"].as_f64().unwrap()
    }
}

/// A `sleep` of some 40 seconds, whose exact length tells it from every other process on the machine.
pub struct Sleeper(String);

impl Sleeper {
    pub fn new() -> Sleeper {
        static MADE: AtomicU32 = AtomicU32::new(0);
        Sleeper(format!(
            "40.{:08}{:04}",
            std::process::id(),
            MADE.fetch_add(1, Ordering::Relaxed)
        ))
    }

    pub fn command(&self) -> String {
        format!("sleep {}", self.0)
    }

    /// The processes that are running this `sleep`.
    pub fn running(&self) -> Vec<rustix::process::Pid> {
        let wanted = format!("sleep\0{}\0", self.0);
        let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
        let ours = processes.filter(|process| {
            fs::read(process.path().join("cmdline")).is_ok_and(|line| line == wanted.as_bytes())
        });
        ours.filter_map(|process| {
            rustix::process::Pid::from_raw(process.file_name().to_str()?.parse().ok()?)
        })
        .collect()
    }
}

impl Drop for Sleeper {
    fn drop(&mut self) {
        for pid in self.running() {
            let _ = rustix::process::kill_process(pid, rustix::process::Signal::KILL);
        }
    }
}

/// Waits until `holds`, and fails with `what` after 20 seconds.
#[track_caller]
pub fn eventually(what: &str, holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(
            began.elapsed() < Duration::from_secs(20),
            "still not so: {what}"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}
