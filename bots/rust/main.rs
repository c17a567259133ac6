//! A starter bot. It goes for the rival that is cheapest to finish, by blows or by a push into a trap.
//!
//! The referee runs it once for each command, with the EP left as its argument. Print the command and nothing else.
//! Notes belong in `eprintln!`, which the replay keeps.
//!
//! It never looks at what its rivals can do next. That is the first thing to improve.

use std::collections::VecDeque;
use std::error::Error;
use std::{env, fs};

/// A route's length, the way that it starts, and the number of cells before its first bend.
#[derive(Clone, Copy, Default)]
struct Route {
    length: isize,
    way: char,
    straight: isize,
}

/// The file `map` as one string, so that a cell is an index and a step is an addition.
struct Board<'a>(&'a str);

impl Board<'_> {
    fn at(&self, cell: isize) -> u8 {
        self.0.as_bytes()[cell as usize]
    }

    fn find(&self, symbol: &str) -> isize {
        self.0.find(symbol).expect("the symbol is on the map") as isize
    }

    fn steps(&self) -> [(char, isize); 4] {
        let width = self.find("\n") + 1;
        [('N', -width), ('E', 1), ('S', width), ('W', -1)]
    }

    /// The shortest route to each cell that can be reached over floor.
    fn routes(&self) -> Vec<Option<Route>> {
        let (me, steps) = (self.find("@"), self.steps());
        let mut routes = vec![None; self.0.len()];
        routes[me as usize] = Some(Route::default());
        let mut queue = VecDeque::from([(me, Route::default())]);
        while let Some((cell, route)) = queue.pop_front() {
            for (way, step) in steps {
                let (ahead, length) = (cell + step, route.length + 1);
                if self.at(ahead) == b' ' && routes[ahead as usize].is_none() {
                    let unbent =
                        route.length == 0 || (way == route.way && route.straight == route.length);
                    let longer = if unbent {
                        Route {
                            length,
                            way,
                            straight: length,
                        }
                    } else {
                        Route { length, ..route }
                    };
                    routes[ahead as usize] = Some(longer);
                    queue.push_back((ahead, longer));
                }
            }
        }
        routes
    }
}

/// `stats` has a line such as `2,9HP` for each player.
fn decide(board: &Board, stats: &str, ep: isize) -> Result<String, Box<dyn Error>> {
    let routes = board.routes();
    let (mut least, mut command) = (isize::MAX, "PASS".to_owned());
    // Fog may hide a rival.
    let is_rival_in_sight = |id: &str| id != "@" && board.0.contains(id);
    for (id, hp) in stats
        .lines()
        .filter_map(|line| line.split_once(','))
        .filter(|&(id, _)| is_rival_in_sight(id))
    {
        let (rival, hp): (isize, isize) = (board.find(id), hp.trim_end_matches("HP").parse()?);
        for (way, step) in board.steps() {
            let Some(route) = routes[(rival - step) as usize] else {
                continue;
            };
            let mut cells = 1;
            while b" @".contains(&board.at(rival + cells * step)) {
                cells += 1;
            }
            let push =
                board.at(rival + cells * step) == b'!' && route.length + cells <= ep && cells <= hp;
            let cost = route.length + if push { cells } else { hp };
            if cost < least {
                least = cost;
                command = match route.length {
                    0 if push => format!("PUSH {way} {cells}"),
                    0 => format!("ATTACK {way}"),
                    _ => format!("MOVE {} {}", route.way, route.straight),
                };
            }
        }
    }
    Ok(command)
}

fn main() -> Result<(), Box<dyn Error>> {
    let ep = env::args()
        .nth(1)
        .ok_or("the argument is the EP left")?
        .parse()?;
    let map = fs::read_to_string("map")?;
    // `data` is ours for the whole match. If nothing has changed since the last call, then its command was refused:
    // under some rules a blow costs more EP than is left.
    let sight = format!("{ep}\n{map}");
    let stuck = fs::read_to_string("data")? == sight;
    let command = if stuck {
        "PASS".to_owned()
    } else {
        decide(&Board(&map), &fs::read_to_string("stats")?, ep)?
    };
    fs::write("data", if command == "PASS" { "" } else { &sight })?;
    println!("{command}");
    Ok(())
}
