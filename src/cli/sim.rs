//! `scriptbot sim`.

use std::io::{self, BufRead, IsTerminal, Read};

use serde_json::json;

use super::out;
use crate::engine::sim::{MAX_REQUEST_BYTES, Service};
use crate::support::text::{Error, IoContext, Result};

/// Step matches from any language: one JSON request on each line, and one answer to each
///
/// A request's `op` is reset, step, ask, clone or drop. A bad line gets an `error`, and changes nothing.
#[derive(clap::Args)]
#[command(after_help = r#"Example:
  scriptbot sim
and then, on standard input:
  {"op":"reset","rules":"classic","map":"duel","players":2,"seed":7}
  {"op":"step","command":"MOVE E 2"}
  {"op":"ask","bot":"builtin:warrior"}
  {"op":"clone"}
  {"op":"step","session":1,"command":"PASS"}
  {"op":"drop","session":1}
  {"op":"reset","replay":"last.jsonl","call":57}"#)]
pub(super) struct Args {}

pub(super) fn run(_: &Args) -> Result<()> {
    let mut input = io::stdin().lock();
    if input.is_terminal() {
        out::hint(r#"Type one request on each line, such as {"op":"reset"}. Ctrl-D ends."#);
    }
    let mut service = Service::default();
    let mut line = Vec::new();
    for number in 1_u64.. {
        if !next_line(&mut input, &mut line).cannot(|| "read standard input")? {
            break;
        }
        let answer = if line.len() > MAX_REQUEST_BYTES {
            let message = format!(
                "the line is over the limit of {} MiB",
                MAX_REQUEST_BYTES >> 20
            );
            Err(Error::new(message).help("write one request on each line"))
        } else {
            service.answer(&line)
        };
        match answer {
            Ok(answer) => out::json(&answer)?,
            Err(error) => out::json(&json!({ "error": error.plain(), "line": number }))?,
        }
    }
    Ok(())
}

/// Reads a line without its end, and tells whether there was one. Of one that is too long, the rest is skipped.
fn next_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    let read = input
        .by_ref()
        .take(MAX_REQUEST_BYTES as u64 + 1)
        .read_until(b'\n', line)?;
    if line.pop_if(|last| *last == b'\n').is_none() && read > MAX_REQUEST_BYTES {
        input.skip_until(b'\n')?;
    }
    Ok(read > 0)
}
