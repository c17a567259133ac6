//! Cleaning up after a referee that was killed while it ran a program with no sandbox, and so with no helper.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// Waits for a line. If its input closes without one, kills the groups that the list names and removes the folder.
const SCRIPT: &str = r#"read -r _ && exit
read -r groups < "$1/groups"
for group in $groups; do kill -s KILL -- "-$group"; done
rm -rf -- "$1""#;

/// A sleeping shell, in a process group of its own, that cleans up if this process dies.
pub(super) struct OrphanReaper {
    shell: Child,
    list: File,
}

impl OrphanReaper {
    pub(super) fn new(scratch: &Path) -> io::Result<OrphanReaper> {
        let list = File::create(scratch.join("groups"))?;
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", SCRIPT, "sh"])
            .arg(scratch)
            .process_group(0);
        shell
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        Ok(OrphanReaper {
            shell: shell.spawn()?,
            list,
        })
    }

    /// Names the processes whose groups are to be killed if this process dies.
    pub(super) fn set_groups(&self, leaders: impl IntoIterator<Item = i32>) {
        let mut line: String = leaders.into_iter().map(|pid| format!("{pid} ")).collect();
        line.push('\n');
        let _ = self.list.write_all_at(line.as_bytes(), 0);
    }
}

impl Drop for OrphanReaper {
    fn drop(&mut self) {
        if let Some(mut stdin) = self.shell.stdin.take() {
            let _ = stdin.write_all(b"\n");
        }
        let _ = self.shell.wait();
    }
}
