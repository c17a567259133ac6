//! Projects that are built by their `CMakeLists.txt`.

use crate::bots::stage::{OFF, Stage, as_this_user, everywhere, if_installed};
use crate::common::installed;

/// A bot that passes, and writes `WORD` to standard error.
const MAIN: &str = "#include <stdio.h>\n#ifndef WORD\n#define WORD 0\n#endif
    int main(void) { puts(\"PASS\"); fprintf(stderr, \"%d\", WORD); }";
const HEAD: &str = "cmake_minimum_required(VERSION 3.10)\nproject(mine C)\n";

/// Plays the bot, and returns the `WORD` that it was built with.
fn word_of(stage: &Stage) -> String {
    let call = stage.play("my bot", "").remove(0);
    assert_eq!(call.stdout(), "PASS\n", "{call:?}");
    call.stderr().to_owned()
}

#[test]
fn only_the_bots_target_is_built_with_its_libraries_in_every_sandbox() {
    let lists = "add_subdirectory(src)
        add_executable(a_tool src/tools/tool.c)
        add_executable(a_test src/play.c)";
    let inner = "add_library(words SHARED words.c)
        add_executable(hunter play.c)
        target_compile_options(hunter PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/words.h)
        target_link_libraries(hunter words)";
    for setting in if_installed("cmake", as_this_user(everywhere())) {
        let stage = Stage::with(setting, "my bot/CMakeLists.txt", &format!("{HEAD}{lists}"));
        stage.write("my bot/src/CMakeLists.txt", inner);
        stage.write("my bot/src/play.c", MAIN);
        stage.write("my bot/src/words.h", "int word(void);\n#define WORD word()");
        stage.write("my bot/src/words.c", "int word(void) { return 7; }");
        stage.write(
            "my bot/src/tools/tool.c",
            "#error never built\nint main(void) {}",
        );
        stage.write(
            "my bot/CMakeCache.txt",
            "CMAKE_HOME_DIRECTORY:INTERNAL=C:/Users/ada/bot",
        );
        assert_eq!(word_of(&stage), "7");
    }
}

#[test]
fn a_main_at_the_top_is_built_by_cmake_only_if_that_leaves_sources_out() {
    if !installed("cmake") {
        return;
    }
    let stage = Stage::with(OFF, "my bot/main.c", MAIN);
    stage.write(
        "my bot/CMakeLists.txt",
        format!("{HEAD}add_definitions(-DWORD=7)\nadd_executable(a main.c)"),
    );
    assert_eq!(word_of(&stage), "0");
    stage.write("my bot/experiments/unused.c", "int unused;");
    assert_eq!(word_of(&stage), "7");
    stage
        .run("bot check . --time-limit 20s")
        .prints("my bot/main.c, and it is built by its CMakeLists.txt");
}

#[test]
fn a_broken_project_gives_way_to_the_compiler_and_a_broken_source_is_shown() {
    if !installed("cmake") {
        return;
    }
    let stage = Stage::with(OFF, "my bot/src/play.c", MAIN);
    stage.write(
        "my bot/CMakeLists.txt",
        format!("{HEAD}find_package(NobodyHasThis REQUIRED)"),
    );
    assert_eq!(word_of(&stage), "0");
    stage.write(
        "my bot/CMakeLists.txt",
        format!("{HEAD}add_executable(a src/play.c)"),
    );
    stage.write("my bot/src/play.c", "#include <conio.h>\nint main(void) {}");
    stage
        .try_play("my bot", "")
        .exits(2)
        .complains("(cmake: ")
        .complains("play.c:1:")
        .complains("It needs `conio.h`");
}
