//! The whole terminal, borrowed for a match and given back as it was.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use crate::support::interrupt;
use crate::support::text::{Error, IoContext, Result};

/// How long anything waits before it looks whether it should stop.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub(super) struct Terminal {
    out: Box<dyn Write>,
    /// Whether colours are left out, as `NO_COLOR` asks.
    plain: bool,
    events: Receiver<Event>,
    /// Set to end the thread that reads keys.
    done: Arc<AtomicBool>,
    /// The lines that are on the screen.
    shown: Vec<String>,
}

impl Terminal {
    /// Whether there is a terminal to draw on. Standard error comes first, so that the result can go to a file.
    pub(super) fn is_available() -> bool {
        io::stderr().is_terminal() || io::stdout().is_terminal()
    }

    /// Switches to the alternate screen and to raw keys, until the value is dropped.
    pub(super) fn take() -> Result<Terminal> {
        let out: Box<dyn Write> = if io::stderr().is_terminal() {
            Box::new(io::stderr())
        } else {
            Box::new(io::stdout())
        };
        let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        terminal::enable_raw_mode().cannot(|| "read keys from the terminal")?;
        let (sender, events) = mpsc::channel();
        let done = Arc::new(AtomicBool::new(false));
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
        std::thread::spawn(move || forward_events(&sender, &done));
        Ok(terminal)
    }

    /// The terminal's number of columns and of rows.
    pub(super) fn size() -> (usize, usize) {
        let size = terminal::size()
            .ok()
            .filter(|&(columns, rows)| columns > 0 && rows > 0);
        size.map_or((80, 24), |(columns, rows)| (columns.into(), rows.into()))
    }

    /// Writes those of `lines` that differ from what is on the screen.
    pub(super) fn draw(&mut self, lines: Vec<String>) -> Result<()> {
        let written = self.write_changed(&lines);
        self.shown = lines;
        written.cannot(|| "draw on the terminal")
    }

    fn write_changed(&mut self, lines: &[String]) -> io::Result<()> {
        let mut bytes = Vec::new();
        for (row, line) in lines.iter().enumerate() {
            if self.shown.get(row) == Some(line) {
                continue;
            }
            queue!(
                bytes,
                cursor::MoveTo(0, row as u16),
                Clear(ClearType::UntilNewLine)
            )?;
            if self.plain {
                write!(bytes, "{}", anstream::adapter::strip_str(line))?;
            } else {
                bytes.extend(line.bytes());
            }
        }
        self.out.write_all(&bytes)?;
        self.out.flush()
    }

    /// The next key, if one comes within `patience` or a [`POLL_INTERVAL`]. Ctrl-C is an error.
    pub(super) fn key(&mut self, patience: Duration) -> Result<Option<event::KeyEvent>> {
        let event = self.events.recv_timeout(patience.min(POLL_INTERVAL));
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

/// Sends on the terminal's events until `done` is set.
///
/// A raw terminal delivers Ctrl-C as a key. It is made a signal again here, so that it is heard while a bot is thinking.
fn forward_events(sender: &Sender<Event>, done: &AtomicBool) -> io::Result<()> {
    while !done.load(Ordering::Relaxed) {
        if !event::poll(POLL_INTERVAL)? {
            continue;
        }
        let event = event::read()?;
        if let Event::Key(key) = event {
            if key.kind == KeyEventKind::Release {
                continue;
            }
            if key.modifiers == KeyModifiers::CONTROL
                && matches!(key.code, KeyCode::Char('c' | 'd'))
            {
                signal_hook::low_level::raise(signal_hook::consts::SIGINT)?;
                continue;
            }
        }
        let _ = sender.send(event);
    }
    Ok(())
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
