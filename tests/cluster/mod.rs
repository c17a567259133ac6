//! Tournaments on a real NATS server, which each test starts for itself on loopback.

#![cfg(unix)]

#[cfg(feature = "cluster")]
mod logins;
#[cfg(feature = "cluster")]
mod playing;
#[cfg(feature = "cluster")]
mod rig;

#[cfg(not(feature = "cluster"))]
#[test]
fn a_build_without_the_cluster_says_how_to_get_one() {
    let desk = crate::common::Desk::new();
    for command in [
        "worker",
        "tournament builtin:idle builtin:random --out results",
    ] {
        desk.run(&format!("{command} --nats nats://127.0.0.1:1"))
            .exits(2)
            .complains("--features cluster");
    }
}
