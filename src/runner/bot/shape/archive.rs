//! Unpacking a zip or tar archive into the cache, within limits, and never outside its own folder.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use flate2::bufread::GzDecoder;
use tar::EntryType;
use zip::{ExtraField, ZipArchive};

use super::script;
use crate::runner::bot::contents::Contents;
use crate::runner::bot::{running::MIB, shelf};
use crate::support::interrupt;
use crate::support::text::{self, Error, IoContext, Result, shorten};

const EXTENSIONS: [&str; 4] = [".tar.gz", ".tgz", ".tar", ".zip"];
const MAX_BYTES: u64 = 1024 * MIB;
const MAX_FILES: usize = 50_000;
const DEEPEST: usize = 32;
/// An archive may unpack to this many times its size, or to [`ALWAYS_ALLOWED`] if that is more.
const MAX_INFLATION: u64 = 200;
const ALWAYS_ALLOWED: u64 = 32 * MIB;
/// Part of each key in the cache. Raise it when an archive would unpack to other names or times, or be refused.
const UNPACKER_REVISION: u32 = 2;
const SMALLER: &str = "pack only the bot's source and the files that it reads";

pub(crate) fn is_archive(name: &str) -> bool {
    stem(name).is_some()
}

/// The name of an archive without its extension.
pub(crate) fn stem(name: &str) -> Option<&str> {
    let without = |extension: &&str| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(extension.len())?)?;
        end.eq_ignore_ascii_case(extension).then_some(stem)
    };
    EXTENSIONS.iter().find_map(without)
}

/// Whether `file` is to be unpacked: an archive, or a jar of sources with no class to run.
pub(in crate::runner::bot) fn holds_source(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let has_java = || {
        let mut jar = ZipArchive::new(BufReader::new(File::open(file).ok()?)).ok()?;
        (0..jar.len()).find(|&at| {
            jar.by_index_raw(at)
                .is_ok_and(|file| file.name_raw().ends_with(b".java"))
        })
    };
    is_archive(&name)
        || (name.ends_with(".jar")
            && super::jar::main_class(file).is_none()
            && has_java().is_some())
}

/// Whether some file in `archive` has only a clock's reading for its time, as a zip's files may. [`unpack`] gives such
/// a file that reading as if it were UTC.
pub(crate) fn lacks_time_zone(archive: &Path) -> bool {
    if script::head(archive, 2) != b"PK" {
        return false;
    }
    let Ok(Ok(mut zip)) = File::open(archive).map(BufReader::new).map(ZipArchive::new) else {
        return false;
    };
    for index in 0..zip.len() {
        if zip
            .by_index_raw(index)
            .is_ok_and(|item| !item.is_dir() && utc_time(item.extra_data_fields()).is_none())
        {
            return true;
        }
    }
    false
}

/// The folder in the cache that holds what is in `archive`, which errors call `shown`.
pub(crate) fn unpack(archive: &Path, shown: &Path) -> Result<PathBuf> {
    let size = fs::metadata(archive)
        .cannot(|| format!("read {}", shown.display()))?
        .len();
    if size > MAX_BYTES {
        let message = format!(
            "{} is over the limit of {} MiB",
            shown.display(),
            MAX_BYTES / MIB
        );
        return Err(Error::new(message).help(SMALLER));
    }
    let key = format!(
        "{UNPACKER_REVISION} {}",
        Contents::of_file(archive)?.sha256()?
    );
    shelf::folder("archives", key.as_bytes(), |to| {
        let allowed = (size * MAX_INFLATION).clamp(ALWAYS_ALLOWED, MAX_BYTES);
        let mut unpacker = Unpacker {
            to,
            allowed,
            written: 0,
            items: 0,
            links: Vec::new(),
        };
        let file =
            BufReader::new(File::open(archive).cannot(|| format!("read {}", shown.display()))?);
        // By its bytes, since a browser may unzip a `.tar.gz` and leave its name.
        let unpacked = match script::head(archive, 2)[..] {
            [b'P', b'K'] => unpacker.zip(file),
            [0x1f, 0x8b] => unpacker.tar(GzipMembers {
                current: Some(GzDecoder::new(file)),
            }),
            [] => Err(damaged(io::Error::other("it is empty"))),
            _ => unpacker.tar(file),
        };
        unpacked
            .and_then(|()| unpacker.make_links())
            .map_err(|error| error.within(shown.display()))
    })
}

struct Unpacker<'a> {
    to: &'a Path,
    /// Bytes.
    allowed: u64,
    written: u64,
    items: usize,
    /// Each link and its target. They are made last, so that nothing is written through one.
    links: Vec<(PathBuf, String)>,
}

