//! A bot in Java, Kotlin, JavaScript, PHP or Ruby does the same warm and cold.
//!
//! Each file in `awkward/` has bots that a warm host could get wrong, under lines that say whether they stay warm.
//! `SCRIPTBOT_RUNTIMES` may name a `bin` folder with other versions of the runtimes, to be tried as well.

#![cfg(target_os = "linux")]

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::Command;

use crate::bots::stage::{
    Call, Setting, Stage, as_this_user, everywhere, if_installed, off_and_on, sandboxes,
};
use crate::common::installed;

/// A bot that a warm host could get wrong.
struct Awkward<'a> {
    name: &'a str,
    stays_warm: bool,
    body: &'a str,
}

/// Reads a file of `awkward/`, in which each case starts with a line such as `== warm NAME`.
fn cases(text: &str) -> Vec<Awkward<'_>> {
    let mut cases = Vec::new();
    for block in text.split("\n== ") {
        let (title, body) = block.split_once('\n').unwrap();
        let (way, name) = title.trim_start_matches("== ").split_once(' ').unwrap();
        cases.push(Awkward {
            name,
            stays_warm: way == "warm",
            body,
        });
    }
    cases
}

/// Each sandbox with the usual runtimes, or the first with the others if there are two.
fn environments(program: &str) -> Vec<(Setting, Vec<PathBuf>)> {
    let settings: Vec<Setting> = if_installed(program, as_this_user(sandboxes()));
    let other = std::env::var_os("SCRIPTBOT_RUNTIMES")
        .map(PathBuf::from)
        .filter(|bin| bin.join(program).exists());
    let other = settings.first().copied().zip(other.map(|bin| vec![bin]));
    let usual = settings
        .iter()
        .skip(usize::from(other.is_some() && settings.len() > 1));
    usual
        .map(|&setting| (setting, Vec::new()))
        .chain(other)
        .collect()
}

/// What a call did, but for the frames that Node lists under the script's own.
fn facts(call: &Call) -> String {
    let is_own = |line: &&str| !line.starts_with("    at ") || line.contains("/bot/main.js");
    let stderr: Vec<&str> = call.stderr().lines().filter(is_own).collect();
    format!(
        "{} {stderr:?} {} {} {}",
        call.stdout(),
        call.0["exit"],
        call.0["signal"],
        call.fault()
    )
}

/// Plays `bot` warm and cold. Gives its warm calls, and any difference.
fn compare(stage: &Stage, bot: &str, rounds: u32) -> (Vec<Call>, Option<String>) {
    let (calls, warm) = play_for_facts(stage, bot, &format!("--rounds {rounds}"));
    let (cold_calls, cold) = play_for_facts(stage, bot, &format!("--rounds {rounds} --cold"));
    assert!(cold_calls.iter().all(|call| call.0["warm"].is_null()));
    let difference = warm.iter().zip(&cold).find(|(warm, cold)| warm != cold);
    (calls, difference.map(|pair| format!("{pair:#?}")))
}

/// Plays `bot`. Returns its calls, and their facts followed by the match's digest.
fn play_for_facts(stage: &Stage, bot: &str, flags: &str) -> (Vec<Call>, Vec<String>) {
    let calls = stage.play(bot, flags);
    let digest = stage.records("replay.jsonl").pop().unwrap()["digest"].to_string();
    let all_facts = calls.iter().map(facts).chain([digest]).collect();
    (calls, all_facts)
}

