//! The whole terminal, borrowed for a match and given back as it was.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use crate::support::interrupt;
use crate::support::text::{Error, IoContext, Result};

/// How long anything waits before it looks whether it should stop.
pub(super) const GLANCE: Duration = Duration::from_millis(50);

pub(super) struct Terminal {
    out: Box<dyn Write>,
    plain: bool,
    events: Receiver<Event>,
    done: Arc<AtomicBool>,
    /// The lines that are on the screen.
    shown: Vec<String>,
}

impl Terminal {
    /// Whether there is a terminal to draw on. Standard error comes first, so that the result can go to a file.
    pub(super) fn is_there() -> bool {
        io::stderr().is_terminal() || io::stdout().is_terminal()
    }

    pub(super) fn take() -> Result<Terminal> {
        let out: Box<dyn Write> = if io::stderr().is_terminal() {
            Box::new(io::stderr())
        } else {
            Box::new(io::stdout())
        };
        let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        terminal::enable_raw_mode().cannot(|| "read keys from the terminal")?;
        let ((sender, events), done) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
        let mut terminal = Terminal {
            out,
            plain,
            events,
            done: Arc::clone(&done),
            shown: Vec::new(),
        };
        execute!(
            terminal.out,
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )
        .cannot(|| "draw on the terminal")?;
        // A raw terminal sends Ctrl-C as a key. On its own thread it is heard even while a bot is thinking.
        std::thread::spawn(move || -> io::Result<()> {
            while !done.load(Ordering::Relaxed) {
                match event::poll(GLANCE)?.then(event::read).transpose()? {
                    Some(Event::Key(key)) if key.kind == KeyEventKind::Release => {}
                    Some(Event::Key(key))
                        if key.modifiers == KeyModifiers::CONTROL
                            && matches!(key.code, KeyCode::Char('c' | 'd')) =>
                    {
                        signal_hook::low_level::raise(signal_hook::consts::SIGINT)?;
                    }
                    Some(event) => _ = sender.send(event),
                    None => {}
                }
            }
            Ok(())
        });
        Ok(terminal)
    }

    /// Columns and rows.
    pub(super) fn size(&self) -> (usize, usize) {
        let size = terminal::size()
            .ok()
            .filter(|&(columns, rows)| columns > 0 && rows > 0);
        size.map_or((80, 24), |(columns, rows)| (columns.into(), rows.into()))
    }

    /// Writes those of `lines` that differ from what is on the screen.
    pub(super) fn draw(&mut self, lines: Vec<String>) -> Result<()> {
        let mut draw = || {
            let mut bytes = Vec::new();
            for (row, line) in lines
                .iter()
                .enumerate()
                .filter(|&(row, line)| self.shown.get(row) != Some(line))
            {
                queue!(
                    bytes,
                    cursor::MoveTo(0, row as u16),
                    Clear(ClearType::UntilNewLine)
                )?;
                bytes.extend(
                    if self.plain {
                        anstream::adapter::strip_str(line).to_string()
                    } else {
                        line.clone()
                    }
                    .bytes(),
                );
            }
            self.out.write_all(&bytes).and_then(|()| self.out.flush())
        };
        let drawn = draw().cannot(|| "draw on the terminal");
        self.shown = lines;
        drawn
    }

    /// The next key, if one comes within `patience` or a [`GLANCE`]. Ctrl-C is an error.
    pub(super) fn key(&mut self, patience: Duration) -> Result<Option<event::KeyEvent>> {
        let event = self.events.recv_timeout(patience.min(GLANCE));
        match event {
            _ if interrupt::requested() => return Err(Error::interrupted()),
            Ok(Event::Key(key)) => return Ok(Some(key)),
            Ok(Event::Resize(..)) => self.shown.clear(),
            Ok(_) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::host("cannot read keys from the terminal"));
            }
        }
        Ok(None)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.done.store(true, Ordering::Relaxed);
        // A terminal that has been closed needs no mending.
        let _ = execute!(
            self.out,
            cursor::Show,
            terminal::EnableLineWrap,
            terminal::LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}
