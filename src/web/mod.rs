//! What people see in a browser: the replay viewer, an event's site, a live contest's pages, and GIFs.

pub(crate) mod animation;
pub(crate) mod serve;
pub(crate) mod site;
pub(crate) mod viewer;
