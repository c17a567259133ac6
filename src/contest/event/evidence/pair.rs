//! What bots did to each other, set against what they did to the rest when they had the chance.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Mutex;

use serde::Serialize;

use super::case_file;
use crate::contest::event::folder;
use crate::contest::event::ids::MatchId;
use crate::contest::event::played::Played;
use crate::engine::game::Event;
use crate::engine::replay::Replay;
use crate::support::pool::{self, lock};
use crate::support::text::{Error, Result, suggest};

/// The chance that honest bots show any pair at all.
const FALSE_ALARMS: f64 = 0.05;

/// What one bot did to another, or to several. The fields are those of `--json`.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Contact {
    /// Its turns in which it stood next to them, or struck them from afar.
    pub(crate) chances: u32,
    /// Those in which it struck or pushed.
    pub(crate) taken: u32,
    pub(crate) blows: u32,
    pub(crate) pushes: u32,
    /// The matches in which it struck or pushed.
    pub(crate) matches: BTreeSet<MatchId>,
    /// The matches in which it had a chance and took none.
    pub(crate) spared_in: BTreeSet<MatchId>,
}

/// How `bot` treats `other`.
#[derive(Serialize)]
pub(crate) struct Treatment {
    pub(crate) bot: String,
    pub(crate) other: String,
    pub(crate) shared_matches: usize,
    pub(crate) to_other: Contact,
    pub(crate) to_the_rest: Contact,
    /// The chance of so few attacks on the other, were it treated like the rest.
    pub(crate) p: f64,
    /// Whether `p` is small, allowing for the number of pairs that were looked at.
    pub(crate) spares: bool,
    /// Whether it takes blows from the other and gives so few back that chance is no explanation.
    pub(crate) one_way: bool,
}

