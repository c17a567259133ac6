//! What a program holds that neither its folders nor its resident memory show: files that it has deleted but keeps open
//! or mapped, the buffers of its pipes and sockets, and its page tables.
//!
//! The [filter](super::filter) keeps all of this in sight. A program cannot enlarge a buffer, give a thread descriptors of
//! its own, or close its folder in `/proc`.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::disk::{bytes_on_disk, own_cpu_time};
use crate::sandbox::process_monitor::{memory_bytes, threads};

/// The pages that a pipe can hold.
const PIPE_PAGES: u64 = 16;
/// The size of a socket's buffer, where the kernel does not tell.
const USUAL_SOCKET_BUFFER: u64 = 212_992;
/// The most descriptors and mappings that a program's processes may have together. To go through more would keep the
/// helper from its other checks.
const MAX_DESCRIPTORS: usize = 16_384;
const MAX_MAPPINGS: usize = 131_072;
/// A scan is followed by a rest this many times as long, within the two bounds below.
const REST_FACTOR: u32 = 100;
const MIN_REST: Duration = Duration::from_millis(10);
const MAX_REST: Duration = Duration::from_millis(250);

/// What one scan found.
#[derive(Default)]
pub(super) struct Holdings {
    /// The bytes of page tables, and those that the pipes and sockets have room for.
    pub(super) kernel_memory: u64,
    /// The deleted files that are open or being run: the bytes of each, by inode.
    pub(super) open_files: HashMap<u64, u64>,
    /// The deleted files that are mapped: how far into each a mapping reaches, by inode.
    pub(super) mapped_files: HashMap<u64, u64>,
}

/// The error for a program that is closed to us, or has too much to go through. It could hold any amount.
pub(super) struct Unmeasurable;

pub(super) struct HoldingsScanner {
    /// The folders whose deleted files count. There are none where a tmpfs of fixed size keeps the limit on disk.
    folders: Vec<PathBuf>,
    /// The bytes that one socket counts for.
    socket_bytes: u64,
    next_scan: Instant,
}

/// A scan that is under way.
struct Scan<'a> {
    scanner: &'a HoldingsScanner,
    found: Holdings,
    /// The device and inode of each pipe and socket that has been counted.
    buffers: HashSet<(u64, u64)>,
    descriptors: usize,
    mappings: usize,
}

impl HoldingsScanner {
    pub(super) fn new(folders: &[PathBuf]) -> HoldingsScanner {
        // The kernel names a file by its real path.
        let folders = folders
            .iter()
            .filter_map(|folder| folder.canonicalize().ok())
            .collect();
        let setting = fs::read_to_string("/proc/sys/net/core/wmem_default").unwrap_or_default();
        let socket_buffer: u64 = setting.trim().parse().unwrap_or(USUAL_SOCKET_BUFFER);
        // A socket that is not quite full takes one more message, which may be as large as the buffer.
        HoldingsScanner {
            folders,
            socket_bytes: 2 * socket_buffer,
            next_scan: Instant::now(),
        }
    }

    /// Whether the rest after the last scan is over.
    pub(super) fn is_due(&self) -> bool {
        Instant::now() >= self.next_scan
    }

    /// Adds up what the processes with these `pids` hold.
    pub(super) fn scan(
        &mut self,
        pids: impl Iterator<Item = i32>,
    ) -> Result<Holdings, Unmeasurable> {
        let spent_before = own_cpu_time();
        let mut scan = Scan {
            scanner: self,
            found: Holdings::default(),
            buffers: HashSet::new(),
            descriptors: 0,
            mappings: 0,
        };
        for pid in pids {
            scan.add_process(pid)?;
        }
        let found = scan.found;
        let rest = REST_FACTOR * own_cpu_time().saturating_sub(spent_before);
        self.next_scan = Instant::now() + rest.clamp(MIN_REST, MAX_REST);
        Ok(found)
    }

    fn watches(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| path.starts_with(folder))
    }
}

