//! Memory, disk, processes and CPU time. Every act here is bounded, so that it does no harm if its guard fails.

use super::under_landlock;
use crate::bots::stage::{Call, OFF, SandboxKind, Setting, Stage, everywhere, finish, sandboxes};
use crate::common::installed;

/// A C bot that does `act` at its first call, lingers, and passes.
fn c_bot(act: &str) -> String {
    let headers = [
        "fcntl",
        "pthread",
        "signal",
        "stdio",
        "stdlib",
        "string",
        "sys/mman",
        "sys/prctl",
        "sys/socket",
        "sys/syscall",
        "sys/wait",
        "time",
        "unistd",
    ];
    let includes: String = headers
        .iter()
        .map(|header| format!("#include <{header}.h>\n"))
        .collect();
    format!(
        "{includes}#define MB (1 << 20)
        void *volatile kept;
        void *nap(void *unused) {{ sleep(2); return unused; }}
        void burn(int ms) {{ for (clock_t from = clock(); clock() - from < ms * 1000;) {{}} }}
        int filled(int megabytes) {{
            static char block[MB];
            int file = open(\"scratch\", O_RDWR | O_CREAT, 0600);
            unlink(\"scratch\");
            while (megabytes--) if (write(file, block, MB) < 0) {{ fprintf(stderr, \"%m\"); exit(1); }}
            return file;
        }}
        int main(void) {{ if (open(\"done\", O_CREAT | O_EXCL, 0600) >= 0) {{ {act} }} puts(\"PASS\"); }}"
    )
}

/// Plays a [`c_bot`] that does `act`, and returns its calls.
fn play_c_bot(setting: Setting, act: &str, flags: &str) -> Vec<Call> {
    Stage::with(setting, "bot.c", &c_bot(act)).play("bot.c", flags)
}

/// Checks that `act` is stopped at `limit` in every sandbox, and is not stopped with none.
#[track_caller]
fn assert_stopped(limit: &str, flags: &str, act: &str) {
    for setting in everywhere() {
        let calls = play_c_bot(setting, act, flags);
        let expected = if setting == OFF {
            ("", "")
        } else {
            ("crash", limit)
        };
        assert_eq!(
            (calls[0].fault(), calls[0].stopped()),
            expected,
            "{calls:?}"
        );
    }
}

#[test]
fn too_much_memory_is_stopped() {
    assert_stopped(
        "memory",
        "--memory 32M",
        "memset(kept = malloc(96 * MB), 1, 96 * MB); usleep(500000);",
    );
}

#[test]
fn shared_memory_counts() {
    let act = "kept = mmap(0, 96 * MB, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0); memset(kept, 1, 96 * MB); usleep(500000);";
    assert_stopped("memory", "--memory 32M", act);
}

#[test]
fn the_memory_of_children_adds_up() {
    let act =
        "for (int n = 0; n < 4; n++) if (!fork()) { memset(kept = malloc(20 * MB), 1, 20 * MB); sleep(1); _exit(0); }
        while (wait(0) > 0) {}";
    assert_stopped("memory", "--memory 32M", act);
}

#[test]
fn memory_that_is_only_reserved_or_that_children_share_does_not_count() {
    let act = "kept = malloc(400 * MB); memset(kept, 1, 16 * MB);
        for (int n = 0; n < 4; n++) if (!fork()) { usleep(100000); _exit(0); } while (wait(0) > 0) {}";
    for setting in sandboxes() {
        let calls = play_c_bot(setting, act, "--memory 32M");
        assert_eq!((calls[0].fault(), calls[0].stopped()), ("", ""));
    }
}

#[test]
fn out_of_memory_is_named_in_the_summary_whoever_noticed_it() {
    let java = "public class Bot { public static void main(String[] a) { System.out.print(new byte[200 << 20].length); } }";
    let bots = [
        (
            "python3",
            "bot.py",
            "import time\nx = b'x' * (200 << 20)\ntime.sleep(1)",
        ),
        ("javac", "Bot.java", java),
    ];
    let Some(&setting) = sandboxes().first() else {
        return;
    };
    for (program, file, source) in bots {
        if installed(program) {
            Stage::with(setting, file, source)
                .try_play(file, "--memory 64M")
                .ok()
                .prints("out of memory");
        }
    }
}

#[test]
fn too_much_disk_is_stopped_though_it_is_spread_over_many_files() {
    let act = "static char block[MB]; for (int n = 0; n < 80; n++) { char name[9]; sprintf(name, \"f%d\", n);
        if (write(creat(name, 0600), block, MB) < MB) return 1; } usleep(500000);";
    assert_stopped("disk", "", act);
}

/// Checks that `act` runs out of disk. Under `namespaces` the disk is full, so the bot's write fails and it gives up.
/// Under `landlock` it is stopped.
#[track_caller]
fn assert_runs_out_of_disk(act: &str) {
    for setting in everywhere() {
        let calls = play_c_bot(setting, act, "");
        let expected = match setting.walls {
            SandboxKind::Off => ("", "", ""),
            SandboxKind::Namespaces => ("crash", "", "No space left on device"),
            SandboxKind::Landlock => ("crash", "disk", ""),
        };
        assert_eq!(
            (calls[0].fault(), calls[0].stopped(), calls[0].stderr()),
            expected,
            "{calls:?}"
        );
    }
}

#[test]
fn deleted_files_that_are_held_open_count_as_disk() {
    assert_runs_out_of_disk("for (int n = 0; n < 10; n++) filled(8); sleep(1);");
}

#[test]
fn deleted_files_that_only_a_mapping_holds_count_as_disk() {
    let act = "for (int n = 0; n < 24; n++) { int file = filled(3); mmap(0, 1, PROT_READ, MAP_SHARED, file, 0); close(file); }
        sleep(1);";
    assert_runs_out_of_disk(act);
}

#[test]
fn a_mapped_file_counts_for_the_size_that_it_was_last_seen_with() {
    let act = "for (int n = 0; n < 3; n++) {
            int file = filled(25); mmap(0, 1, PROT_READ, MAP_SHARED, file, 0); usleep(400000); close(file);
        } sleep(1);";
    assert_runs_out_of_disk(act);
}

#[test]
fn a_bot_cannot_close_its_deleted_files_to_inspection() {
    assert_runs_out_of_disk("prctl(PR_SET_DUMPABLE, 0); filled(80); sleep(1);");
}

#[test]
fn a_program_that_the_helper_may_not_read_is_stopped_all_the_same() {
    // The kernel closes a process to its user when that user may not read its program.
    let act = "if (getenv(\"COPY\")) { filled(80); sleep(1); } else {
            int from = open(\"/proc/self/exe\", O_RDONLY), to = creat(\"copy\", 0100);
            kept = malloc(MB); write(to, kept, read(from, kept, MB)); close(to);
            unlink(\"done\"); setenv(\"COPY\", \"1\", 1); execl(\"./copy\", \"copy\", NULL);
        }";
    for setting in under_landlock() {
        let calls = play_c_bot(setting, act, "");
        assert!(
            ["disk", "memory"].contains(&calls[0].stopped()),
            "{calls:?}"
        );
    }
}

#[test]
fn descriptors_cannot_be_left_in_a_socket_or_with_one_thread() {
    let act = "int pair[2]; socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
        struct iovec byte = { \"x\", 1 }; struct msghdr message = { .msg_iov = &byte, .msg_iovlen = 1 };
        long sent = sendmsg(pair[0], &message, 0);
        long unshared = syscall(SYS_close_range, 100, 100, 2);
        /* CLONE_THREAD alone makes no thread: the kernel says EINVAL, and the filter ENOSYS. */
        syscall(SYS_clone, 0x10000, 0, 0, 0, 0);
        fprintf(stderr, \"%ld %ld %m\", sent, unshared);";
    assert_eq!(play_c_bot(OFF, act, "")[0].stderr(), "1 0 Invalid argument");
    for setting in under_landlock() {
        let calls = play_c_bot(setting, act, "");
        assert_eq!(calls[0].stderr(), "-1 -1 Function not implemented");
    }
}

#[test]
fn a_deleted_file_counts_once_and_only_while_it_is_held() {
    let act = "for (int n = 0; n < 3; n++) {
            int file = filled(40); dup(file); kept = mmap(0, 40 * MB, PROT_READ, MAP_SHARED, file, 0);
            if (!fork()) { usleep(100000); _exit(0); }
            wait(0); munmap(kept, 40 * MB); close(file); close(file + 1);
        }";
    for setting in sandboxes() {
        let calls = play_c_bot(setting, act, "");
        assert_eq!((calls[0].fault(), calls[0].stopped()), ("", ""));
    }
}

#[test]
fn the_buffers_of_pipes_count_as_memory() {
    let act = "static char block[65536]; for (int n = 0; n < 700; n++) {
            int ends[2]; pipe(ends); fcntl(ends[1], F_SETFL, O_NONBLOCK); write(ends[1], block, sizeof block); close(ends[1]);
        } sleep(1);";
    assert_stopped("memory", "--memory 32M", act);
}

#[test]
fn the_buffers_of_sockets_count_as_memory() {
    let act = "static char block[65536]; for (int n = 0; n < 250; n++) {
            int ends[2]; socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends);
            while (write(ends[1], block, sizeof block) > 0) {}
            close(ends[1]);
        } sleep(1);";
    assert_stopped("memory", "--memory 32M", act);
}

#[test]
fn a_sockets_buffer_keeps_its_size() {
    let act = "int ends[2], before, after, wanted = 64 * MB; socklen_t size = sizeof before;
        socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
        getsockopt(ends[0], SOL_SOCKET, SO_SNDBUF, &before, &size);
        int result = setsockopt(ends[0], SOL_SOCKET, SO_SNDBUF, &wanted, size);
        getsockopt(ends[0], SOL_SOCKET, SO_SNDBUF, &after, &size);
        fprintf(stderr, \"%d %s\", result, after == before ? \"same\" : \"other\");";
    for setting in everywhere() {
        let calls = play_c_bot(setting, act, "");
        assert_eq!(
            calls[0].stderr(),
            if setting == OFF { "0 other" } else { "0 same" }
        );
    }
}

#[test]
fn page_tables_count_as_memory() {
    // Each read maps the kernel's one page of zeros, and takes a page of tables.
    let act =
        "volatile char *wide = mmap(0, 24000L * MB, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        madvise((void *)wide, 24000L * MB, MADV_NOHUGEPAGE);
        for (long n = 0; n < 12000; n++) wide[n * 2 * MB];
        sleep(1);";
    assert_stopped("memory", "--memory 32M", act);
}

#[test]
fn pipes_that_children_share_count_once() {
    let act = "for (int n = 0; n < 100; n++) { int ends[2]; pipe(ends); }
        for (int n = 0; n < 8; n++) if (!fork()) { usleep(300000); _exit(0); } while (wait(0) > 0) {}";
    for setting in sandboxes() {
        let calls = play_c_bot(setting, act, "--memory 32M");
        assert_eq!((calls[0].fault(), calls[0].stopped()), ("", ""));
    }
}

#[test]
fn a_bot_that_has_filled_its_disk_can_write_no_more_until_it_makes_room() {
    let source = "case $(ls | grep -c step) in
        0) : > step0; for n in 1 2 3 4 5 6 7 8; do head -c 10000000 /dev/zero > big$n; done; sleep 0.5;;
        1) : > step1; head -c 1000000 /dev/zero > more 2>/dev/null; wc -c < more; rm big*; sleep 0.5;;
        *) head -c 1000000 /dev/zero > more; wc -c < more >&2; echo PASS;; esac";
    for setting in sandboxes() {
        let calls = Stage::with(setting, "bot.sh", source).play("bot.sh", "");
        assert_eq!(
            (calls[0].stopped(), calls[1].stdout(), calls[2].stderr()),
            ("disk", "0\n", "1000000\n"),
            "{calls:?}"
        );
    }
}

#[test]
fn too_many_processes_are_stopped() {
    assert_stopped(
        "processes",
        "",
        "for (int n = 0; n < 160; n++) if (!fork()) { sleep(2); _exit(0); } usleep(500000);",
    );
}

#[test]
fn too_many_threads_are_stopped() {
    assert_stopped(
        "processes",
        "",
        "pthread_t t; for (int n = 0; n < 160; n++) pthread_create(&t, 0, nap, 0); usleep(500000);",
    );
}

#[test]
fn the_kernel_backs_up_the_limit_on_processes_even_for_root() {
    for setting in sandboxes() {
        let calls = Stage::with(setting, "bot.sh", "echo $UID $(ulimit -Hu) >&2; echo PASS")
            .play("bot.sh", "");
        let (user, limit) = calls[0].stderr().trim().split_once(' ').unwrap();
        assert!(user != "0" && limit.parse::<u32>().is_ok(), "{calls:?}");
    }
}

#[test]
fn cpu_time_in_threads_children_and_orphans_counts() {
    let acts = [
        "for (int n = 0; n < 6; n++) { if (!fork()) { burn(30); _exit(0); } wait(0); }",
        "int p[2]; char c; pipe(p); if (!fork()) { if (!fork()) { setsid(); burn(180); } _exit(0); } close(p[1]); read(p[0], &c, 1);",
        // The kernel keeps no account of these.
        "signal(SIGCHLD, SIG_IGN); for (int n = 0; n < 20; n++) { if (!fork()) { burn(30); _exit(0); } wait(0); }",
    ];
    for setting in sandboxes() {
        for act in acts {
            let calls = play_c_bot(setting, act, "--time-limit 100ms");
            assert_eq!(calls[0].fault(), "timeout", "{act}: {calls:?}");
        }
    }
}

#[test]
fn a_warm_interpreter_is_not_asked_how_long_it_took() {
    // This `python` is the bot's own program. It reports as a fork server does, but does the work itself.
    let server = "char line[99]; write(3, \"ready 2\\n\", 8); read(3, line, 99); burn(150); write(1, \"PASS\\n\", 5);
        write(3, \"0\\n\", 2); sleep(5);";
    for setting in sandboxes() {
        let stage = Stage::with(setting, "bot/server.c", &c_bot(server));
        stage.write(
            "bot/bot.toml",
            "build = ['cc', '-o', 'python', 'server.c']\nrun = ['./python', 'bot.py']",
        );
        let calls = stage.play("bot", "");
        assert!(
            calls[0].stdout() == "PASS\n" && calls[0].cpu_ms() >= 140.0,
            "{calls:?}"
        );
    }
}

#[test]
fn a_resident_bot_is_held_to_its_limits_between_calls() {
    let act = "getchar(); puts(\"PASS\"); fflush(stdout); usleep(50000); burn(3000);";
    for setting in sandboxes() {
        let stage = Stage::with(setting, "bot/main.c", &c_bot(act));
        stage.write("bot/bot.toml", "mode = 'resident'");
        stage.write("slow.sh", "sleep 0.9; echo PASS");
        finish(stage.start(
            &["bot", "slow.sh"],
            "--rounds 2 --order 1,2 --time-limit 40ms",
        ))
        .ok();
        let second = &stage.calls(1)[1];
        assert!(
            second.fault() == "timeout" && second.cpu_ms() < 400.0,
            "{second:?}"
        );
    }
}

#[test]
fn with_four_matches_a_core_a_bot_that_uses_half_its_limit_never_times_out() {
    let Some(&setting) = sandboxes().first() else {
        return;
    };
    let source = "#include <stdio.h>\n#include <time.h>\nint main(void) { while (clock() < 40000) {} puts(\"PASS\"); }";
    let matches = 4 * std::thread::available_parallelism().unwrap().get();
    let stages: Vec<Stage> = (0..matches)
        .map(|_| Stage::with(setting, "bot.c", source))
        .collect();
    stages[0].play("bot.c", "");
    let referees: Vec<_> = stages
        .iter()
        .map(|stage| stage.start(&["bot.c", "bot.c"], "--rounds 5 --time-limit 80ms"))
        .collect();
    for (stage, referee) in stages.iter().zip(referees) {
        finish(referee).ok();
        let calls: Vec<_> = [1, 2].into_iter().flat_map(|id| stage.calls(id)).collect();
        assert!(
            calls.len() == 10
                && calls
                    .iter()
                    .all(|call| call.fault().is_empty() && call.cpu_ms() >= 39.0),
            "{calls:?}"
        );
    }
}
