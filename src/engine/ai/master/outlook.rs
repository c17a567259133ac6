//! What a duel is worth with the two on given cells, for every pair of HP at once.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// The greatest HP of the classic rules.
pub(super) const HP: u32 = 10;
const ROW: usize = HP as usize;
/// Where the row of a side with all its HP begins.
const HEALED: usize = (ROW - 2) * ROW;
/// The values that the processor handles at a time.
const LANES: usize = 16;
const SIZE: usize = HEALED + LANES;

/// The result of best play for one side. Between [`LOSS`] and [`WIN`] the HP end level, and it tells by how much the
/// damage that this side will still deal is above or below the other's, up to 126.
pub(super) type Value = u8;

/// The value of a win, by a kill or by more HP after the last round.
pub(super) const WIN: Value = 254;
const LEVEL: Value = WIN / 2;
const LOSS: Value = 0;

/// The value with `blows` struck on the way to it.
#[inline]
pub(super) fn after_blows(value: Value, blows: u8) -> Value {
    if value == LOSS || value == WIN {
        value
    } else {
        value.saturating_add(blows).min(WIN - 1)
    }
}

/// The value in words.
pub(super) fn verdict(value: Value) -> String {
    match value {
        WIN => "wins with best play".to_owned(),
        LOSS => "loses with best play".to_owned(),
        _ => format!(
            "level on HP with best play, and {:+} in damage",
            i32::from(value) - i32::from(LEVEL)
        ),
    }
}

/// The values for the side whose turn it is: a row for each HP that it can have once healed, from 2 up, and in that a
/// value for each HP of its rival.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Outlook([Value; SIZE]);

/// The last row of an outlook. Only that matters to a side that began its turn at full health.
pub(super) type Rested = [Value; LANES];

impl Outlook {
    pub(super) const LOST: Outlook = Outlook([LOSS; SIZE]);
    pub(super) const WON: Outlook = Outlook([WIN; SIZE]);

    /// The outlook when the last turn has been played.
    fn at_the_end() -> Outlook {
        Outlook(std::array::from_fn(|index| {
            let own_hp = index / ROW + 2;
            let rival_hp = index % ROW + 1;
            match own_hp.cmp(&rival_hp) {
                Ordering::Less => LOSS,
                Ordering::Equal => LEVEL,
                Ordering::Greater => WIN,
            }
        }))
    }

    /// The value for a side with `own_hp`, whose rival has `rival_hp`.
    pub(super) fn value(&self, own_hp: u32, rival_hp: u32) -> Value {
        self.0[(own_hp as usize - 2) * ROW + rival_hp as usize - 1]
    }

    /// The row for a side that began its turn at full health.
    #[inline]
    pub(super) fn rested(&self) -> Rested {
        std::array::from_fn(|at| self.0[HEALED + at])
    }

    /// Takes the better of the two, for each pair of HP.
    #[inline]
    pub(super) fn keep_better(&mut self, other: &Outlook) {
        for (value, &other_value) in self.0.iter_mut().zip(&other.0) {
            *value = other_value.max(*value);
        }
    }

    /// Becomes the best of four. The solver spends most of its time here.
    #[inline]
    pub(super) fn set_to_best_of(&mut self, [north, east, south, west]: [&Outlook; 4]) {
        // From copies, the compiler knows that the loads are aligned.
        let north = *north;
        let east = *east;
        let south = *south;
        let west = *west;
        let mut best = north;
        for at in 0..SIZE {
            best.0[at] = north.0[at].max(east.0[at]).max(south.0[at]).max(west.0[at]);
        }
        *self = best;
    }

    /// The best of four, for a rested side.
    #[inline]
    pub(super) fn best_rested_of([north, east, south, west]: [&Outlook; 4]) -> Rested {
        let mut best = [LOSS; LANES];
        for (best, at) in best.iter_mut().zip(HEALED..SIZE) {
            *best = north.0[at].max(east.0[at]).max(south.0[at]).max(west.0[at]);
        }
        best
    }

    /// The outlook of a side that strikes once and then has this outlook.
    #[inline]
    pub(super) fn after_a_blow(&self) -> Outlook {
        let mut before = Outlook::WON;
        for (value, &then) in before.0[1..].iter_mut().zip(&self.0) {
            *value = after_blows(then, 1);
        }
        // The first value of each row is for a rival with 1 HP, whom the blow kills.
        for row in 0..SIZE.div_ceil(ROW) {
            before.0[row * ROW] = WIN;
        }
        before
    }

    /// A hash of this and `rested`, which stands for them. Among a million, two share one about once in 10⁷ duels.
    #[inline]
    pub(super) fn hash(&self, rested: &Rested) -> u64 {
        let (chunks, _) = self.0.as_chunks();
        mix(chunks.iter().fold(0xd6e8_feb8_6659_fd93, mix), rested)
    }

    /// The outlook of the other side as its turn ends, if this is that of a turn begun wounded.
    fn reversed(&self, rested: &Rested) -> Outlook {
        let mut before = Outlook::LOST;
        for own in 0..ROW - 1 {
            for rival in 0..ROW - 1 {
                before.0[own * ROW + rival] = WIN - self.0[rival * ROW + own + 1];
            }
            before.0[own * ROW + ROW - 1] = WIN - rested[own + 1];
        }
        before
    }
}

/// Mixes `lanes` into `hash`.
#[inline]
fn mix(hash: u64, lanes: &[Value; LANES]) -> u64 {
    let word = u128::from_le_bytes(*lanes);
    let low = word as u64 ^ 0x9e37_79b9_7f4a_7c15;
    let high = (word >> 64) as u64 ^ hash;
    let product = u128::from(low) * u128::from(high);
    product as u64 ^ (product >> 64) as u64
}

/// The outlooks at the ends of turns, each kept once under a number: far fewer differ than there are pairs of cells.
pub(super) struct Outlooks {
    ends: Vec<Outlook>,
    /// The number of each, by the [`Outlook::hash`] of what each was reversed from.
    numbers: HashMap<u64, u32, BuildHasherDefault<Unhashed>>,
}

impl Outlooks {
    /// The number of the outlook after the last turn.
    pub(super) const END: u32 = 0;

    pub(super) fn new() -> Outlooks {
        Outlooks {
            ends: vec![Outlook::at_the_end()],
            numbers: HashMap::default(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(super) fn get(&self, number: u32) -> &Outlook {
        &self.ends[number as usize]
    }

    /// The number of the outlook with which a turn ends, if the other side then has one of the two with this `hash`.
    #[inline]
    pub(super) fn before(&mut self, hash: u64, wounded: &Outlook, rested: &Rested) -> u32 {
        match self.numbers.get(&hash) {
            Some(&number) => number,
            None => self.add(hash, wounded, rested),
        }
    }

    #[cold]
    #[inline(never)]
    fn add(&mut self, hash: u64, wounded: &Outlook, rested: &Rested) -> u32 {
        let number = self.ends.len() as u32;
        self.numbers.insert(hash, number);
        self.ends.push(wounded.reversed(rested));
        number
    }
}

/// A hasher for keys that are hashes already.
#[derive(Default)]
struct Unhashed(u64);

impl Hasher for Unhashed {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .first_chunk()
            .map_or(0, |&word| u64::from_ne_bytes(word));
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
