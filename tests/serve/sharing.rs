//! Nobody can stall the others. These bots would take hours, so a test that waits for one fails.

use crate::common::Desk;
use crate::serve::rig::*;

/// It is quick in its check and its smoke match, and sleeps through the contest's own three rounds.
const SLEEPS_IN_MATCHES: &str = "grep -q '^round,.*,3$' state && sleep 900; echo PASS";
/// It sleeps a little from the start, and then like that.
const SLEEPS_MORE_AND_MORE: &str =
    "sleep 0.12; grep -q '^round,.*,3$' state && sleep 900; echo PASS";

#[test]
fn slow_checks_hold_up_no_other() {
    let desk = Desk::new();
    let served = Served::start(&desk, "time_limit = '10min'", "");
    for sleeper in 0..6 {
        let token = invite(&desk, &format!("sleeper{sleeper}"));
        served
            .ask(
                &token,
                "POST /api/submissions?file=bot.sh",
                "sleep 900; echo PASS",
            )
            .is(202);
    }
    assert_eq!(
        served.submit(&invite(&desk, "Ada"), "bot.sh", PASSER)["state"],
        "playing"
    );
    served.stop();
}

#[test]
fn a_newcomer_plays_beside_slow_matches_in_every_place() {
    let desk = Desk::new();
    let house = "--jobs 2 --house builtin:warrior --house builtin:idle --house builtin:random";
    let served = Served::start(&desk, "time_limit = '10min'", house);
    let sleepers: Vec<String> = (0..6)
        .map(|sleeper| invite(&desk, &format!("sleeper{sleeper}")))
        .collect();
    for token in &sleepers {
        served
            .ask(
                token,
                "POST /api/submissions?file=bot.sh",
                SLEEPS_MORE_AND_MORE,
            )
            .is(202);
    }
    for token in &sleepers {
        assert_eq!(states(&served.checked(token)), ["playing"]);
    }
    served.submit(&invite(&desk, "Ada"), "bot.sh", PASSER);
    served.standings(|it| standing(it, "Ada")["matches"].as_u64() > Some(0));
}

#[test]
fn a_pause_a_ruling_and_the_close_act_while_slow_matches_run() {
    let desk = Desk::new();
    let served = Served::start(
        &desk,
        "time_limit = '10min'",
        "--house builtin:warrior --house builtin:idle",
    );
    served.submit(&invite(&desk, "Sleeper"), "bot.sh", SLEEPS_IN_MATCHES);
    served.shows(&served.organiser, "/organiser.html", "Playing");
    served.organise("action=pause");
    served.shows(&served.organiser, "/organiser.html", "Paused");
    served.organise("action=resume");
    served.shows(&served.organiser, "/organiser.html", "Playing");
    served.organise("action=close&sure=on");
    served.shows(
        &served.organiser,
        "/organiser.html",
        "Waiting for the final",
    );
    desk.run("judge disqualify cup Sleeper --why asleep")
        .ok()
        .prints("the ladder and the final");
    served.final_seal();
    served.rest();
}