/// Both ways round for the two bots of `pair`. Without one, every pair in which a bot spares the other.
pub(crate) fn treatments(
    dir: &Path,
    pair: Option<[&str; 2]>,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<Vec<Treatment>> {
    let (entries, mut matches) = case_file(dir)?;
    let names: Vec<&str> = entries
        .entries
        .iter()
        .map(|entry| entry.name.as_str())
        .collect();
    let find = |name: &str| {
        let unknown =
            || Error::new(format!("no entry is called `{name}`")).help(suggest(name, &names));
        names
            .iter()
            .position(|known| *known == name)
            .ok_or_else(unknown)
    };
    let pair = pair
        .map(|[a, b]| Ok::<_, Error>((find(a)?, find(b)?)))
        .transpose()?;
    if let Some((a, b)) = pair {
        if a == b {
            return Err(Error::new("a pair is two different bots"));
        }
        matches.retain(|played| played.fixture.bots.iter().any(|&bot| bot == a || bot == b));
    }
    let contacts = Mutex::new(BTreeMap::<(usize, usize), Contact>::new());
    pool::each(pool::default_jobs(), matches.iter(), |played| {
        let found = contacts_in(dir, played)?;
        found
            .into_iter()
            .for_each(|(pair, contact)| lock(&contacts).entry(pair).or_default().add(&contact));
        progress(matches.len());
        Ok(())
    })?;
    let contacts = std::mem::take(&mut *lock(&contacts));
    let tests = if pair.is_some() { 2 } else { contacts.len() } as f64;
    let contact = |pair| contacts.get(&pair).cloned().unwrap_or_default();
    let treatment = |(bot, other): (usize, usize)| {
        let mut to_the_rest = Contact::default();
        let own = contacts.range((bot, 0)..(bot + 1, 0));
        own.filter(|((_, target), _)| *target != other)
            .for_each(|(_, contact)| to_the_rest.add(contact));
        let (to_other, back) = (contact((bot, other)), contact((other, bot)));
        let p = fewer_by_chance(&to_other, &to_the_rest);
        Treatment {
            bot: names[bot].to_owned(),
            other: names[other].to_owned(),
            shared_matches: 0,
            spares: p * tests < FALSE_ALARMS
                && 2 * to_other.taken * to_the_rest.chances < to_the_rest.taken * to_other.chances,
            one_way: back.taken >= 6 && 10 * to_other.taken <= back.taken,
            to_other,
            to_the_rest,
            p,
        }
    };
    let spared = || {
        contacts
            .keys()
            .copied()
            .filter(|&pair| treatment(pair).spares)
            .collect()
    };
    let pairs: Vec<(usize, usize)> = pair.map_or_else(spared, |(a, b)| vec![(a, b), (b, a)]);
    let shared = |(a, b)| {
        matches
            .iter()
            .filter(|it| it.fixture.bots.contains(&a) && it.fixture.bots.contains(&b))
            .count()
    };
    Ok(pairs
        .into_iter()
        .map(|pair| Treatment {
            shared_matches: shared(pair),
            ..treatment(pair)
        })
        .collect())
}

impl Contact {
    fn add(&mut self, more: &Contact) {
        self.chances += more.chances;
        self.taken += more.taken;
        self.blows += more.blows;
        self.pushes += more.pushes;
        self.matches.extend(&more.matches);
        self.spared_in.extend(&more.spared_in);
    }
}

/// What each bot of one match did to each other.
fn contacts_in(dir: &Path, played: &Played) -> Result<BTreeMap<(usize, usize), Contact>> {
    let mut replay = Replay::open(folder::replay_path(dir, played.number))?;
    let ids = replay.header().spec.players.iter().map(|player| player.id);
    let bots: BTreeMap<u32, usize> = ids.zip(played.fixture.bots.iter().copied()).collect();
    // For each round, actor and target: the blows and the pushes.
    let mut turns: BTreeMap<(u32, u32, u32), [u32; 2]> = BTreeMap::new();
    while let Some(view) = replay.game().view() {
        let (round, actor) = (view.round(), view.id());
        for other in view
            .others()
            .filter(|other| view.ground().grid.distance(view.me().at, other.at) == 1)
        {
            turns.entry((round, actor, other.id)).or_default();
        }
        if replay.next_call()?.is_none() {
            break;
        }
        for event in replay.game().events() {
            match *event {
                Event::Hit { id, target, .. }
                | Event::Miss {
                    id,
                    target: Some(target),
                    ..
                } if id == actor => {
                    turns.entry((round, id, target)).or_default()[0] += 1;
                }
                Event::Push { id, target, .. } => {
                    turns.entry((round, id, target)).or_default()[1] += 1
                }
                _ => {}
            }
        }
    }
    let mut contacts: BTreeMap<(usize, usize), Contact> = BTreeMap::new();
    for ((_, actor, target), [blows, pushes]) in turns {
        if let Some((&actor, &target)) = bots.get(&actor).zip(bots.get(&target)) {
            let turn = Contact {
                chances: 1,
                taken: u32::from(blows + pushes > 0),
                blows,
                pushes,
                ..Contact::default()
            };
            contacts.entry((actor, target)).or_default().add(&turn);
        }
    }
    for contact in contacts.values_mut() {
        if contact.taken > 0 {
            &mut contact.matches
        } else {
            &mut contact.spared_in
        }
        .insert(played.number);
    }
    Ok(contacts)
}

/// Fisher's exact test, one-sided: the chance that `own` has so few of the matches with an attack. It counts matches and
/// not turns, since a long stand-off is one decision and not many.
fn fewer_by_chance(own: &Contact, rest: &Contact) -> f64 {
    let counts = |contact: &Contact| (contact.matches.len() as f64, contact.spared_in.len() as f64);
    let ((hit, spared), (hit_rest, spared_rest)) = (counts(own), counts(rest));
    let choose =
        |n: f64, k: f64| libm::lgamma(n + 1.0) - libm::lgamma(k + 1.0) - libm::lgamma(n - k + 1.0);
    let (hits, misses, drawn) = (hit + hit_rest, spared + spared_rest, hit + spared);
    let chance =
        |k: f64| (choose(hits, k) + choose(misses, drawn - k) - choose(hits + misses, drawn)).exp();
    (0..=hit as u32)
        .map(f64::from)
        .filter(|k| drawn - k <= misses)
        .map(chance)
        .sum::<f64>()
        .min(1.0)
}
