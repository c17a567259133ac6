//! The `scriptbot` command.

/// glibc's allocator leaves gaps between the aligned buffers that each replay's compressor takes. In a league of short
/// matches they add up to hundreds of megabytes.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(target_os = "linux")]
fn tune_allocator() {
    /// With a longer wait, a server's threads go to sleep on memory that they have freed.
    const MILLISECONDS_UNTIL_RETURNED: std::ffi::c_long = 10;
    mimalloc::option_set(
        mimalloc::sys::mi_option_purge_delay,
        MILLISECONDS_UNTIL_RETURNED,
    );
    // The allocator is built to ask for no huge pages, and so turns them off. Bots must not inherit that.
    let _ = rustix::thread::disable_transparent_huge_pages(false);
}

fn main() -> std::process::ExitCode {
    #[cfg(target_os = "linux")]
    tune_allocator();
    scriptbot::cli::main()
}
