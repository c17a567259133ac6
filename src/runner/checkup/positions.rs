//! The positions that a bot is tried on. Each small one catches a mistake that is often made.

use crate::engine::map::Map;
use crate::engine::ruleset::{Feature, Ruleset};
use crate::support::text::Result;

/// How often the bot is called in a small position, and in all the real arenas together.
const CALLS: usize = 4;
const ARENA_CALLS: usize = 30;
const LEAST_ARENA_CALLS: usize = 10;

/// Rivals are slowed, so that the bot lives to see wounds and deaths.
const RIVALS_EP_PERCENT: u32 = 30;

pub(super) const WINNING_PUSH: &str = "a push that wins";

/// A name, the bot's digit and the rows. A `!` stands for any trap that kills.
const SMALL: [(&str, u32, &str); 7] = [
    (
        "a rival next to it",
        1,
        "#########\n#       #\n#  12   #\n#       #\n#########",
    ),
    (
        WINNING_PUSH,
        1,
        "#########\n#       #\n# 1 2 ! #\n#       #\n#########",
    ),
    (
        "a trap in the way",
        1,
        "###########\n#         #\n#  2 ! 1  #\n#         #\n###########",
    ),
    (
        "a tall map, with a wall in the way",
        2,
        "#####\n# 1 #\n#   #\n#   #\n### #\n#   #\n#   #\n# 2 #\n#####",
    ),
    (
        "no way to any rival",
        1,
        "#########\n###     #\n#1!  2  #\n###     #\n#########",
    ),
    (
        "players 3 and 8 alone",
        8,
        "#########\n#3      #\n#   #   #\n#      8#\n#########",
    ),
    (
        "nine players, and no room to move",
        5,
        "#######\n#1 2 3#\n# 456 #\n#7 8 9#\n#######",
    ),
];

pub(crate) struct TestPosition {
    pub(super) name: String,
    pub(super) map: Map,
    /// The bot's id. Every other spawn has a rival.
    pub(super) seat: u32,
    /// The built-in bot that plays them.
    pub(super) rival: String,
    /// The most that the bot is called.
    pub(super) calls: usize,
    /// Whether it is called beyond that to finish its first turn, since it is judged by what the turn comes to.
    pub(super) needs_whole_turn: bool,
}

impl TestPosition {
    /// The small positions, against rivals that stand still, and then the start of a real match in each of `arenas`.
    pub(crate) fn all(arenas: &[Map], ruleset: &Ruleset) -> Result<Vec<TestPosition>> {
        let rules = ruleset.rules();
        let mut lethal = rules.traps.refs().filter(|(_, trap)| trap.lethal);
        let pit = lethal
            .find_map(|(trap, _)| rules.symbol(Feature::Trap(trap)))
            .map(char::from);
        let mut all = Vec::new();
        for (name, seat, rows) in SMALL
            .into_iter()
            .filter(|(.., rows)| pit.is_some() || !rows.contains('!'))
        {
            let map = Map::parse(
                name,
                &rows.replace('!', &pit.unwrap_or('#').to_string()),
                ruleset,
            )?;
            all.push(TestPosition {
                name: name.to_owned(),
                map,
                seat,
                rival: "idle".to_owned(),
                calls: CALLS,
                needs_whole_turn: name == WINNING_PUSH,
            });
        }
        let rival = rules
            .personalities
            .iter()
            .next()
            .map_or("random", |personality| &personality.id);
        all.extend(arenas.iter().map(|map| TestPosition {
            name: format!("a match on {}", map.name()),
            map: map.clone(),
            seat: map.spawns()[0],
            rival: format!("{rival}@{RIVALS_EP_PERCENT}"),
            calls: (ARENA_CALLS / arenas.len()).max(LEAST_ARENA_CALLS),
            needs_whole_turn: false,
        }));
        Ok(all)
    }
}
