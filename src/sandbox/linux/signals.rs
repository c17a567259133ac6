//! Keeping a program's signals in, where neither namespaces, Landlock nor a user id of its own does.
//!
//! The helper must go on sending signals, so this filter is not the helper's. Each program takes it on as it starts.

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter};

/// The offset in `seccomp_data` of the number of the call.
const NUMBER: u32 = 0;
/// The offset in `seccomp_data` of the low half of the call's first argument.
const TARGET: u32 = if cfg!(target_endian = "little") {
    16
} else {
    20
};

/// A filter that lets a signal go only to the process `pid`, to the group that it leads, or to the sender's own group.
/// That process must lead a session, so that every group that its descendants can join is their own.
pub(super) fn filter_for(pid: i32) -> [sock_filter; 14] {
    let pid = c_long::from(pid);
    [
        load(NUMBER),
        if_equal(libc::SYS_kill, 5, 0),
        if_equal(libc::SYS_tkill, 7, 0),
        if_equal(libc::SYS_tgkill, 6, 0),
        if_equal(libc::SYS_rt_sigqueueinfo, 5, 0),
        if_equal(libc::SYS_rt_tgsigqueueinfo, 4, 0),
        if_equal(libc::SYS_pidfd_send_signal, 5, 6),
        // Only `kill` can name a group.
        load(TARGET),
        if_equal(0, 4, 0),
        if_equal(-pid, 3, 0),
        load(TARGET),
        if_equal(pid, 1, 0),
        verdict(libc::SECCOMP_RET_ERRNO | libc::EPERM.cast_unsigned()),
        verdict(libc::SECCOMP_RET_ALLOW),
    ]
}

fn instruction(code: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt,
        jf,
        k,
    }
}

/// Loads the word at `offset` in `seccomp_data`.
fn load(offset: u32) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0)
}

/// Skips `then` instructions if the loaded word is `value`, and `otherwise` instructions if it is not.
fn if_equal(value: c_long, then: u8, otherwise: u8) -> sock_filter {
    instruction(BPF_JMP | BPF_JEQ | BPF_K, value as u32, then, otherwise)
}

fn verdict(action: u32) -> sock_filter {
    instruction(BPF_RET | BPF_K, action, 0, 0)
}
