//! Whose each item is, which of them were in time, and which is the newest.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::items::FolderItem;
use super::roster::Roster;
use super::{Candidate, Intake, Readiness, export, its_own};
use crate::bot::{archive, stem_of};
use crate::sandbox::Scratch;
use crate::text::{Error, IoContext, Result, list};
use crate::tournament::request::Request;

/// Files whose times are this close were copied together, and their names say which is the later.
const SAME_TIME: Duration = Duration::from_secs(2);

/// The candidate that an item is, where there is no roster.
pub(super) fn unlisted(item: FolderItem, request: &Request) -> Result<Candidate> {
    let readiness = match lateness(&item, request) {
        Some(reason) => Readiness::Refused(Error::new(reason)),
        None => Readiness::at(&item.path, &request.contest.running.languages)?,
    };
    Ok(Candidate::new(&item.path, readiness))
}

fn lateness(item: &FolderItem, request: &Request) -> Option<String> {
    let deadline = request.contest.tournament.deadline.as_ref()?;
    let is_late = export::Name::of(&item.name).is_some_and(|name| name.is_late) || deadline.is_missed_at(item.time());
    is_late.then(|| format!("it came after the deadline, {deadline}"))
}

impl Intake {
    /// A candidate for each row of `roster`, from the newest of its `items` that was in time.
    pub(super) fn sort_out(
        &mut self,
        roster: &Roster,
        items: Vec<FolderItem>,
        request: &Request,
    ) -> Result<Vec<Candidate>> {
        let mut owned = vec![Vec::new(); roster.rows.len()];
        let mut lacks = vec!["nothing was handed in".to_owned(); roster.rows.len()];
        for item in items {
            let reason = match (&roster.owners(&item.name)[..], lateness(&item, request)) {
                ([], _) => "it fits no line of the roster".to_owned(),
                (&[owner], None) => {
                    owned[owner].push(item);
                    continue;
                }
                (&[owner], Some(late)) => {
                    lacks[owner].clone_from(&late);
                    late
                }
                (several, _) => {
                    let names = list(several.iter().take(6).map(|&at| &roster.rows[at].name), "and");
                    format!("it fits the lines of {names}: rename it, or give them ids that differ more")
                }
            };
            self.passed_over.push(item.passed_over(reason));
        }
        let mut candidates = Vec::new();
        for ((row, items), lack) in roster.rows.iter().zip(owned).zip(lacks) {
            let (mut versions, lack) = match its_own(self.versions(items, &row.name, request))? {
                Ok(versions) => (versions, Error::new(lack)),
                Err(error) => (Vec::new(), error),
            };
            let newest = (!versions.is_empty()).then(|| versions.remove(0));
            let (path, origin) = newest.map(|item| (item.path, item.name)).unwrap_or_default();
            let readiness = if origin.is_empty() {
                Readiness::Refused(lack)
            } else {
                Readiness::at(&path, &request.contest.running.languages)?
            };
            let found = Candidate::new(&path, readiness);
            candidates.push(Candidate { name: row.name.clone(), origin, is_listed: true, older: versions, ..found });
        }
        Ok(candidates)
    }

    /// The versions that one entrant's `items` make, the newest first. Files that a site has flattened are one version.
    fn versions(&mut self, items: Vec<FolderItem>, owner: &str, request: &Request) -> Result<Vec<FolderItem>> {
        let (mut flattened, mut dated) = (Vec::new(), Vec::new());
        let has_files = items.iter().any(|item| !item.name.contains("_assignsubmission_onlinetext"));
        for item in items {
            match export::Name::of(&item.name) {
                Some(name) if has_files && name.prefix.contains("_onlinetext") => {
                    self.passed_over
                        .push(item.passed_over(format!("it is a text that came with the files of {owner}")));
                }
                Some(name) if !name.file.is_empty() && item.path.is_file() => flattened.push(item),
                _ => dated.push((item.time(), item)),
            }
        }
        if let Some(time) = flattened.iter().map(FolderItem::time).max() {
            dated.push((time, self.join(flattened, owner, request)?));
        }
        Ok(newest_first(dated))
    }

    /// A folder that holds `files` under the names that their author gave them.
    fn join(&mut self, mut files: Vec<FolderItem>, owner: &str, request: &Request) -> Result<FolderItem> {
        let scratch = self.joined.take().map_or_else(Scratch::new, Ok)?;
        let joining = || "put its files together";
        let folder = tempfile::tempdir_in(self.joined.insert(scratch).path()).cannot(joining)?.keep();
        files.sort_by_key(|item| std::cmp::Reverse(export::Name::of(&item.name).and_then(|name| name.upload)));
        let mut placed: BTreeMap<String, &FolderItem> = BTreeMap::new();
        for (item, name) in files.iter().filter_map(|item| Some((item, export::Name::of(&item.name)?))) {
            let (first, languages) = (name.first_name(), &request.contest.running.languages);
            let is_code = languages.of_file(Path::new(&first)).or(languages.of_companion(Path::new(&first))).is_some();
            let is_one_of_a_kind = is_code || archive::is_archive(&first) || first.eq_ignore_ascii_case("bot.toml");
            // Data may be numbered by its author, as in `level-1.txt`.
            if !is_one_of_a_kind {
                placed.entry(name.file.to_owned()).or_insert(item);
            }
            if placed.entry(first).or_insert(item).path != item.path && is_one_of_a_kind {
                self.passed_over.push(item.passed_over(format!("{owner} handed in a newer version")));
            }
        }
        for (name, item) in placed.into_iter().filter(|(name, _)| !["", ".", ".."].contains(&name.as_str())) {
            fs::copy(&item.path, folder.join(name)).cannot(joining)?;
        }
        Ok(FolderItem { path: folder, name: files[0].name.clone() })
    }
}

fn newest_first(mut dated: Vec<(SystemTime, FolderItem)>) -> Vec<FolderItem> {
    let stem = |item: &FolderItem| archive::stem(&item.name).unwrap_or_else(|| stem_of(&item.name)).to_owned();
    dated.sort_by(|(_, a), (_, b)| natord::compare_ignore_case(&stem(a), &stem(b)));
    let mut ordered = Vec::new();
    while let Some(newest) = dated.iter().map(|(time, _)| *time).max() {
        let is_as_new =
            |(time, _): &(SystemTime, FolderItem)| newest.duration_since(*time).is_ok_and(|gap| gap <= SAME_TIME);
        ordered.push(dated.remove(dated.iter().rposition(is_as_new).unwrap_or(0)).1);
    }
    ordered
}
