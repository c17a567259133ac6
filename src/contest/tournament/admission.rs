//! From candidates to the entries that play: each is snapshot, built and tried once.

use std::path::Path;
use std::sync::Mutex;

use super::intake::{Candidate, PassedOver, Readiness};
use super::request::Request;
use crate::contest::event::entries::{Entries, Entry, Excluded};
use crate::contest::event::progress::{Notice, Progress, Task};
use crate::contest::event::settle::ResolvedTerms;
use crate::contest::event::store::Store;
use crate::contest::event::{field, folder};
use crate::runner::LoadedBot;
use crate::runner::batch::Executor;
use crate::runner::bot::{self, Submission};
use crate::support::pool::{self, lock};
use crate::support::text::split_bot_error;
use crate::support::text::{Error, Result, hide_path_in_any_form, shorten};

const LONGEST_REASON: usize = 2000;

/// All that is needed to build a tournament's candidates and try them.
pub(super) struct Admission<'a> {
    pub(super) request: &'a Request,
    pub(super) terms: &'a ResolvedTerms,
    pub(super) executor: &'a Executor,
    pub(super) store: &'a Mutex<Store>,
    /// The entries of the last run.
    pub(super) earlier: &'a [Entry],
    pub(super) progress: &'a dyn Progress,
}

/// An entry and its bot, or why there is none.
type Admitted = Result<(Entry, LoadedBot)>;

