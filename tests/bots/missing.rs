//! A program that a language needs and the machine lacks is named, and the bot is not blamed.

use std::path::PathBuf;

use crate::common::{Desk, Run, installed};

/// Runs the binary with a `PATH` that has only stand-ins for `programs`.
fn run_with_only(desk: &Desk, programs: &[&str], arguments: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    for program in programs {
        std::os::unix::fs::symlink("/bin/sh", folder.path().join(program)).unwrap();
    }
    Run::from(
        desk.command()
            .args(arguments.split(' '))
            .env("PATH", folder.path())
            .output()
            .unwrap(),
    )
}

#[test]
fn each_program_that_a_language_needs_is_named() {
    let desk = Desk::new();
    desk.write("bot.kt", "fun main() { println(\"PASS\") }");
    for (bot, present, missing) in [
        ("starter:typescript", "node", "tsc"),
        ("starter:typescript", "tsc", "node"),
        ("bot.kt", "kotlinc", "java"),
        ("bot.kt", "java", "kotlinc"),
        ("starter:java", "javac", "java"),
        ("starter:csharp", "dotnet", "dotnet-sdk"),
    ] {
        let complaint = format!("`{missing}` is not installed");
        for command in [
            format!("bot check {bot}"),
            format!("match {bot} builtin:idle"),
        ] {
            run_with_only(&desk, &[present], &command)
                .exits(2)
                .complains(&complaint);
        }
    }
    let report = run_with_only(&desk, &["tsc"], "doctor --json").json();
    let typescript = report["languages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["name"] == "TypeScript")
        .unwrap();
    assert_eq!(typescript["missing"], "node");
}

#[test]
fn a_missing_linker_is_named() {
    if !installed("rustc") {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "contest.toml",
        "[language.rust]\ntools = ['a-linker-that-nobody-has']",
    );
    let run = desk.run("bot check starter:rust --contest contest.toml");
    run.exits(2)
        .complains("`a-linker-that-nobody-has` is not installed");
}

#[test]
fn a_missing_build_tool_hides_no_error_of_the_compiler() {
    if !installed("cc") {
        return;
    }
    let desk = Desk::new();
    desk.write("mine/src/play.c", "int main(void) { return undeclared; }");
    desk.write("mine/CMakeLists.txt", "add_executable(a src/play.c)");
    let path = std::env::var_os("PATH").unwrap();
    let compiler: PathBuf = std::env::split_paths(&path)
        .map(|folder| folder.join("cc"))
        .find(|it| it.exists())
        .unwrap();
    std::fs::create_dir(desk.path("path")).unwrap();
    std::os::unix::fs::symlink(compiler, desk.path("path/cc")).unwrap();
    let mut command = desk.command();
    command
        .args(["match", "mine", "builtin:idle", "--sandbox", "off"])
        .env("PATH", desk.path("path"));
    Run::from(command.output().unwrap())
        .exits(2)
        .complains("play.c:1:")
        .complains("`cmake` is not installed");
}
