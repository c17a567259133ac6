//! What the live screen shows: the board on the left, and the players over the log on the right.

use std::collections::VecDeque;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use crate::cli::display::{self, Glyph, colour};
use crate::cli::out::{self, BAD, BOLD, DIM, paint};
use crate::engine::game::{Creature, Event, Game};
use crate::engine::map::{Cell, Point};
use crate::engine::referee::{Call, Header};
use crate::engine::replay::Story;
use crate::engine::ruleset::Figure;
use crate::support::text::{Result, join, printable, shorten};
use crate::web::viewer::{Bar, Card, Chip, ChipKind};

/// The fewest columns beside the board.
const PANEL: usize = 36;
const LOG_KEPT: usize = 200;

pub(super) struct Picture {
    title: String,
    story: Story,
    game: Game,
    /// The creature that the view is centred on when the board does not fit.
    pub(super) focus: u32,
    /// Under fog, the person whose view is shown.
    pub(super) eye: Option<u32>,
    /// Oldest first, not yet wrapped.
    log: VecDeque<(Style, String)>,
}

impl Picture {
    /// The seed is told only to an `audience`, since it decides what the chests hold.
    pub(super) fn new(
        header: &Header,
        game: &Game,
        language: Option<&str>,
        audience: bool,
    ) -> Result<Picture> {
        let terms = &header.spec;
        let seed = if audience {
            format!(", seed {}", terms.seed)
        } else {
            String::new()
        };
        let title = format!(
            "{}, {} rules{seed}",
            printable(terms.map.name()),
            printable(terms.ruleset.name())
        );
        let (story, focus) = (Story::new(header, language)?, game.actor().id);
        Ok(Picture {
            title,
            story,
            game: game.clone(),
            focus,
            eye: None,
            log: VecDeque::new(),
        })
    }

    pub(super) fn follow(&mut self, call: &Call, game: &Game) {
        self.look(game);
        let (story, eye) = (&self.story, self.eye);
        let is_seen = |id: u32| {
            eye.is_none_or(|eye| {
                eye == id || self.game.creature(id).is_some_and(Creature::is_alive)
            })
        };
        if call.ruling.is_err() {
            let remark = story.remark(call, game).unwrap_or_default();
            self.log
                .push_back((BAD, format!("{} {remark}", story.who(call.id, game))));
        }
        let told = game
            .events()
            .iter()
            .filter_map(|event| story.tell(event, game));
        let told = told.filter(|sentence| sentence.subject.is_none_or(is_seen));
        let style =
            |subject: Option<u32>| subject.map_or(BAD, |id| colour(id).effects(Default::default()));
        self.log
            .extend(told.map(|sentence| (style(sentence.subject), story.say(&sentence, game))));
        self.log.drain(..self.log.len().saturating_sub(LOG_KEPT));
        self.focus = self.eye.unwrap_or(call.id);
    }

    pub(super) fn look(&mut self, game: &Game) {
        match self.eye.and_then(|eye| game.creature(eye)) {
            Some(person) => self.game = game.known_to(person).into_owned(),
            None => self.game.clone_from(game),
        }
    }

    /// One line for each row of a terminal of `size`, ending in `footer`.
    pub(super) fn lines(&self, (columns, rows): (usize, usize), footer: &[String]) -> Vec<String> {
        let height = rows.saturating_sub(1 + footer.len());
        let (board, width) = self.board(
            columns.saturating_sub(PANEL + 2).max(columns / 2).max(1),
            height.max(1),
        );
        let panel = self.panel(columns.saturating_sub(width + 2).max(1), height);
        let blank = " ".repeat(width);
        let body = (0..height).map(|row| {
            format!(
                "{}  {}",
                board.get(row).unwrap_or(&blank),
                panel.get(row).map_or("", |line| line)
            )
        });
        let round = paint(
            BOLD,
            format_args!("round {} of {}", self.game.round(), self.game.rounds()),
        );
        let all = [format!("{round}  {}", paint(DIM, &self.title))]
            .into_iter()
            .chain(body)
            .chain(footer.to_vec());
        all.take(rows).collect()
    }

    /// As much of the board as fits, and its width. Where there is room a cell has two columns, and so looks square.
    fn board(&self, columns: usize, rows: usize) -> (Vec<String>, usize) {
        let grid = self.game.ground().grid;
        let mut glyphs = display::glyphs(&self.game);
        self.mark_action(&mut glyphs);
        if let Some(person) = self.eye.and_then(|eye| self.game.creature(eye)) {
            let hidden = glyphs
                .iter_mut()
                .enumerate()
                .filter(|(cell, it)| it.0 == ' ' && !self.game.can_see(person, *cell));
            hidden.for_each(|(_, glyph)| *glyph = ('.', DIM));
        }
        let wide = 2 * grid.width() <= columns;
        let centre = grid.point(
            self.game
                .creature(self.focus)
                .unwrap_or(self.game.actor())
                .at,
        );
        let window = |centre: u32, room: usize, all: usize| {
            let start = (centre as usize)
                .saturating_sub(room / 2)
                .min(all.saturating_sub(room));
            start..all.min(start + room)
        };
        let (across, down) = (
            window(centre.x, columns, grid.width()),
            window(centre.y, rows, grid.height()),
        );
        let widen = |&(symbol, style): &Glyph| {
            [(symbol, style)]
                .into_iter()
                .chain(wide.then_some((if symbol == '#' { '#' } else { ' ' }, style)))
        };
        let row = |row: &[Glyph]| {
            display::row(
                &row[across.clone()]
                    .iter()
                    .flat_map(widen)
                    .collect::<Vec<_>>(),
            )
        };
        let lines = glyphs
            .chunks(grid.width())
            .skip(down.start)
            .take(down.len())
            .map(row)
            .collect();
        (lines, across.len() * (1 + usize::from(wide)))
    }

