//! Projects, and sources as editors save them, which must be built and run.

use std::process::Command;

use crate::bots::stage::{OFF, Stage, if_installed, off_and_on};
use crate::common::installed;

const SAY: &str = "public static void main(String[] a) { System.out.println(\"PASS\"); }";

/// Plays the folder of `files`, which must pass. Gives what it wrote to standard error.
#[track_caller]
fn passes(program: &str, files: &[(&str, &[u8])]) -> Option<String> {
    let setting = if_installed(program, off_and_on()).pop()?;
    let stage = Stage::new(setting);
    for (name, bytes) in files {
        stage.write(&format!("bot/{name}"), bytes);
    }
    let call = stage.play("bot", "").remove(0);
    assert_eq!(
        (call.stdout().trim(), call.fault()),
        ("PASS", ""),
        "{call:?}"
    );
    Some(call.stderr().to_owned())
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn a_source_keeps_its_meaning_in_any_encoding() {
    let python = "import sys\r\nprint('PASS')\r\nsys.stderr.write('Größe für Bäume')";
    let latin: Vec<u8> = python.chars().map(|c| c as u8).collect();
    for bytes in [
        utf16(python),
        latin,
        format!("\u{feff}{python}").into_bytes(),
    ] {
        if let Some(stderr) = passes("python3", &[("bot.py.txt", &bytes)]) {
            assert_eq!(stderr, "Größe für Bäume");
        }
    }
    passes(
        "bash",
        &[(
            "bot.sh",
            "\u{feff}for a in 1\r\ndo\r\necho PASS\r\ndone\r\n".as_bytes(),
        )],
    );
    passes(
        "php",
        &[(
            "bot.php",
            "\u{feff}<?php declare(strict_types=1); echo 'PASS';".as_bytes(),
        )],
    );
    passes(
        "c++",
        &[
            (
                "a.cpp",
                &utf16("#include \"a.h\"\nint main() { puts(\"PASS\"); }"),
            ),
            ("a.h", &utf16("#include <cstdio>")),
        ],
    );
    passes(
        "javac",
        &[(
            "A.java",
            &[b"// caf\xe9\nclass A {", SAY.as_bytes(), b"}"].concat(),
        )],
    );
}

#[test]
fn a_java_class_need_not_be_named_like_its_file() {
    passes(
        "javac",
        &[(
            "alpha.java",
            format!("\u{feff}/* package no; */ package x; public class Beta {{ {SAY} }}")
                .as_bytes(),
        )],
    );
    passes(
        "javac",
        &[(
            "Alpha.java",
            format!("class Util {{}} class Outer {{ static class Inner {{ {SAY} }} }}").as_bytes(),
        )],
    );
}

#[test]
fn a_jar_plays_by_itself_and_serves_as_a_library() {
    if !installed("jar") {
        return;
    }
    let stage = Stage::with(
        OFF,
        "u/Words.java",
        format!("package u; public class Words {{ {SAY} }}").as_str(),
    );
    let pack = "javac u/Words.java && jar cf words.jar u/Words.class";
    let status = Command::new("sh")
        .args(["-c", pack])
        .current_dir(stage.path(""))
        .status();
    assert!(status.unwrap().success());
    assert_eq!(stage.play("words.jar", "")[0].stdout(), "PASS\n");
    let main = b"package org.a; public class App { public static void main(String[] a) { u.Words.main(a); } }";
    let jar = std::fs::read(stage.path("words.jar")).unwrap();
    let test = b"import org.junit.Test; class AppTest {}";
    passes(
        "javac",
        &[
            ("src/main/java/org/a/App.java", main),
            ("src/test/java/AppTest.java", test),
            ("lib/w.jar", &jar),
            ("pom.xml", b""),
        ],
    );
}

#[test]
fn a_makefile_builds_its_product_and_a_broken_one_gives_way_to_the_compiler() {
    let main = b"#include <stdio.h>\n#ifndef WORD\n#define WORD 0\n#endif\nint main() { puts(\"PASS\"); fprintf(stderr, \"%d\", WORD); }";
    for (makefile, word) in [
        (
            "hunter: src/play.c\n\tcc -DWORD=7 -o hunter src/play.c\n",
            "7",
        ),
        ("all:\n\tC:\\mingw\\gcc.exe src/play.c\n", "0"),
    ] {
        let files: [(&str, &[u8]); 3] = [
            ("src/play.c", main),
            ("Makefile", makefile.as_bytes()),
            ("hunter", b"\x7fELF stale"),
        ];
        if let Some(stderr) = passes("make", &files) {
            assert_eq!(stderr, word);
        }
    }
}

#[test]
fn a_header_is_found_by_its_name_alone_or_by_its_path() {
    for header in ["words.h", "team/words.h", "include/team/words.h"] {
        let main = format!("#include \"{header}\"\nint main(void) {{ puts(WORD); }}");
        passes(
            "cc",
            &[
                ("src/play.c", main.as_bytes()),
                (
                    "include/team/words.h",
                    b"#include <stdio.h>\n#define WORD \"PASS\"",
                ),
            ],
        );
    }
}

#[test]
fn a_crate_a_go_module_and_a_python_package_are_built_as_such() {
    let manifest = b"[package]\nname = 'mine'\nversion = '0.1.0'\nedition = '2021'";
    let main = b"fn main() { mine::say() }";
    let library = b"pub fn say() { println!(\"PASS\") }";
    passes(
        "cargo",
        &[
            ("Cargo.toml", manifest),
            ("src/main.rs", main),
            ("src/lib.rs", library),
        ],
    );
    let main = b"package main\nimport \"example.org/bot/say\"\nfunc main() { say.It() }";
    let say = b"package say\nimport \"fmt\"\nfunc It() { fmt.Println(\"PASS\") }";
    passes(
        "go",
        &[
            ("go.mod", b"module example.org/bot\ngo 1.18"),
            ("cmd/bot/main.go", main),
            ("say/say.go", say),
        ],
    );
    passes(
        "python3",
        &[
            ("robot/__main__.py", b"from .say import it\nit()"),
            ("robot/say.py", b"def it(): print('PASS')"),
        ],
    );
}

#[test]
fn typescript_that_awaits_at_its_top_level_finds_its_own_modules() {
    let main =
        b"import { first } from './first';\nimport { second } from './second';\nimport third from './third.json';
const { last } = await import('./last');\nconsole.log(first + second + third.letter + last);
console.error(\"import './first'\");";
    let stderr = passes(
        "tsc",
        &[
            ("main.ts", main),
            ("first.ts", b"export * from './second/deep';"),
            ("second/index.ts", b"export const second: string = 'A';"),
            ("second/deep.ts", b"export const first = 'P';"),
            ("third.json", b"{\"letter\": \"S\"}"),
            ("last.ts", b"export const last = 'S';"),
        ],
    );
    if let Some(stderr) = stderr {
        assert_eq!(stderr, "import './first'\n");
    }
    let waiting =
        b"export let word = '';\ntry {\n  word = await Promise.resolve('PASS');\n} catch {}";
    passes(
        "tsc",
        &[
            (
                "main.ts",
                b"import { word } from './word';\nconsole.log(word);",
            ),
            ("word.ts", waiting),
        ],
    );
}

#[test]
fn a_bot_with_a_package_called_state_goes_without_that_file_and_is_told() {
    for setting in if_installed("python3", off_and_on()) {
        let stage = Stage::with(
            setting,
            "bot/main.py",
            "from state.world import WORD\nopen('rules').read()\nprint(WORD)",
        );
        stage.write("bot/state/world.py", "WORD = 'PASS'");
        stage
            .try_play("bot", "")
            .ok()
            .complains("goes without the referee's file `state`");
        assert_eq!(stage.calls(1)[0].stdout(), "PASS\n");
    }
}

#[test]
fn a_missing_dependency_is_named_with_its_mend() {
    let stage = Stage::new(OFF);
    stage.write(
        "crate/Cargo.toml",
        "[package]\nname = 'a'\nversion = '0.1.0'\n[dependencies]\nrand = '0.8'",
    );
    stage.write("crate/src/main.rs", "use rand::Rng;\nfn main() {}");
    stage.write(
        "Bot.java",
        "import com.google.gson.Gson;\nclass Bot { public static void main(String[] a) {} }",
    );
    stage.write("bot.c", "#include <conio.h>\nint main() {}");
    for (program, bot, name, mend) in [
        ("cargo", "crate", "`rand`", "cargo vendor"),
        ("javac", "Bot.java", "`com.google.gson`", "folder `lib`"),
        ("cc", "bot.c", "`conio.h`", "Put the header"),
    ] {
        if installed(program) {
            stage
                .try_play(bot, "")
                .exits(2)
                .complains(&format!("It needs {name}"))
                .complains(mend);
        }
    }
}

#[test]
fn what_was_built_or_mended_is_found_in_place_too() {
    let stage = Stage::with(OFF, "script/main.sh", "if true\r\nthen echo PASS\r\nfi\r\n");
    stage.write("java/src/A.java", format!("class A {{ {SAY} }}"));
    if !installed("javac") {
        return;
    }
    for bot in ["script", "java"] {
        assert_eq!(stage.play(bot, "--in-place")[0].stdout(), "PASS\n");
    }
}
