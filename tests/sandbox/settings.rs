//! What a runtime is given follows from the contest's limits, and not from the organiser's machine.

use super::sandboxes_with;
use crate::bots::stage::Stage;

/// Plays the folder of `files` in every sandbox, and checks that it passes and writes `expected` to standard error.
#[track_caller]
fn assert_reports(program: &str, files: &[(&str, &str)], flags: &str, expected: &str) {
    for setting in sandboxes_with(program) {
        let stage = Stage::new(setting);
        for (name, text) in files {
            stage.write(&format!("bot/{name}"), text);
        }
        let call = stage.play("bot", flags).remove(0);
        assert_eq!(
            (call.stdout().trim(), call.stderr().lines().last()),
            ("PASS", Some(expected)),
            "{call:?}"
        );
    }
}

#[test]
fn the_stack_is_as_large_as_the_memory() {
    assert_reports(
        "bash",
        &[("main.sh", "echo PASS; ulimit -s >&2")],
        "--memory 96M",
        "98304",
    );
}

#[test]
fn java_has_its_heap_folder_and_user_however_it_is_started() {
    let source = "class Main { public static void main(String[] a) throws Exception {
        java.io.File.createTempFile(\"abc\", null); System.out.println(\"PASS\");
        System.err.println(System.getProperty(\"user.name\") + Math.round(Runtime.getRuntime().maxMemory() / 1e8)); } }";
    for manifest in [
        "",
        "build = ['javac', 'Main.java']\nrun = ['java', 'Main']",
        "build = ['javac', 'Main.java']\nrun = ['sh', '-c', 'java Main']",
    ] {
        assert_reports(
            "javac",
            &[("Main.java", source), ("bot.toml", manifest)],
            "--memory 256M",
            "bot2",
        );
    }
}

#[test]
fn node_sizes_its_heap_by_the_limit() {
    let source = "console.log('PASS'); console.error(require('v8').getHeapStatistics().heap_size_limit < 500 << 20)";
    assert_reports("node", &[("main.js", source)], "", "true");
}

#[test]
fn php_warns_on_standard_error_and_has_the_contests_memory() {
    assert_reports(
        "php",
        &[(
            "main.php",
            "<?php echo $unset; echo 'PASS'; fwrite(STDERR, ini_get('memory_limit'));",
        )],
        "--memory 300M",
        "300M",
    );
}

#[test]
fn python_has_a_user_name_annotations_and_a_pool_of_processes() {
    let source = "import getpass, multiprocessing, sys\nlimit: int = 1\nif __name__ == '__main__':
    with multiprocessing.Pool(2) as pool: total = sum(pool.map(abs, [-1, -2]))
    print('PASS'); print(getpass.getuser(), total, *sys.modules[__name__].__annotations__, file=sys.stderr)";
    assert_reports("python3", &[("main.py", source)], "", "bot 3 limit");
}

#[test]
fn ruby_loads_its_gems() {
    assert_reports(
        "ruby",
        &[(
            "main.rb",
            "require 'set'\nputs 'PASS'\nwarn Gem::Specification.count > 0",
        )],
        "",
        "true",
    );
}
