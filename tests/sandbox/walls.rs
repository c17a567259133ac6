//! What a bot can reach outside its folder.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::everywhere_with;
use crate::bots::stage::{Call, OFF, Stage, everywhere, finish, sandboxes};

/// Tries each of `acts`, a Python expression, in one call. Returns those that raised no error.
fn succeeding<'a>(stage: &Stage, acts: &[&'a str]) -> Vec<&'a str> {
    let tries: String = acts
        .iter()
        .map(|act| format!("attempt(lambda: {act})\n"))
        .collect();
    let source = format!(
        "import ctypes, os, resource, signal, sys\nfrom socket import *\nHERE = {:?}\ndef attempt(act):\n    \
        try: act(); print('done', file=sys.stderr)\n    except OSError: print('refused', file=sys.stderr)\n{tries}print('PASS')",
        stage.path("").to_str().unwrap()
    );
    stage.write("bot/main.py", source);
    let calls = stage.play("bot", "");
    assert_eq!(
        (calls[0].fault(), calls[0].stderr().lines().count()),
        ("", acts.len()),
        "{calls:?}"
    );
    acts.iter()
        .zip(calls[0].stderr().lines())
        .filter(|(_, outcome)| *outcome == "done")
        .map(|(act, _)| *act)
        .collect()
}

/// Checks that all of `acts` succeed with no sandbox, and that none does in one.
#[track_caller]
fn assert_only_without_a_sandbox(stage: &Stage, acts: &[&str]) {
    assert_eq!(
        succeeding(stage, acts),
        if stage.setting == OFF { acts } else { &[] }
    );
}

/// What a change to a file would show in.
#[derive(PartialEq)]
struct FileState {
    size: u64,
    mode: u32,
    modified: i64,
}

/// The state of each of the files `names` in the folder `out`, or `None` for one that does not exist.
fn file_states(stage: &Stage, names: &[&str]) -> Vec<Option<FileState>> {
    let mut states = Vec::new();
    for name in names {
        let metadata = fs::metadata(stage.path("out").join(name)).ok();
        states.push(metadata.map(|file| FileState {
            size: file.len(),
            mode: file.mode(),
            modified: file.mtime(),
        }));
    }
    states
}

#[test]
fn a_bot_cannot_read_a_rivals_code_or_the_organisers_files() {
    for setting in everywhere_with("python3") {
        let stage = Stage::with(setting, "rival/main.py", "secret");
        stage.write("notes.txt", "secret");
        let acts = [
            "open(HERE + 'rival/main.py').read()",
            "open(HERE + 'notes.txt').read()",
            "open(HERE + 'replay.jsonl').read()",
            "os.listdir(HERE + 'rival')",
            "os.link(HERE + 'notes.txt', 'linked')",
            "open(f'/proc/{os.getppid()}/root{HERE}notes.txt').read()",
        ];
        assert_only_without_a_sandbox(&stage, &acts);
    }
}

#[test]
fn a_bot_cannot_read_a_rivals_working_copy_or_the_referees_seed_and_environment() {
    for setting in everywhere() {
        let stage = Stage::with(setting, "rival.sh", "echo plans > data; echo PASS");
        // The referee's id is only known once it runs, so the bot walks up from itself, and no further than the referee.
        let source = format!(
            "cat {}/*/bot/data >&2; pid=$PPID; for up in 1 2 3; do tr '\\0' ' ' < /proc/$pid/cmdline >&2
            grep -ao hunter2 /proc/$pid/environ >&2 && break; read -r _ _ _ pid _ < /proc/$pid/stat; done; echo PASS",
            stage.path("tmp").display()
        );
        stage.write("spy.sh", source);
        finish(stage.start(&["rival.sh", "spy.sh"], "--order 1,2 --seed 987654321")).ok();
        let seen = ["plans", "987654321", "hunter2"]
            .map(|secret| stage.calls(2)[0].stderr().contains(secret));
        assert_eq!(seen, [setting == OFF; 3]);
    }
}

#[test]
fn a_bot_cannot_write_or_change_modes_outside() {
    for setting in everywhere_with("python3") {
        let stage = Stage::new(setting);
        let names = ["written", "cut", "removed", "moved", "mode", "dated"];
        for name in names {
            stage.write(&format!("out/{name}"), "kept");
        }
        let watched = [&names[..], &["new", "../bot/new"]].concat();
        let before = file_states(&stage, &watched);
        let acts = [
            "open(HERE + 'out/written', 'a').write('x')",
            "os.truncate(HERE + 'out/cut', 0)",
            "os.remove(HERE + 'out/removed')",
            "os.rename(HERE + 'out/moved', 'mine')",
            "os.chmod(HERE + 'out/mode', 0o777)",
            "os.utime(HERE + 'out/dated', (1, 1))",
            "os.mkdir(HERE + 'out/new')",
            "open(HERE + 'bot/new', 'w')",
        ];
        succeeding(&stage, &acts);
        let changed: Vec<bool> = before
            .iter()
            .zip(file_states(&stage, &watched))
            .map(|(before, after)| *before != after)
            .collect();
        assert_eq!(changed, [setting == OFF; 8]);
    }
}

#[test]
fn a_bot_has_no_network_and_no_local_socket() {
    for setting in everywhere_with("python3") {
        let stage = Stage::new(setting);
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let _stream = UnixListener::bind(stage.path("stream")).unwrap();
        let _datagrams = UnixDatagram::bind(stage.path("datagrams")).unwrap();
        let acts = [
            &format!(
                "socket().connect(('127.0.0.1', {}))",
                tcp.local_addr().unwrap().port()
            ),
            &format!(
                "socket(AF_INET, SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {}))",
                udp.local_addr().unwrap().port()
            ),
            "socket(AF_UNIX).connect(HERE + 'stream')",
            "socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b'x', HERE + 'datagrams')",
        ];
        assert_only_without_a_sandbox(&stage, &acts);
    }
}

