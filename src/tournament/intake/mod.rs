//! From what the organiser named to the candidates. Each item of a class's folder ends as a candidate, or passed over.

mod export;
mod items;
mod names;
mod roster;
mod versions;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use self::items::FolderItem;
use self::roster::Roster;
use super::report::GradeLine;
use super::request::Request;
use super::store::Store;
use super::terms::{Entries, Entry};
use super::{MOST_ENTRIES, folder};
use crate::bot::{Holding, Submission, cache, name_at};
use crate::files;
use crate::language::Languages;
use crate::referee::Entrant;
use crate::sandbox::Scratch;
use crate::spec::BotSpec;
use crate::text::{Error, ErrorKind, Result, list, printable};

/// The fact under which a tournament keeps its [`IntakeHistory`].
const MEMORY: &str = "intake";

/// A bot as it was found, before anything of it has run.
pub(super) struct Candidate {
    pub(super) name: String,
    /// As it was named, or where it was found.
    pub(super) spec: BotSpec,
    /// The name of its file or folder, by which it is known from one run to the next.
    pub(super) origin: String,
    pub(super) readiness: Readiness,
    /// Whether its name is the roster's, so that reports leave out what its file is called.
    pub(super) is_listed: bool,
    /// Its earlier versions that were in time, the newest first.
    pub(super) older: Vec<FolderItem>,
}

pub(super) enum Readiness {
    BuiltIn(Entrant),
    External(Box<Submission>),
    Refused(Error),
}

/// An item of a class's folder that is no entry.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct PassedOver {
    pub(crate) name: String,
    pub(crate) reason: String,
}

/// What earlier runs settled.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct IntakeHistory {
    /// The hashes of the paths that have been taken for folders of entries.
    folders: BTreeSet<String>,
    /// For each origin, the name that it asked for and the one that it got.
    names: BTreeMap<String, (String, String)>,
    /// The entries of the last run.
    #[serde(skip)]
    entries: Vec<Entry>,
    /// Whether the folder has entries, and no record of where they came from.
    #[serde(skip)]
    is_unrecorded: bool,
}

#[derive(Default)]
pub(super) struct Intake {
    /// In the order of entry.
    pub(super) candidates: Vec<Candidate>,
    pub(super) passed_over: Vec<PassedOver>,
    pub(super) warnings: Vec<String>,
    pub(super) history: IntakeHistory,
    /// Each name on the roster, with its id.
    pub(super) roster: Option<Vec<GradeLine>>,
    /// Holds the entries that were put together from several files.
    joined: Option<Scratch>,
}

impl IntakeHistory {
    pub(super) fn read(store: &Store) -> Result<IntakeHistory> {
        let entries = store.fact::<Entries>("field")?.map(|field| field.entries).unwrap_or_default();
        let stored: Option<IntakeHistory> = store.fact(MEMORY)?;
        Ok(IntakeHistory { entries, is_unrecorded: stored.is_none(), ..stored.unwrap_or_default() })
    }

    pub(super) fn write(&self, store: &Store) -> Result<()> {
        store.set_fact(MEMORY, self)
    }

    fn has_entry(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.name == name)
    }

    /// Whether the tournament has taken entries from `path` before.
    fn knows(&self, path: &Path) -> bool {
        let is_entry = |path: &Path| self.has_entry(&name_at(path));
        let held_entries = || !is_entry(path) && files::inside(path).any(|item| is_entry(&item));
        let has_manifest = || path.join("bot.toml").exists();
        self.folders.contains(&fingerprint(path)) || (self.is_unrecorded && !has_manifest() && held_entries())
    }
}

/// The people on the roster at `path`, in its order.
pub(crate) fn roster_lines(path: &Path) -> Result<Vec<GradeLine>> {
    Ok(Roster::read(path)?.grade_lines())
}

/// Stands for a path in the database, which may be handed to others.
fn fingerprint(path: &Path) -> String {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    cache::digest(real.as_os_str().as_encoded_bytes())
}

