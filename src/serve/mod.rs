//! A live contest.
//!
//! The `http` routes write uploads and wishes into the `ledger`. Threads take them from there: `checks` tries each upload
//! and plays practice matches, `ladder` plays the tournament and its final, and `board` works out what the pages show. They
//! share the `Hub`. What was promised to anybody is in the ledger, so a server that is killed goes on where it was.

mod board;
mod checks;
mod http;
mod hub;
mod kit;
mod ladder;
mod ledger;
mod markdown;
mod url;

use std::fs::{self, File};
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use serde::Serialize;

use self::hub::Hub;
use self::ledger::Ledger;
pub(crate) use self::url::PublicUrl;
use crate::batch::Server;
use crate::bot::Submission;
use crate::contest::Contest;
use crate::interrupt::CancelToken;
use crate::referee::Entrant;
use crate::sandbox::Mode;
use crate::spec::BotSpec;
use crate::text::{Error, IoContext, Result};
use crate::tournament::Tournament;

pub(crate) struct ServeOptions {
    pub(crate) dir: PathBuf,
    pub(crate) contest: Contest,
    pub(crate) listen: SocketAddr,
    pub(crate) url: Option<PublicUrl>,
    /// The organiser's own bots.
    pub(crate) house: Vec<BotSpec>,
    pub(crate) new_link: bool,
    pub(crate) jobs: usize,
    pub(crate) server: Server,
    /// Hears what happens. No token is ever in it.
    pub(crate) log: fn(&str),
}

pub(crate) struct Listening {
    pub(crate) address: SocketAddr,
    pub(crate) url: PublicUrl,
    /// Only when it is new.
    pub(crate) organiser_link: Option<String>,
}

/// The fields are those of `--json`.
#[derive(Serialize)]
pub(crate) struct Invitation {
    pub(crate) name: String,
    token: String,
    pub(crate) link: String,
}

pub(crate) fn invite(dir: &Path, names: &[String], url: Option<&PublicUrl>) -> Result<Vec<Invitation>> {
    Tournament::found(dir)?;
    let ledger = Ledger::open(dir)?;
    let url = url.cloned().or(ledger.fact("url")?).unwrap_or_default();
    invitations(&ledger, names, &url)
}

fn invitations(ledger: &Ledger, names: &[String], url: &PublicUrl) -> Result<Vec<Invitation>> {
    let invited = ledger.invite(names)?.into_iter();
    Ok(invited.map(|(name, token)| Invitation { name, link: url.link(&token), token }).collect())
}

/// Serves until `cancel` is cancelled. `announce` is called as soon as requests are taken.
pub(crate) fn run(
    mut options: ServeOptions,
    cancel: &CancelToken,
    announce: impl FnOnce(Listening) -> Result<()>,
) -> Result<()> {
    if options.contest.tournament.sandbox.is_some_and(|mode| mode != Mode::Require) {
        return Err(Error::new("a live contest runs strangers' code, so it needs the sandbox")
            .help("take `sandbox` out of the contest's file"));
    }
    options.contest.running.sandbox = Mode::Require;
    options.contest.running.confinement().map_err(|error| {
        Error::new(error.message()).help("a live contest needs Linux 5.14 with user namespaces, or 6.2 with Landlock")
    })?;
    let arena = options.contest.arena()?;
    let house = house_bots(&options)?;
    let listener = TcpListener::bind(options.listen).cannot(|| format!("listen on {}", options.listen))?;
    let address = listener.local_addr().cannot(|| "listen")?;
    let url = options.url.clone().unwrap_or_else(|| PublicUrl::at(address));
    Tournament::found(&options.dir)?;
    let _alone = be_the_only_server(&options.dir)?;
    let arena = Tournament::arena(&options.dir, &options.contest, arena)?;
    let ledger = Ledger::open(&options.dir)?;
    ledger.reserve_house_names(house.iter().map(|(name, _)| name.clone()).collect())?;
    ledger.set_fact("url", &url)?;
    let hub = Arc::new(Hub::new(options, arena, house, url.clone(), ledger, cancel.clone())?);
    Tournament::check_terms(&ladder::request(&hub, hub::Stage::Ladder, cancel.clone())?)?;
    let routes = http::routes(&hub)?;
    let token = hub.ledger().appoint_organiser(hub.options.new_link)?;
    announce(Listening { address, organiser_link: token.map(|token| url.link(&token)), url })?;
    thread::scope(|scope| {
        let hub = &*hub;
        let beside = |work: fn(&Hub)| {
            scope.spawn(move || {
                // If one part panics, the others must not go on as if all were well.
                let ended = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(hub)));
                hub.stop.cancel();
                ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            });
        };
        [ladder::keep_playing, board::keep_fresh, Hub::keep_watch].into_iter().for_each(beside);
        (0..checks::WORKERS).for_each(|_| beside(checks::keep_working));
        let served = http::listen(listener, routes, hub);
        hub.stop.cancel();
        served
    })
}

/// The organiser's bots, each with its name. They are built now, so that a mistake shows at once.
fn house_bots(options: &ServeOptions) -> Result<Vec<(String, BotSpec)>> {
    let running = &options.contest.running;
    let named = |spec: &BotSpec| {
        let entrant = match spec.is_builtin() {
            true => Entrant::load(spec, running)?,
            false => Submission::find(spec, &running.languages)?.build(running)?.into(),
        };
        entrant.player_spec(&options.contest.ruleset()?)?;
        Ok((entrant.name().to_owned(), spec.clone()))
    };
    options.house.iter().map(named).collect()
}

fn be_the_only_server(dir: &Path) -> Result<File> {
    let lock = File::create(dir.join(".serve-lock")).cannot(|| format!("write in {}", dir.display()))?;
    if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
        return Err(Error::new(format!("another server is using {}", dir.display())).help("stop it first"));
    }
    Ok(lock)
}
