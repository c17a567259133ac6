//! Settling a dispute from a replay: `explain`, `verify --rerun` and `extract`.

#![cfg(unix)]

mod damage;
mod explain;
mod extract;
mod rerun;

use crate::common::Desk;

/// A bot that counts its calls in `data`, tells all that it was given on standard error, and walks by its seed.
const COUNTER: &str = r#"echo x >>data
echo "$1 $SCRIPTBOT_SEED $(cat map stats state rules data | cksum)" >&2
case $(($(wc -l <data) % 3)) in
  0) echo PASS ;;
  1) echo "MOVE S $((SCRIPTBOT_SEED % 2 + 1))" ;;
  2) echo "MOVE N 1" ;;
esac
"#;

/// A desk with `counter.sh`, and `m.jsonl` in which it is player 1 and has calls 1 to 3.
fn counted_match() -> Desk {
    let desk = Desk::new();
    desk.write("counter.sh", COUNTER);
    desk.run("match counter.sh builtin:random --seed 5 --order 1,2 --rounds 3 --time-limit 5s --replay m.jsonl").ok();
    desk
}
