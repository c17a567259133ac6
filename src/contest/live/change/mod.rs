//! Everything that alters a contest. A change is one transaction, which also writes its line in the log.

mod members;
mod rulings;
mod terms;
mod timing;
mod versions;

use std::collections::BTreeSet;

use rusqlite::params;
use tempfile::NamedTempFile;

pub(super) use self::members::add as add_member;
pub(crate) use self::members::{Invitee, Link};
pub(crate) use self::rulings::Subject;
pub(crate) use self::terms::Proposal;
pub(super) use self::timing::{FinalStart, final_start};
pub(super) use self::versions::{NO_RUNTIME, Verdict};
use super::ledger::{Hosting, Ledger, Version, now};
use crate::contest::event::RulingKind;
use crate::contest::terms::Deadline;
use crate::support::text::{Error, ErrorKind, Result};

pub(crate) enum Change {
    /// `draft` becomes the entrant's next version, under the name `file`.
    Upload {
        entrant: u32,
        file: String,
        draft: NamedTempFile,
    },
    /// The entrant wants an earlier version to play.
    Choose {
        entrant: u32,
        version: u32,
    },
    /// The entrant wants an unrated match, which is not logged.
    Practise {
        entrant: u32,
        rival: String,
        map: u32,
    },
    /// A check has ended.
    Verdict(Verdict),

    /// Those who have a link keep it, and those who were revoked or removed stay out, unless `replace` is set.
    Invite {
        invitees: Vec<Invitee>,
        replace: bool,
    },
    /// Replaces the entrant's link, if that is still the one with this id.
    ReplaceLink {
        entrant: u32,
        link_id: String,
    },
    NewOrganiserLink,
    Revoke {
        entrant: u32,
    },
    Rename {
        old: String,
        new: String,
    },
    Remove {
        name: String,
        why: String,
    },

    /// With a reason it is an amendment. Without one, it may alter no match.
    SetTerms {
        proposal: Box<Proposal>,
        why: Option<String>,
    },
    /// The server starts, on a machine that has these programs.
    Start {
        hosting: Hosting,
        programs: BTreeSet<String>,
    },

    Pause,
    Resume,
    /// Moves the deadline, or gives one entrant their own. `None` takes it away.
    Extend {
        entrant: Option<String>,
        until: Option<Deadline>,
        why: String,
    },
    /// The organiser ends uploads, for all who have no extension.
    Close,
    /// Ends uploads, if the deadline has passed.
    CloseAtDeadline,
    /// Takes uploads again, from all or from one entrant.
    Reopen {
        entrant: Option<String>,
        until: Option<Deadline>,
        why: String,
    },
    /// Fixes who plays in the final, if nothing holds that up.
    BeginFinal,

    Rule {
        kind: RulingKind,
        subject: Subject,
        why: String,
    },
    /// The final with this id has been sealed, with so many rulings on its record.
    Seal {
        event: u32,
        rulings: usize,
        seal: String,
    },
}

/// Where a change comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(crate) enum Who {
    #[strum(to_string = "entrant")]
    Entrant,
    #[strum(to_string = "organiser's page")]
    OrganiserPage,
    #[strum(to_string = "command line")]
    CommandLine,
    #[strum(to_string = "server")]
    Server,
}

/// What came of a change.
#[derive(Default)]
pub(crate) struct Applied {
    /// What was done, in sentences. It is empty if there was nothing to do.
    pub(crate) text: String,
    /// What else whoever made the change should know. It is not logged.
    pub(crate) notes: Vec<String>,
    /// The new links. They are kept nowhere else.
    pub(crate) links: Vec<Link>,
    /// The version that an upload became.
    pub(crate) version: Option<Version>,
    /// The rest of its line in the log.
    kind: &'static str,
    member: Option<u32>,
    why: Option<String>,
    is_public: bool,
}

/// Why a change was not made.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub(crate) kind: RefusalKind,
    pub(crate) error: Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RefusalKind {
    Mistake,
    Closed,
    TooOften,
    TooLarge,
    /// Something else must happen first.
    TooEarly,
    /// The machine has failed, and not whoever asked.
    Machine,
}

