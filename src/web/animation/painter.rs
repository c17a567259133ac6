//! Draws a game: the board, the scores beside it, and a caption below.

use std::sync::Arc;

use embedded_graphics::mono_font::ascii::{FONT_6X10, FONT_7X13, FONT_7X13_BOLD, FONT_9X15_BOLD};
use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, Line, PrimitiveStyle, Rectangle, RoundedRectangle};
use embedded_graphics::text::{Alignment, Baseline, Text, TextStyleBuilder};

use super::canvas::{Canvas, Ink};
use crate::engine::game::{Creature, Event, Game, Tile};
use crate::engine::map::{self, Cell, Grid};
use crate::engine::replay::Story;
use crate::engine::ruleset::{Feature, Figure};

/// Pixels.
const LARGEST_BOARD: u32 = 512;
const LARGEST_CELL: u32 = 32;
const MARGIN: u32 = 12;
const SCORES_WIDTH: u32 = 189;
const SCORE_HEIGHT: u32 = 44;
const LINE_HEIGHT: u32 = 15;
const CAPTION_LINES: u32 = 3;

pub(super) struct Painter<'a> {
    story: &'a Story,
    layout: BoardLayout,
    size: Size,
    /// The tiles, and a picture of them alone.
    ground: Option<(Arc<[Tile]>, Canvas)>,
}

#[derive(Clone, Copy)]
struct BoardLayout {
    grid: Grid,
    /// The side of a cell.
    side: u32,
}

impl BoardLayout {
    fn square(self, at: map::Point) -> Rectangle {
        let [x, y] = [at.x, at.y].map(|steps| (MARGIN + steps * self.side) as i32);
        Rectangle::new(Point::new(x, y), Size::new_equal(self.side))
    }

    fn cell(self, cell: Cell) -> Rectangle {
        self.square(self.grid.point(cell))
    }

    /// The middle of `cell`, with a rim of this many eighths left around it.
    fn inner(self, cell: Cell, eighths: u32) -> Rectangle {
        self.cell(cell).offset(-((self.side * eighths / 8) as i32))
    }

    fn size(self) -> Size {
        Size::new(self.grid.width() as u32, self.grid.height() as u32) * self.side
    }
}

