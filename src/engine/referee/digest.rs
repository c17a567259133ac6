//! The digest of a match: a SHA-256 over lines of text. `docs/judges/replays.md` gives the encoding, which never changes.

use std::fmt::{self, Write};

use sha2::{Digest as _, Sha256};

use super::record::Call;
use crate::engine::game::{MatchSpec, Standing};

#[derive(Clone)]
pub(super) struct Digest(Sha256);

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text);
        Ok(())
    }
}

impl Digest {
    pub(super) fn blank() -> Digest {
        Digest(Sha256::new())
    }

    pub(super) fn new(spec: &MatchSpec) -> Digest {
        let mut digest = Digest::blank();
        digest.line(format_args!("scriptbot match"));
        for row in spec.map.rows() {
            digest.line(format_args!("map {row}"));
        }
        digest.line(format_args!("rules {}", spec.ruleset.fingerprint()));
        digest.line(format_args!("rounds {}", spec.rounds));
        for id in spec.turn_order() {
            digest.line(format_args!("order {id}"));
        }
        for player in &spec.players {
            digest.line(format_args!(
                "player {}{}",
                player.id,
                player.setup.encode()
            ));
        }
        digest
    }

    pub(super) fn add(&mut self, call: &Call) {
        match &call.ruling {
            Ok(command) => {
                for word in ["call ", itoa::Buffer::new().format(call.id), " "] {
                    self.0.update(word);
                }
                let _ = command.write(self);
                self.0.update("\n");
            }
            Err(fault) => self.line(format_args!("fault {} {fault}", call.id)),
        }
        if call.overtime {
            self.line(format_args!("overtime"));
        }
    }

    /// The hash without the seed, and the hash with it.
    pub(super) fn finish(
        &self,
        rounds: u32,
        standings: &[Standing],
        seed: u64,
    ) -> (String, String) {
        let mut digest = self.clone();
        digest.line(format_args!("end {rounds}"));
        for Standing {
            place,
            id,
            hp,
            dealt,
            taken,
            forfeit,
            ..
        } in standings
        {
            digest.line(format_args!(
                "standing {place} {id} {hp} {dealt} {taken} {}",
                u8::from(*forfeit)
            ));
        }
        let play = hex::encode(digest.0.clone().finalize());
        digest.line(format_args!("seed {seed}"));
        (play, hex::encode(digest.0.finalize()))
    }

    fn line(&mut self, text: fmt::Arguments<'_>) {
        // A hash takes any text.
        let _ = writeln!(self, "{text}");
    }
}
