//! `scriptbot serve` and `scriptbot invite`.

use std::net::SocketAddr;
use std::path::PathBuf;

use super::ContestFlag;
use crate::batch::Server;
use crate::cli::out::{self, BOLD, paint};
use crate::cli::running::JobsFlag;
use crate::serve::{self, Listening, PublicUrl, ServeOptions};
use crate::spec::BotSpec;
use crate::text::{Result, printable};
use crate::{interrupt, tournament};

/// Host a live contest, which entrants upload their bots to
///
/// It checks each upload, keeps a ladder of the latest good versions, and at the close plays a final on fresh seeds. The
/// first start prints the organiser's link.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot serve cup --house builtin:warrior
  scriptbot serve cup --contest contest.toml --url https://example.org/cup/")]
pub(in crate::cli) struct Args {
    /// The contest's folder, which is made if need be
    dir: PathBuf,
    #[command(flatten)]
    contest: ContestFlag,
    /// The address and port to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    /// Where entrants reach it, if that is through a proxy [default: the address that it listens on]
    #[arg(long = "url", value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// A bot of the organiser's to enter; repeat it for more
    #[arg(long, value_name = "BOT")]
    house: Vec<BotSpec>,
    /// Print a new link for the organiser, and end the old one
    #[arg(long)]
    new_link: bool,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    server: Server,
}

/// Make the links that entrants sign in to a live contest with
///
/// To invite a name again replaces its token. It works while the server is running.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot invite cup Ada \"Team Red\"
  scriptbot invite cup --roster class.csv --url https://example.org/cup/ --json")]
pub(in crate::cli) struct InviteArgs {
    /// The contest's folder, which is made if need be
    dir: PathBuf,
    /// The entrants' public names, which their bots take
    #[arg(required_unless_present = "roster", value_name = "NAME")]
    names: Vec<String>,
    /// A CSV file with a column of names
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Where entrants reach the contest [default: as it was last served, or http://127.0.0.1:8080/]
    #[arg(long, value_name = "URL")]
    url: Option<PublicUrl>,
    /// Print the result as a JSON list
    #[arg(long)]
    json: bool,
}

pub(in crate::cli) fn run(args: Args) -> Result<()> {
    let Args { dir, contest, listen, public_url: url, house, new_link, jobs, server } = args;
    let contest = contest.read()?;
    let jobs = jobs.or(contest.tournament.jobs);
    let log = |note: &str| out::note(printable(note));
    let options = ServeOptions { dir, contest, listen, url, house, new_link, jobs, server, log };
    serve::run(options, &interrupt::listen()?, |Listening { address, url, organiser_link }| {
        out::say(format_args!("Listening on http://{address}. The contest is at {}", paint(BOLD, url)))?;
        out::say(match organiser_link {
            Some(link) => format!("The organiser's link, which is shown only this once: {}", paint(BOLD, link)),
            None => "If the organiser's link is lost, start with --new-link.".to_owned(),
        })
    })
}

pub(in crate::cli) fn invite(args: &InviteArgs) -> Result<()> {
    let listed = args.roster.as_deref().map(tournament::roster_lines).transpose()?.unwrap_or_default();
    let listed: Vec<String> = listed.into_iter().map(|line| line.name).collect();
    let invitations = serve::invite(&args.dir, &[&args.names[..], &listed].concat(), args.url.as_ref())?;
    if args.json {
        return out::json(&invitations);
    }
    let rows = invitations.iter().map(|it| format!("{}\t{}", printable(&it.name), it.link));
    out::say(out::table("entrant\tlink", rows))?;
    out::note("Send each link to its entrant alone. It is shown only this once.");
    Ok(())
}