impl Intake {
    /// The bots that `request` names, in its order.
    pub(super) fn of(request: &Request, history: IntakeHistory) -> Result<Intake> {
        let roster = request.contest.tournament.roster.as_deref().map(Roster::read).transpose()?;
        let is_alone = request.bots.len() + request.entries.len() == 1;
        let mut intake = Intake { history, ..Intake::default() };
        // The roster's entries come where the first folder of entries is named.
        let (mut listed, mut place) = (Vec::new(), None);
        let named = request.bots.iter().map(|spec| (spec, false));
        for (spec, is_said) in named.chain(request.entries.iter().map(|spec| (spec, true))) {
            let Some(items) = intake.items_of(spec, is_said, is_alone, request)? else {
                intake.candidates.push(single(spec, request)?);
                continue;
            };
            if roster.is_some() {
                place.get_or_insert(intake.candidates.len());
                listed.extend(items);
                continue;
            }
            if items.iter().any(|item| export::Name::of(&item.name).is_some()) {
                let warning = format!("{spec} is from Moodle or Canvas: a --roster would join and name its entries");
                intake.warnings.push(warning);
            }
            for item in items {
                intake.candidates.push(versions::unlisted(item, request)?);
            }
        }
        if let Some(roster) = &roster {
            let none = || Error::new("there is a roster, but no folder of entries").help("name one with --entries");
            let (place, candidates) = (place.ok_or_else(none)?, intake.sort_out(roster, listed, request)?);
            intake.candidates.splice(place..place, candidates);
            intake.roster = Some(roster.grade_lines());
        }
        // One bot may be named twice, as when it is put first and its folder follows.
        let mut seen = BTreeSet::new();
        let place = |bot: &Candidate| bot.path().canonicalize().unwrap_or_else(|_| PathBuf::from(bot.spec.to_string()));
        intake.candidates.retain(|bot| bot.is_listed || seen.insert(place(bot)));
        if intake.candidates.len() > MOST_ENTRIES {
            let message = format!("{} bots are over the limit of {MOST_ENTRIES}", intake.candidates.len());
            return Err(Error::new(message).help("hold heats"));
        }
        intake.warnings.extend(names::tell_apart(&mut intake.candidates, &mut intake.history));
        for (name, spec) in &request.named {
            intake.candidates.push(Candidate { name: name.clone(), is_listed: true, ..single(spec, request)? });
        }
        if request.bots.len() + request.entries.len() + request.named.len() == 0 {
            intake.history.entries.clone().iter().try_for_each(|entry| intake.pin(entry, request))?;
        }
        Ok(intake)
    }

    /// Has `entry` stay as it last played, whatever has been handed in or withdrawn since.
    pub(super) fn pin(&mut self, entry: &Entry, request: &Request) -> Result<()> {
        let spec = match &entry.sha256 {
            Some(sha256) => {
                folder::snapshot_path(&request.dir, sha256).map(|path| BotSpec::Path(path.display().to_string()))
            }
            None => Some(BotSpec::builtin(&entry.name)),
        };
        if let Some(spec) = spec {
            self.candidates.retain(|candidate| candidate.name != entry.name);
            self.candidates
                .push(Candidate { name: entry.name.clone(), ..single(&spec.with_params(&entry.params), request)? });
        }
        Ok(())
    }

    /// What is in `spec`, if that holds entries and is not one bot.
    fn items_of(
        &mut self,
        spec: &BotSpec,
        is_said: bool,
        is_alone: bool,
        request: &Request,
    ) -> Result<Option<Vec<FolderItem>>> {
        let languages = &request.contest.running.languages;
        let Some(path) = spec.path().filter(|path| items::can_hold(path)) else {
            let error =
                Error::new(format!("there is no folder or archive at {spec}")).help("check what --entries names");
            return if is_said { Err(error) } else { Ok(None) };
        };
        if !(is_said || is_alone || self.history.knows(path)) {
            match if path.is_dir() { Holding::of(path, languages) } else { Holding::OneBot } {
                Holding::Bots => {}
                Holding::OneBot => return Ok(None),
                Holding::Doubtful(bots) => {
                    let bots = list(bots.iter().take(6), "and");
                    let mend = format!("if they are entries, write `--entries {spec}`");
                    self.warnings.push(format!("{spec} is taken for one bot, though {bots} look like several; {mend}"));
                    return Ok(None);
                }
            }
        }
        self.history.folders.insert(fingerprint(path));
        items::inside(path, is_alone, request, &mut self.passed_over).map(Some)
    }
}

/// The one bot that `spec` names.
fn single(spec: &BotSpec, request: &Request) -> Result<Candidate> {
    let running = &request.contest.running;
    let readiness = match spec.path() {
        _ if spec.is_builtin() => {
            let entrant = Entrant::load(spec, running)?;
            entrant.player_spec(&request.arena.rules)?;
            Readiness::BuiltIn(entrant)
        }
        Some(path) if path.exists() => Readiness::at(path, &running.languages)?,
        // A slip of the hand must not withdraw a bot, so what is not there is an error, unless it is a starter.
        _ => Readiness::External(Submission::find(spec, &running.languages)?.into()),
    };
    Ok(Candidate { spec: spec.clone(), ..Candidate::new(Path::new(&spec.to_string()), readiness) })
}

impl Candidate {
    /// Empty for a built-in bot or a starter.
    pub(super) fn path(&self) -> &Path {
        self.spec.path().unwrap_or(Path::new(""))
    }

    fn new(path: &Path, readiness: Readiness) -> Candidate {
        let spec = BotSpec::Path(path.display().to_string());
        let origin = printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy()).into_owned();
        let name = match &readiness {
            Readiness::BuiltIn(entrant) => entrant.name(),
            Readiness::External(submission) => submission.name(),
            Readiness::Refused(_) => &origin,
        };
        Candidate { name: name.to_owned(), spec, origin, readiness, is_listed: false, older: Vec::new() }
    }
}

impl Readiness {
    pub(super) fn at(path: &Path, languages: &Languages) -> Result<Readiness> {
        Ok(its_own(Submission::at(path, languages))?
            .map_or_else(Readiness::Refused, |bot| Readiness::External(bot.into())))
    }
}

/// Tells a bot's own failure, which sets it aside, from the machine's, which stops the run.
pub(super) fn its_own<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.kind() != ErrorKind::Input => Err(error),
        own => Ok(own),
    }
}
