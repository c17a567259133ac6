//! The lines of a replay, gzipped or not, read within bounded memory however far the file inflates.

use std::io::{self, BufRead, BufReader, Read};

use crate::support::text::BYTE_ORDER_MARK;
use flate2::bufread::MultiGzDecoder;

/// The most bytes in a line: the largest ruleset and map, and room to spare.
const LONGEST_LINE: usize = 5 << 20;
/// The most blank lines in a row.
const MAX_BLANKS: usize = 100;

pub(super) struct Lines<'a> {
    input: Box<dyn BufRead + 'a>,
    /// The line that was read last, without its end.
    pub(super) text: Vec<u8>,
    /// Its number, from 1.
    pub(super) number: u64,
    /// Whether it had a line end.
    pub(super) whole: bool,
}

pub(super) enum Failure {
    /// The compressed data stop in the middle.
    Cut,
    Damaged(String),
}

impl<'a> Lines<'a> {
    pub(super) fn new(input: impl Read + 'a) -> io::Result<Lines<'a>> {
        let mut input = BufReader::with_capacity(32 << 10, input);
        let input: Box<dyn BufRead> = if input.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
            Box::new(BufReader::with_capacity(
                32 << 10,
                MultiGzDecoder::new(input),
            ))
        } else {
            Box::new(input)
        };
        Ok(Lines {
            input,
            text: Vec::new(),
            number: 0,
            whole: true,
        })
    }

    /// Reads the next line that is not blank. Tells whether there was one.
    pub(super) fn advance(&mut self) -> Result<bool, Failure> {
        for _ in 0..MAX_BLANKS {
            self.text.clear();
            self.number += 1;
            match self
                .input
                .by_ref()
                .take(LONGEST_LINE as u64 + 1)
                .read_until(b'\n', &mut self.text)
            {
                Ok(0) => return Ok(false),
                Ok(length) if length > LONGEST_LINE => {
                    return Err(Failure::Damaged(format!(
                        "the line is over the limit of {} MiB",
                        LONGEST_LINE >> 20
                    )));
                }
                Ok(_) => {}
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    return Err(Failure::Cut);
                }
                Err(error) => return Err(Failure::Damaged(error.to_string())),
            }
            self.whole = self.text.pop_if(|last| *last == b'\n').is_some();
            if self.number == 1 && self.text.starts_with(BYTE_ORDER_MARK.as_bytes()) {
                self.text.drain(..BYTE_ORDER_MARK.len());
            }
            if !self.text.trim_ascii().is_empty() {
                return Ok(true);
            }
        }
        Err(Failure::Damaged(format!(
            "{MAX_BLANKS} lines in a row are blank"
        )))
    }
}
