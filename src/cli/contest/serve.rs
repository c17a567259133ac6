//! `scriptbot serve`.

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::path::PathBuf;

use crate::cli::out::{self, BOLD, paint};
use crate::cli::running::JobsFlag;
use crate::cli::signals;
use crate::contest::live::Given;
use crate::engine::spec::BotSpec;
use crate::runner::batch::NatsOptions;
use crate::support::text::{Result, printable_lines};
use crate::web::serve::{self, Listening, OrganiserLink, PublicUrl, ServeOptions};

/// Host a live contest, which entrants upload their bots to
///
/// It checks each upload, keeps a ladder of the versions that play, and at the close plays a final on fresh seeds. The
/// folder stores its terms, so what you leave out is as it was. The first start prints the organiser's link.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot serve cup --house builtin:warrior
  scriptbot serve cup --contest contest.toml --url https://example.org/cup/
  scriptbot serve cup")]
pub(in crate::cli) struct Args {
    /// The contest's folder, which is made if need be
    dir: PathBuf,
    /// A contest.toml with the terms; a change that would alter matches needs `contest amend`
    #[arg(long, value_name = "FILE")]
    contest: Option<PathBuf>,
    /// The address and port to listen on; port 0 picks a free one [default: as before, or 127.0.0.1:8080]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<SocketAddr>,
    /// Where entrants reach it, if that is through a proxy [default: as before, or the address that it listens on]
    #[arg(long = "url", value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// A bot of the organiser's to add; repeat it for more
    #[arg(long, value_name = "BOT")]
    house: Vec<BotSpec>,
    /// Print a new link for the organiser, and end the old one
    #[arg(long)]
    new_link: bool,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    server: NatsOptions,
}

pub(in crate::cli) fn run(args: Args) -> Result<()> {
    let cancel = signals::listen()?;
    let dir = out::typed(&args.dir.to_string_lossy());
    let options = ServeOptions {
        given: Given::read(args.contest.as_deref(), args.house)?,
        dir: args.dir,
        listen: args.listen,
        url: args.public_url,
        jobs: args.jobs.given(),
        new_link: args.new_link,
        may_print_link: !prints_to_the_journal(),
        server: args.server,
        log: |line| out::note(printable_lines(line)),
    };
    serve::run(
        options,
        |Listening {
             address,
             url,
             organiser,
             hub,
         }| {
            signals::on_signal(move || hub.stop())?;
            // A signal may have come while the terms were being read.
            if cancel.is_cancelled() {
                return Err(crate::support::text::Error::interrupted());
            }
            out::say(format_args!(
                "Listening on http://{address}. The contest is at {}",
                paint(BOLD, url)
            ))?;
            let command = format!("scriptbot invite {dir} --organiser");
            out::say(match organiser {
                OrganiserLink::New(link) => {
                    format!(
                        "The organiser's link, which is shown only this once: {}",
                        paint(BOLD, link)
                    )
                }
                OrganiserLink::AsBefore => {
                    format!("If the organiser's link is lost, run: {command}")
                }
                OrganiserLink::Withheld => {
                    format!(
                        "No link is written to the journal. For the organiser's, run: {command}"
                    )
                }
            })
        },
    )
}

/// systemd sets this variable for a service whose output it keeps. A desktop's terminal may have inherited it.
fn prints_to_the_journal() -> bool {
    std::env::var_os("JOURNAL_STREAM").is_some() && !std::io::stdout().is_terminal()
}
