//! A person as a player.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{LazyLock, Mutex};

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::terminal::GLANCE;
use super::{Live, Show};
use crate::cli::display::colour;
use crate::cli::out::{self, BAD, DIM, paint};
use crate::engine::game::{Tile, View};
use crate::engine::player::Player;
use crate::engine::protocol::{Answer, Command, Direction, STDOUT_KEPT};
use crate::engine::referee::Seat;
use crate::engine::spec::BotSpec;
use crate::support::interrupt;
use crate::support::text::{Error, Result, join, printable};

const LONGEST_LINE: usize = 100;

/// Whether a human's commands come as lines from a pipe or a file, and not as keys.
pub(in crate::cli) fn is_piped() -> bool {
    !io::stdin().is_terminal()
}

/// A seat for the person who is at `live`, or who writes to standard input.
pub(in crate::cli) fn seat(live: Option<&Live>) -> Seat<'static> {
    let name = BotSpec::Human.to_string();
    let mut seat = match live.filter(|_| !is_piped()) {
        Some(live) => Seat::new(&name, Keyboard(live.clone())),
        None => Seat::new(&name, Piped),
    };
    seat.spec.bot = Some(name);
    seat
}

struct Keyboard(Live);

impl Player for Keyboard {
    fn answer(&mut self, view: &View<'_>) -> Result<Answer> {
        let mut show = self.0.0.borrow_mut();
        ask(show.as_mut().ok_or_else(Error::interrupted)?, view).map(Answer::from)
    }
}

/// Waits for a valid command. A slip of the hand is no fault: it is pointed out, and can be mended.
fn ask(show: &mut Show, view: &View<'_>) -> Result<Command> {
    show.picture.focus = view.id();
    let mut prompt = Prompt::default();
    loop {
        show.draw(&prompt.lines(view, show.terminal.size().0))?;
        if let Some(command) = show
            .terminal
            .key(GLANCE)?
            .and_then(|key| prompt.press(key, view))
        {
            show.rested = std::time::Instant::now();
            return Ok(command);
        }
    }
}

#[derive(Default)]
struct Prompt {
    typed: String,
    complaint: Option<String>,
    shows_commands: bool,
}

impl Prompt {
    fn press(&mut self, key: KeyEvent, view: &View<'_>) -> Option<Command> {
        self.complaint = None;
        let way = [KeyCode::Up, KeyCode::Right, KeyCode::Down, KeyCode::Left]
            .iter()
            .position(|&code| code == key.code);
        let line = match (key.code, way.map(|way| Direction::ALL[way])) {
            (_, Some(way)) => self.toward(way, key.modifiers.contains(KeyModifiers::SHIFT), view),
            (KeyCode::Char(' '), _) if self.typed.is_empty() => "PASS".to_owned(),
            (KeyCode::Enter, _) if !self.typed.is_empty() => self.typed.clone(),
            _ => {
                self.edit(key);
                return None;
            }
        };
        Command::parse(&line, &view.rules().commands)
            .inspect_err(|why| self.complaint = Some(why.to_string()))
            .ok()
    }

