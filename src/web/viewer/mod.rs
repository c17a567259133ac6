//! The web page that plays a match, and the data that it is given.

mod page;
mod playback;

pub(crate) use page::{MODULES, page, served, viewer_data, viewer_files};
pub(crate) use playback::{Bar, Card, Chip, ChipKind, Playback};