impl Admission<'_> {
    /// Puts each candidate among the entries of `field` or its excluded. Gives the bots, entry by entry. The versions
    /// that do not play join `passed_over`.
    pub(super) fn admit(
        &self,
        candidates: &[Candidate],
        field: &mut Entries,
        passed_over: &mut Vec<PassedOver>,
    ) -> Result<Vec<LoadedBot>> {
        // Numbers are given in order, before the work is shared out.
        for candidate in candidates {
            match &candidate.readiness {
                Readiness::Refused(_) if candidate.is_listed => {
                    lock(self.store).reserve(&candidate.name)?;
                }
                Readiness::Refused(_) => {}
                readiness => {
                    self.enter(&candidate.name, readiness)?;
                }
            }
        }
        self.progress.begin(Task::Admitting, candidates.len());
        let verdicts = pool::map(self.request.jobs, candidates.iter(), |candidate| {
            let verdict = self.judge(candidate)?;
            self.progress.step();
            Ok(verdict)
        })?;
        let mut admitted = Vec::new();
        for (candidate, (verdict, unused)) in candidates.iter().zip(verdicts) {
            passed_over.extend(unused);
            match verdict {
                Ok(entry) => admitted.push(entry),
                Err(error) => {
                    let reason = self.reason(candidate, &error);
                    field.excluded.push(Excluded {
                        name: candidate.name.clone(),
                        reason,
                    });
                }
            }
        }
        admitted.sort_by_key(|(entry, _)| entry.bot);
        let (entries, bots) = admitted.into_iter().unzip();
        field.entries = entries;
        Ok(bots)
    }

    /// The verdict on a candidate, and those of its versions that do not play.
    fn judge(&self, candidate: &Candidate) -> Result<(Admitted, Vec<PassedOver>)> {
        let Candidate { name, older, .. } = candidate;
        let mut unused: Vec<_> = older
            .iter()
            .map(|item| item.passed_over(format!("{name} handed in a newer version")))
            .collect();
        let error = match split_bot_error(self.examine(name, &candidate.readiness))? {
            Err(error) if self.request.contest.tournament.keep_last_good => error,
            verdict => return Ok((verdict, unused)),
        };
        let languages = &self.request.contest.running.languages;
        let mut earlier_versions: Vec<_> = older.iter().map(|item| item.path.clone()).collect();
        earlier_versions.extend(self.last_good(name)?);
        for (at, path) in earlier_versions.into_iter().enumerate() {
            let bot = Submission::at(&path, languages)
                .and_then(|bot| bot.with_settings(candidate.spec.settings()));
            let verdict = bot.and_then(|bot| self.examine(name, &Readiness::External(bot.into())));
            let Ok(entry) = split_bot_error(verdict)? else {
                continue;
            };
            let reason = self.reason(candidate, &error);
            self.progress.notice(Notice::KeepsEarlierVersion {
                name,
                reason: &reason,
            });
            if at < older.len() {
                unused.remove(at);
            }
            let reason = format!("an earlier version of {name} plays in its place: {reason}");
            if !candidate.origin.is_empty() {
                unused.push(PassedOver {
                    name: candidate.origin.clone(),
                    reason,
                });
            }
            return Ok((Ok(entry), unused));
        }
        Ok((Err(error), unused))
    }

    /// The snapshot of the version that last played under `name`.
    fn last_good(&self, name: &str) -> Result<Option<std::path::PathBuf>> {
        let playing = self
            .earlier
            .iter()
            .find(|entry| entry.name == name)
            .and_then(|entry| entry.sha256.clone());
        let sha256 = playing.or(lock(self.store).last_admitted(name)?);
        Ok(sha256.and_then(|sha256| folder::snapshot_path(&self.request.dir, &sha256)))
    }

    /// The entry for this version of the bot `name`, and whether it has passed its smoke match.
    fn enter(&self, name: &str, readiness: &Readiness) -> Result<(Entry, bool)> {
        let external = match readiness {
            Readiness::Refused(error) => return Err(error.clone()),
            Readiness::BuiltIn(_) => None,
            Readiness::External(bot) => Some(&**bot),
        };
        field::enter(&lock(self.store), name, external, &self.terms.arena.rules)
    }

    /// Makes the snapshot of a bot, builds it, and plays its smoke match unless this version has passed one.
    fn examine(&self, name: &str, readiness: &Readiness) -> Admitted {
        let submission = match readiness {
            Readiness::External(submission) => submission.clone().renamed(name),
            Readiness::BuiltIn(loaded) => {
                return Ok((self.enter(name, readiness)?.0, loaded.clone()));
            }
            Readiness::Refused(error) => return Err(error.clone()),
        };
        let (entry, is_admitted) = self.enter(name, readiness)?;
        let copy = field::snapshot_entry(
            &self.request.dir,
            &submission,
            &entry,
            &self.executor.running.languages,
        )?;
        let loaded = LoadedBot::from(copy.build(&self.executor.running)?);
        if !is_admitted {
            for note in submission.notes() {
                self.progress
                    .notice(Notice::Remark(&format!("{name}: {note}")));
            }
            self.executor.smoke(&self.terms.smoke_match(), &loaded)?;
            lock(self.store).admit(entry.version)?;
        }
        Ok((entry, loaded))
    }

    /// `error` in words for the reports, which show no path of this machine.
    fn reason(&self, candidate: &Candidate, error: &Error) -> String {
        let name = &candidate.name;
        let path = candidate.path();
        let shown = if candidate.is_listed {
            name
        } else {
            &candidate.origin
        };
        let cache = bot::cache_folder().unwrap_or(Path::new(""));
        let places = [
            (path, shown.as_str()),
            (&self.request.dir, "…"),
            (cache, "/cache"),
        ];
        let reason = error
            .clone()
            .map_text(|text| hide_paths(text, &places))
            .plain();
        let without_name = [name.clone(), bot::name_at(path)]
            .into_iter()
            .find_map(|prefix| reason.strip_prefix(&format!("{prefix}: ")));
        shorten(
            &candidate.conceal(without_name.unwrap_or(&reason)),
            LONGEST_REASON,
        )
        .into_owned()
    }
}

/// `text` with each path of `places` replaced by the words beside it.
fn hide_paths(text: &str, places: &[(&Path, &str)]) -> String {
    let mut text = text.to_owned();
    for &(place, shown) in places {
        hide_path_in_any_form(&mut text, place, shown);
    }
    text
}