impl Unpacker<'_> {
    fn zip(&mut self, file: BufReader<File>) -> Result<()> {
        let mut zip = ZipArchive::new(file).map_err(damaged)?;
        if zip.len() > MAX_FILES {
            return Err(too_many());
        }
        for (index, name) in zip_names(&mut zip)?.into_iter().enumerate() {
            if zip.by_index_raw(index).map_err(damaged)?.encrypted() {
                return Err(Error::new("it has a password").help("pack it again without one"));
            }
            let mut item = zip.by_index(index).map_err(damaged)?;
            let path = self.place(&name)?;
            if name.ends_with(['/', '\\']) {
                self.folder(&path)?;
            } else if item.is_symlink() {
                let mut target = String::new();
                item.take(4096)
                    .read_to_string(&mut target)
                    .map_err(damaged)?;
                self.links.push((path, target));
            } else {
                let size = item.size();
                let mode = item.unix_mode().unwrap_or(0);
                let time = utc_time(item.extra_data_fields())
                    .or_else(|| item.last_modified().and_then(clock_as_utc));
                self.file(&path, &mut item, size, mode, time)?;
            }
        }
        Ok(())
    }

    fn tar(&mut self, file: impl Read) -> Result<()> {
        // Headers inflate too.
        let limited = file.take(self.allowed + MAX_FILES as u64 * 2048);
        let mut tar = tar::Archive::new(EndDetector {
            inner: limited,
            has_ended: false,
        });
        for item in tar.entries().map_err(damaged)? {
            let mut item = item.map_err(damaged)?;
            let path = self.place(&text::decode(&item.path_bytes()))?;
            let target = text::decode(&item.link_name_bytes().unwrap_or_default()).into_owned();
            let mode = item.header().mode().unwrap_or(0);
            let time = item
                .header()
                .mtime()
                .ok()
                .and_then(|it| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(it)));
            match item.header().entry_type() {
                EntryType::Directory => self.folder(&path)?,
                EntryType::Symlink => self.links.push((path, target)),
                EntryType::Link => {
                    let mut original =
                        File::open(self.to.join(self.place(&target)?)).map_err(damaged)?;
                    self.file(&path, &mut original, 0, mode, time)?;
                }
                EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                    let size = item.size();
                    self.file(&path, &mut item, size, mode, time)?;
                }
                _ => {}
            }
        }
        // A whole tar ends with an empty block, and the crate stops there without reaching the end of the bytes.
        let mut rest = tar.into_inner();
        let is_cut_short = rest.has_ended;
        // Gzip's checksum is checked only when all before it has been read.
        io::copy(&mut rest, &mut io::sink()).map_err(damaged)?;
        if rest.inner.limit() == 0 {
            return Err(self.too_large());
        }
        if is_cut_short {
            return Err(damaged(io::Error::other("it is cut short")));
        }
        Ok(())
    }

    fn too_large(&self) -> Error {
        let message = format!(
            "it unpacks to more than {} MiB, the limit for its size",
            self.allowed / MIB
        );
        Error::new(message).help(SMALLER)
    }

    /// Where the item called `name` goes, from the top of the archive.
    fn place(&mut self, name: &str) -> Result<PathBuf> {
        interrupt::check()?;
        let parts = name
            .split(['/', '\\'])
            .filter(|part| !["", "."].contains(part));
        let path: PathBuf = parts.take(DEEPEST + 1).collect();
        let is_absolute = name.starts_with(['/', '\\'])
            || name.get(1..3).is_some_and(|it| [":/", ":\\"].contains(&it));
        self.items += 1;
        if is_absolute
            || !path
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        {
            Err(Error::new(format!(
                "the path {} leaves the archive",
                shorten(name, 200)
            ))
            .help("pack the bot from the folder that holds it"))
        } else if path.components().count() > DEEPEST {
            Err(Error::new(format!("it is more than {DEEPEST} folders deep")).help(SMALLER))
        } else if self.items > MAX_FILES {
            Err(too_many())
        } else {
            Ok(path)
        }
    }

    /// Makes a folder and those above it. Each counts as an item, whether or not the archive lists it.
    fn folder(&mut self, path: &Path) -> Result<()> {
        self.items += path
            .ancestors()
            .skip(1)
            .take_while(|above| !self.to.join(above).is_dir())
            .count();
        fs::create_dir_all(self.to.join(path)).map_err(damaged)
    }

    fn file(
        &mut self,
        path: &Path,
        content: &mut dyn Read,
        size: u64,
        mode: u32,
        time: Option<SystemTime>,
    ) -> Result<()> {
        let room = self.allowed - self.written;
        if size <= room {
            self.folder(path.parent().unwrap_or(path))?;
            let mut options = File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(
                &mut options,
                if mode & 0o111 == 0 { 0o644 } else { 0o755 },
            );
            #[cfg(not(unix))]
            let _ = mode;
            let mut file = options
                .write(true)
                .create(true)
                .truncate(true)
                .open(self.to.join(path))
                .map_err(damaged)?;
            self.written += io::copy(&mut content.take(room + 1), &mut file).map_err(damaged)?;
            // A class's export tells by this when each entry was handed in.
            let _ = time.map(|time| file.set_modified(time));
        }
        if size > room || self.written > self.allowed {
            return Err(self.too_large());
        }
        Ok(())
    }

    fn make_links(&mut self) -> Result<()> {
        let leaves = |path: &Path| {
            Error::new(format!("the link {} leaves the archive", path.display()))
                .help("pack the file itself in its place, and leave out any virtualenv")
        };
        let links = std::mem::take(&mut self.links);
        for (path, target) in &links {
            // A target may go up through real folders, and then only down. So no chain of links gets out either.
            let parts: Vec<Component> = Path::new(target)
                .components()
                .filter(|it| *it != Component::CurDir)
                .collect();
            let up = parts
                .iter()
                .take_while(|part| **part == Component::ParentDir)
                .count();
            let is_below_a_link = path
                .ancestors()
                .skip(1)
                .any(|above| self.to.join(above).is_symlink());
            let goes_down = parts[up..]
                .iter()
                .all(|part| matches!(part, Component::Normal(_)));
            if is_below_a_link || !goes_down || up >= path.components().count() {
                return Err(leaves(path));
            }
            self.folder(path.parent().unwrap_or(path))?;
            #[cfg(unix)]
            std::os::unix::fs::symlink(target, self.to.join(path)).map_err(damaged)?;
        }
        Ok(())
    }
}