    /// Traces the last call's steps, and reddens whoever it hurt.
    fn mark_action(&self, glyphs: &mut [Glyph]) {
        let width = self.game.ground().grid.width();
        let cells = |from: Point, to: Point| {
            let (across, down) = (
                from.x.min(to.x)..=from.x.max(to.x),
                from.y.min(to.y)..=from.y.max(to.y),
            );
            down.flat_map(move |y| across.clone().map(move |x| y as Cell * width + x as Cell))
        };
        for event in self.game.events() {
            match *event {
                Event::Move { id, from, to }
                | Event::Knock { id, from, to }
                | Event::Push { id, from, to, .. } => {
                    for cell in cells(from, to) {
                        if glyphs[cell].0 == ' ' {
                            glyphs[cell] = ('·', colour(id));
                        }
                    }
                }
                Event::Hit { target: id, .. }
                | Event::Harm { id, .. }
                | Event::Death { id, .. } => {
                    let Some(hurt) = self.game.creature(id) else {
                        continue;
                    };
                    glyphs[hurt.at] = (
                        if hurt.is_alive() {
                            glyphs[hurt.at].0
                        } else {
                            'x'
                        },
                        BAD.bold().invert(),
                    );
                }
                _ => {}
            }
        }
    }

    fn panel(&self, width: usize, height: usize) -> Vec<String> {
        let players = || {
            self.game
                .creatures()
                .iter()
                .filter(|creature| creature.is_player())
        };
        let detail = |player| self.detail(player, width);
        let cards = |detailed: &dyn Fn(&Creature) -> bool| -> Vec<String> {
            let card = |player| {
                [self.vitals(player)].into_iter().chain(
                    detailed(player)
                        .then(|| detail(player))
                        .into_iter()
                        .flatten(),
                )
            };
            players().flat_map(card).chain([String::new()]).collect()
        };
        let mut lines = cards(&|_| true);
        if lines.len() > height * 2 / 3 {
            lines = cards(&|player| player.id == self.focus);
        }
        let room = height.saturating_sub(lines.len());
        let recent = self.log.iter().skip(self.log.len().saturating_sub(room));
        let wrap = |text| out::wrap(text, width, ["", " "]).into_iter();
        let log: Vec<String> = recent
            .flat_map(|(style, text)| wrap(text).map(|line| paint(*style, line)))
            .collect();
        lines.extend_from_slice(&log[log.len().saturating_sub(room)..]);
        lines
    }

    fn vitals(&self, player: &Creature) -> String {
        let (id, most) = (player.id, player.max_hp(self.game.rules()));
        let name = shorten(&self.story.name(id, &self.game), 10).into_owned();
        let name = format!(
            "{id} {name}{}",
            " ".repeat(10_usize.saturating_sub(name.width()))
        );
        let (rules, hp) = (self.game.rules(), self.game.figure(player, Figure::Hp));
        let first = rules.places.first().filter(|&&first| first != Figure::Hp);
        let score = first.map(|&it| {
            format!(
                " {} {}",
                self.game.figure(player, it),
                Figure::label(it.id(rules))
            )
        });
        let score = score.unwrap_or_default();
        if !player.is_alive() {
            let state = if hp > 0 {
                format!("unseen, {hp} HP")
            } else {
                "out".to_owned()
            };
            return paint(DIM, format_args!("{name} {state}{score}"));
        }
        let bar = format!("{:<8}", out::bar(f64::from(player.hp) / f64::from(most), 8));
        let ep = if self.game.actor().id == id {
            format!(" {} EP", player.ep)
        } else {
            String::new()
        };
        let label = paint(colour(id), format_args!("{name} {bar}"));
        format!(
            "{label} {:>2}/{most} HP{score}{}",
            player.hp,
            paint(BOLD, ep)
        )
    }

    /// What every bot may know of `player`, beyond its HP.
    fn detail(&self, player: &Creature, width: usize) -> Vec<String> {
        let Card { bars, chips } = Card::of(player, self.story.names(), &self.game);
        let is_shown = |Chip(kind, ..): &Chip| {
            kind.is_pressing() && !matches!(kind, ChipKind::Bag | ChipKind::Gold)
        };
        let chips = chips
            .into_iter()
            .filter(is_shown)
            .map(|Chip(_, label, _)| label);
        let bars = bars.into_iter().filter(|Bar(kind, ..)| kind.is_pressing());
        let bars = bars.map(|Bar(_, label, value, most)| format!("{label} {value}/{most}"));
        let words = join(chips.chain(bars).filter(|_| player.is_alive()), ", ");
        out::wrap(&words, width, ["  ", "   "])
            .iter()
            .map(|line| paint(DIM, line))
            .collect()
    }
}
