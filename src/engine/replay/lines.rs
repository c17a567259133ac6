//! The lines of a replay, gzipped or not, read within bounded memory however far the file inflates.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;

use crate::support::text::BYTE_ORDER_MARK;

/// The most bytes in a line: the largest ruleset and map, and room to spare.
const MAX_LINE_BYTES: usize = 5 << 20;
/// The most blank lines in a row.
const MAX_BLANKS: usize = 100;
/// The bytes that every gzip file begins with.
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const BUFFER_BYTES: usize = 32 << 10;

/// Reads a replay one line at a time.
pub(super) struct Lines<'a> {
    input: Box<dyn BufRead + 'a>,
    /// The line that was read last, without its end.
    pub(super) text: Vec<u8>,
    /// The number of the line that was read last, from 1.
    pub(super) number: u64,
    /// Whether the line that was read last had a line end.
    pub(super) has_line_end: bool,
}

/// Why no line could be read.
pub(super) enum Failure {
    /// The compressed data stop in the middle.
    Cut,
    Damaged(String),
}

impl<'a> Lines<'a> {
    pub(super) fn new(input: impl Read + 'a) -> io::Result<Lines<'a>> {
        let mut input = BufReader::with_capacity(BUFFER_BYTES, input);
        let input: Box<dyn BufRead> = if input.fill_buf()?.starts_with(&GZIP_MAGIC) {
            Box::new(BufReader::with_capacity(
                BUFFER_BYTES,
                MultiGzDecoder::new(input),
            ))
        } else {
            Box::new(input)
        };
        Ok(Lines {
            input,
            text: Vec::new(),
            number: 0,
            has_line_end: true,
        })
    }

    /// Reads the next line that is not blank. Tells whether there was one.
    pub(super) fn advance(&mut self) -> Result<bool, Failure> {
        for _ in 0..MAX_BLANKS {
            self.text.clear();
            self.number += 1;
            let mut bounded = self.input.by_ref().take(MAX_LINE_BYTES as u64 + 1);
            match bounded.read_until(b'\n', &mut self.text) {
                Ok(0) => return Ok(false),
                Ok(length) if length > MAX_LINE_BYTES => {
                    return Err(Failure::Damaged(format!(
                        "the line is over the limit of {} MiB",
                        MAX_LINE_BYTES >> 20
                    )));
                }
                Ok(_) => {}
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    return Err(Failure::Cut);
                }
                Err(error) => return Err(Failure::Damaged(error.to_string())),
            }
            self.has_line_end = self.text.pop_if(|last| *last == b'\n').is_some();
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
