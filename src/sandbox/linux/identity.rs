//! Whose rights a program has.
//!
//! An ordinary user's programs run as that user, with no capability. Root's would be free of the limit on processes, so
//! they run as another user, who may pass the permissions of whatever files the sandbox lets it reach.

use std::fs;
use std::io;
use std::ops::Range;
use std::path::PathBuf;

use rustix::process::{Pid, getegid, geteuid};
use rustix::thread::{self, CapabilitiesSecureBits as SecureBits, CapabilitySet, CapabilitySets};

use super::StepContext;
use crate::sandbox::USER_NAME;
use crate::sandbox::confinement::SandboxKind;

const NOBODY: u32 = 65534;
/// The start of a range of ids that distributions give to no account and no container.
const UNCLAIMED: u32 = 0x7000_0000;

/// Gives every id that we may the same meaning in the user namespace of `inner`.
pub(super) fn map_into(inner: Pid) -> io::Result<()> {
    let folder = PathBuf::from(format!("/proc/{}", inner.as_raw_pid()));
    fs::write(folder.join("setgroups"), "deny").step("set up a user namespace")?;
    for (map, own) in [
        ("uid_map", geteuid().as_raw()),
        ("gid_map", getegid().as_raw()),
    ] {
        let all: String = mapped_ids(map)
            .iter()
            .map(|ids| format!("{0} {0} {1}\n", ids.start, ids.len()))
            .collect();
        if !geteuid().is_root() || fs::write(folder.join(map), all).is_err() {
            fs::write(folder.join(map), format!("{own} {own} 1"))
                .step("set up a user namespace")?;
        }
    }
    Ok(())
}

/// The ids that exist in this user namespace. `map` is `uid_map` or `gid_map`.
fn mapped_ids(map: &str) -> Vec<Range<u32>> {
    let text = fs::read_to_string(format!("/proc/self/{map}")).unwrap_or_default();
    let numbers: Vec<u32> = text
        .split_whitespace()
        .filter_map(|number| number.parse().ok())
        .collect();
    numbers
        .as_chunks()
        .0
        .iter()
        .map(|&[first, _, count]| first..first.saturating_add(count))
        .collect()
}

/// Whether `user` is one that no process outside the sandbox has, so that it can signal none of them.
pub(super) fn is_unshared(user: u32) -> bool {
    user >= UNCLAIMED
}

/// Whether [`drop_privileges`] finds a user under Landlock that no process outside the sandbox has.
pub(super) fn gives_users_of_their_own() -> bool {
    let needed = CapabilitySet::DAC_OVERRIDE
        | CapabilitySet::SETUID
        | CapabilitySet::KILL
        | CapabilitySet::SETPCAP;
    geteuid().is_root()
        && thread::capabilities(None).is_ok_and(|held| held.effective.contains(needed))
        && mapped_ids("uid_map")
            .iter()
            .any(|ids| ids.contains(&UNCLAIMED))
}

/// Accounts for a sandbox with namespaces, in which whoever a program runs as is called `bot`.
pub(super) fn accounts(home: &str) -> [(&'static str, String); 2] {
    let user = geteuid().as_raw();
    let group = getegid().as_raw();
    let users = [user, NOBODY].map(|id| format!("{USER_NAME}:x:{id}:{group}::{home}:/bin/sh\n"));
    [
        ("etc/passwd", users.concat()),
        ("etc/group", format!("{USER_NAME}:x:{group}:\n")),
    ]
}

/// Gives up every capability that the helper can do without. Returns the user that programs must become, if any.
/// In a folder of the user's own (`in_users_folder`) they stay that user, so that the files that they make are the user's.
pub(super) fn drop_privileges(kind: SandboxKind, in_users_folder: bool) -> io::Result<Option<u32>> {
    let user = choose_user(kind);
    let inherited = if kind == SandboxKind::Namespaces {
        CapabilitySet::DAC_OVERRIDE | CapabilitySet::FOWNER
    } else {
        CapabilitySet::DAC_OVERRIDE
    };
    let kept = inherited | CapabilitySet::SETUID | CapabilitySet::KILL;
    let held = thread::capabilities(None)?.effective;
    let root = geteuid().is_root() && held.contains(kept | CapabilitySet::SETPCAP);

    thread::set_no_new_privs(true)?;
    if !root {
        let none = CapabilitySet::empty();
        thread::set_capabilities(
            None,
            CapabilitySets {
                effective: none,
                permitted: none,
                inheritable: none,
            },
        )?;
        return Ok(None);
    }

    // Being root then gives nothing at `exec`, and changing user takes nothing away: a program has just the ambient set.
    let bits = SecureBits::NO_ROOT
        | SecureBits::NO_ROOT_LOCKED
        | SecureBits::NO_SETUID_FIXUP
        | SecureBits::NO_SETUID_FIXUP_LOCKED;
    thread::set_capabilities_secure_bits(bits)?;
    // This lets the helper tell how much of a program's memory is shared.
    let kept = kept | (held & CapabilitySet::SYS_PTRACE);
    thread::set_capabilities(
        None,
        CapabilitySets {
            effective: kept,
            permitted: kept,
            inheritable: inherited,
        },
    )?;
    for capability in inherited.iter() {
        thread::configure_capability_in_ambient_set(capability, true)?;
    }

    if in_users_folder {
        return Ok(None);
    }
    if let Some(user) = user
        && !held.contains(CapabilitySet::SYS_PTRACE)
    {
        access_files_as(user)?;
    }
    Ok(user)
}

/// The user for root's programs to become, if this user namespace has a fitting one.
fn choose_user(kind: SandboxKind) -> Option<u32> {
    let mut candidates = Vec::new();
    // Without namespaces the limit on processes is shared by all that have one id, so each helper takes its own.
    if kind == SandboxKind::Landlock {
        candidates.push(UNCLAIMED + std::process::id());
    }
    candidates.push(NOBODY);
    let ids = mapped_ids("uid_map");
    candidates
        .into_iter()
        .find(|id| ids.iter().any(|range| range.contains(id)))
}

/// Takes the id of `user` for access to files alone. A container's root has no other way to read what that user's processes
/// hold from `/proc`.
fn access_files_as(user: u32) -> io::Result<()> {
    // SAFETY: no memory is involved.
    unsafe { libc::setfsuid(user) };
    // A change of ids makes the kernel forget this signal.
    Ok(rustix::process::set_parent_process_death_signal(Some(
        rustix::process::Signal::KILL,
    ))?)
}
