//! `scriptbot map check`.

use std::path::Path;

use crate::cli::display;
use crate::cli::out::{self, BAD, BOLD, DIM, GOOD, WARN, paint};
use crate::cli::rules;
use crate::engine::game::Game;
use crate::engine::map::Map;
use crate::lab::survey::{Kill, SpawnFacts, Survey};
use crate::support::text::{Error, Result, count, join, list, printable};

/// The most cells that one warning names.
const MAX_NAMED: usize = 8;

/// Measure each seat's way to rivals, traps and loot, and look for first-turn kills
///
/// The exit status is 1 if a first turn can kill, or if traps part the seats. Uneven seats are only a warning.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot map check cave.map
  scriptbot map check crypt --rules loot --json")]
pub(in crate::cli) struct Args {
    /// A shipped map or a map file
    #[arg(value_name = "NAME|FILE")]
    map: String,
    /// A shipped ruleset or a ruleset's folder
    #[arg(long, value_name = "NAME|DIR", default_value = "classic")]
    rules: String,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let ruleset = rules::load(&args.rules)?;
    Map::check_name(&args.map, Path::new(""))?;
    let map = Map::load(&args.map, &ruleset)?;
    let survey = Survey::of(&map, &ruleset)?;
    if args.json {
        out::json(&survey)?;
    } else {
        let board = display::board(&Game::new(&map, &ruleset, survey.seats.len(), 0)?);
        let parts = [title(&survey)]
            .into_iter()
            .chain(board)
            .chain([distances(&survey), verdicts(&survey).join("\n")]);
        out::say(join(parts, "\n\n"))?;
    }
    match (survey.ok, survey.first_turn_kills.is_empty()) {
        (true, _) => Ok(()),
        (false, false) => Err(Error::check(format!(
            "on {}, the turn order can decide a match",
            survey.map
        ))
        .help("move the seats apart, or away from the traps")),
        (false, true) => Err(
            Error::check(format!("on {}, not all players can meet", survey.map))
                .help("open a way between them that has no trap"),
        ),
    }
}

fn title(survey: &Survey) -> String {
    let things = [
        (survey.traps, "trap"),
        (survey.chests, "chest"),
        (survey.shops, "shop"),
        (survey.monsters, "monster"),
    ];
    let things = things
        .into_iter()
        .filter(|&(number, _)| number > 0)
        .map(|(number, noun)| count(number, noun));
    let always = [
        count(survey.seats.len(), "seat"),
        count(survey.floor, "open cell"),
    ];
    let (name, rules) = (
        paint(BOLD, printable(&survey.map)),
        printable(&survey.rules),
    );
    let contents = list(always.into_iter().chain(things), "and");
    format!(
        "{name}: {rules} rules, {}x{}, {contents}",
        survey.width, survey.height
    )
}

fn distances(survey: &Survey) -> String {
    let is_known = |&at: &usize| {
        survey
            .seats
            .iter()
            .any(|seat| seat.measures()[at].is_some())
    };
    let shown: Vec<usize> = (0..SpawnFacts::MEASURES.len()).filter(is_known).collect();
    let rivals = out::right(survey.seats.iter().map(|seat| format!("to {}", seat.id)));
    let measures = out::right(
        shown
            .iter()
            .map(|&at| SpawnFacts::MEASURES[at].replace('_', " ")),
    );
    let figure = |steps: Option<u32>| steps.map_or("none".to_owned(), |steps| steps.to_string());
    let row = |seat: &SpawnFacts| {
        let steps_to = |other: &SpawnFacts| {
            seat.rivals
                .iter()
                .find(|rival| rival.id == other.id)
                .map(|it| figure(it.steps))
        };
        let rivals = out::cells(
            survey
                .seats
                .iter()
                .map(|other| steps_to(other).unwrap_or_else(|| paint(DIM, "-"))),
        );
        let measures = out::cells(shown.iter().map(|&at| match figure(seat.measures()[at]) {
            figure if survey.uneven.contains(&SpawnFacts::MEASURES[at]) => paint(WARN, figure),
            figure => figure,
        }));
        format!(
            "{}\t{}{rivals}{measures}",
            paint(display::colour(seat.id), seat.id),
            seat.at
        )
    };
    let table = out::table(
        &format!(">seat\tat{rivals}{measures}"),
        survey.seats.iter().map(row),
    );
    let key = "Steps on foot, around traps, to the nearest of each. What a seat reaches first is its own.";
    format!("{table}\n{}", paint(DIM, key))
}

fn verdicts(survey: &Survey) -> Vec<String> {
    let [ok, warning, failed] = [(GOOD, "ok"), (WARN, "warning"), (BAD, "failed")]
        .map(|(style, word)| paint(style, format_args!("{word:7}")));
    let mut lines = vec![match &survey.uneven[..] {
        [] => format!("{ok}  every seat is alike in these measures"),
        uneven => {
            format!(
                "{warning}  the seats differ in {}",
                list(uneven.iter().map(|it| it.replace('_', " ")), "and")
            )
        }
    }];
    let first = &survey.seats[0];
    let cut_off: Vec<u32> = first
        .rivals
        .iter()
        .filter(|rival| rival.steps.is_none())
        .map(|rival| rival.id)
        .collect();
    if !cut_off.is_empty() {
        lines.push(format!(
            "{failed}  {} cannot reach {} without entering a trap",
            first.id,
            list(cut_off, "or")
        ));
    }
    if !survey.out_of_reach.is_empty() {
        let named = join(survey.out_of_reach.iter().take(MAX_NAMED), " ");
        let more = if survey.out_of_reach.len() > MAX_NAMED {
            " …"
        } else {
            ""
        };
        lines.push(format!(
            "{warning}  only a trap leads to the chests or shops at {named}{more}"
        ));
    }
    lines.extend(
        survey
            .first_turn_kills
            .iter()
            .map(|kill| format!("{failed}  {}", tell(kill))),
    );
    if !survey.search_complete {
        lines.push(format!(
            "{warning}  a first turn has too many courses to try them all, so a kill may be missed"
        ));
    } else if survey.first_turn_kills.is_empty() {
        lines.push(format!("{ok}  no seat can kill a rival in the first turn"));
    }
    lines
}

fn tell(kill: &Kill) -> String {
    let luck = if kill.percent < 100 {
        format!(", {} times in 100", kill.percent)
    } else {
        String::new()
    };
    format!(
        "moving first, {} kills {}{luck}: {}",
        kill.killer,
        kill.victim,
        super::in_short(&kill.commands)
    )
}
