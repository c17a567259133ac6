//! Making a ruleset of one's own: copying, editing, checking and playing it.

use crate::common::Desk;

/// The digest of one fixed match under `rules`.
fn digest(desk: &Desk, rules: &str) -> serde_json::Value {
    let command = format!("match --rules {rules} --seed 4 --rounds 15 --json");
    desk.run(&command).json()["digest"].clone()
}

#[test]
fn a_copy_is_edited_checked_and_played_and_its_replay_verifies_with_the_folder_gone() {
    let desk = Desk::new();
    desk.run("rules init mine").ok().prints("items.txt");
    desk.write(
        "mine/items.txt",
        desk.read("mine/items.txt").replace("hand axe", "tomahawk"),
    );
    desk.write(
        "mine/loot.txt",
        desk.read("mine/loot.txt")
            .replace("| spear ", "| hand_axe ")
            .replace("staff+leather", "hand_axe"),
    );
    desk.run("rules check mine").ok().prints("ok mine");
    desk.run("match --rules mine --seed 1 --rounds 3 --replay r.jsonl")
        .ok()
        .prints("equips tomahawk");
    std::fs::remove_dir_all(desk.path("mine")).unwrap();
    desk.run("replay verify r.jsonl").ok();
    desk.run("replay show r.jsonl --lang de")
        .ok()
        .prints("equips Handaxt");
}

#[test]
fn an_unedited_copy_plays_the_same_match() {
    let desk = Desk::new();
    desk.run("rules init copy --from sudden-death").ok();
    assert_eq!(digest(&desk, "copy"), digest(&desk, "sudden-death"));
    assert_ne!(digest(&desk, "copy"), digest(&desk, "classic"));
}

#[test]
fn init_leaves_a_folder_with_files_in_it_alone() {
    let desk = Desk::new();
    desk.write("mine/items.txt", "precious");
    desk.run("rules init mine").exits(2).complains("not empty");
    assert_eq!(desk.read("mine/items.txt"), "precious");
}

#[test]
fn a_broken_table_stops_the_program_before_the_match() {
    let desk = Desk::new();
    desk.write("mine/rules.toml", "extends = \"loot\"\n");
    desk.write(
        "mine/loot.csv",
        "table,item,weight,min,max\na,@b,1,1,1\nb,@a,1,1,1\nb,ore,lots,1,1\n",
    );
    for command in ["rules check mine", "match --rules mine --replay r.jsonl"] {
        let run = desk
            .run(command)
            .exits(2)
            .complains("loot.csv:3:3")
            .complains("a → b → a")
            .complains("loot.csv:4:7");
        assert!(run.stdout.is_empty() && !desk.path("r.jsonl").exists());
    }
}

#[test]
fn a_ruleset_may_extend_a_folder_beside_it_and_bring_its_own_map_and_personality() {
    let desk = Desk::new();
    desk.write("base/rules.toml", "hp = 3\nmap = \"cell.map\"\n");
    desk.write("base/cell.map", "####\n#12#\n####\n");
    desk.write("mine/rules.toml", "extends = \"../base\"\n");
    desk.write("mine/personalities.txt", "brute|0|0|200|0|0\n");
    let result = desk
        .run("match builtin:brute builtin:idle --rules mine --json --replay r.jsonl")
        .json();
    assert_eq!(result["standings"][0]["name"], "brute");
    assert_eq!(result["standings"][0]["dealt"], 3);
    assert!(!desk.read("r.jsonl").contains("base"));
}
