//! The crate's one error type: what is wrong, where, and how to mend it.

use std::fmt;
use std::io;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{is_unsafe_control, join, printable, printable_lines};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose problem an error is. The command line's exit status follows from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    /// A file or an argument is wrong.
    Input,
    /// A check ran, and failed.
    Check,
    /// The machine failed us: a full disk, no process to be had.
    Host,
    Interrupted,
    /// Whoever read our output has stopped reading.
    ClosedPipe,
}

/// One or more problems. Displayed, each names its file and place and says how to mend it; the wording may change.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    problems: Vec<Problem>,
}

#[derive(Clone, Debug, Default)]
struct Problem {
    message: String,
    place: Option<Place>,
    help: Vec<String>,
    /// Advice that names a command or a flag, which is of no use to the library's callers.
    command_help: Vec<String>,
}

#[derive(Clone, Debug)]
struct Place {
    file: String,
    line: usize,
    text: String,
    span: Range<usize>,
    label: String,
}

impl Error {
    /// An error of the caller's own, such as a [`Player`](crate::Player) that cannot go on.
    pub fn new(message: impl Into<String>) -> Error {
        Error::of(ErrorKind::Input, message)
    }

    /// An error that says that a check ran, and failed.
    pub(crate) fn check(message: impl Into<String>) -> Error {
        Error::of(ErrorKind::Check, message)
    }

    /// A failure of the machine, for which no bot and no input is to blame.
    pub(crate) fn host(message: impl Into<String>) -> Error {
        Error::of(ErrorKind::Host, message)
    }

    pub(crate) fn interrupted() -> Error {
        Error::of(ErrorKind::Interrupted, "interrupted")
    }

    /// The failure to write to standard output, which is no error when the reader has merely had enough.
    pub(crate) fn output(error: &io::Error) -> Error {
        let closed = error.kind() == io::ErrorKind::BrokenPipe;
        Error::of(
            if closed {
                ErrorKind::ClosedPipe
            } else {
                ErrorKind::Host
            },
            format!("cannot print: {error}"),
        )
    }

    fn of(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error {
            kind,
            problems: vec![Problem {
                message: message.into(),
                ..Problem::default()
            }],
        }
    }

    /// All of `errors` as one, or `Ok` when there are none.
    pub(crate) fn gather(errors: impl IntoIterator<Item = Error>) -> Result<()> {
        let all = errors.into_iter().reduce(|mut all, next| {
            all.problems.extend(next.problems);
            all
        });
        all.map_or(Ok(()), Err)
    }

    /// Points at the bytes `span` of `text`, which is line `line` (from 1) of `file`.
    pub(crate) fn at(mut self, file: &str, line: usize, text: &str, span: Range<usize>) -> Error {
        let span = offset_when_shown(text, span.start)..offset_when_shown(text, span.end);
        let file = printable(file).into_owned();
        self.last().place = Some(Place {
            file,
            line,
            text: shown_line(text),
            span,
            label: String::new(),
        });
        self
    }

    /// Words to stand beside the place given to [`Error::at`].
    pub(crate) fn label(mut self, label: impl AsRef<str>) -> Error {
        if let Some(place) = &mut self.last().place {
            place.label = printable(label.as_ref()).into_owned();
        }
        self
    }

    /// Adds advice on how to mend the last problem.
    pub(crate) fn help(mut self, help: impl Into<String>) -> Error {
        self.last().help.push(help.into());
        self
    }

    /// Advice that only the command line shows.
    pub(crate) fn command_help(mut self, help: impl Into<String>) -> Error {
        self.last().command_help.push(help.into());
        self
    }

    /// Puts `context: ` before each message.
    pub(crate) fn within(mut self, context: impl fmt::Display) -> Error {
        for problem in &mut self.problems {
            problem.message = format!("{context}: {}", problem.message);
        }
        self
    }

    /// Changes each message, file name and piece of advice.
    pub(crate) fn map_text(mut self, change: impl Fn(&str) -> String) -> Error {
        for problem in &mut self.problems {
            problem.message = change(&problem.message);
            for help in &mut problem.help {
                *help = change(help);
            }
            if let Some(place) = &mut problem.place {
                place.file = change(&place.file);
            }
        }
        self
    }

