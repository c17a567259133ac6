//! Each language that needs no configuration, and builds. Kotlin, whose builds are slow, is played in `warm_hosts`.

use std::fs;

use crate::bots::stage::{OFF, Stage, as_this_user, everywhere, if_installed, off_and_on};

/// Plays a bot that passes and repeats its argument, from a path with spaces in it.
fn plays(program: &str, files: &[(&str, &str)]) {
    for setting in if_installed(program, as_this_user(everywhere())) {
        let stage = Stage::new(setting);
        for (name, source) in files {
            stage.write(&format!("my bots/bot no. 1/{name}"), source);
        }
        let calls = stage.play("my bots/bot no. 1", "");
        assert_eq!(
            (calls[0].stdout().trim(), calls[0].stderr().trim()),
            ("PASS", "11")
        );
    }
}

#[test]
fn python() {
    let main = "import sys, words\nprint(words.PASS)\nprint(sys.argv[1], file=sys.stderr)";
    plays(
        "python3",
        &[("main.py", main), ("words.py", "PASS = 'PASS'")],
    );
}

#[test]
fn javascript() {
    plays(
        "node",
        &[(
            "-my bot.js",
            "console.log('PASS'); console.error(process.argv[2]);",
        )],
    );
}

#[test]
fn java() {
    let main = "package a.b;\npublic class Main { public static void main(String[] a) {
        System.out.println(c.Words.PASS); System.err.println(a[0]); } }";
    let words = "package c; public class Words { public static String PASS = \"PASS\"; }";
    plays("javac", &[("Main.java", main), ("c/Words.java", words)]);
}

#[test]
fn php() {
    plays(
        "php",
        &[("bot.php", "<?php echo 'PASS'; fwrite(STDERR, $argv[1]);")],
    );
}

#[test]
fn ruby() {
    plays(
        "ruby",
        &[("bot.rb", "require 'json'\nputs 'PASS'\nwarn ARGV[0]")],
    );
}

#[test]
fn c() {
    let main = "#include <stdio.h>\nconst char *word(double);
        int main(int n, char **v) { puts(word(n)); fputs(v[1], stderr); }";
    let words =
        "#include <math.h>\nconst char *word(double n) { return sqrt(n) > 1 ? \"PASS\" : \"\"; }";
    plays("cc", &[("main.c", main), ("words.c", words)]);
}

#[test]
fn cpp() {
    plays(
        "c++",
        &[(
            "bot.cpp",
            "#include <iostream>\nint main(int, char **v) { std::cout << \"PASS\"; std::cerr << v[1]; }",
        )],
    );
}

#[test]
fn rust() {
    let source =
        "fn main() { println!(\"PASS\"); eprintln!(\"{}\", std::env::args().nth(1).unwrap()); }";
    plays("rustc", &[("my bot.rs", source)]);
}

#[test]
fn shell() {
    plays(
        "bash",
        &[
            ("bot.sh", "echo PASS; echo $1 >&2"),
            ("README.md", "Not a source file."),
        ],
    );
}

#[test]
fn cpp_20() {
    let source = "#include <iostream>\n#include <span>\nint main(int n, char **v) {
        std::cout << \"PASS\"; std::cerr << std::span(v, n).back(); }";
    plays("c++", &[("bot.cpp", source)]);
}

#[test]
fn python_2() {
    plays(
        "python2",
        &[(
            "bot.py",
            "#!/usr/bin/env python\nimport sys\nprint 'PASS'\nprint >>sys.stderr, sys.argv[1]",
        )],
    );
}

#[test]
fn go() {
    let main = "package main\nimport (\"fmt\"; \"os\")\nfunc main() { fmt.Println(word); println(os.Args[1]) }";
    plays(
        "go",
        &[
            ("play.go", main),
            ("words.go", "package main\nconst word = \"PASS\""),
            ("play_test.go", "no"),
        ],
    );
}

#[test]
fn csharp() {
    let main = "Console.WriteLine(Words.Pass);\nConsole.Error.WriteLine(args[0]);";
    plays(
        "dotnet",
        &[
            ("Program.cs", main),
            (
                "Words.cs",
                "class Words { public const string Pass = \"PASS\"; }",
            ),
        ],
    );
}

#[test]
fn csharp_on_mono_where_there_is_no_dotnet() {
    let main = "class A { static void Main(string[] a) { System.Console.WriteLine(\"PASS\"); } }";
    for setting in if_installed("mcs", everywhere()) {
        let stage = Stage::with(setting, "bot.cs", main);
        stage.write(
            "contest.toml",
            "[language.csharp]\nprograms = ['no-dotnet']",
        );
        assert_eq!(
            stage.play("bot.cs", "--contest contest.toml")[0].stdout(),
            "PASS\n"
        );
    }
}

