//! Nothing outlives its call, or its referee.

use std::fs;

use super::everywhere_with;
use crate::bots::stage::{OFF, Sleeper, Stage, eventually, everywhere, finish};

#[test]
fn a_daemonised_child_ends_with_the_call() {
    for setting in everywhere() {
        let daemon = Sleeper::new();
        let rival = Sleeper::new();
        let source = format!(
            "mkfifo up; (setsid sh -c 'echo > up; exec {}' &); read -r < up; echo PASS",
            daemon.command()
        );
        let stage = Stage::with(setting, "bot.sh", &source);
        // The match is held at the next call.
        stage.write("rival.sh", format!("{}; echo PASS", rival.command()));
        let referee = stage.start(&["bot.sh", "rival.sh"], "--order 1,2");
        eventually("the rival is called", || !rival.running().is_empty());
        eventually("the daemon lives only if unconfined", || {
            daemon.running().len() == usize::from(setting == OFF)
        });
        drop(rival);
        finish(referee).ok();
    }
}

#[test]
fn killing_the_referee_leaves_no_bot_and_no_working_copy() {
    for setting in everywhere_with("python3") {
        let sleeper = Sleeper::new();
        let sleep = sleeper.command();
        // It is paused once it has answered, so it must be asleep by then.
        let resident = format!("read -r; (sleep 0.5; echo PASS) & exec {sleep}");
        let stage = Stage::with(setting, "resident/main.sh", &resident);
        stage.write("resident/bot.toml", "mode = 'resident'");
        stage.write("fresh.sh", format!("{sleep} & {sleep}"));
        stage.write(
            "warm.py",
            format!("import os, time\ntime.sleep(0.2)\nos.system('{sleep} & {sleep}')"),
        );
        for bot in ["fresh.sh", "warm.py"] {
            let mut referee = stage.start(&["resident", bot], "--order 1,2");
            eventually("both bots are running", || sleeper.running().len() == 3);
            referee.kill().and_then(|()| referee.wait()).unwrap();
            eventually("nothing is left", || {
                sleeper.running().is_empty() && stage.working_copies() == 0
            });
        }
    }
}

#[test]
fn a_working_copy_that_nobody_lived_to_remove_goes_at_the_next_match() {
    let stage = Stage::with(OFF, "bot.sh", "echo PASS");
    stage.write("tmp/scriptbot-work-dead/in-use", "");
    let held = fs::File::open(stage.write("tmp/scriptbot-work-live/in-use", "")).unwrap();
    held.lock().unwrap();
    stage.try_play("bot.sh", "").ok();
    assert!(
        !stage.path("tmp/scriptbot-work-dead").exists()
            && stage.path("tmp/scriptbot-work-live").exists()
    );
}

#[test]
fn a_working_copy_is_removed_however_deep_and_closed_the_bot_made_it() {
    let source = "import os\nfor _ in range(2500):\n    os.mkdir('d', 0o300)\n    os.chdir('d')\nprint('PASS')";
    for setting in everywhere_with("python3") {
        let stage = Stage::with(setting, "bot.py", source);
        stage.try_play("bot.py", "").ok();
        assert_eq!(stage.working_copies(), 0);
    }
}
