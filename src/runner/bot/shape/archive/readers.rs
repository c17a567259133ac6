//! Readers that a tar archive is read through.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

/// A reader that notes whether it was asked for more than it has.
pub(super) struct EndDetector<R> {
    pub(super) inner: R,
    pub(super) has_ended: bool,
}

impl<R: Read> Read for EndDetector<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        if length == 0 && !buffer.is_empty() {
            self.has_ended = true;
        }
        Ok(length)
    }
}

/// Reads each member of a gzip file. Unlike `MultiGzDecoder`, it allows the zeros that BSD's tar puts after the last.
pub(super) struct GzipMembers {
    pub(super) current: Option<GzDecoder<BufReader<File>>>,
}

impl Read for GzipMembers {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.current {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let has_another = member.get_mut().fill_buf()?.starts_with(&[0x1f]);
            let finished = self.current.take();
            if has_another {
                self.current = finished.map(|member| GzDecoder::new(member.into_inner()));
            }
        }
        Ok(0)
    }
}
