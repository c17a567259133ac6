//! The viewer as a page: on its own with one playback inside it, or shared by a site that keeps a playback for each match.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value, json};

use super::Playback;
use crate::replay::Replay;
use crate::text::Result;

macro_rules! sources {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("web/", $name)))),*] };
}

pub(crate) const MODULES: &[(&str, &str)] = sources![
    "action.js",
    "board.js",
    "cards.js",
    "dom.js",
    "film.js",
    "inspector.js",
    "log.js",
    "main.js",
    "playback.js",
    "sprites.js",
    "stage.js",
    "terrain.js",
    "timeline.js"
];

/// One page that needs no other file. No text of the match is in its markup: it all stays inside the playback.
pub(crate) fn page(playback: &[u8]) -> String {
    viewer(inlined, "", &format!("<script>{}</script>", script(playback)))
}

/// The names and texts of the files that a site's matches share. `viewer.html?m=matches/0/17.js` opens one.
pub(crate) fn viewer_files() -> Vec<(&'static str, String)> {
    vec![("viewer.html", viewer(inlined, " 'self' file:", ""))]
}

/// The shared viewer for a web server, which has the [`MODULES`] under `viewer/`.
pub(crate) fn served() -> String {
    viewer(|name, _| format!("./viewer/{name}"), " 'self'", "")
}

fn inlined(_name: &str, code: &str) -> String {
    format!("data:text/javascript;base64,{}", STANDARD.encode(code))
}

/// The file that holds `replay` for the shared viewer. It is a script, which is all that a page may load from `file://`.
pub(crate) fn viewer_data(replay: &mut Replay<'_>) -> Result<String> {
    Ok(script(&Playback::of(replay, None)?))
}

fn script(playback: &[u8]) -> String {
    format!("window.scriptbotFilm=\"{}\";\n", STANDARD.encode(playback))
}

/// `sources` are where the page may load scripts from. An import map lets the modules stay modules without a bundler.
fn viewer(address: fn(&str, &str) -> String, sources: &str, playback: &str) -> String {
    let entry = |(name, code): &(&str, &str)| (format!("#viewer/{name}"), Value::from(address(name, code)));
    let imports = json!({ "imports": MODULES.iter().map(entry).collect::<Map<_, _>>() });
    let style = concat!(include_str!("web/theme.css"), include_str!("web/layout.css"), include_str!("web/panels.css"));
    include_str!("web/page.html")
        .replace("{sources}", sources)
        .replace("<!-- style -->", &format!("<style>\n{style}</style>"))
        .replace("<!-- scripts -->", &format!("<script type=\"importmap\">{imports}</script>\n{playback}"))
}