impl Scan<'_> {
    fn add_process(&mut self, pid: i32) -> Result<(), Unmeasurable> {
        // A thread that has ended shows nothing, even the first. Any other shows all that the process has.
        for thread in threads(pid) {
            let page_tables = memory_bytes(thread, "status", &["VmPTE:"]);
            if page_tables > 0 {
                self.found.kernel_memory += page_tables;
                return self.add_thread(&PathBuf::from(format!("/proc/{thread}")));
            }
        }
        Ok(())
    }

    /// Counts the descriptors and mappings of the thread that has this `folder` in `/proc`.
    fn add_thread(&mut self, folder: &Path) -> Result<(), Unmeasurable> {
        // This waits for an `exec` that is under way, so a refusal means that the process is really closed to us.
        let maps = match File::open(folder.join("maps")) {
            Ok(maps) => maps,
            Err(error)
                if error.kind() == io::ErrorKind::PermissionDenied && has_closed_itself(folder) =>
            {
                return Err(Unmeasurable);
            }
            Err(_) => return Ok(()),
        };

        let descriptors = fs::read_dir(folder.join("fd")).into_iter().flatten();
        for descriptor in descriptors.flatten() {
            self.descriptors += 1;
            if self.descriptors > MAX_DESCRIPTORS {
                return Err(Unmeasurable);
            }
            self.add_link(&descriptor.path());
        }

        if self.scanner.folders.is_empty() {
            return Ok(());
        }
        self.add_link(&folder.join("exe"));
        for line in BufReader::new(maps).split(b'\n').map_while(Result::ok) {
            self.mappings += 1;
            if self.mappings > MAX_MAPPINGS {
                return Err(Unmeasurable);
            }
            if line.ends_with(b" (deleted)") {
                self.add_mapping(&line);
            }
        }
        Ok(())
    }

    /// Counts whatever a link in `/proc` leads to.
    fn add_link(&mut self, link: &Path) {
        let Ok(metadata) = fs::metadata(link) else {
            return;
        };
        if metadata.file_type().is_fifo() {
            self.add_buffer(&metadata, PIPE_PAGES * rustix::param::page_size() as u64);
        } else if metadata.file_type().is_socket() {
            self.add_buffer(&metadata, self.scanner.socket_bytes);
        } else if metadata.nlink() == 0 && self.is_in_folders(link) {
            self.found
                .open_files
                .insert(metadata.ino(), bytes_on_disk(&metadata));
        }
    }

    fn add_buffer(&mut self, metadata: &Metadata, bytes: u64) {
        if self.buffers.insert((metadata.dev(), metadata.ino())) {
            self.found.kernel_memory += bytes;
        }
    }

    /// Whether `link` leads into the program's folders. A deleted file may also be one of the system's, which was
    /// upgraded during the match.
    fn is_in_folders(&self, link: &Path) -> bool {
        match fs::read_link(link) {
            Ok(path) => self.scanner.watches(&path),
            // Only the program makes a path that is too long to tell.
            Err(error) => error.raw_os_error() == Some(libc::ENAMETOOLONG),
        }
    }

    fn add_mapping(&mut self, line: &[u8]) {
        if let Some(mapping) = Mapping::parse(line)
            && self.scanner.watches(mapping.path)
        {
            let reach = self.found.mapped_files.entry(mapping.inode).or_default();
            *reach = mapping.reach.max(*reach);
        }
    }
}

/// Whether a refusal to show the thread with this `folder` in `/proc` is its program's doing. It may instead be the
/// machine's security policy, or the thread may be ending.
fn has_closed_itself(folder: &Path) -> bool {
    let sizes = folder.join("statm");
    let Ok(of_folder) = fs::metadata(folder) else {
        return false;
    };
    let Ok(of_file) = fs::metadata(&sizes) else {
        return false;
    };
    // The kernel gives root the files of a closed process, and those of one that has given up its memory.
    of_file.uid() != of_folder.uid()
        && fs::read(sizes).is_ok_and(|text| !text.is_empty() && !text.starts_with(b"0 "))
}

/// A line of `/proc/PID/maps`.
struct Mapping<'a> {
    inode: u64,
    /// The offset in the file at which the mapping ends.
    reach: u64,
    path: &'a Path,
}

impl Mapping<'_> {
    /// Reads `START-END RIGHTS OFFSET DEVICE INODE PATH`.
    fn parse(line: &[u8]) -> Option<Mapping<'_>> {
        let (numbers, path) = line.split_at(line.iter().position(|&byte| byte == b'/')?);
        let fields: Vec<&str> = str::from_utf8(numbers).ok()?.split_whitespace().collect();
        let [addresses, _, offset, _, inode] = fields[..] else {
            return None;
        };
        let (start, end) = addresses.split_once('-')?;
        let length = u64::from_str_radix(end, 16).ok()? - u64::from_str_radix(start, 16).ok()?;
        let reach = u64::from_str_radix(offset, 16).ok()?.saturating_add(length);
        Some(Mapping {
            inode: inode.parse().ok()?,
            reach,
            path: Path::new(OsStr::from_bytes(path)),
        })
    }
}