/// Compares each case of `text` warm and cold. `write` makes the bot of a case.
fn check_all(program: &str, text: &str, write: impl Fn(&Stage, &Awkward<'_>)) {
    let mut problems = Vec::new();
    for (nth, (setting, path)) in environments(program).into_iter().enumerate() {
        let mut stage = Stage::new(setting);
        stage.path = path;
        for case in cases(text) {
            write(&stage, &case);
            let (calls, difference) = compare(&stage, "bot", if case.stays_warm { 3 } else { 4 });
            let reason = calls.iter().find_map(|call| call.0["cold"].as_str());
            let is_as_expected = reason.is_none() == case.stays_warm
                && (calls[2].0["warm"] == true || !case.stays_warm);
            let is_working = calls[0].stdout().starts_with("PASS") || case.name == "syntax";
            if difference.is_some() || !is_as_expected || !is_working {
                let difference = difference.unwrap_or_else(|| facts(&calls[0]));
                problems.push(format!(
                    "{} in environment {nth}, cold for {reason:?}: {difference}",
                    case.name
                ));
            }
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn awkward_javascript() {
    check_all("node", include_str!("awkward/node.txt"), |stage, case| {
        stage.write(
            "bot/main.js",
            format!("console.log('PASS');\n{}", case.body),
        );
        stage.write("bot/own.js", "exports.n = 0;");
    });
}

#[test]
fn awkward_php() {
    check_all("php", include_str!("awkward/php.txt"), |stage, case| {
        stage.write(
            "bot/main.php",
            format!("#!/usr/bin/env php\n<?php echo \"PASS\\n\";\n{}", case.body),
        );
        stage.write("bot/own.php", "<?php $own = ($own ?? 0) + 1;");
    });
}

#[test]
fn awkward_ruby() {
    check_all("ruby", include_str!("awkward/ruby.txt"), |stage, case| {
        // It is longer than what Ruby reads at once.
        stage.write(
            "bot/main.rb",
            format!("puts 'PASS'\n{}\n{}", "#".repeat(9000), case.body),
        );
        stage.write("bot/own.rb", "OWN = 1");
    });
}

#[test]
fn awkward_java() {
    let text = include_str!("awkward/java.txt");
    let shared = "import java.io.*; import java.util.*;
        class Counter { static int n; static final ThreadLocal<String> LOCAL = new ThreadLocal<>(); }
        class Broken { static final int N = Integer.parseInt(\"x\"); }\n";
    let mut source = shared.to_owned();
    for Awkward { name, body, .. } in cases(text) {
        source += &format!(
            "class {name} {{ public static void main(String[] args) throws Exception {{ System.out.println(\"PASS\");\n{body}\n}} }}\n"
        );
    }
    check_all("javac", text, |stage, case| {
        if !stage.path("bot/classes").exists() {
            let flags = ["-encoding", "UTF-8", "-d", "bot/classes"];
            let mut javac = Command::new("javac");
            javac
                .args(flags)
                .arg(stage.write("All.java", &source))
                .current_dir(stage.path(""));
            assert!(javac.status().unwrap().success());
        }
        stage.write(
            "bot/bot.toml",
            format!("run = ['java', '-cp', 'classes', '{}']", case.name),
        );
    });
}

#[test]
fn awkward_kotlin() {
    let source = r#"package a
        var calls = 0
        object Once { val first by lazy { calls++ } }
        fun main(a: Array<String>) {
            println("PASS")
            System.err.println("${a[0]} ${Once.first} ${++calls} ${readLine()} ${System.setProperty("seen", "yes")}")
            val data = java.io.File("data").apply { appendText("x") }
            if (data.length() == 2L) kotlin.system.exitProcess(3)
            if (data.length() == 3L) error("on purpose")
        }"#;
    for setting in if_installed("kotlinc", as_this_user(everywhere())) {
        let (calls, difference) = compare(
            &Stage::with(setting, "my bots/my bot.kt", source),
            "my bots",
            4,
        );
        assert_eq!(difference, None);
        assert!(
            calls
                .iter()
                .all(|call| call.0["warm"] == true && call.stdout() == "PASS\n"),
            "{calls:?}"
        );
        assert_eq!(calls[3].stderr(), "11 0 2 null null\n");
    }
}

#[test]
fn awkward_jar() {
    let source = "public class Main { static int calls; public static void main(String[] a) throws Exception {
        System.out.write(Main.class.getResourceAsStream(\"/word.txt\").readAllBytes()); System.out.flush();
        System.err.println(++calls); System.exit(0); } }";
    for (setting, path) in environments("javac") {
        let mut stage = Stage::with(setting, "Main.java", source);
        stage.write("word.txt", "PASS\n");
        let pack = "javac Main.java && jar cfe bot.jar Main Main.class word.txt";
        assert!(
            Command::new("sh")
                .args(["-c", pack])
                .current_dir(stage.path(""))
                .status()
                .unwrap()
                .success()
        );
        stage.path = path;
        let (calls, difference) = compare(&stage, "bot.jar", 3);
        assert_eq!(difference, None);
        assert!(
            calls
                .iter()
                .all(|call| call.0["warm"] == true && call.stdout() == "PASS\n"),
            "{calls:?}"
        );
    }
}

#[test]
fn each_starter_is_warm_and_plays_the_same_match_as_cold() {
    let mut starters = vec![
        ("python", "python3"),
        ("javascript", "node"),
        ("java", "javac"),
        ("php", "php"),
        ("ruby", "ruby"),
    ];
    if installed("tsc") {
        starters.push(("typescript", "node"));
    }
    for (starter, program) in starters {
        for (setting, path) in environments(program) {
            let mut stage = Stage::new(setting);
            stage.path = path;
            let (calls, difference) = compare(&stage, &format!("starter:{starter}"), 1);
            assert_eq!(difference, None, "{starter}");
            assert!(
                calls.iter().all(|call| call.0["warm"] == true),
                "{starter}: {calls:?}"
            );
        }
    }
}

/// A bot in each language that prints a random number, and whose second call never ends.
const RESTLESS: [(&str, &str, &str); 4] = [
    (
        "node",
        "bot.js",
        "const fs = require('fs'); fs.appendFileSync('data', 'x'); const end = Date.now() + 20000;
        while (fs.statSync('data').size == 2 && Date.now() < end); console.log('PASS\\n' + Math.random());",
    ),
    (
        "php",
        "bot.php",
        "<?php file_put_contents('data', 'x', FILE_APPEND); $end = time() + 20;
        while (filesize('data') == 2 && time() < $end); echo \"PASS\\n\", mt_rand();",
    ),
    (
        "ruby",
        "bot.rb",
        "File.write('data', 'x', mode: 'a'); stop = Time.now + 20
        nil while File.size('data') == 2 && Time.now < stop; puts 'PASS', rand",
    ),
    (
        "javac",
        "Bot.java",
        "import java.io.*; public class Bot { public static void main(String[] a) throws Exception {
        new FileOutputStream(\"data\", true).write(1); long end = System.currentTimeMillis() + 20000;
        while (new File(\"data\").length() == 2 && System.currentTimeMillis() < end);
        System.out.println(\"PASS\\n\" + Math.random()); } }",
    ),
];

#[test]
fn a_warm_bot_has_new_random_numbers_and_is_charged_and_stopped_like_any_other() {
    for (_, file, source) in RESTLESS
        .into_iter()
        .filter(|(program, ..)| installed(program))
    {
        for setting in off_and_on() {
            let calls =
                Stage::with(setting, file, source).play(file, "--rounds 5 --time-limit 400ms");
            assert_eq!(
                calls.iter().map(Call::fault).collect::<Vec<_>>(),
                ["", "timeout", "", "", ""],
                "{file}"
            );
            assert!(
                calls
                    .iter()
                    .all(|call| call.0["warm"] == true && call.cpu_ms() > 0.0),
                "{calls:?}"
            );
            assert_eq!(
                calls.iter().map(Call::stdout).collect::<HashSet<_>>().len(),
                5,
                "{file}"
            );
        }
    }
}

#[test]
fn a_bot_that_reports_an_early_end_to_the_host_still_pays_for_its_time() {
    let source = "<?php echo \"PASS\\n\"; if (filesize('data')) exit; file_put_contents('data', 'x');
        fwrite(fopen('php://fd/3', 'w'), \"0\\n\"); $end = microtime(true) + 0.6; while (microtime(true) < $end);";
    for setting in if_installed("php", sandboxes()) {
        let calls = Stage::with(setting, "bot.php", source)
            .play("bot.php", "--rounds 3 --time-limit 100ms");
        assert!(
            calls.iter().any(|call| call.fault() == "timeout"),
            "{calls:?}"
        );
    }
}

#[test]
fn bot_check_and_explain_say_which_way_a_bot_runs_and_why() {
    if !installed("node") {
        return;
    }
    let stage = Stage::with(off_and_on()[0], "plain.js", "console.log('PASS')");
    stage.write("module.mjs", "console.log('PASS')");
    stage
        .run("bot check plain.js")
        .ok()
        .prints("JavaScript, warm, classic");
    stage
        .run("bot check module.mjs")
        .ok()
        .prints("It runs cold, since module.mjs is an ES module");
    stage.play("module.mjs", "");
    stage
        .run("replay explain replay.jsonl")
        .ok()
        .prints("ran cold from call");
}
