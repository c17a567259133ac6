//! Folders in the cache, such as builds. Each is checked before it is used, and the longest unused make room for new ones.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use include_dir::Dir;

use super::cache;
use super::contents::Contents;
use super::running::{MIB, parse_size};
use crate::sandbox::remove;
use crate::support::files::inside;
use crate::support::pool::lock;
use crate::support::text::{Error, IoContext, Result};

/// Within each item on a shelf: the folder that was made, and a file with its size and its hash.
const FILES: &str = "files";
const LABEL: &str = "label";
const SIZE_VARIABLE: &str = "SCRIPTBOT_CACHE_SIZE";
const USUAL_SIZE: u64 = 4096 * MIB;

/// The items that this process has used, which it does not remove.
static IN_USE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
/// The bytes that this process may add before it must look at the cache's size again.
static ROOM: Mutex<u64> = Mutex::new(0);

/// The folder on `shelf` for `key`. If there is none, or it is damaged, `fill` makes it. It appears whole or not at all.
pub(super) fn folder(
    shelf: &str,
    key: &[u8],
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let shelf = cache::root()?.join(shelf);
    let item = shelf.join(cache::digest(key));
    lock(&IN_USE).insert(item.clone());
    if is_intact(&item) {
        let _ = File::options()
            .write(true)
            .open(item.join(LABEL))
            .and_then(|it| it.set_modified(SystemTime::now()));
        return Ok(item.join(FILES));
    }
    let writing = || format!("write to {}", shelf.display());
    let draft = fs::create_dir_all(&shelf)
        .and_then(|()| tempfile::tempdir_in(&shelf))
        .cannot(writing)?
        .keep();
    let made = fs::create_dir(draft.join(FILES))
        .cannot(writing)
        .and_then(|()| fill(&draft.join(FILES)))
        .and_then(|()| {
            let contents = Contents::of_bot(&draft.join(FILES))?;
            fs::write(draft.join(LABEL), label(&contents)?).cannot(writing)?;
            // Another process or thread may have made it meanwhile, and be using it.
            let placed = fs::rename(&draft, &item).or_else(|_| match is_intact(&item) {
                true => Ok(()),
                false => remove(&item).and_then(|()| fs::rename(&draft, &item)),
            });
            placed
                .or_else(|error| if is_intact(&item) { Ok(()) } else { Err(error) })
                .cannot(writing)?;
            make_room(contents.room())
        });
    let _ = remove(&draft);
    made.map(|()| item.join(FILES))
}

/// The folder on `shelf` that holds files embedded in the binary, under the paths that they have there.
pub(super) fn embedded(shelf: &str, files: &Dir<'_>) -> Result<PathBuf> {
    folder(shelf, &describe(files), |to| {
        let unpacked = fs::create_dir_all(to.join(files.path())).and_then(|()| files.extract(to));
        unpacked.cannot(|| format!("unpack the {shelf}"))
    })
}

/// Bytes that change whenever one of the embedded files in `folder` does.
pub(super) fn describe(folder: &Dir<'_>) -> Vec<u8> {
    let mut key = Vec::new();
    for file in folder.files() {
        key.extend_from_slice(format!("{:?} {}", file.path(), file.contents().len()).as_bytes());
        key.extend_from_slice(file.contents());
    }
    for inner in folder.dirs() {
        key.extend(describe(inner));
    }
    key
}

fn is_intact(item: &Path) -> bool {
    let found = || Contents::of_bot(&item.join(FILES)).and_then(|contents| label(&contents));
    fs::read_to_string(item.join(LABEL))
        .is_ok_and(|written| found().is_ok_and(|found| found == written))
}

fn label(contents: &Contents) -> Result<String> {
    let programs = contents
        .files()
        .filter(|file| contents.is_executable(file))
        .count();
    Ok(format!(
        "{} {programs} {}\n",
        contents.room(),
        contents.sha256()?
    ))
}

/// After `added` bytes have been put on a shelf, removes the longest unused items until the cache is within its size.
fn make_room(added: u64) -> Result<()> {
    let mut room = lock(&ROOM);
    if let Some(left) = room.checked_sub(added) {
        *room = left;
        return Ok(());
    }
    let wrong = |help| Error::host(format!("{SIZE_VARIABLE} is no size")).help(help);
    let size = std::env::var(SIZE_VARIABLE)
        .map_or(Ok(USUAL_SIZE), |text| parse_size(&text))
        .map_err(wrong)?;
    let mut items: Vec<_> = inside(cache::root()?)
        .flat_map(|shelf| inside(&shelf))
        .filter_map(weigh)
        .collect();
    items.sort();
    let mut total: u64 = items.iter().map(|(_, bytes, _)| bytes).sum();
    let in_use = lock(&IN_USE);
    for (_, bytes, item) in items.iter().filter(|(.., item)| !in_use.contains(item)) {
        if total > size && remove(item).is_ok() {
            total -= bytes;
        }
    }
    *room = size.saturating_sub(total).max(size / 16);
    Ok(())
}

/// When an item was last used, and its size. What has no label and is new may be another process's draft.
fn weigh(item: PathBuf) -> Option<(SystemTime, u64, PathBuf)> {
    const DRAFT_SECONDS: u64 = 3600;
    let about = fs::metadata(item.join(LABEL))
        .or_else(|_| item.symlink_metadata())
        .ok()?;
    let used = about.modified().ok()?;
    let labelled = fs::read_to_string(item.join(LABEL))
        .ok()
        .and_then(|label| label.split(' ').next()?.parse().ok());
    let is_old = used
        .elapsed()
        .is_ok_and(|age| age.as_secs() > DRAFT_SECONDS);
    let measured =
        || is_old.then(|| Contents::of_bot(&item).map_or(about.len(), |contents| contents.room()));
    Some((used, labelled.or_else(measured)?, item))
}