impl<'a> Painter<'a> {
    pub(super) fn new(story: &'a Story, game: &Game) -> Painter<'a> {
        let grid = game.ground().grid;
        let side = (LARGEST_BOARD / grid.width().max(grid.height()) as u32).clamp(1, LARGEST_CELL);
        let layout = BoardLayout { grid, side };
        let scores = 2 * LINE_HEIGHT + SCORE_HEIGHT * players(game).count() as u32;
        let height = layout.size().height.max(scores) + CAPTION_LINES * LINE_HEIGHT + 3 * MARGIN;
        Painter {
            story,
            layout,
            size: Size::new(layout.size().width + SCORES_WIDTH + 3 * MARGIN, height),
            ground: None,
        }
    }

    /// `game` as it stands after `events`.
    pub(super) fn paint(&mut self, game: &Game, events: &[Event], caption: &str) -> Canvas {
        let tiles = &game.ground().tiles;
        let ground = self
            .ground
            .take()
            .filter(|(known, _)| Arc::ptr_eq(known, tiles));
        let ground = ground.unwrap_or_else(|| (tiles.clone(), self.tiles(game)));
        let mut canvas = self.ground.insert(ground).1.clone();
        self.things(&mut canvas, game);
        events
            .iter()
            .for_each(|event| self.trail(&mut canvas, event, game));
        for creature in game
            .creatures()
            .iter()
            .filter(|creature| creature.is_alive())
        {
            self.creature(&mut canvas, creature, game);
        }
        events
            .iter()
            .for_each(|event| self.change(&mut canvas, event, game));
        self.scores(&mut canvas, game);
        self.caption(&mut canvas, caption);
        canvas
    }

    fn tiles(&self, game: &Game) -> Canvas {
        let (mut canvas, layout) = (Canvas::new(self.size), self.layout);
        for (cell, tile) in game.ground().tiles.iter().enumerate() {
            let at = layout.grid.point(cell);
            let floor = if (at.x + at.y).is_multiple_of(2) || layout.side < 6 {
                Ink::FLOOR
            } else {
                Ink::OTHER_FLOOR
            };
            canvas.fill(
                layout.cell(cell),
                if *tile == Tile::Wall {
                    Ink::WALL
                } else {
                    floor
                },
            );
            match *tile {
                Tile::Trap(trap) => {
                    canvas.fill(layout.inner(cell, 1), Ink::HARM);
                    let inside = if game.rules().traps[trap].lethal {
                        Ink::PIT
                    } else {
                        Ink::CLOSING
                    };
                    canvas.fill(layout.inner(cell, 1).offset(-2), inside);
                }
                Tile::Terrain(_) => canvas.fill(layout.cell(cell), Ink::TERRAIN),
                Tile::Shop(_) => {
                    canvas.fill(layout.inner(cell, 1), Ink::LINE);
                    self.letter(&mut canvas, cell, '$', Ink::GOLD);
                }
                Tile::Wall | Tile::Floor | Tile::Chest(_) => {}
            }
        }
        canvas
    }

    /// Chests, what lies on the floor, and the cells that are about to close.
    fn things(&self, canvas: &mut Canvas, game: &Game) {
        let (layout, ground) = (self.layout, game.ground());
        game.closing()
            .for_each(|cell| canvas.fill(layout.cell(cell), Ink::CLOSING));
        for chest in ground
            .chests
            .iter()
            .filter(|chest| ground.tiles[chest.at].is_safe())
        {
            canvas.fill(
                layout.inner(chest.at, 2),
                if chest.full_from <= game.round() {
                    Ink::WOOD
                } else {
                    Ink::LINE
                },
            );
        }
        for &cell in ground
            .piles
            .keys()
            .filter(|&&cell| ground.tiles[cell].is_safe())
        {
            canvas.fill(layout.inner(cell, 3), Ink::GOLD);
        }
    }

    /// The line of a move or a blow, or the cross where somebody fell.
    fn trail(&self, canvas: &mut Canvas, event: &Event, game: &Game) {
        let layout = self.layout;
        let stroke = |ink| PrimitiveStyle::with_stroke(ink, (layout.side / 8).max(1));
        let place = |id: u32| {
            game.creature(id)
                .map(|creature| layout.grid.point(creature.at))
        };
        let (id, from, to) = match *event {
            Event::Move { id, from, to }
            | Event::Knock { id, from, to }
            | Event::Push { id, from, to, .. } => (id, Some(from), Some(to)),
            Event::Hit { id, target, .. } | Event::Cast { id, target, .. } => {
                (id, place(id), place(target))
            }
            Event::Miss { id, at, .. } => (id, place(id), Some(at)),
            Event::Death { at, .. } => {
                let middle = layout.square(at).center();
                let arm = (layout.side as i32 / 2).max(3);
                for slant in [Point::new(arm, arm), Point::new(arm, -arm)] {
                    canvas.put(
                        Line::new(middle - slant, middle + slant).into_styled(stroke(Ink::TEXT)),
                    );
                }
                return;
            }
            _ => return,
        };
        if let (Some(from), Some(to), Some(creature)) = (from, to, game.creature(id)) {
            let line = Line::new(layout.square(from).center(), layout.square(to).center());
            canvas.put(line.into_styled(stroke(ink(creature))));
        }
    }

    fn creature(&self, canvas: &mut Canvas, creature: &Creature, game: &Game) {
        let (square, fill) = (
            self.layout.cell(creature.at),
            PrimitiveStyle::with_fill(ink(creature)),
        );
        match creature.template.filter(|_| !creature.is_player()) {
            Some(template) => {
                let corners = Size::new_equal(self.layout.side / 5);
                let shape = RoundedRectangle::with_equal_corners(
                    self.layout.inner(creature.at, 1),
                    corners,
                );
                canvas.put(shape.into_styled(fill));
                let symbol = game
                    .rules()
                    .symbol(Feature::Monster(template))
                    .map_or('m', char::from);
                self.letter(canvas, creature.at, symbol, Ink::PAGE);
            }
            None => {
                // On a large map a player is larger than its cell, so that it can be found.
                canvas.put(
                    Circle::with_center(square.center(), (self.layout.side * 7 / 8).max(7))
                        .into_styled(fill),
                );
                self.letter(
                    canvas,
                    creature.at,
                    char::from(b'0' + creature.id as u8),
                    Ink::PAGE,
                );
            }
        }
    }

    /// The HP that a creature has just lost or gained, on its own shoulder.
    fn change(&self, canvas: &mut Canvas, event: &Event, game: &Game) {
        let (id, text, ink) = match *event {
            Event::Hit {
                target: id, damage, ..
            }
            | Event::Harm { id, damage, .. } => (id, format!("-{damage}"), Ink::HARM),
            Event::Heal { id, amount, .. } => (id, format!("+{amount}"), Ink::GOOD),
            _ => return,
        };
        let Some(creature) = game.creature(id) else {
            return;
        };
        let square = self.layout.cell(creature.at);
        let at = Point::new(square.center().x, square.top_left.y - 3);
        canvas.fill(
            Rectangle::with_center(at, Size::new(7 * text.len() as u32 + 4, 13)),
            ink,
        );
        write(
            canvas,
            &text,
            at,
            &FONT_7X13_BOLD,
            Ink::PAGE,
            Alignment::Center,
        );
    }

    /// Nothing, where the cells are too small to read.
    fn letter(&self, canvas: &mut Canvas, cell: Cell, letter: char, ink: Ink) {
        let font = match self.layout.side {
            ..12 => return,
            12..20 => &FONT_6X10,
            20.. => &FONT_9X15_BOLD,
        };
        write(
            canvas,
            &letter.to_string(),
            self.layout.cell(cell).center(),
            font,
            ink,
            Alignment::Center,
        );
    }

    fn scores(&self, canvas: &mut Canvas, game: &Game) {
        let mut at = Point::new(
            (self.layout.size().width + 2 * MARGIN) as i32,
            MARGIN as i32 + 7,
        );
        write(
            canvas,
            &format!("Round {}", game.round()),
            at,
            &FONT_9X15_BOLD,
            Ink::TEXT,
            Alignment::Left,
        );
        at.y += 2 * LINE_HEIGHT as i32;
        for player in players(game) {
            let name = deunicode::deunicode(&self.story.name(player.id, game));
            let name = &lines(&format!("{} {name}", player.id), SCORES_WIDTH, 1)[0];
            let shade = if player.is_alive() {
                ink(player)
            } else {
                Ink::DIM
            };
            write(canvas, name, at, &FONT_7X13_BOLD, shade, Alignment::Left);
            let bar = |width| Rectangle::new(at + Point::new(0, 9), Size::new(width, 4));
            let most = player.max_hp(game.rules()).max(player.hp).max(1);
            canvas.fill(bar(SCORES_WIDTH), Ink::LINE);
            canvas.fill(
                bar((u64::from(SCORES_WIDTH) * u64::from(player.hp) / u64::from(most)) as u32),
                shade,
            );
            let state = if player.is_alive() {
                format!("{} HP", player.hp)
            } else {
                "out".to_owned()
            };
            let shown = game
                .rules()
                .places
                .iter()
                .copied()
                .find(|&it| it != Figure::Hp)
                .unwrap_or(Figure::Dealt);
            let figures = format!(
                "{state}, {} {}",
                shown.id(game.rules()),
                game.figure(player, shown)
            );
            write(
                canvas,
                &figures,
                at + Point::new(0, 21),
                &FONT_6X10,
                Ink::DIM,
                Alignment::Left,
            );
            at.y += SCORE_HEIGHT as i32;
        }
    }

    fn caption(&self, canvas: &mut Canvas, caption: &str) {
        let mut at = Point::new(
            MARGIN as i32,
            (self.size.height - MARGIN - CAPTION_LINES * LINE_HEIGHT) as i32 + 7,
        );
        for line in lines(
            &deunicode::deunicode(caption),
            self.size.width - 2 * MARGIN,
            CAPTION_LINES as usize,
        ) {
            write(canvas, &line, at, &FONT_7X13, Ink::TEXT, Alignment::Left);
            at.y += LINE_HEIGHT as i32;
        }
    }
}

fn players(game: &Game) -> impl Iterator<Item = &Creature> {
    game.creatures()
        .iter()
        .filter(|creature| creature.is_player())
}

fn ink(creature: &Creature) -> Ink {
    if creature.is_player() {
        Ink::player(creature.id)
    } else {
        Ink::BEAST
    }
}

/// ASCII `text` in at most so many lines of `width` pixels, with dots for the rest.
fn lines(text: &str, width: u32, most: usize) -> Vec<String> {
    let letters = (width / FONT_7X13.character_size.width) as usize;
    let mut lines: Vec<String> = textwrap::wrap(text, letters)
        .into_iter()
        .map(String::from)
        .collect();
    if lines.len() > most {
        let rest = lines.split_off(most - 1).join(" ");
        lines.push(format!("{rest:.*}...", letters - 3));
    }
    lines
}

/// `at` is halfway up the text.
fn write(
    canvas: &mut Canvas,
    text: &str,
    at: Point,
    font: &MonoFont<'_>,
    ink: Ink,
    alignment: Alignment,
) {
    let style = TextStyleBuilder::new()
        .alignment(alignment)
        .baseline(Baseline::Middle)
        .build();
    canvas.put(Text::with_text_style(
        text,
        at,
        MonoTextStyle::new(font, ink),
        style,
    ));
}
