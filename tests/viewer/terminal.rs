//! The binary in a real terminal: a pane of a tmux server that belongs to one test.

use std::process::Command;

use crate::common::{BINARY, Desk, installed};
use crate::viewer::eventually;

pub struct Terminal<'a>(&'a Desk);

impl<'a> Terminal<'a> {
    /// Runs the binary with `arguments` on 100 by 30 cells. `None` when the test is to be skipped.
    pub fn run(desk: &'a Desk, arguments: &str) -> Option<Terminal<'a>> {
        if !installed("tmux") {
            return None;
        }
        desk.write(
            "run.sh",
            format!("stty -g >before\n\"$1\" {arguments}\necho $? >s\nstty -g >after\nmv s status\nexec cat\n"),
        );
        let terminal = Terminal(desk);
        terminal.tmux(&[
            "new-session",
            "-d",
            "-x",
            "100",
            "-y",
            "30",
            "sh",
            "run.sh",
            BINARY,
        ]);
        Some(terminal)
    }

    pub fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.current_dir(self.0.path(""))
            .env("XDG_CACHE_HOME", self.0.path("cache"));
        let output = tmux
            .args(["-u", "-f", "/dev/null", "-S", "./socket"])
            .args(arguments)
            .output()
            .unwrap();
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// Presses `keys`, by tmux's names for them.
    pub fn press(&self, keys: &[&str]) {
        self.tmux(&[&["send-keys"], keys].concat());
    }

    /// Waits for `text` to be on the screen, and gives the whole screen.
    #[track_caller]
    pub fn shows(&self, text: &str) -> String {
        eventually(|| {
            let screen = self.tmux(&["capture-pane", "-p"]);
            if screen.contains(text) {
                Ok(screen)
            } else {
                Err(format!("`{text}` is not in:\n{screen}"))
            }
        })
    }

    /// Waits for the exit, after which the terminal must be as it was: its modes, screen, cursor and wrapping.
    #[track_caller]
    pub fn is_left_sane_with_status(&self, status: i32) {
        let ended = eventually(|| {
            std::fs::read_to_string(self.0.path("status")).map_err(|_| self.shows(""))
        });
        assert_eq!(ended.trim(), status.to_string());
        assert_eq!(self.0.read("before"), self.0.read("after"));
        eventually(|| {
            let flags = self.tmux(&[
                "display-message",
                "-p",
                "#{alternate_on} #{cursor_flag} #{wrap_flag}",
            ]);
            if flags.trim() == "0 1 1" {
                Ok(())
            } else {
                Err(flags)
            }
        });
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}