/// A reader that notes whether it was asked for more than it has.
struct EndDetector<R> {
    inner: R,
    has_ended: bool,
}

impl<R: Read> Read for EndDetector<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        if length == 0 && !buffer.is_empty() {
            self.has_ended = true;
        }
        Ok(length)
    }
}

/// Reads each member of a gzip file. Unlike `MultiGzDecoder`, it allows the zeros that BSD's tar puts after the last.
struct GzipMembers {
    current: Option<GzDecoder<BufReader<File>>>,
}

impl Read for GzipMembers {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.current {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let has_another = member.get_mut().fill_buf()?.starts_with(&[0x1f]);
            let finished = self.current.take();
            if has_another {
                self.current = finished.map(|member| GzDecoder::new(member.into_inner()));
            }
        }
        Ok(0)
    }
}

/// The name of each item in `zip`. One zip may hold names in UTF-8 beside names in the code page of its maker. The
/// latter are decoded as one text, since a single name is too short to tell its encoding by.
fn zip_names(zip: &mut ZipArchive<BufReader<File>>) -> Result<Vec<String>> {
    let mut names = Vec::new();
    let mut legacy_indices = Vec::new();
    let mut legacy_bytes = Vec::new();
    for index in 0..zip.len() {
        let item = zip.by_index_raw(index).map_err(damaged)?;
        if item.name_raw().contains(&0) {
            return Err(damaged(io::Error::other(
                "the name of a file in it is not text",
            )));
        }
        if std::str::from_utf8(item.name_raw()).is_err() {
            legacy_indices.push(index);
            legacy_bytes.extend_from_slice(item.name_raw());
            legacy_bytes.push(0);
        }
        names.push(String::from_utf8_lossy(item.name_raw()).into_owned());
    }
    for (index, name) in legacy_indices
        .into_iter()
        .zip(text::decode(&legacy_bytes).split_terminator('\0'))
    {
        names[index] = name.to_owned();
    }
    Ok(names)
}

/// The time that Info-ZIP's or NTFS's extra field gives a file of a zip.
fn utc_time<'a>(fields: impl Iterator<Item = &'a ExtraField>) -> Option<SystemTime> {
    const NTFS_TICKS_PER_SECOND: u64 = 10_000_000;
    const SECONDS_FROM_1601_TO_1970: u64 = 11_644_473_600;
    for field in fields {
        let seconds = match field {
            ExtraField::ExtendedTimestamp(times) => times.mod_time().map(u64::from),
            ExtraField::Ntfs(times) => {
                (times.mtime() / NTFS_TICKS_PER_SECOND).checked_sub(SECONDS_FROM_1601_TO_1970)
            }
            _ => None,
        };
        if let Some(seconds) = seconds {
            return SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds));
        }
    }
    None
}

/// A zip's own time has no zone. Reading it as UTC keeps the cache the same whatever this machine's zone is.
fn clock_as_utc(time: zip::DateTime) -> Option<SystemTime> {
    let [month, day, hour, minute, second] = [
        time.month(),
        time.day(),
        time.hour(),
        time.minute(),
        time.second(),
    ]
    .map(u8::cast_signed);
    let civil = jiff::civil::DateTime::new(
        time.year().cast_signed(),
        month,
        day,
        hour,
        minute,
        second,
        0,
    )
    .ok()?;
    jiff::tz::TimeZone::UTC
        .to_timestamp(civil)
        .ok()?
        .try_into()
        .ok()
}

fn too_many() -> Error {
    Error::new(format!("it holds more than {MAX_FILES} files")).help(SMALLER)
}

fn damaged(error: impl Into<io::Error>) -> Error {
    let error: io::Error = error.into();
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            Error::host(format!("cannot unpack it: {error}")).help("free some space, and try again")
        }
        _ => Error::new(format!(
            "it cannot be unpacked: {}",
            shorten(&error.to_string(), 120)
        ))
        .help("pack it again as a plain .zip or .tar.gz, and check that it opens"),
    }
}
