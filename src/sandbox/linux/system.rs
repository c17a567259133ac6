//! The parts of the system that every program may read: its programs and libraries, and the settings of its loader.

use std::path::{Path, PathBuf};

/// The folders that are readable in `/`, `/usr` and `/usr/local`. The rest of `/usr` is not, since containers keep
/// their application in `/usr/src`.
const SOFTWARE: [&str; 8] = [
    "bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share",
];
/// Other paths that runtimes read as they start.
const OTHERS: [&str; 8] = [
    "/nix/store",
    "/gnu/store",
    "/etc/ld.so.cache",
    "/etc/alternatives",
    "/etc/crypto-policies",
    "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf",
    "/sys/devices/system/cpu",
];
/// Where musl's loader has its settings.
const MUSL: [&str; 2] = ["/etc/ld-musl-x86_64.path", "/etc/ld-musl-aarch64.path"];

/// The devices that a program may read and write.
pub(super) const DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];

/// The system's readable paths, and then `more`. Some may not exist.
pub(super) fn readable(more: &[PathBuf]) -> Vec<PathBuf> {
    let software = ["/usr", "/usr/local", "/"]
        .into_iter()
        .flat_map(|top| SOFTWARE.map(|part| Path::new(top).join(part)));
    software
        .chain(OTHERS.iter().chain(&MUSL).map(PathBuf::from))
        .chain(more.iter().cloned())
        .collect()
}
