//! Prints a match as it goes: its title, the play-by-play and the standings.

use indicatif::ProgressBar;

use super::Args;
use crate::cli::display::{self, Highlights};
use crate::cli::out;
use crate::engine::game::Game;
use crate::engine::referee::{Header, Outcome, Record};
use crate::engine::replay::Story;
use crate::support::text::{Result, join};

/// Prints a match. A reader that leaves early does not stop the match, so that its replay is still whole.
pub(super) struct Screen<'a> {
    args: &'a Args,
    story: Story,
    progress: ProgressBar,
    /// The play-by-play, unless it is left out.
    highlights: Option<Highlights>,
    /// The title, which is held back while the live display has the terminal.
    held_title: Option<String>,
    /// The first call to be played anew, if the earlier ones are another match's.
    first_new_call: Option<u64>,
    is_live: bool,
    /// The first error in printing, after which nothing more is printed.
    printed: Result<()>,
}

impl<'a> Screen<'a> {
    pub(super) fn new(args: &'a Args, header: &Header, is_live: bool) -> Result<Screen<'a>> {
        let story = Story::new(header, args.lang.as_deref())?;
        let progress = if is_live {
            ProgressBar::hidden()
        } else {
            out::progress(header.spec.rounds.into(), "rounds")
        };
        let highlights = if args.json || args.quiet || is_live {
            None
        } else {
            Some(Highlights::default())
        };
        Ok(Screen {
            args,
            story,
            progress,
            highlights,
            held_title: None,
            first_new_call: header.branch.as_ref().map(|branch| branch.call),
            is_live,
            printed: Ok(()),
        })
    }

    /// Prints what there is to say about `record`, unless printing has failed before.
    pub(super) fn follow(&mut self, record: Record<'_>, game: &Game) {
        if self.printed.is_ok() {
            self.printed = self.print(record, game);
        }
    }

    /// Takes the progress bar away, and returns the first error in printing.
    pub(super) fn finish(self) -> Result<()> {
        self.printed
    }

    fn print(&mut self, record: Record<'_>, game: &Game) -> Result<()> {
        let mut lines = Vec::new();
        match record {
            Record::Header(header) if !self.args.json => {
                let title = display::title(header, &self.story, game) + "\n";
                if self.is_live {
                    self.held_title = Some(title);
                } else {
                    lines.push(title);
                }
            }
            Record::Call(call) if u64::from(call.round) > self.progress.position() + 1 => {
                self.progress.inc(1);
            }
            Record::Result(outcome) => return self.print_result(outcome, game),
            _ => {}
        }

        if let Some(highlights) = &mut self.highlights {
            let new_lines = highlights.follow(&self.story, game);
            let is_taken_over =
                matches!(record, Record::Call(call) if Some(call.n) < self.first_new_call);
            if !is_taken_over {
                lines.extend(new_lines);
            }
        }
        if lines.is_empty() {
            return Ok(());
        }
        self.progress.suspend(|| out::say(lines.join("\n")))
    }

    fn print_result(&self, outcome: &Outcome, game: &Game) -> Result<()> {
        self.progress.finish_and_clear();
        let troubles = display::troubles(outcome, &self.story, game);
        if self.args.json {
            for trouble in &troubles {
                out::note(trouble);
            }
            return out::json(outcome);
        }

        if let Some(title) = &self.held_title {
            out::say(title)?;
        }
        let mut parts = Vec::new();
        parts.extend(display::board(game));
        parts.push(display::standings(outcome, &self.story, game));
        parts.extend(troubles);
        let gap = if self.highlights.is_none() { "" } else { "\n" };
        out::say(format_args!("{gap}{}", join(parts, "\n\n")))?;
        self.hint_at_next_steps(outcome);
        Ok(())
    }

    /// Says how to play the match again, and how to see every call of it.
    fn hint_at_next_steps(&self, outcome: &Outcome) {
        let replay = match &self.args.replay {
            Some(path) => format!(
                "`scriptbot replay show {}` tells every call",
                out::shown(path)
            ),
            None => "`--replay FILE` keeps every call".to_owned(),
        };
        let again = if self.first_new_call.is_some() {
            String::new()
        } else {
            format!("`--seed {}` plays it again; ", outcome.seed)
        };
        out::hint(format_args!("\n{again}{replay}."));
    }
}
