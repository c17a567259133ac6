//! What the first bytes of a file say of how it is run.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::support::text::without_byte_order_mark;

/// The interpreter that a script's `#!` line names, and its arguments. A leading `env` is skipped.
pub(in crate::runner::bot) fn shebang(script: &Path) -> Option<Vec<String>> {
    let head = first_bytes(script, 512);
    let head = String::from_utf8_lossy(&head);
    let line = without_byte_order_mark(&head)
        .strip_prefix("#!")?
        .lines()
        .next()?;
    let mut words = line.split_whitespace().peekable();
    if words.next_if(|word| word.ends_with("/env")).is_some() {
        words.next_if_eq(&"-S");
    }
    if words.peek()?.starts_with('[') || line.contains('\0') {
        return None;
    }
    Some(words.map(str::to_owned).collect())
}

/// Whether the file is a program for this kind of system, whatever its mode says.
pub(in crate::runner::bot) fn is_binary(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    let is_library = ["o", "so", "obj", "dll", "dylib"]
        .iter()
        .any(|library| extension == *library);
    !is_library && system_of(file) == Some(THIS_SYSTEM)
}

const THIS_SYSTEM: &str = if cfg!(windows) {
    "Windows"
} else if cfg!(target_os = "macos") {
    "macOS"
} else {
    "Linux"
};

/// The system that the file is machine code for.
pub(in crate::runner::bot) fn system_of(file: &Path) -> Option<&'static str> {
    match first_bytes(file, 4)[..] {
        [0x7f, b'E', b'L', b'F'] => Some("Linux"),
        [0xcf, 0xfa, 0xed, 0xfe] => Some("macOS"),
        [b'M', b'Z', _, 0] => Some("Windows"),
        _ => None,
    }
}

/// The first `length` bytes of a file, or none if it cannot be read.
pub(super) fn first_bytes(file: &Path, length: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = File::open(file).and_then(|file| file.take(length).read_to_end(&mut bytes));
    bytes
}
