//! Floods a drawing from its spawns, to prove that nobody can leave and that everybody can meet.

use std::collections::VecDeque;

use super::drawing::Drawing;
use super::grid::Grid;
use crate::support::text::{Error, Result};

const COLLAPSED_SPACES_HELP: &str = "the rows differ in length; were runs of spaces collapsed when the map was pasted? \
                         Copy it from a code block, or draw the floor with dots";

/// The grid and the symbols of the rectangle around `drawing`. Each cell that no spawn can reach becomes wall.
pub(super) fn enclose(drawing: &Drawing<'_>) -> Result<(Grid, Vec<u8>)> {
    let rows = &drawing.rows;
    let grid = Grid::new(rows.iter().map(Vec::len).max().unwrap_or(0), rows.len());

    let mut spawns: Vec<_> = drawing
        .cells()
        .filter(|(_, symbol)| symbol.is_ascii_digit())
        .collect();
    spawns.sort_by_key(|&(_, digit)| digit);
    let mut symbols = vec![b'#'; grid.cell_count()];
    let mut cut_off = None;
    for &((x, y), digit) in &spawns {
        if symbols[y * grid.width() + x] == digit {
            continue;
        }
        if digit != spawns[0].1 {
            cut_off.get_or_insert(((x, y), digit));
        }
        if let Err(leak) = flood(rows, grid, (x, y), &mut symbols) {
            let label = format!(
                "player {} can walk off the map from here",
                char::from(digit)
            );
            let error = drawing
                .error(leak, "the arena is not enclosed")
                .label(label);
            return Err(with_help(error, "close the gap with #", rows));
        }
    }

    if let Some((place, digit)) = cut_off {
        let label = format!(
            "player {} cannot reach player {}",
            char::from(digit),
            char::from(spawns[0].1)
        );
        let error = drawing.error(place, "a spawn is walled off").label(label);
        return Err(with_help(error, "open a way between them", rows));
    }
    Ok((grid, symbols))
}

/// Adds `help` to `error`. If the `rows` differ in length, it first asks whether pasting has collapsed spaces.
fn with_help(error: Error, help: &str, rows: &[Vec<u8>]) -> Error {
    let is_ragged = rows.iter().any(|row| row.len() != rows[0].len());
    if is_ragged {
        error
            .help(COLLAPSED_SPACES_HELP)
            .help(format!("if not, {help}"))
    } else {
        error.help(help)
    }
}

/// Copies into `symbols` all that can be reached from `start`. If that leads outside the drawing, the error is the
/// nearest place beside the outside.
fn flood(
    rows: &[Vec<u8>],
    grid: Grid,
    start: (usize, usize),
    symbols: &mut [u8],
) -> Result<(), (usize, usize)> {
    let mut queue = VecDeque::from([start]);
    symbols[start.1 * grid.width() + start.0] = rows[start.1][start.0];
    while let Some((x, y)) = queue.pop_front() {
        for (next_x, next_y) in [
            (x, y.wrapping_sub(1)),
            (x + 1, y),
            (x, y + 1),
            (x.wrapping_sub(1), y),
        ] {
            let &symbol = rows
                .get(next_y)
                .and_then(|row| row.get(next_x))
                .ok_or((x, y))?;
            let copy = &mut symbols[next_y * grid.width() + next_x];
            if *copy != symbol {
                *copy = symbol;
                queue.push_back((next_x, next_y));
            }
        }
    }
    Ok(())
}
