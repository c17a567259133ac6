//! Matches on many machines, through NATS JetStream.
//!
//! Start at `coordinator` and `worker`, which know matches and bots. Below them, `dispatch` and `pull` know only the queues.

mod bundle;
mod coordinator;
mod dispatch;
mod link;
mod pull;
mod wire;
mod worker;
mod worker_list;

pub(crate) use coordinator::Coordinator;
pub(crate) use worker::work;

/// The name of this machine.
fn host_name() -> String {
    #[cfg(unix)]
    return rustix::system::uname()
        .nodename()
        .to_string_lossy()
        .into_owned();
    #[cfg(not(unix))]
    std::env::var("COMPUTERNAME").unwrap_or_default()
}
