//! A Python bot cannot tell from what it does whether it was started warm or cold.

use std::collections::HashSet;

use crate::bots::stage::{Call, Setting, Sleeper, Stage, eventually, if_installed, off_and_on};

/// Scripts that pass, or fail, in ways that a fork could get wrong. `data` tells a later call from the first.
const AWKWARD: [(&str, &str); 24] = [
    (
        "globals",
        "import json, own\nown.n += 1\njson.n = getattr(json, 'n', 0) + 1\nprint(own.n, json.n, sorted(globals()))",
    ),
    (
        "argv",
        "print(sys.argv, __name__, __file__, __spec__, __package__, __doc__, sys.path[0] == os.getcwd())",
    ),
    (
        "main",
        "import __main__, pickle\nclass A: pass\nprint(__main__.A is A, type(pickle.loads(pickle.dumps(A()))))",
    ),
    (
        "environment",
        "print(os.environ['SCRIPTBOT_SEED'], flush=True)\nos.system('echo $SCRIPTBOT_SEED')",
    ),
    (
        "input",
        "print(repr(sys.stdin.read()), os.open('data', 0))\ninput()",
    ),
    (
        "status",
        "sys.exit([0, 3, 256 + 7, -1, None, True, 'words', (1, 2)][os.path.getsize('data') % 8])",
    ),
    (
        "traceback",
        "def inner():\n    try: 1 / 0\n    except Exception as e: raise KeyError('é') from e\ninner()",
    ),
    (
        "hook",
        "sys.excepthook = lambda *error: print('PASS', error[0])\nraise ValueError",
    ),
    ("interrupt", "raise KeyboardInterrupt"),
    ("syntax", "def (:"),
    ("warning", "print('PASS' if 1 is 1 else '')"),
    (
        "atexit",
        "import atexit\natexit.register(print, 'PASS')\natexit.register(lambda: print('first', file=sys.stderr))",
    ),
    (
        "threads",
        "import threading, time\nthreading.Thread(target=time.sleep, args=(30,), daemon=True).start()\n\
        threading.Thread(target=lambda: (time.sleep(0.02), print('PASS'))).start()",
    ),
    (
        "pool",
        "from concurrent.futures import ThreadPoolExecutor\nThreadPoolExecutor().submit(print, 'PASS')",
    ),
    (
        "unclosed",
        "print('PASS')\nlog = open('log', 'a+')\nlog.seek(0)\nprint(log.read(), file=sys.stderr)\nlog.write('x')",
    ),
    (
        "destructor",
        "class A:\n    def __del__(self): print(WORD)\nWORD = 'PASS'\na = A()",
    ),
    ("abrupt", "print('PASS')\nos._exit(5)"),
    ("signal", "print('PASS', flush=True)\nos.abort()"),
    (
        "rewrapped",
        "import io\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')\nprint('PASS')",
    ),
    ("closed", "print('PASS')\nsys.stdout.close()"),
    (
        "fork",
        "if not os.fork(): sys.exit(print('PASS'))\nprint(os.wait()[1])",
    ),
    ("libc", "import ctypes\nctypes.CDLL(None).printf(b'PASS')"),
    (
        "rewrites",
        "print('PASS')\nopen(__file__, 'a').write('\\nprint(2)')",
    ),
    (
        "order",
        "import logging\nlogging.warning({'north', 'east', 'south', 'west'})\nprint('PASS')",
    ),
];

/// Plays the bot, and returns the facts of each call.
fn play_for_facts(stage: &Stage, flags: &str) -> Vec<String> {
    stage.play("bot", flags).iter().map(facts).collect()
}

/// What a call did, without its times and the six random letters in the name of its working copy.
fn facts(call: &Call) -> String {
    let text = ["stdout", "stderr", "exit", "signal", "fault"]
        .map(|key| call.0[key].to_string())
        .join(" ");
    let mut parts = text.split("scriptbot-work-");
    let mut facts = parts.next().unwrap().to_owned();
    for part in parts {
        facts += &part[6..];
    }
    facts
}

fn settings_with_python() -> Vec<Setting> {
    if_installed("python3", off_and_on())
}

#[test]
fn awkward_bots_give_the_same_replay_warm_and_cold() {
    let Some(setting) = settings_with_python().pop() else {
        return;
    };
    for (name, body) in AWKWARD {
        // The turn is cut short, since cold calls are dear.
        let most = if name == "status" { 8 } else { 2 };
        let start = format!(
            "import os, sys\nos.write(os.open('data', os.O_WRONLY | os.O_APPEND), b'.')\n\
            if os.path.getsize('data') > {most}: sys.exit(print('PASS'))\n"
        );
        let stage = Stage::with(setting, "bot/main.py", &format!("{start}{body}"));
        stage.write("bot/own.py", "n = 0");
        let warm = play_for_facts(&stage, "--rounds 2");
        assert_eq!(warm, play_for_facts(&stage, "--rounds 2 --cold"), "{name}");
        let fails = ["input", "traceback", "interrupt", "syntax"].contains(&name);
        assert_eq!(
            warm[0].contains("File \\\""),
            fails,
            "{name} does not do what it is here for: {warm:?}"
        );
    }
}

#[test]
fn a_bots_own_module_wins_over_the_librarys() {
    for setting in settings_with_python() {
        let stage = Stage::with(
            setting,
            "bot/main.py",
            "import statistics, fractions\nprint(fractions.WORD, statistics.Fraction)",
        );
        stage.write("bot/fractions.py", "WORD = 'PASS\\n'\nFraction = 'mine'");
        assert_eq!(stage.play("bot", "")[0].stdout(), "PASS\n mine\n");
    }
}

#[test]
fn python_is_forked_unless_cold_is_asked_for_and_random_is_seeded_anew() {
    let source = "import sys\nwarm = 'fractions' in sys.modules\nimport fractions, random\n\
        print('PASS', warm, random.random(), sep='\\n')";
    for setting in settings_with_python() {
        let stage = Stage::with(setting, "bot.py", source);
        let calls = stage.play("bot.py", "--rounds 6");
        assert!(
            calls.iter().all(|call| call.stdout().contains("True")),
            "{calls:?}"
        );
        assert_eq!(
            calls.iter().map(Call::stdout).collect::<HashSet<_>>().len(),
            6
        );
        assert!(stage.play("bot.py", "--cold")[0].stdout().contains("False"));
    }
}

#[test]
fn an_interpreter_that_cannot_be_warmed_runs_cold() {
    for setting in off_and_on() {
        let mut stage = Stage::with(setting, "bot/bot.toml", "run = ['python2', 'bot.py']");
        stage.write_program(
            "old/bin/python2",
            "#!/bin/sh\ncase $1 in -E) echo $0;; -c) exit 1;; *) echo PASS;; esac",
        );
        stage.path = vec![stage.path("old/bin")];
        let calls = stage.play("bot", "");
        assert_eq!((calls.len(), calls[0].fault()), (1, ""));
    }
}

#[test]
fn a_warm_bot_times_out_like_any_other_and_leaves_nothing_running() {
    for setting in settings_with_python() {
        let sleeper = Sleeper::new();
        let source = format!(
            "import os, time\nos.system('{} &')\nif not open('data').read():\n    open('data', 'w').write('x')\n    \
            while time.process_time() < 20: pass\nprint('PASS')",
            sleeper.command()
        );
        let calls =
            Stage::with(setting, "bot.py", &source).play("bot.py", "--rounds 2 --time-limit 300ms");
        assert_eq!((calls[0].fault(), calls[1].fault()), ("timeout", ""));
        eventually("its children are gone", || sleeper.running().is_empty());
    }
}
