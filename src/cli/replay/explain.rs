//! `scriptbot replay explain`.

use std::time::Duration;

use super::source::ReplaySource;
use crate::cli::display::{self, run_on, who};
use crate::cli::out::{self, BAD, BOLD, DIM, WARN, paint, table};
use crate::engine::game::{Edge, Game, Standing};
use crate::engine::referee::Header;
use crate::engine::replay::Story;
use crate::engine::replay::account::{Account, Death, Lapse};
use crate::engine::ruleset::Figure;
use crate::support::text::{Result, count, list, printable, shorten};

/// Say why a recorded match ended as it did: the places and what decided them, each death, and each fault
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot replay explain last.jsonl
  scriptbot replay explain results 812")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: ReplaySource,
    /// Name items and monsters in this language, as far as the ruleset has it
    #[arg(long, value_name = "CODE")]
    lang: Option<String>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    args.source.note_event();
    let mut replay = args.source.open()?;
    let story = Story::new(replay.header(), args.lang.as_deref())?;
    let account = Account::of(&mut replay, &story)?;
    let outcome = replay.outcome_so_far();
    let telling = Telling {
        header: replay.header(),
        game: replay.game(),
        story: &story,
        account: &account,
    };
    out::say(display::title(telling.header, &story, telling.game))?;
    out::say(format_args!(
        "\n{}",
        display::standings(&outcome, &story, telling.game)
    ))?;
    let late_crashes = outcome.troubles.iter().filter_map(|trouble| {
        let call = trouble.late_crash.as_ref()?;
        Some(format!(
            "No fault: in call {}, {} {}.",
            call.n,
            telling.who(call.id),
            story.remark(call, telling.game)?
        ))
    });
    let sections = [
        ("Places", telling.places(&outcome.standings)),
        (
            "Deaths",
            account
                .deaths
                .iter()
                .flat_map(|death| telling.death(death))
                .collect(),
        ),
        (
            "Faults",
            telling.faults().into_iter().chain(late_crashes).collect(),
        ),
        ("Bots", telling.bots()),
    ];
    for (title, lines) in sections {
        let lines = if lines.is_empty() {
            "none".to_owned()
        } else {
            lines.join("\n")
        };
        out::say(format_args!(
            "\n{}\n  {}",
            paint(BOLD, title),
            lines.replace('\n', "\n  ")
        ))?;
    }
    if let Some(first) = args.source.first_attempt() {
        let words = "This was a second attempt, played alone: in the first, the machine starved a call of CPU time.";
        out::say(format_args!(
            "\n{}\nThat attempt is {}.",
            paint(WARN, words),
            out::shown(&first)
        ))?;
    }
    let digest = replay
        .verify()
        .map_err(|cut| cut.help("what is explained above is therefore no result"))?
        .digest;
    out::say(format_args!(
        "\nThe rules bear out every call. Digest {digest}"
    ))
}

struct Telling<'a> {
    header: &'a Header,
    game: &'a Game,
    story: &'a Story,
    account: &'a Account,
}

