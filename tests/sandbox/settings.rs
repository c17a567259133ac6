//! What a runtime is given follows from the contest's limits, and not from the organiser's machine.

use crate::bots::stage::{Stage, sandboxes};
use crate::common::installed;

/// Plays the folder of `files` in every sandbox, and checks that it passes and writes `said` to standard error.
#[track_caller]
fn says(program: &str, files: &[(&str, &str)], flags: &str, said: &str) {
    for setting in sandboxes().into_iter().filter(|_| installed(program)) {
        let stage = Stage::new(setting);
        files
            .iter()
            .for_each(|(name, text)| _ = stage.write(&format!("bot/{name}"), text));
        let call = stage.play("bot", flags).remove(0);
        assert_eq!(
            (call.stdout().trim(), call.stderr().lines().last()),
            ("PASS", Some(said)),
            "{call:?}"
        );
    }
}

#[test]
fn the_stack_is_as_large_as_the_memory() {
    says(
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
        says(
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
    says("node", &[("main.js", source)], "", "true");
}

#[test]
fn php_warns_on_standard_error_and_has_the_contests_memory() {
    says(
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
    says("python3", &[("main.py", source)], "", "bot 3 limit");
}

#[test]
fn ruby_loads_its_gems() {
    says(
        "ruby",
        &[(
            "main.rb",
            "require 'set'\nputs 'PASS'\nwarn Gem::Specification.count > 0",
        )],
        "",
        "true",
    );
}
