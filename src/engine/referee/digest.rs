//! The digest of a match: a SHA-256 over lines of text. `docs/judges/replays.md` gives the encoding, which never changes.

use std::fmt::{self, Write};

use sha2::{Digest as _, Sha256};

use super::record::Call;
use crate::engine::game::{MatchSpec, Standing};

/// The running hash of a match.
#[derive(Clone)]
pub(super) struct Digest(Sha256);

/// The finished hashes of a match, in hex.
pub(super) struct Hashes {
    pub(super) without_seed: String,
    pub(super) with_seed: String,
}

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text);
        Ok(())
    }
}

impl Digest {
    /// A digest of nothing, for a match that is only imagined.
    pub(super) fn blank() -> Digest {
        Digest(Sha256::new())
    }

    /// A digest of all that is settled before the first call.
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

    /// Adds a call. A command is hashed without `format_args!`, which would be slow for every call.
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

    /// The hashes of the match if it ended now, after `rounds` and with these `standings`.
    pub(super) fn finish(&self, rounds: u32, standings: &[Standing], seed: u64) -> Hashes {
        let mut digest = self.clone();
        digest.line(format_args!("end {rounds}"));
        for standing in standings {
            let Standing {
                place,
                id,
                hp,
                dealt,
                taken,
                ..
            } = standing;
            let forfeit = u8::from(standing.forfeit);
            digest.line(format_args!(
                "standing {place} {id} {hp} {dealt} {taken} {forfeit}"
            ));
        }

        let without_seed = hex::encode(digest.0.clone().finalize());
        digest.line(format_args!("seed {seed}"));
        Hashes {
            without_seed,
            with_seed: hex::encode(digest.0.finalize()),
        }
    }

    fn line(&mut self, text: fmt::Arguments<'_>) {
        // A hash takes any text.
        let _ = writeln!(self, "{text}");
    }
}
