//! The `scriptbot` command.

/// glibc's allocator leaves gaps between the aligned buffers that each replay's compressor takes. In a league of short
/// matches they add up to hundreds of megabytes.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    scriptbot::cli::main()
}
