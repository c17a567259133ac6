//! Plays a list of matches, on threads or on a cluster.
//!
//! Start at [`Executor`], which plays each [`Job`] of a [`Batch`]. An [`Arena`] makes the jobs.

mod arena;
#[cfg(feature = "cluster")]
mod cluster;
mod executor;
mod nats_options;

pub(crate) use self::arena::{Arena, Fixture, Job};
pub(crate) use self::executor::{Attempts, Batch, Executor};
pub(crate) use self::nats_options::NatsOptions;

#[cfg(feature = "cluster")]
pub(crate) use self::cluster::work;

/// Plays the matches of the cluster at `server`, in a build that can.
#[cfg(not(feature = "cluster"))]
pub(crate) fn work(
    _: &NatsOptions,
    _: Executor,
    _name: Option<String>,
    _note: &(dyn Fn(&str) + Sync),
) -> crate::support::text::Result<()> {
    Err(no_cluster())
}

#[cfg(not(feature = "cluster"))]
fn no_cluster() -> crate::support::text::Error {
    crate::support::text::Error::new("this scriptbot was built without the cluster")
        .help("build it with `cargo install --path . --features cluster`")
}
