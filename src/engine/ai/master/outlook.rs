//! What a duel is worth with the two on given cells, for every pair of HP at once.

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
pub(super) type Merit = u8;

/// By a kill, or by more HP after the last round.
pub(super) const WIN: Merit = 254;
const LEVEL: Merit = WIN / 2;
const LOSS: Merit = 0;

/// The value with `blows` struck on the way to it.
#[inline]
pub(super) fn after_blows(value: Merit, blows: u8) -> Merit {
    if value == LOSS || value == WIN {
        value
    } else {
        value.saturating_add(blows).min(WIN - 1)
    }
}

/// The value in words.
pub(super) fn verdict(value: Merit) -> String {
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
pub(super) struct Outlook([Merit; SIZE]);

/// The last row of an outlook. Only that matters to a side that began its turn at full health.
pub(super) type Rested = [Merit; LANES];

impl Outlook {
    pub(super) const LOST: Outlook = Outlook([LOSS; SIZE]);
    pub(super) const WON: Outlook = Outlook([WIN; SIZE]);

    /// When the last turn has been played.
    fn at_the_end() -> Outlook {
        Outlook(std::array::from_fn(|at| {
            [LOSS, LEVEL, WIN][((at / ROW + 1).cmp(&(at % ROW)) as i8 + 1) as usize]
        }))
    }

    pub(super) fn value(&self, own: u32, its: u32) -> Merit {
        self.0[(own as usize - 2) * ROW + its as usize - 1]
    }

    #[inline]
    pub(super) fn rested(&self) -> Rested {
        std::array::from_fn(|at| self.0[HEALED + at])
    }

    /// Takes the better of the two, for each pair of HP.
    #[inline]
    pub(super) fn or(&mut self, other: &Outlook) {
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(own, &its)| *own = its.max(*own));
    }

    /// Becomes the best of four. The solver spends most of its time here.
    #[inline]
    pub(super) fn choose(&mut self, [north, east, south, west]: [&Outlook; 4]) {
        // From copies, the compiler knows that the loads are aligned.
        let (north, east, south, west) = (*north, *east, *south, *west);
        let mut best = north;
        for at in 0..SIZE {
            best.0[at] = north.0[at].max(east.0[at]).max(south.0[at]).max(west.0[at]);
        }
        *self = best;
    }

    /// The best of four, for a rested side.
    #[inline]
    pub(super) fn choose_rested([north, east, south, west]: [&Outlook; 4]) -> Rested {
        let mut best = [LOSS; LANES];
        for (best, at) in best.iter_mut().zip(HEALED..SIZE) {
            *best = north.0[at].max(east.0[at]).max(south.0[at]).max(west.0[at]);
        }
        best
    }

    /// With one blow before it.
    #[inline]
    pub(super) fn after_a_blow(&self) -> Outlook {
        let mut before = Outlook::WON;
        before.0[1..]
            .iter_mut()
            .zip(&self.0)
            .for_each(|(value, &then)| *value = after_blows(then, 1));
        before
            .0
            .iter_mut()
            .step_by(ROW)
            .for_each(|value| *value = WIN);
        before
    }

    /// A hash of this and `rested`, which stands for them. Among a million, two share one about once in 10⁷ duels.
    #[inline]
    pub(super) fn mark(&self, rested: &Rested) -> u64 {
        let stir = |mark: u64, lanes: &[Merit; LANES]| {
            let word = u128::from_le_bytes(*lanes);
            let product = u128::from(word as u64 ^ 0x9e37_79b9_7f4a_7c15)
                * u128::from((word >> 64) as u64 ^ mark);
            product as u64 ^ (product >> 64) as u64
        };
        stir(
            self.0
                .as_chunks()
                .0
                .iter()
                .fold(0xd6e8_feb8_6659_fd93, stir),
            rested,
        )
    }

    /// The outlook of the other side as its turn ends, if this is that of a turn begun wounded.
    fn reversed(&self, rested: &Rested) -> Outlook {
        let mut before = Outlook::LOST;
        for own in 0..ROW - 1 {
            for its in 0..ROW - 1 {
                before.0[own * ROW + its] = WIN - self.0[its * ROW + own + 1];
            }
            before.0[own * ROW + ROW - 1] = WIN - rested[own + 1];
        }
        before
    }
}

/// The outlooks at the ends of turns, each kept once under a number: far fewer differ than there are pairs of cells.
pub(super) struct Outlooks {
    ends: Vec<Outlook>,
    /// By the [`Outlook::mark`] of what each was reversed from.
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

    /// The number of the outlook with which a turn ends, if the other side then has one of the two with this `mark`.
    #[inline]
    pub(super) fn before(&mut self, mark: u64, wounded: &Outlook, rested: &Rested) -> u32 {
        self.numbers
            .get(&mark)
            .copied()
            .unwrap_or_else(|| self.add(mark, wounded, rested))
    }

    #[cold]
    #[inline(never)]
    fn add(&mut self, mark: u64, wounded: &Outlook, rested: &Rested) -> u32 {
        let number = self.ends.len() as u32;
        self.numbers.insert(mark, number);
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
