//! Has Landlock report an older version than the kernel's, so that the referee asks only for what that version has.
#![allow(unsafe_code)]

use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W};

/// Where `seccomp_data` has the low half of the third argument, and the flag there that asks for the version.
const FLAGS: u32 = 32;
const ASKS_VERSION: u32 = 1;

/// One instruction of a filter. A test that fails skips the next `jf` instructions.
fn step(code: u32, k: u32, jf: u8) -> libc::sock_filter {
    libc::sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    }
}

/// Hands the question for Landlock's version to the listener that it returns, on this thread and in all that it starts.
pub fn intercept() -> OwnedFd {
    let mut steps = [
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(
            BPF_JMP | BPF_JEQ,
            libc::SYS_landlock_create_ruleset as u32,
            3,
        ),
        step(BPF_LD | BPF_W | BPF_ABS, FLAGS, 0),
        step(BPF_JMP | BPF_JEQ, ASKS_VERSION, 1),
        step(BPF_RET, libc::SECCOMP_RET_USER_NOTIF, 0),
        step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
    ];
    let program = libc::sock_fprog {
        len: steps.len() as u16,
        filter: steps.as_mut_ptr(),
    };
    // SAFETY: the program outlives the call, which gives a new handle.
    unsafe {
        let mode = libc::SECCOMP_SET_MODE_FILTER;
        let flag = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
        let listener = libc::syscall(libc::SYS_seccomp, mode, flag, &raw const program);
        assert!(listener >= 0, "{}", std::io::Error::last_os_error());
        OwnedFd::from_raw_fd(listener as i32)
    }
}

/// Answers each question with `version`, until nobody is left who could ask.
pub fn answer(listener: &OwnedFd, version: u8) {
    let mut waiting = libc::pollfd {
        fd: listener.as_raw_fd(),
        events: libc::POLLIN,
        revents: 0,
    };
    // SAFETY: each call gets a record of the type that it expects, and all zeros are a valid question.
    unsafe {
        while libc::poll(&raw mut waiting, 1, -1) < 0 || waiting.revents & libc::POLLIN != 0 {
            let mut question: libc::seccomp_notif = std::mem::zeroed();
            if libc::ioctl(
                waiting.fd,
                libc::SECCOMP_IOCTL_NOTIF_RECV,
                &raw mut question,
            ) == 0
            {
                let reply = libc::seccomp_notif_resp {
                    id: question.id,
                    val: version.into(),
                    error: 0,
                    flags: 0,
                };
                libc::ioctl(waiting.fd, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const reply);
            }
        }
    }
}