    fn edit(&mut self, key: KeyEvent) {
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Char('?'), _) => self.shows_commands = !self.shows_commands,
            (KeyCode::Char(letter), false) if self.typed.len() < LONGEST_LINE => {
                self.typed.push(letter)
            }
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => _ = self.typed.pop(),
            (KeyCode::Esc, _) | (KeyCode::Char('u'), true) => self.typed.clear(),
            _ => {}
        }
    }

    /// The command of an arrow: a blow at a foe that stands there, else a step. A number before it is how far, and `p`
    /// before it or Shift with it makes it a push.
    fn toward(&self, way: Direction, shifted: bool, view: &View<'_>) -> String {
        let typed = self.typed.trim();
        let number = typed.trim_matches(['p', 'P']);
        let (cells, letter) = (if number.is_empty() { "1" } else { number }, way.letter());
        let (me, next) = (view.me(), view.ground().grid.step(view.me().at, way));
        if !cells.bytes().all(|digit| digit.is_ascii_digit()) {
            format!("{typed} {letter}")
        } else if shifted || number != typed {
            format!("PUSH {letter} {cells}")
        } else if view
            .others()
            .any(|other| other.at == next && other.is_foe_of(me))
        {
            format!("ATTACK {letter}")
        } else {
            format!("MOVE {letter} {cells}")
        }
    }

    fn lines(&self, view: &View<'_>, width: usize) -> Vec<String> {
        let verbs = view
            .rules()
            .commands
            .iter()
            .map(|verb| verb.grammar())
            .map(|(word, rest)| format!("{word}{rest}"));
        let commands = self.shows_commands.then(|| join(verbs, "; "));
        let wrap = |text: &String| out::wrap(text, width, ["", " "]);
        let mut lines: Vec<String> = commands.iter().chain(&wares(view)).flat_map(wrap).collect();
        let turn = paint(
            colour(view.id()),
            format_args!("player {}, {} EP>", view.id(), view.ep()),
        );
        lines.push(format!("{turn} {}_", printable(&self.typed)));
        lines.push(match &self.complaint {
            Some(complaint) => paint(BAD, printable(complaint)),
            None => paint(
                DIM,
                "→ walk or strike  5→ walk 5  p5→ push 5  Space pass  ? commands  Ctrl-C stop",
            ),
        });
        lines
    }
}

/// What can be named in a command here, by the ids that commands take.
fn wares(view: &View<'_>) -> Vec<String> {
    let (rules, me) = (view.rules(), view.me());
    let bag = view
        .bag()
        .slots()
        .iter()
        .map(|stack| format!(", {} ×{}", rules.items[stack.item].id, stack.count));
    let mut lines = Vec::new();
    if !rules.items.is_empty() {
        lines.push(format!(
            "bag: {} gold{}",
            view.gold(),
            bag.collect::<String>()
        ));
    }
    let casts = view.casts();
    let casts = casts
        .iter()
        .map(|(ability, target)| format!("{} {}", rules.abilities[*ability].id, target.id));
    lines.extend((casts.len() > 0).then(|| format!("cast: {}", join(casts, ", "))));
    if let Tile::Shop(shop) = view.ground().tiles[me.at] {
        let priced = |&item| format!("{} {}", rules.items[item].id, me.buying_price(item, rules));
        lines.push(format!(
            "for sale: {}",
            join(rules.shops[shop].sells.iter().map(priced), ", ")
        ));
    }
    lines
}

/// Answers with a line, like a bot, and passes once the input ends. When no line is waiting, it is shown `map` and
/// `stats` on standard error.
struct Piped;

/// Read on a thread of their own, so that Ctrl-C is heard during the wait.
static LINES: LazyLock<Mutex<Receiver<String>>> = LazyLock::new(|| {
    use io::{BufRead, Read};
    let (sender, lines) = mpsc::sync_channel(0);
    std::thread::spawn(move || {
        let mut line = Vec::new();
        while io::stdin()
            .lock()
            .take(STDOUT_KEPT as u64)
            .read_until(b'\n', &mut line)
            .is_ok_and(|read| read > 0)
        {
            if !line.trim_ascii().is_empty()
                && sender
                    .send(String::from_utf8_lossy(&line).into_owned())
                    .is_err()
            {
                return;
            }
            line.clear();
        }
    });
    Mutex::new(lines)
});

impl Player for Piped {
    fn answer(&mut self, view: &View<'_>) -> Result<Answer> {
        let (lines, mut shown) = (crate::support::pool::lock(&LINES), false);
        while !interrupt::requested() {
            match lines.recv_timeout(GLANCE) {
                Ok(line) => return Ok(Answer::new(line)),
                Err(RecvTimeoutError::Disconnected) => return Ok(Command::pass().into()),
                Err(RecvTimeoutError::Timeout) if !std::mem::replace(&mut shown, true) => {
                    let files = view.map_file() + &view.stats_file();
                    out::note(format_args!(
                        "{files}player {}, {} EP>",
                        view.id(),
                        view.ep()
                    ));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Error::interrupted())
    }
}