impl Telling<'_> {
    fn who(&self, id: u32) -> String {
        who(self.story, id, self.game)
    }

    fn places(&self, standings: &[Standing]) -> Vec<String> {
        let (rules, at_goal) = (
            self.game.rules(),
            self.game
                .players()
                .iter()
                .filter(|it| self.game.is_at_goal(it)),
        );
        let at_goal: Vec<String> = at_goal.map(|player| self.who(player.id)).collect();
        let is_left = |standing: &&Standing| {
            if rules.respawn > 0 {
                !standing.forfeit
            } else {
                standing.hp > 0
            }
        };
        let ending = match standings.iter().filter(is_left).count() {
            _ if self.game.view().is_some() => "The match had not ended.".to_owned(),
            _ if !at_goal.is_empty() => {
                let goal = format!(
                    "{} {}",
                    rules.goal,
                    Figure::label(rules.places[0].id(rules))
                );
                format!(
                    "The match ended when {} reached the goal of {goal}.",
                    list(at_goal, "and")
                )
            }
            0 => "The match ended with no player left.".to_owned(),
            1 => "The match ended with one player left.".to_owned(),
            alive => format!(
                "The match ran its {}, with {alive} players left.",
                count(self.game.rounds(), "round")
            ),
        };
        let pairs = standings.iter().zip(&standings[1..]).map(|(first, next)| {
            let [own, its] = [first, next].map(Standing::merits);
            let [ahead, behind] = [first.id, next.id].map(|id| self.who(id));
            let level = |figures: &[(&str, u32)]| {
                list(
                    figures
                        .iter()
                        .map(|(id, value)| format!("{value} {}", Figure::label(id))),
                    "and",
                )
            };
            match first.edge_over(next) {
                None if first.forfeit => {
                    format!("{ahead} and {behind} share the last place: both forfeited.")
                }
                None => format!(
                    "{ahead} and {behind} share place {}: both have {}.",
                    first.place,
                    level(&own)
                ),
                Some(Edge::Forfeit) => format!("{ahead} is ahead of {behind}, which forfeited."),
                Some(Edge::Figure(at)) => {
                    let (id, value) = own[at];
                    let figure = format!(
                        "{}{}",
                        if id == "taken" { "more " } else { "" },
                        Figure::label(id)
                    );
                    let before = if at > 0 {
                        format!(": both have {}", level(&own[..at]))
                    } else {
                        String::new()
                    };
                    format!(
                        "{ahead} is ahead of {behind} on {figure}, {value} to {}{before}.",
                        its[at].1
                    )
                }
            }
        });
        std::iter::once(ending).chain(pairs).collect()
    }

    fn death(&self, death: &Death) -> Vec<String> {
        let ending = run_on(
            self.story,
            std::slice::from_ref(&death.ending),
            None,
            self.game,
        );
        let said = death
            .command
            .as_ref()
            .map(|(id, command)| format!("{} said {command}", self.who(*id)));
        let causes = run_on(
            self.story,
            &death.causes,
            death.command.as_ref().map(|(id, _)| *id),
            self.game,
        );
        let how: Vec<String> = said
            .into_iter()
            .chain([causes])
            .filter(|words| !words.is_empty())
            .collect();
        let how = (!how.is_empty()).then(|| format!("  {}", how.join(": ")));
        [format!(
            "call {}, round {}: {ending}",
            death.call, death.round
        )]
        .into_iter()
        .chain(how)
        .collect()
    }

    fn faults(&self) -> Vec<String> {
        let row = |Lapse {
                       call,
                       round,
                       id,
                       cpu,
                       clock,
                       remark,
                   }: &Lapse| {
            format!(
                "{call}\t{round}\t{}\t{}\t{}\t{}",
                self.who(*id),
                ms(*cpu),
                ms(*clock),
                paint(BAD, remark)
            )
        };
        let rows = self.account.faults.iter().map(row);
        let listed =
            (rows.len() > 0).then(|| table(">call\t>round\tbot\t>CPU\t>clock\tfault", rows));
        let more = Some(self.account.faults_left_out()).filter(|&more| more > 0);
        listed
            .into_iter()
            .chain(more.map(|more| format!("and {more} more, which `replay show` lists")))
            .collect()
    }

    fn bots(&self) -> Vec<String> {
        let rows = self.header.spec.players.iter().map(|player| {
            let times = self.account.times.get(&player.id);
            let calls = out::cells(times.map_or([0; 2], |times| [times.calls, times.warm_calls]));
            let spent =
                times
                    .filter(|_| player.sha256.is_some())
                    .map_or("-\t-\t-".to_owned(), |times| {
                        let mean = ms(times.cpu.div_f64(times.calls as f64));
                        format!(
                            "{mean}\t{} in call {}\t{}",
                            ms(times.slowest.0),
                            times.slowest.1,
                            ms(times.clock)
                        )
                    });
            let hash = player
                .sha256
                .as_ref()
                .map(|hash| format!("{hash:.12}"))
                .or(player.bot.clone());
            let hash = printable(hash.as_deref().unwrap_or("-"));
            format!(
                "{}{calls}\t{spent}\t{}",
                self.who(player.id),
                shorten(&hash, 40)
            )
        });
        let titles = "bot\t>calls\t>warm\t>mean CPU\t>most CPU\t>clock in all\thash";
        let Header {
            spec,
            sandbox,
            worker,
            ..
        } = &self.header;
        let mut terms = format!(
            "Limits: {} of CPU time a call and {} MiB",
            ms(spec.limits.time),
            spec.limits.memory >> 20
        );
        let referee = Some(format!("scriptbot {}", self.header.referee));
        for (what, value) in [
            ("Sandbox", sandbox),
            ("Worker", worker),
            ("Referee", &referee),
        ] {
            terms.extend(
                value
                    .iter()
                    .map(|value| format!(". {what}: {}", shorten(&printable(value), 60))),
            );
        }
        let cold = self.account.times.iter().filter_map(|(&id, times)| {
            let (call, reason) = times.cold.as_ref()?;
            Some(format!(
                "{} ran cold from call {call}, since {}.",
                self.who(id),
                shorten(&printable(reason), 160)
            ))
        });
        [table(titles, rows)]
            .into_iter()
            .chain(cold)
            .chain([paint(DIM, terms + ".")])
            .collect()
    }
}

fn ms(time: Duration) -> String {
    let ms = time.as_secs_f64() * 1000.0;
    format!("{ms:.*} ms", usize::from(ms < 100.0))
}
