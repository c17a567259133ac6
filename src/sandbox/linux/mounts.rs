//! The file system of a cell with namespaces: a new root, with nothing in it but what the program may use.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};

use rustix::fs::{FileType, Mode, OFlags};
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};

use super::{StepContext, checked, identity, system};
use crate::sandbox::{SandboxPlan, WORK, WorkDir};

/// Where the new root is put together. What it covers there has been opened before.
const STAGE: &str = "/tmp";
const PLAIN: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

/// Moves this process into a new root. Returns whether the working folder shows the site's files.
pub(super) fn enter(plan: &SandboxPlan) -> io::Result<bool> {
    mount::mount_change(
        "/",
        MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
    )
    .step("change mounts")?;
    let (links, places) = survey(&system::readable(&plan.readable));
    let devices = system::DEVICES.iter().map(Path::new);
    let shown = places.iter().map(PathBuf::as_path).chain(devices);
    let shown: Vec<_> = shown
        .filter_map(|path| Some((path, handle(path).ok()?)))
        .collect();
    let site = match &plan.site {
        WorkDir::Empty { .. } => None,
        WorkDir::Over { folder, .. } | WorkDir::At(folder) => {
            Some(handle(folder).step(format!("open {}", folder.display()))?)
        }
    };

    mount::mount("root", STAGE, "tmpfs", PLAIN, c"mode=755").step("mount a tmpfs")?;
    std::env::set_current_dir(STAGE)?;
    ["bot", "tmp", "proc", "dev", "dev/shm", "etc", "store"]
        .into_iter()
        .try_for_each(fs::create_dir)?;
    identity::accounts(WORK)
        .into_iter()
        .try_for_each(|(file, text)| fs::write(file, text))?;
    let filled = mount_writable(plan, site)?;
    for (link, target) in &links {
        let link = staged(link);
        fs::create_dir_all(link.parent().unwrap_or(link)).and_then(|()| symlink(target, link))?;
    }
    for (path, source) in &shown {
        show(source, staged(path)).step(format!("mount {}", path.display()))?;
    }
    for (name, target) in [
        ("fd", ""),
        ("stdin", "/0"),
        ("stdout", "/1"),
        ("stderr", "/2"),
    ] {
        symlink(format!("/proc/self/fd{target}"), format!("dev/{name}"))?;
    }
    mount::mount(
        "proc",
        "proc",
        "proc",
        PLAIN | MountFlags::NOEXEC | MountFlags::RDONLY,
        None,
    )
    .step("mount /proc")?;

    rustix::process::pivot_root(".", ".").step("change the root")?;
    mount::unmount(".", UnmountFlags::DETACH).step("leave the old root")?;
    set_read_only(Path::new("/"), 0).step("make the root read-only")?;
    Ok(filled)
}

/// The working and the temporary folder share one tmpfs, whose size is the limit on disk.
fn mount_writable(plan: &SandboxPlan, site: Option<OwnedFd>) -> io::Result<bool> {
    let size = |room: u64| {
        let bytes = room + plan.limits.disk;
        CString::new(format!("size={bytes},nr_inodes={}", bytes / 4096))
    };
    mount::mount("store", "store", "tmpfs", PLAIN, &*size(plan.site.room())?)
        .step("mount a tmpfs")?;
    ["store/bot", "store/tmp", "store/overlay"]
        .into_iter()
        .try_for_each(fs::create_dir)?;
    mount::mount_bind("store/tmp", "tmp")?;
    mount::mount_bind("store/tmp", "dev/shm")?;
    let filled = match (&plan.site, site) {
        (WorkDir::At(_), Some(folder)) => {
            mount::mount_bind_recursive(path_of(&folder), "bot").map(|()| true)?
        }
        (_, Some(folder)) => {
            let layers = format!(
                "lowerdir={},upperdir=store/bot,workdir=store/overlay,userxattr",
                path_of(&folder)
            );
            let laid =
                mount::mount("bot", "bot", "overlay", PLAIN, &*CString::new(layers)?).is_ok();
            if laid {
                // Room is left to change shipped files, but the tmpfs is memory, and a bot must not buy that by its size.
                mount::mount_remount(
                    "store",
                    PLAIN,
                    size(plan.site.room().min(plan.limits.memory))?,
                )?;
            }
            laid
        }
        (_, None) => false,
    };
    if !filled {
        mount::mount_bind("store/bot", "bot")?;
    }
    mount::unmount("store", UnmountFlags::DETACH)?;
    fs::remove_dir("store").map(|()| filled)
}

/// The links on the way to `paths`, and the places that they end at. Nothing is listed that lies within such a place.
fn survey(paths: &[PathBuf]) -> (BTreeMap<PathBuf, PathBuf>, BTreeSet<PathBuf>) {
    let mut links = BTreeMap::new();
    let all: BTreeSet<PathBuf> = paths
        .iter()
        .filter_map(|path| trace(path, &mut links, 0))
        .collect();
    let inside = |path: &Path| path.ancestors().skip(1).any(|above| all.contains(above));
    links.retain(|link, _| !inside(link));
    (
        links,
        all.iter().filter(|place| !inside(place)).cloned().collect(),
    )
}

fn trace(path: &Path, links: &mut BTreeMap<PathBuf, PathBuf>, depth: u32) -> Option<PathBuf> {
    let mut real = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        let next = real.join(part);
        real = match fs::read_link(&next) {
            Ok(target) if depth < 16 => {
                let end = trace(&real.join(&target), links, depth + 1)?;
                links.insert(next, target);
                end
            }
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => next,
            _ => return None,
        };
    }
    Some(real)
}

fn show(source: &OwnedFd, at: &Path) -> io::Result<()> {
    if FileType::from_raw_mode(rustix::fs::fstat(source)?.st_mode).is_dir() {
        fs::create_dir_all(at)?;
    } else {
        fs::create_dir_all(at.parent().unwrap_or(at)).and_then(|()| File::create(at))?;
    }
    mount::mount_bind_recursive(path_of(source), at)?;
    set_read_only(at, libc::AT_RECURSIVE)
}

fn set_read_only(mount: &Path, flags: i32) -> io::Result<()> {
    let mount = CString::new(mount.as_os_str().as_bytes())?;
    let attr_set = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID;
    let change = libc::mount_attr {
        attr_set,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    // SAFETY: the string and the structure outlive the call, and the size is the structure's.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            mount.as_ptr(),
            flags,
            &raw const change,
            size_of_val(&change),
        )
    };
    checked(result).map(drop)
}

fn handle(path: &Path) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(
        path,
        OFlags::PATH | OFlags::CLOEXEC,
        Mode::empty(),
    )?)
}

fn path_of(handle: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", handle.as_raw_fd())
}

/// Where `path` is while the new root is the current folder.
fn staged(path: &Path) -> &Path {
    path.strip_prefix("/").unwrap_or(path)
}
