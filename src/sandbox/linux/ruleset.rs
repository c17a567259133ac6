//! What confines a sandbox without namespaces: a Landlock ruleset, which each program takes on as it starts.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use super::system;

/// All of `/proc` that a program may read, beside its own folder there. Elsewhere in it, the referee's command line
/// would give away the seed.
const PROC_FILES: [&str; 3] = ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat"];
/// How many programs start before the ruleset is made anew.
const STARTS_PER_RULESET: u32 = 64;

/// The version of Landlock that the kernel has, or -1 if it has none.
fn version() -> i64 {
    // SAFETY: with no attributes and the flag LANDLOCK_CREATE_RULESET_VERSION, the call only returns a number.
    unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            std::ptr::null::<u8>(),
            0_usize,
            1_u32,
        )
    }
}

/// Whether Landlock can stop signals to the outside (Linux 6.12).
pub(super) fn keeps_signals_in() -> bool {
    version() >= 6
}

/// A sandbox's ruleset. Each program adds its own folder in `/proc`, and each rule makes a start dearer, so the ruleset is
/// made anew from time to time.
pub(super) struct LandlockRuleset {
    readable: Vec<PathBuf>,
    writable: [PathBuf; 2],
    handle: OwnedFd,
    starts: u32,
}

impl LandlockRuleset {
    pub(super) fn new(readable: &[PathBuf], writable: [PathBuf; 2]) -> io::Result<LandlockRuleset> {
        let readable = system::readable(readable);
        Ok(LandlockRuleset {
            handle: build(&readable, &writable)?,
            readable,
            writable,
            starts: 0,
        })
    }

    /// The handle for a program that is about to start.
    pub(super) fn handle_for_start(&mut self) -> io::Result<RawFd> {
        self.starts += 1;
        if self.starts.is_multiple_of(STARTS_PER_RULESET) {
            self.handle = build(&self.readable, &self.writable)?;
        }
        Ok(self.handle.as_raw_fd())
    }
}

/// Adds this process's own folder in `/proc` to `ruleset`, and takes the ruleset on. It makes only system calls.
pub(super) fn restrict_self(ruleset: RawFd) -> bool {
    /// `landlock_path_beneath_attr`.
    #[repr(C, packed)]
    struct Beneath {
        access: u64,
        folder: RawFd,
    }
    const PATH_BENEATH: libc::c_int = 1;
    let access = (AccessFs::ReadFile | AccessFs::ReadDir).bits();
    // SAFETY: the string and the rule outlive the calls. The folder's handle closes at `exec`.
    unsafe {
        let rule = Beneath {
            access,
            folder: libc::open(c"/proc/self".as_ptr(), libc::O_PATH | libc::O_CLOEXEC),
        };
        libc::syscall(
            libc::SYS_landlock_add_rule,
            ruleset,
            PATH_BENEATH,
            &raw const rule,
            0,
        );
        libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) == 0
    }
}

fn build(readable: &[PathBuf], writable: &[PathBuf; 2]) -> io::Result<OwnedFd> {
    // Before its third version, Landlock lets any file be truncated.
    if version() < 3 {
        return Err(io::Error::other(
            "Landlock is off, or older than that of Linux 6.2",
        ));
    }
    create(readable, writable)
        .map_err(io::Error::other)?
        .ok_or_else(|| io::Error::other("Landlock made no ruleset"))
}

/// Makes a ruleset that allows only these paths, the devices and [`PROC_FILES`].
fn create(readable: &[PathBuf], writable: &[PathBuf; 2]) -> Result<Option<OwnedFd>, RulesetError> {
    let abi = ABI::V6;
    let all_but_devices = AccessFs::from_all(abi) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    let read_and_write = AccessFs::ReadFile | AccessFs::WriteFile;
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(abi))?
        .scope(Scope::from_all(abi))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(abi)))?
        .add_rules(path_beneath_rules(PROC_FILES, AccessFs::ReadFile))?
        .add_rules(path_beneath_rules(system::DEVICES, read_and_write))?
        .add_rules(path_beneath_rules(writable, all_but_devices))?;
    Ok(ruleset.into())
}