#[test]
fn typescript() {
    let main =
        "import { Word } from './words';\nconsole.log(Word.Pass);\nconsole.error(process.argv[2]);";
    plays(
        "tsc",
        &[
            ("src/play.ts", main),
            ("src/words.ts", "export enum Word { Pass = 'PASS' }"),
        ],
    );
}

#[test]
fn lua() {
    plays(
        "lua5.4",
        &[
            (
                "play.lua",
                "print((require 'words'))\nio.stderr:write(arg[1])",
            ),
            ("words.lua", "return 'PASS'"),
        ],
    );
}

#[test]
fn perl() {
    plays(
        "perl",
        &[
            (
                "play.pl",
                "use Words; print Words::pass; warn \"$ARGV[0]\\n\";",
            ),
            ("Words.pm", "sub Words::pass { 'PASS' } 1"),
        ],
    );
}

#[test]
fn haskell() {
    let main = "import System.Environment\nimport System.IO\nimport Words\nmain = putStrLn pass >> getArgs >>= hPutStr stderr . head";
    plays(
        "ghc",
        &[
            ("play.hs", main),
            ("Words.hs", "module Words where\npass = \"PASS\""),
        ],
    );
}

#[test]
fn ocaml() {
    let main = "let () = print_string Words.pass; prerr_string Sys.argv.(1)";
    plays(
        "ocamlopt",
        &[
            ("play.ml", main),
            ("words.ml", "let pass = \"PASS\""),
            ("words.mli", "val pass : string"),
        ],
    );
}

#[test]
fn pascal() {
    let main = "program Play; uses Words; begin WriteLn(Pass); WriteLn(StdErr, ParamStr(1)) end.";
    plays(
        "fpc",
        &[
            ("play.pas", main),
            (
                "words.pas",
                "unit Words; interface const Pass = 'PASS'; implementation end.",
            ),
        ],
    );
}

#[test]
fn r() {
    plays(
        "Rscript",
        &[
            (
                "play.R",
                "source('words.R')\ncat(pass)\nmessage(commandArgs(TRUE)[1])",
            ),
            ("words.R", "pass <- 'PASS'"),
        ],
    );
}

#[test]
fn a_script_with_a_shebang_line_though_it_has_lost_its_mode_and_gained_crlf() {
    plays(
        "perl",
        &[(
            "bot",
            "#!/usr/bin/env perl\r\nprint 'PASS'; print STDERR $ARGV[0];\r\n",
        )],
    );
}

#[test]
fn a_build_is_done_once_for_the_same_content_and_outside_the_bots_folder() {
    for setting in off_and_on() {
        let stage = Stage::with(
            setting,
            "bot/build.sh",
            "echo \"echo PASS; echo $RANDOM$RANDOM$RANDOM >&2\" > made.sh",
        );
        stage.write(
            "bot/bot.toml",
            "build = ['bash', 'build.sh']\nrun = ['sh', 'made.sh']",
        );
        let stamp = |bot| stage.play(bot, "")[0].stderr().to_owned();
        let first = stamp("bot");
        assert_eq!(fs::read_dir(stage.path("bot")).unwrap().count(), 2);
        fs::rename(stage.path("bot"), stage.path("moved")).unwrap();
        assert_eq!(stamp("moved"), first);
        stage.write("moved/notes", "new");
        assert_ne!(stamp("moved"), first);
    }
}

#[test]
fn a_failed_build_is_an_error_before_the_match_with_the_compilers_words() {
    for setting in off_and_on() {
        let stage = Stage::with(setting, "broken.c", "int main(void) { return undeclared; }");
        stage
            .try_play("broken.c", "")
            .exits(2)
            .complains("broken: the build failed")
            .complains("broken.c:1:");
        assert!(!stage.path("replay.jsonl").exists());
        assert_eq!(stage.working_copies(), 0);
    }
}

#[test]
fn a_missing_program_is_an_error_before_the_match() {
    let stage = Stage::with(
        OFF,
        "bot/bot.toml",
        "name = 'x'\nrun = ['no-such-runtime', 'bot.x']",
    );
    stage
        .try_play("bot", "")
        .exits(2)
        .complains("bot.toml:2: `no-such-runtime` is not installed");
    stage.write("bot/bot.toml", "run = ['./absent']");
    stage
        .try_play("bot", "")
        .exits(2)
        .complains("there is no program at");
    let run = stage
        .command()
        .args(["match", "starter:php", "builtin:idle"])
        .env("PATH", stage.path("tmp"))
        .output();
    crate::common::Run::from(run.unwrap())
        .exits(2)
        .complains("`php` is not installed");
}
