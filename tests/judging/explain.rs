//! `replay explain`.

use crate::common::Desk;

#[test]
fn each_place_is_told_with_what_decided_it_and_each_death_with_its_cause() {
    let desk = Desk::new();
    desk.write("m.map", "#########\n#3 412 !#\n# #######\n#5#\n###\n");
    desk.write(
        "shover.sh",
        "echo x >>data\ncase $(wc -l <data) in *1) echo ATTACK W;; *2) echo PUSH E 2;; *) echo PASS;; esac\n",
    );
    let bots = "shover.sh builtin:idle builtin:idle builtin:idle builtin:idle";
    desk.run(&format!(
        "match {bots} --map m.map --order 1,2,3,4,5 --rounds 1 --time-limit 5s --replay m.jsonl"
    ))
    .ok();
    desk.run("replay explain m.jsonl")
        .ok()
        .prints("The match ran its 1 round, with 4 players left.")
        .prints("shover (1) is ahead of idle (4) on damage dealt, 11 to 0: both have 10 HP.")
        .prints("idle (4) is ahead of idle (3) on more damage taken, 1 to 0: both have 10 HP and 0 damage dealt.")
        .prints("idle (3) and idle (5) share place 3")
        .prints("idle (5) is ahead of idle (2) on HP, 10 to 0.")
        .prints("call 2, round 1: idle (2) is slain by shover (1)")
        .prints("shover (1) said PUSH E 2: pushes idle (2) 2 east to 7,1; idle (2) is caught by");
}

#[test]
fn each_fault_is_listed_with_its_times_and_so_is_the_forfeit() {
    let desk = Desk::new();
    desk.write("spin.sh", "while :; do :; done\n");
    desk.run("match spin.sh builtin:idle --order 1,2 --time-limit 50ms --replay m.jsonl")
        .ok();
    let run = desk
        .run("replay explain m.jsonl")
        .ok()
        .prints("spin (1) forfeits: its third timeout");
    let run = run
        .prints("idle (2) is ahead of spin (1), which forfeited.")
        .prints("Limits: 50.0 ms of CPU time");
    let rows: Vec<Vec<&str>> = run
        .stdout
        .lines()
        .filter(|line| line.contains("timeout: "))
        .map(|line| line.split_whitespace().collect())
        .collect();
    let faults: Vec<_> = desk
        .records("m.jsonl")
        .into_iter()
        .filter(|record| record["fault"] == "timeout")
        .collect();
    assert_eq!((rows.len(), faults.len()), (3, 3));
    for (row, fault) in rows.iter().zip(faults) {
        for (column, key) in [(0, "n"), (1, "round"), (4, "cpu_ms"), (6, "wall_ms")] {
            assert!(
                (row[column].parse::<f64>().unwrap() - fault[key].as_f64().unwrap()).abs() <= 0.5,
                "{row:?}"
            );
        }
    }
}

#[test]
fn control_characters_in_a_replay_never_reach_the_terminal() {
    let desk = Desk::new();
    desk.write(
        "evil.sh",
        "printf '\\033[2J\\302\\233'; printf '\\033]0;x\\007' >&2\n",
    );
    desk.run("match evil.sh builtin:idle --order 1,2 --rounds 1 --time-limit 5s --replay m.jsonl")
        .ok();
    let replay = desk
        .read("m.jsonl")
        .replace(r#""name":"evil""#, r#""name":"\u001b[2J\u0007""#);
    desk.write(
        "m.jsonl",
        replay.replace(r#""referee":""#, r#""referee":"\u001b[2J"#),
    );
    for command in [
        "explain",
        "show --stderr",
        "verify --rerun",
        "extract --call 1 --out x",
    ] {
        let mut binary = desk.command();
        let output = binary
            .env("CLICOLOR_FORCE", "1")
            .args(format!("replay {command} m.jsonl").split(' '))
            .output()
            .unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains("\\x1b[2J"), "{command}: {text}");
        assert!(
            !text.contains("\x1b[2J") && !text.contains(['\x07', '\u{9b}']),
            "{command}: {text:?}"
        );
    }
}

#[test]
fn a_tournaments_match_is_named_by_its_folder_and_number() {
    let desk = Desk::new();
    desk.write("bots/counter.sh", crate::judging::COUNTER);
    desk.run("tournament bots/counter.sh builtin:random --games 2 --seed 1 --rounds 2 --time-limit 5s --sandbox auto --out t")
        .ok();
    std::fs::remove_dir_all(desk.path("bots")).unwrap();
    desk.run("replay verify t").ok();
    desk.run("replay show t 2").ok().prints("Round 1");
    desk.run("replay explain t 2").ok().prints("counter (");
    desk.run("replay html t 2 --out m.html").ok();
    desk.run("replay verify t 2 --rerun --sandbox auto")
        .ok()
        .prints("as recorded")
        .prints("none differs");
    desk.run("replay extract t 2 --call 1 --out x --sandbox auto")
        .ok();

    desk.run("replay explain t")
        .exits(2)
        .complains("a match's number");
    desk.run("replay explain t 99")
        .exits(2)
        .complains("no replay of match 99");
    desk.run("replay explain t/replays/0/2.jsonl.gz 2")
        .exits(2)
        .complains("leave out the number");
}

#[test]
fn a_push_into_a_trap_is_told_with_the_damage_that_is_credited() {
    let desk = Desk::new();
    desk.write("m.map", "#####\n#12!#\n#####\n");
    desk.write(
        "shover.sh",
        "echo x >>data\n[ $(wc -l <data) -le 3 ] && echo ATTACK E || echo PUSH E 1\n",
    );
    desk.run(
        "match shover.sh builtin:idle --map m.map --order 1,2 --time-limit 5s --replay m.jsonl",
    )
    .ok();
    desk.run("replay explain m.jsonl")
        .ok()
        .prints("idle (2) is slain by shover (1) (pit), who is credited 7");
}

#[test]
fn a_crash_after_a_valid_command_is_noted_and_is_no_fault() {
    let desk = Desk::new();
    desk.write("late.sh", "echo PASS; echo data is not saved >&2; exit 3\n");
    let played = desk
        .run("match late.sh builtin:idle --order 1,2 --rounds 1 --time-limit 5s --replay m.jsonl")
        .ok();
    let note = "crashed after its command, which stands (exit status 3)";
    played.prints(note).prints("stderr | data is not saved");
    desk.run("replay explain m.jsonl")
        .ok()
        .prints(&format!("No fault: in call 1, late (1) {note}"));
    assert_eq!(desk.records("m.jsonl")[3]["standings"][0]["faults"], 0);
}