impl Ledger {
    /// Makes the change and logs it, or does nothing at all.
    pub(in crate::contest::live) fn apply(
        &self,
        who: Who,
        change: Change,
    ) -> Result<Applied, Refusal> {
        self.transaction_with_error(|| {
            let applied = self.make(change)?;
            self.write_to_log(who, &applied)?;
            Ok(applied)
        })
    }

    fn make(&self, change: Change) -> Result<Applied, Refusal> {
        Ok(match change {
            Change::Upload {
                entrant,
                file,
                draft,
            } => versions::upload(self, entrant, &file, draft)?,
            Change::Choose { entrant, version } => versions::choose(self, entrant, version)?,
            Change::Practise {
                entrant,
                rival,
                map,
            } => versions::practise(self, entrant, &rival, map)?,
            Change::Verdict(verdict) => versions::record(self, &verdict)?,
            Change::Invite { invitees, replace } => members::invite(self, &invitees, replace)?,
            Change::ReplaceLink { entrant, link_id } => {
                members::replace_link(self, entrant, &link_id)?
            }
            Change::NewOrganiserLink => members::new_organiser_link(self)?,
            Change::Revoke { entrant } => members::revoke(self, entrant)?,
            Change::Rename { old, new } => members::rename(self, &old, &new)?,
            Change::Remove { name, why } => members::remove(self, &name, &why)?,
            Change::SetTerms { proposal, why } => terms::set(self, &proposal, why.as_deref())?,
            Change::Start { hosting, programs } => terms::start(self, &hosting, programs)?,
            Change::Pause => timing::pause(self, true)?,
            Change::Resume => timing::pause(self, false)?,
            Change::Extend {
                entrant,
                until,
                why,
            } => timing::extend(self, entrant.as_deref(), until, &why)?,
            Change::Close => timing::close(self)?,
            Change::CloseAtDeadline => timing::close_at_deadline(self)?,
            Change::Reopen {
                entrant,
                until,
                why,
            } => timing::reopen(self, entrant.as_deref(), until, &why)?,
            Change::BeginFinal => timing::begin_final(self)?,
            Change::Rule { kind, subject, why } => rulings::rule(self, kind, &subject, &why)?,
            Change::Seal {
                event,
                rulings,
                seal,
            } => rulings::seal(self, event, rulings, &seal)?,
        })
    }

    pub(in crate::contest::live) fn write_to_log(&self, who: Who, applied: &Applied) -> Result<()> {
        if applied.text.is_empty() {
            return Ok(());
        }
        let Applied {
            kind,
            member,
            text,
            why,
            is_public,
            ..
        } = applied;
        let values = params![now(), who.to_string(), kind, member, text, why, is_public];
        self.execute("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values)
    }
}

impl Applied {
    pub(in crate::contest::live) fn logged(kind: &'static str, text: impl Into<String>) -> Applied {
        Applied {
            kind,
            text: text.into(),
            ..Applied::default()
        }
    }

    /// Nothing was done, for the reason in `note`.
    fn nothing(note: impl Into<String>) -> Applied {
        Applied {
            notes: vec![note.into()],
            ..Applied::default()
        }
    }

    fn about(self, member: u32) -> Applied {
        Applied {
            member: Some(member),
            ..self
        }
    }

    fn because(self, why: String) -> Applied {
        Applied {
            why: Some(why),
            ..self
        }
    }

    /// Everybody may read this line of the log.
    fn public(self) -> Applied {
        Applied {
            is_public: true,
            ..self
        }
    }
}

impl Refusal {
    fn new(kind: RefusalKind, message: impl Into<String>) -> Refusal {
        Refusal {
            kind,
            error: Error::new(message),
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        let kind = if error.kind() == ErrorKind::Host {
            RefusalKind::Machine
        } else {
            RefusalKind::Mistake
        };
        Refusal { kind, error }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Error {
        refusal.error
    }
}
