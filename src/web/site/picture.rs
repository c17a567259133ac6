//! A map as an SVG picture.

use std::fmt::Write;

/// The light colours are attributes, since a server's content policy may forbid this.
const DARK: &str = "@media(prefers-color-scheme:dark){rect{fill:#1a202c}.wall{fill:#465169}}";

/// The file of the map with this index.
pub(super) fn file(index: usize) -> String {
    format!("map-{}.svg", index + 1)
}

pub(super) fn svg(rows: &[String]) -> String {
    let width = rows.first().map_or(0, String::len);
    let height = rows.len();
    // On a large map a spawn is larger than its cell, so that it can be found.
    let radius = (width.max(height) as f64 / 28.0).max(0.5);
    let [mut walls, mut traps, mut others, mut spawns] = [const { String::new() }; 4];
    for (y, row) in rows.iter().enumerate() {
        let mut x = 0;
        for run in row.as_bytes().chunk_by(|a, b| a == b) {
            let length = run.len();
            let _ = match run[0] {
                b' ' => Ok(()),
                b'#' => write!(walls, "M{x} {y}h{length}v1h-{length}z"),
                b'!' => write!(traps, "M{x} {y}h{length}v1h-{length}z"),
                digit @ b'1'..=b'9' => write!(
                    spawns,
                    "<g transform=\"translate({x}.5 {y}.5)scale({:.3})\"><circle r=\"10\" fill=\"#1673d2\"/>\
                     <text y=\"4.6\">{}</text></g>",
                    radius / 10.0,
                    char::from(digit)
                ),
                _ => (x..x + length).try_for_each(|x| write!(others, "M{x}.2 {y}.2h.6v.6h-.6z")),
            };
            x += length;
        }
    }
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"><style>{DARK}</style>
<rect fill="#f3eee1" width="{width}" height="{height}"/>
<g shape-rendering="crispEdges"><path class="wall" fill="#7b8496" d="{walls}"/><path fill="#e2573f" d="{traps}"/></g>
<path fill="#e9ae24" d="{others}"/>
<g fill="#fff" font-family="sans-serif" font-size="13" font-weight="700" text-anchor="middle">{spawns}</g>
</svg>
"##
    )
}
