//! The server's own database: who may sign in, what they have uploaded, and what they have asked for.
//!
//! It is apart from the tournament's, which may be published. Each change is on the disk before it returns.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::Timestamp;
use rusqlite::{Params, params};
use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::bot::is_name;
use crate::database::{Database, json};
use crate::text::{Error, Result};
use crate::tournament::MOST_ENTRIES;

const MIGRATIONS: [&str; 1] = [include_str!("ledger1.sql")];
const ORGANISER: u32 = 0;
/// The browsers that one member may be signed in with.
const MOST_SESSIONS: u32 = 20;
/// The most moments in the history of the ratings.
const MOST_MOMENTS: u32 = 240;

#[derive(derive_more::Deref)]
pub(super) struct Ledger(Database);

#[derive(Clone, Debug, Serialize)]
pub(super) struct Participant {
    pub(super) id: u32,
    pub(super) name: String,
    pub(super) is_revoked: bool,
    /// The version that plays.
    pub(super) playing: Option<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct Upload {
    pub(super) member: u32,
    pub(super) version: u32,
    pub(super) file: String,
    pub(super) time: i64,
    pub(super) bytes: u64,
    pub(super) is_good: Option<bool>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Practice {
    pub(super) id: u32,
    pub(super) member: u32,
    pub(super) version: u32,
    /// `builtin:NAME`, or the name of an entrant or a house bot.
    pub(super) rival: String,
    pub(super) map: u32,
    pub(super) time: i64,
    pub(super) result: Option<String>,
}

impl Participant {
    pub(super) fn is_organiser(&self) -> bool {
        self.id == ORGANISER
    }
}

impl Ledger {
    pub(super) fn open(dir: &Path) -> Result<Ledger> {
        let database = Database::open(dir.join("serve.db"), &MIGRATIONS, Error::host)?;
        database.migrate().map(|()| Ledger(database))
    }

    fn members_where(&self, condition: &str, values: impl Params) -> Result<Vec<Participant>> {
        let query = format!("SELECT id, name, token IS NULL, playing FROM members WHERE {condition} ORDER BY id");
        self.rows(&query, values, |row| {
            Ok(Participant { id: row.get(0)?, name: row.get(1)?, is_revoked: row.get(2)?, playing: row.get(3)? })
        })
    }

    pub(super) fn entrants(&self) -> Result<Vec<Participant>> {
        self.members_where("id != ?", [ORGANISER])
    }

    pub(super) fn entrant(&self, id: u32) -> Result<Option<Participant>> {
        Ok(self.members_where("id = ? AND id != ?", [id, ORGANISER])?.pop())
    }

    pub(super) fn holder_of_token(&self, token: &str) -> Result<Option<Participant>> {
        Ok(self.members_where("token = ?", [hash(token)])?.pop())
    }

    pub(super) fn holder_of_cookie(&self, cookie: &str) -> Result<Option<Participant>> {
        Ok(self.members_where("id = (SELECT member FROM sessions WHERE cookie = ?)", [hash(cookie)])?.pop())
    }

    /// Gives each of `names` a new token, or none of them one.
    pub(super) fn invite(&self, names: &[String]) -> Result<Vec<(String, String)>> {
        self.at_once(|| {
            let house: Vec<String> = self.fact("house")?.unwrap_or_default();
            let mut taken: BTreeMap<String, String> =
                self.entrants()?.into_iter().map(|member| (member.name.to_lowercase(), member.name)).collect();
            let (mut invited, mut seen) = (Vec::new(), BTreeSet::new());
            for name in names.iter().map(|name| name.split_whitespace().collect::<Vec<_>>().join(" ")) {
                let refuse = |why: &str, help: &str| Err(Error::new(format!("`{name}` {why}")).help(help));
                let folded = name.to_lowercase();
                if !is_name(&name) || name.starts_with("builtin:") {
                    return refuse("cannot be a name", "a name is 1 to 64 characters on one line");
                } else if house.iter().any(|bot| bot.to_lowercase() == folded) {
                    return refuse("is the name of a house bot", "give the entrant another");
                } else if !seen.insert(folded.clone()) {
                    return refuse("is given twice", "give each entrant a name of their own");
                } else if *taken.entry(folded).or_insert_with(|| name.clone()) != name {
                    let why = "differs from an entrant's name only in its capitals";
                    return refuse(why, "write it as it was first given");
                } else if taken.len() + house.len() > MOST_ENTRIES {
                    return refuse(&format!("is over the limit of {MOST_ENTRIES} entrants"), "hold heats");
                }
                let insert =
                    "INSERT OR IGNORE INTO members SELECT coalesce(max(id), 0) + 1, ?, NULL, NULL FROM members";
                self.change(insert, [&name])?;
                let token = self.issue_token(self.members_where("name = ?", [&name])?[0].id)?;
                invited.push((name, token));
            }
            Ok(invited)
        })
    }

    /// The organiser's token, if they had none or want it `anew`.
    pub(super) fn appoint_organiser(&self, anew: bool) -> Result<Option<String>> {
        self.at_once(|| {
            let is_first = self.members_where("id = ?", [ORGANISER])?.is_empty();
            self.change("INSERT OR IGNORE INTO members (id, name) VALUES (?, '')", [ORGANISER])?;
            (is_first || anew).then(|| self.issue_token(ORGANISER)).transpose()
        })
    }

    fn issue_token(&self, member: u32) -> Result<String> {
        let token = secret()?;
        self.set_token(member, Some(hash(&token))).map(|()| token)
    }

    fn set_token(&self, member: u32, hash: Option<String>) -> Result<()> {
        self.change("DELETE FROM sessions WHERE member = ?", [member])?;
        self.change("UPDATE members SET token = ? WHERE id = ?", params![hash, member])
    }

    pub(super) fn revoke(&self, entrant: &Participant) -> Result<()> {
        self.at_once(|| self.set_token(entrant.id, None))
    }

    pub(super) fn reserve_house_names(&self, names: Vec<String>) -> Result<()> {
        let mut taken: BTreeSet<String> = self.entrants()?.iter().map(|member| member.name.to_lowercase()).collect();
        match names.iter().find(|name| !taken.insert(name.to_lowercase())) {
            Some(name) => {
                Err(Error::new(format!("the house bot `{name}` has the name of an entrant or another house bot"))
                    .help("rename it, or leave it out"))
            }
            None => self.set_fact("house", &names),
        }
    }

    /// A new cookie for `member`.
    pub(super) fn sign_in(&self, member: &Participant) -> Result<String> {
        let cookie = secret()?;
        self.at_once(|| {
            self.change("INSERT INTO sessions VALUES (?, ?)", params![hash(&cookie), member.id])?;
            let oldest = "SELECT rowid FROM sessions WHERE member = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?";
            self.change(&format!("DELETE FROM sessions WHERE rowid IN ({oldest})"), [member.id, MOST_SESSIONS])
        })?;
        Ok(cookie)
    }

    pub(super) fn sign_out(&self, cookie: &str) -> Result<()> {
        self.change("DELETE FROM sessions WHERE cookie = ?", [hash(cookie)])
    }

    fn uploads_where(&self, condition: &str, values: impl Params) -> Result<Vec<Upload>> {
        let query =
            format!("SELECT member, version, file, time, bytes, is_good FROM uploads WHERE {condition} ORDER BY rowid");
        self.rows(&query, values, |row| {
            let (member, version, file, time, bytes, is_good): (_, _, _, _, i64, _) = row.try_into()?;
            Ok(Upload { member, version, file, time, bytes: bytes as u64, is_good })
        })
    }

    /// The oldest first, as in all such lists.
    pub(super) fn uploads_of(&self, member: u32) -> Result<Vec<Upload>> {
        self.uploads_where("member = ?", [member])
    }

    pub(super) fn upload(&self, member: u32, version: u32) -> Result<Option<Upload>> {
        Ok(self.uploads_where("member = ? AND version = ?", [member, version])?.pop())
    }

    pub(super) fn unchecked_uploads(&self) -> Result<Vec<Upload>> {
        self.uploads_where("is_good IS NULL", [])
    }

    /// The version that plays for each entrant, with the entrant's name, in the order of their first good uploads.
    pub(super) fn playing(&self) -> Result<Vec<(String, Upload)>> {
        let query = "SELECT name, id, playing FROM members WHERE playing IS NOT NULL
                     ORDER BY (SELECT min(rowid) FROM uploads WHERE member = members.id AND is_good)";
        let members: Vec<(String, u32, u32)> = self.rows(query, [], |row| row.try_into())?;
        let found = |(name, id, version)| Ok(self.upload(id, version)?.map(|upload| (name, upload)));
        members.into_iter().map(found).filter_map(Result::transpose).collect()
    }

    pub(super) fn add_upload(&self, upload: &Upload) -> Result<()> {
        let Upload { member, version, file, time, bytes, .. } = upload;
        let values = params![member, version, file, time, *bytes as i64];
        self.change("INSERT INTO uploads VALUES (?, ?, ?, ?, ?, NULL, NULL)", values)
    }

    pub(super) fn checkup(&self, upload: &Upload) -> Result<Value> {
        let query = "SELECT checkup FROM uploads WHERE member = ? AND version = ?";
        let text = self.value::<Option<String>>(query, [upload.member, upload.version])?;
        Ok(text.flatten().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default())
    }

    /// A good version starts to play. If the one that plays has proved bad, the latest good one takes its place.
    pub(super) fn record_check(&self, upload: &Upload, checkup: &Value, bytes: u64) -> Result<()> {
        let (Upload { member, version, .. }, is_good) = (upload, checkup["ok"] == true);
        self.at_once(|| {
            let record = "UPDATE uploads SET is_good = ?, checkup = ?, bytes = ? WHERE member = ? AND version = ?";
            self.change(record, params![is_good, checkup.to_string(), bytes as i64, member, version])?;
            let fall_back =
                "UPDATE members SET playing = (SELECT max(version) FROM uploads WHERE member = id AND is_good)
                             WHERE id = ? AND playing = ?";
            if is_good { self.play(upload) } else { self.change(fall_back, [member, version]) }
        })
    }

    pub(super) fn play(&self, upload: &Upload) -> Result<()> {
        self.change("UPDATE members SET playing = ? WHERE id = ?", [upload.version, upload.member])
    }

    fn practice_where(&self, condition: &str, values: impl Params) -> Result<Vec<Practice>> {
        self.rows(&format!("SELECT * FROM practice WHERE {condition} ORDER BY id"), values, |row| {
            let (id, member, version, rival, map, time, result) = row.try_into()?;
            Ok(Practice { id, member, version, rival, map, time, result })
        })
    }

    pub(super) fn practice_of(&self, member: u32) -> Result<Vec<Practice>> {
        self.practice_where("member = ?", [member])
    }

    pub(super) fn practice(&self, id: u32) -> Result<Option<Practice>> {
        Ok(self.practice_where("id = ?", [id])?.pop())
    }

    pub(super) fn unplayed_practice(&self) -> Result<Vec<Practice>> {
        self.practice_where("result IS NULL", [])
    }

    pub(super) fn add_practice(&self, upload: &Upload, rival: &str, map: u32) -> Result<()> {
        let values = params![upload.member, upload.version, rival, map, now()];
        self.change("INSERT INTO practice VALUES (NULL, ?, ?, ?, ?, ?, NULL)", values)
    }

    pub(super) fn record_practice(&self, id: u32, result: &str) -> Result<()> {
        self.change("UPDATE practice SET result = ? WHERE id = ?", params![result, id])
    }

    pub(super) fn history(&self) -> Result<Vec<(i64, BTreeMap<String, i32>)>> {
        self.rows("SELECT * FROM history ORDER BY time", [], |row| {
            Ok((row.get(0)?, serde_json::from_str(row.get_ref(1)?.as_str()?).unwrap_or_default()))
        })
    }

    /// When there are too many moments, the one that is closest to its neighbours goes.
    pub(super) fn add_to_history(&self, ratings: &BTreeMap<String, i32>) -> Result<()> {
        self.at_once(|| {
            self.change("REPLACE INTO history VALUES (?, ?)", params![now(), json(ratings)])?;
            let times: Vec<i64> = self.rows("SELECT time FROM history ORDER BY time", [], |row| row.get(0))?;
            let crowded =
                times.windows(3).min_by_key(|it| it[2] - it[0]).filter(|_| times.len() > MOST_MOMENTS as usize);
            crowded.map_or(Ok(()), |times| self.change("DELETE FROM history WHERE time = ?", [times[1]]))
        })
    }
}

/// In seconds from 1970.
pub(super) fn now() -> i64 {
    Timestamp::now().as_second()
}

fn secret() -> Result<String> {
    let mut bytes = [0; 20];
    getrandom::fill(&mut bytes).map_err(|error| Error::host(format!("cannot draw a token: {error}")))?;
    Ok(hex::encode(bytes))
}

fn hash(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}