    /// The problems as lines for a report, each with its place and its advice. Escape them before printing.
    pub(crate) fn plain(&self) -> String {
        join(self.problems.iter().map(Problem::plain), "\n")
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The first problem's message, without its place or help. Escape it before printing.
    pub(crate) fn message(&self) -> &str {
        &self.problems[0].message
    }

    /// The report for the command line, with colour codes.
    pub(crate) fn styled(mut self) -> String {
        for problem in &mut self.problems {
            problem.help.append(&mut problem.command_help);
        }
        self.render(&Renderer::styled())
    }

    fn last(&mut self) -> &mut Problem {
        self.problems.last_mut().expect("an error has a problem")
    }

    fn render(&self, renderer: &Renderer) -> String {
        join(
            self.problems
                .iter()
                .map(|problem| renderer.render(&[problem.to_diagnostic()])),
            "\n\n",
        )
    }
}

/// A line of a file, made safe to print. Each character is replaced by one character, so that the columns stay true.
fn shown_line(line: &str) -> String {
    line.replace('\t', "→")
        .replace(is_unsafe_control, "\u{fffd}")
}

/// Where the byte at `offset` in `line` stands in its [`shown_line`].
fn offset_when_shown(line: &str, offset: usize) -> usize {
    let mut offset = offset.min(line.len());
    while !line.is_char_boundary(offset) {
        offset -= 1;
    }
    shown_line(&line[..offset]).len()
}

impl Problem {
    fn plain(&self) -> String {
        let mut lines = match &self.place {
            Some(place) => format!(
                "{}:{}: {}\n{}",
                place.file, place.line, self.message, place.text
            ),
            None => self.message.clone(),
        };
        for help in &self.help {
            lines += &format!("\nhelp: {help}");
        }
        lines
    }

    /// The problem in the form that the renderer draws: its title, the marked line and the advice.
    fn to_diagnostic(&self) -> Group<'_> {
        let mut group =
            Group::with_title(Level::ERROR.primary_title(printable_lines(&self.message)));
        if let Some(place) = &self.place {
            let mark = AnnotationKind::Primary
                .span(place.span.clone())
                .label(&place.label);
            let snippet = Snippet::source(&place.text)
                .path(&place.file)
                .line_start(place.line);
            group = group.element(snippet.annotation(mark));
        }
        group.elements(
            self.help
                .iter()
                .map(|help| Level::HELP.message(printable_lines(help))),
        )
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl std::error::Error for Error {}

/// Says what was being done when the operating system refused.
pub(crate) trait IoContext<T> {
    /// `doing` completes "cannot …", as in `write out.jsonl`.
    fn cannot<D: fmt::Display>(self, doing: impl FnOnce() -> D) -> Result<T>;
}

impl<T, E: Into<io::Error>> IoContext<T> for Result<T, E> {
    fn cannot<D: fmt::Display>(self, doing: impl FnOnce() -> D) -> Result<T> {
        use io::ErrorKind as Io;
        self.map_err(|error| {
            let error: io::Error = error.into();
            let message = format!("cannot {}: {error}", doing());
            match error.kind() {
                Io::NotFound | Io::NotADirectory | Io::IsADirectory => {
                    Error::new(message).help("check the path")
                }
                Io::InvalidFilename => {
                    Error::new(message).help("give it a shorter or plainer name")
                }
                Io::PermissionDenied => Error::new(message).help("check its owner and permissions"),
                Io::StorageFull | Io::QuotaExceeded => {
                    Error::host(message).help("free some space, and try again")
                }
                _ => Error::host(message),
            }
        })
    }
}

/// Separates a bot's own failure, which sets it aside, from the machine's, which stops the run.
///
/// The outer error is the machine's, and the inner one the bot's.
pub(crate) fn split_bot_error<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.kind() != ErrorKind::Input => Err(error),
        own => Ok(own),
    }
}
