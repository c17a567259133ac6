//! Writing on a picture.

use embedded_graphics::mono_font::ascii::FONT_7X13;
use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Alignment, Baseline, Text, TextStyleBuilder};

use super::canvas::{Canvas, Ink};

/// Breaks ASCII `text` into at most `max_lines` lines of `width` pixels, with dots for the rest.
pub(super) fn wrap(text: &str, width: u32, max_lines: usize) -> Vec<String> {
    let letters = (width / FONT_7X13.character_size.width) as usize;
    let mut lines: Vec<String> = textwrap::wrap(text, letters)
        .into_iter()
        .map(String::from)
        .collect();
    if lines.len() > max_lines {
        let rest = lines.split_off(max_lines - 1).join(" ");
        lines.push(format!("{rest:.*}...", letters - 3));
    }
    lines
}

/// Writes a line that begins at `at`, which is halfway up the text.
pub(super) fn write(canvas: &mut Canvas, text: &str, at: Point, font: &MonoFont<'_>, ink: Ink) {
    write_aligned(
        canvas,
        text,
        at,
        MonoTextStyle::new(font, ink),
        Alignment::Left,
    );
}

/// Writes a line whose middle is at `at`.
pub(super) fn write_centred(
    canvas: &mut Canvas,
    text: &str,
    at: Point,
    font: &MonoFont<'_>,
    ink: Ink,
) {
    write_aligned(
        canvas,
        text,
        at,
        MonoTextStyle::new(font, ink),
        Alignment::Center,
    );
}

fn write_aligned(
    canvas: &mut Canvas,
    text: &str,
    at: Point,
    letters: MonoTextStyle<'_, Ink>,
    alignment: Alignment,
) {
    let style = TextStyleBuilder::new()
        .alignment(alignment)
        .baseline(Baseline::Middle)
        .build();
    canvas.put(Text::with_text_style(text, at, letters, style));
}