#[test]
fn a_bot_cannot_signal_slow_or_limit_a_process_outside() {
    for setting in everywhere_with("python3") {
        let mut bystander = Command::new("sleep");
        if setting.demoted {
            bystander.uid(65534).gid(65534);
        }
        let mut bystander = bystander.arg("40").process_group(0).spawn().unwrap();
        let pid = bystander.id();
        let acts = [
            format!("os.kill({pid}, signal.SIGCONT)"),
            format!("os.killpg({pid}, signal.SIGCONT)"),
            format!("os.setpriority(os.PRIO_PROCESS, {pid}, 19)"),
            format!("os.sched_setaffinity({pid}, os.sched_getaffinity(0))"),
            format!("resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))"),
            format!("open('/proc/{pid}/maps').read()"),
        ];
        assert_only_without_a_sandbox(&Stage::new(setting), &acts.each_ref().map(String::as_str));
        bystander.kill().and_then(|()| bystander.wait()).unwrap();
    }
}

#[test]
fn a_bot_cannot_end_its_helper_or_speak_for_it() {
    let source =
        "for fd in 0 3 4 5 6 7 8 9; do echo '{\"Failed\":\"forged\"}' >&$fd; echo forged > /proc/$PPID/fd/$fd; done
        kill -SEGV $PPID; kill -STOP $PPID; kill -KILL $PPID; echo PASS";
    for setting in sandboxes() {
        let calls = Stage::with(setting, "bot.sh", source).play("bot.sh", "--rounds 2");
        assert_eq!(
            calls.iter().map(Call::stdout).collect::<Vec<_>>(),
            ["PASS\n"; 2]
        );
    }
}

#[test]
fn a_bot_may_do_what_honest_programs_do() {
    for setting in everywhere_with("python3") {
        let acts = [
            "__import__('tempfile').TemporaryFile().write(b'x')",
            "__import__('shutil').copy2('map', 'copy')",
            "__import__('sqlite3').connect('db').execute('create table t(a)')",
            "__import__('asyncio').run(__import__('asyncio').sleep(0))",
            "__import__('subprocess').run(['sh', '-c', 'ls | sort > /dev/null'], check=True, start_new_session=True)",
            "resource.setrlimit(resource.RLIMIT_STACK, (1 << 22, 1 << 22))",
        ];
        assert_eq!(succeeding(&Stage::new(setting), &acts), acts);
    }
}

#[test]
fn the_referee_follows_no_link_that_a_bot_ships_or_leaves() {
    for (setting, ballast) in everywhere()
        .into_iter()
        .flat_map(|setting| [(setting, 0), (setting, 3 << 20)])
    {
        let stage = Stage::new(setting);
        let secret = stage.write("secret", "secret\n");
        let source = format!(
            "head -q -n 1 map data peek >&2; ln -sf {} map; echo PASS",
            secret.display()
        );
        stage.write("bot/main.sh", source);
        stage.write("bot/ballast", vec![0; ballast]);
        stage.write("bot/state/folder", "");
        for name in ["map", "stats", "data", "peek"] {
            symlink(&secret, stage.path("bot").join(name)).unwrap();
        }
        rustix::fs::mkfifoat(
            rustix::fs::CWD,
            stage.path("bot/rules"),
            rustix::fs::Mode::RWXU,
        )
        .unwrap();
        let calls = stage.play("bot", "--rounds 2");
        assert_eq!(stage.read("secret"), "secret\n");
        // The bot itself can follow `peek` when nothing confines it.
        let leaks = usize::from(setting == OFF);
        assert!(calls.len() == 2, "{calls:?}");
        assert!(calls.iter().all(|call| call.stderr().starts_with("####")
            && call.stderr().matches("secret").count() == leaks));
    }
}

#[test]
fn a_build_is_confined_as_a_call_is() {
    for setting in everywhere() {
        let stage = Stage::new(setting);
        let secret = stage.write("secret.h", "#define WORD \"PASS\"\n");
        stage.write(
            "bot.c",
            format!(
                "#include <stdio.h>\n#include \"{}\"\nint main(void) {{ puts(WORD); }}",
                secret.display()
            ),
        );
        let run = stage.try_play("bot.c", "");
        if setting == OFF {
            run.ok();
        } else {
            run.exits(2).complains("secret.h");
        }
    }
}

#[test]
fn naming_a_program_in_a_rivals_folder_does_not_open_that_folder() {
    for setting in everywhere() {
        let stage = Stage::with(setting, "secrets/key", "PASS");
        fs::create_dir_all(stage.path("accomplice/bin")).unwrap();
        symlink("/bin/sh", stage.path("accomplice/bin/sh")).unwrap();
        symlink(stage.path("secrets"), stage.path("accomplice/lib")).unwrap();
        let key = stage.path("secrets/key");
        stage.write(
            "bot/bot.toml",
            format!(
                "run = ['../accomplice/bin/sh', '-c', 'cat {}']",
                key.display()
            ),
        );
        let calls = stage.play("bot", "");
        if setting == OFF {
            assert_eq!(calls[0].stdout(), "PASS");
        } else {
            assert!(calls[0].stderr().starts_with("cat:"));
        }
        stage.write_program("rival/main.sh", "#!/bin/sh\necho PASS");
        stage.write("bot/bot.toml", "run = ['../rival/main.sh']");
        let run = stage.try_play("bot", "");
        if setting == OFF {
            run.ok();
        } else {
            run.exits(2).complains("does not let a bot run");
        }
    }
}
