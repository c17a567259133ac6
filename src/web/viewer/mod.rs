//! The web page that plays a match, and the data that it is given.
//!
//! `playback` turns a match into frames, and `page` puts the page together from the files in `web/`. Start reading the
//! page's own code at `web/main.js`.

mod page;
mod playback;

pub(crate) use page::{MODULES, page, served, viewer_data, viewer_files};
pub(crate) use playback::{Bar, Card, Chip, ChipKind, Playback};
