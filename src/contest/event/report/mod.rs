//! What a tournament found, worked out once for the terminal, Markdown, CSV, JSON and the site.

mod bracket;
mod edition;
mod markdown;
mod private;
mod tables;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub(crate) use self::bracket::Group;
pub(crate) use self::edition::Edition;
pub(crate) use self::private::{Absence, GradeLine, PrivateFeedback, keep_roster};
use super::brief::MatchBrief;
use super::folder::STANDINGS;
use super::ids::MatchId;
use super::played::{Distinct, Played, distinct};
use super::rating::collusion::{self, Sample};
use super::rating::{Fit, Rating};
use super::rulings::Ruling;
use super::schedule::series::Series;
use super::schedule::{self, focus};
use super::schedule_progress::ScheduleProgress;
use super::store::Store;
use super::terms::{Commitment, Entries, Excluded, FixedTerms};
use crate::contest::terms::Format;
use crate::engine::referee::Usage;
use crate::engine::ruleset::Figure;
use crate::engine::spec::Limits;
use crate::support::files;
use crate::support::text::{Result, count, list};

/// The fields are those of `standings.json`, and of `--json`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) title: String,
    pub(crate) format: Format,
    /// A live contest keeps it secret.
    pub(crate) seed: Option<u64>,
    pub(crate) rules: String,
    /// What decides places under those rules, besides HP and damage.
    pub(crate) figures: Vec<String>,
    pub(crate) matches: usize,
    pub(crate) distinct: usize,
    /// The numbers of the matches that were played again since the first attempt was the machine's fault.
    pub(crate) second_attempts: Vec<MatchId>,
    pub(crate) excluded: Vec<Excluded>,
    pub(crate) standings: Vec<BotStanding>,
    pub(crate) maps: Vec<MapWins>,
    pub(crate) suspects: Vec<Suspect>,
    pub(crate) stages: Vec<Vec<Group>>,
    pub(crate) rounds: u32,
    pub(crate) limits: Limits,
    /// Whether the bots were meant to run in the sandbox. Each replay says which one was used.
    pub(crate) sandboxed: bool,
    /// The number of bots in each stage of a league that has a focus. It is empty for any other tournament.
    pub(crate) focus: Vec<usize>,
    pub(crate) rulings: Vec<Ruling>,
    /// The matches that count though their replays are lost.
    pub(crate) lost: Vec<MatchId>,
    /// The groups of entries that have the same files.
    pub(crate) identical: Vec<Vec<String>>,
    pub(crate) commitment: Option<Commitment>,
    /// A report has one once it is published.
    #[serde(skip)]
    pub(crate) edition: Option<Edition>,
    /// What each entrant of a private tournament is told, once it is published.
    #[serde(skip)]
    pub(crate) slips: Vec<PrivateFeedback>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BotStanding {
    pub(crate) place: usize,
    pub(crate) name: String,
    pub(crate) author: Option<String>,
    pub(crate) sha256: Option<String>,
    pub(crate) language: Option<String>,
    #[serde(flatten)]
    pub(crate) tally: Tally,
    pub(crate) rating: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) best_rank: usize,
    pub(crate) worst_rank: usize,
    /// Its mean in a match, for each of the report's figures.
    pub(crate) means: Vec<f64>,
    pub(crate) first_fault: Option<FirstFault>,
    /// In a series or a bracket. From a league, a disqualified bot is excluded.
    pub(crate) disqualified: bool,
    /// Its index in the order of entry.
    #[serde(skip)]
    pub(crate) bot: usize,
    /// The same matches take other times on another day, so it is in no file but the site's.
    #[serde(skip)]
    pub(crate) usage: Usage,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(crate) matches: u64,
    pub(crate) distinct: u64,
    pub(crate) wins: u64,
    /// First places that were shared.
    pub(crate) ties: u64,
    pub(crate) faults: u64,
    pub(crate) forfeits: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FirstFault {
    #[serde(rename = "match")]
    pub(crate) number: MatchId,
    /// From 1.
    pub(crate) seat: usize,
    pub(crate) text: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct MapWins {
    pub(crate) name: String,
    pub(crate) matches: u64,
    pub(crate) ties: u64,
    pub(crate) wins_by_seat: Vec<u64>,
    pub(crate) wins_by_turn: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Suspect {
    pub(crate) name: String,
    pub(crate) partner: String,
    pub(crate) summary: String,
    pub(crate) p: f64,
    pub(crate) matches: Vec<MatchId>,
}

/// The files that list the matches, each with what writes it.
pub(super) const MATCH_LISTS: [(&str, ListWriter); 2] = [
    ("matches.csv", tables::matches),
    ("digests.csv", tables::digests),
];

type ListWriter = fn(Sources<'_>, &mut dyn std::io::Write) -> std::io::Result<()>;

/// All that the reports are made from.
#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub(in crate::contest) terms: &'a FixedTerms,
    pub(crate) field: &'a Entries,
    pub(crate) course: &'a ScheduleProgress,
}

impl Report {
    pub(super) fn new(sources: Sources, store: &Store) -> Result<Report> {
        let Sources {
            terms,
            field,
            course,
        } = sources;
        let games = distinct(&course.matches);
        let bots = field.entries.len();
        let sizes = focus::stage_sizes(bots, field.focus, terms.seats);
        let focus = if sizes.len() > 1 { sizes } else { Vec::new() };
        let is_even = terms.format == Format::League;
        let cohorts: Vec<u32> = field
            .entries
            .iter()
            .map(|entry| entry.cohort)
            .filter(|_| is_even)
            .collect();
        let fit = if focus.is_empty() {
            Fit::of_cohorts(bots, &games, &cohorts, terms.rating_method)
        } else {
            Fit::of_stages(bots, &games, &course.schedule.weights(&games))
        };
        let suspects = collusion::suspects(&fit, &games)
            .into_iter()
            .map(|suspect| sources.suspect(suspect))
            .collect();
        let groups =
            |stage: &Vec<Series>| stage.iter().map(|series| sources.group(series)).collect();
        let counts = |number: &MatchId| {
            course
                .matches
                .binary_search_by_key(number, |played| played.number)
                .is_ok()
        };
        let dropped = course
            .matches
            .iter()
            .filter(|played| played.is_dropped())
            .map(|played| played.number);
        let mut lost: Vec<MatchId> = field
            .lost
            .iter()
            .copied()
            .filter(counts)
            .chain(dropped)
            .collect();
        lost.sort_unstable();
        lost.dedup();
        let mut report = Report {
            title: field.title.clone(),
            format: terms.format,
            seed: Some(terms.seed),
            rules: terms.ground.rules.clone(),
            figures: sources.figures(),
            matches: course.matches.len(),
            distinct: games.len(),
            second_attempts: course
                .matches
                .iter()
                .filter(|m| m.second_attempt)
                .map(|played| played.number)
                .collect(),
            excluded: field.excluded.clone(),
            standings: sources.standings(&fit.ratings(), &games, store)?,
            maps: sources.map_wins(),
            suspects,
            stages: course.schedule.stages().iter().map(groups).collect(),
            rounds: terms.ground.rounds,
            limits: terms.limits(),
            sandboxed: terms.confined,
            focus,
            rulings: field.rulings.clone(),
            lost,
            identical: field.identical(),
            commitment: terms.commitment.clone(),
            edition: None,
            slips: Vec::new(),
        };
        if field.is_private {
            report.hide_output();
        }
        Ok(report)
    }

    /// Takes out what bots and compilers wrote to standard error.
    fn hide_output(&mut self) {
        for fault in self
            .standings
            .iter_mut()
            .filter_map(|standing| standing.first_fault.as_mut())
        {
            fault
                .text
                .truncate(fault.text.find(':').unwrap_or(fault.text.len()));
        }
        for bot in &mut self.excluded {
            bot.reason = bot.public_reason(&self.rulings);
        }
    }

    /// Puts back what a private tournament's report leaves out, for the organiser's own eyes.
    pub(in crate::contest) fn show_output(&mut self, field: &Entries, store: &Store) -> Result<()> {
        for fault in self
            .standings
            .iter_mut()
            .filter_map(|standing| standing.first_fault.as_mut())
        {
            fault.text = store
                .first_fault(fault.number, fault.seat - 1)?
                .unwrap_or_default();
        }
        self.excluded.clone_from(&field.excluded);
        Ok(())
    }

    /// Writes the standings, the list of matches and the grades into `dir`.
    pub(super) fn publish(&mut self, sources: Sources, store: &Store, dir: &Path) -> Result<()> {
        self.edition = Some(Edition::next(self, store)?);
        if !store.is_ladder()? {
            self.write_grades(sources, store, dir)?;
        }
        files::put_with(&dir.join(STANDINGS), |file| {
            serde_json::to_writer_pretty(&mut *file, self)?;
            writeln!(file)
        })?;
        files::put(&dir.join("standings.md"), markdown::render(self))?;
        files::put_with(&dir.join("standings.csv"), |file| {
            tables::standings(self, file)
        })?;
        for (name, write) in MATCH_LISTS {
            files::put_with(&dir.join(name), |file| write(sources, file))?;
        }
        Ok(())
    }

    /// Writes `grades.csv`, and works out what each entrant is told.
    pub(super) fn write_grades(
        &mut self,
        sources: Sources,
        store: &Store,
        dir: &Path,
    ) -> Result<()> {
        self.slips = private::publish(self, sources, store, dir)?;
        Ok(())
    }

    /// `A league of 9 bots under classic rules: 108 matches, 104 distinct, from seed 7`.
    pub(crate) fn headline(&self) -> String {
        let (bots, matches) = (
            count(self.standings.len(), "bot"),
            count(self.matches, "match"),
        );
        let Report {
            format,
            rules,
            distinct,
            seed,
            ..
        } = self;
        let seed = seed.map_or(String::new(), |seed| format!(", from seed {seed}"));
        format!("A {format} of {bots} under {rules} rules: {matches}, {distinct} distinct{seed}")
    }

    /// The heading of each of a standing's means.
    pub(crate) fn mean_titles(&self) -> Vec<String> {
        self.figures
            .iter()
            .map(|id| format!("mean {}", Figure::label(id)))
            .collect()
    }

    /// The limits that the bots played under, and the commitment to the seed.
    pub(crate) fn conditions(&self) -> String {
        let Limits { time, memory } = self.limits;
        let place = if self.sandboxed {
            "in the sandbox"
        } else {
            "with no sandbox"
        };
        let call = format!(
            "{} ms of CPU time and {} MiB",
            time.as_millis(),
            memory >> 20
        );
        let limits = format!(
            "A match had at most {}. A call had {call}, {place}.",
            count(self.rounds, "round")
        );
        match &self.commitment {
            Some(Commitment { seed, salt, hash }) => {
                format!(
                    "{limits} The seed was committed to as {hash}, which is the SHA-256 of \"{seed} {salt}\"."
                )
            }
            None => limits,
        }
    }

    /// What a reader should know before trusting the table. It is not yet printable.
    pub(crate) fn cautions(&self) -> Vec<String> {
        let mut cautions = Vec::new();
        if self.unsettled() {
            let hopefuls = self.hopefuls();
            cautions.push(format!(
                "These matches do not settle first place: {hopefuls} bots could be the strongest."
            ));
        }
        if self.repetitive() {
            cautions
                .push("Half or more of the matches repeat another, and repeats do not narrow an interval.".to_owned());
        }
        if !self.second_attempts.is_empty() {
            let matches = count(self.second_attempts.len(), "match");
            cautions.push(format!(
                "The machine starved a call of CPU time, so {matches} had a second attempt."
            ));
        }
        if let [_, later @ ..] = &self.focus[..] {
            let stages = list(later, "and then");
            cautions.push(format!(
                "Later matches were among the best {stages} bots, so the leaders were ranked mostly against each other."
            ));
        }
        if !self.lost.is_empty() {
            let numbers = list(self.lost.iter().take(20), "and");
            let matches = count(self.lost.len(), "match");
            cautions.push(format!(
                "The replays of {matches} are lost, and the recorded results stand: {numbers}."
            ));
        }
        let copies = self.identical.iter().map(|names| list(names, "and"));
        cautions.extend(copies.map(|names| format!("These entries have the same files: {names}.")));
        cautions
    }

    /// Whether a league's first place could be chance.
    pub(crate) fn unsettled(&self) -> bool {
        self.format == Format::League && self.hopefuls() > 1
    }

    pub(crate) fn repetitive(&self) -> bool {
        self.format == Format::League && 2 * self.distinct <= self.matches
    }

    fn hopefuls(&self) -> usize {
        self.standings
            .iter()
            .filter(|standing| standing.best_rank == 1)
            .count()
    }
}

impl FirstFault {
    /// `seat` counts from 0.
    fn read(store: &Store, number: MatchId, seat: usize) -> Result<Option<FirstFault>> {
        Ok(store.first_fault(number, seat)?.map(|text| FirstFault {
            number,
            seat: seat + 1,
            text,
        }))
    }
}

impl BotStanding {
    /// `2–4`, or `1`.
    pub(crate) fn ranks(&self) -> String {
        let BotStanding {
            best_rank: best,
            worst_rank: worst,
            ..
        } = self;
        if best == worst {
            best.to_string()
        } else {
            format!("{best}–{worst}")
        }
    }
}

impl<'a> Sources<'a> {
    pub(crate) fn name(self, bot: usize) -> &'a str {
        &self.field.entries[bot].name
    }

    pub(crate) fn map_name(self, played: &MatchBrief) -> &'a str {
        &self.terms.ground(played.sudden_death).maps[played.map()].name
    }

    /// The name and the rows of each map, but for those of the tie-break rules.
    pub(crate) fn maps(self) -> impl Iterator<Item = (&'a str, &'a [String])> {
        self.terms
            .ground
            .maps
            .iter()
            .map(|map| (map.name.as_str(), &map.rows[..]))
    }

    fn ordinary(self) -> impl Iterator<Item = &'a Played> {
        self.course
            .matches
            .iter()
            .filter(|played| !played.fixture.sudden_death)
    }

    fn figures(self) -> Vec<String> {
        self.ordinary()
            .take(1)
            .flat_map(|played| &played.finish.figures)
            .map(|(id, _)| id.clone())
            .collect()
    }

    /// For each bot, its mean of each figure, to a tenth.
    fn means(self) -> Vec<Vec<f64>> {
        let mut sums = vec![(vec![0; self.figures().len()], 0_u64); self.field.entries.len()];
        for played in self.ordinary() {
            for (seat, &bot) in played.fixture.bots.iter().enumerate() {
                let values = played
                    .finish
                    .figures
                    .iter()
                    .filter_map(|(_, values)| values.get(seat));
                sums[bot]
                    .0
                    .iter_mut()
                    .zip(values)
                    .for_each(|(sum, &value)| *sum += u64::from(value));
                sums[bot].1 += 1;
            }
        }
        let mean =
            |sum: u64, matches: u64| (10.0 * sum as f64 / matches.max(1) as f64).round() / 10.0;
        sums.into_iter()
            .map(|(sums, matches)| sums.into_iter().map(|sum| mean(sum, matches)).collect())
            .collect()
    }

    /// The most bots in a match.
    pub(crate) fn seats(self) -> usize {
        self.terms.seats.min(self.field.entries.len())
    }

    fn standings(
        self,
        ratings: &[Rating],
        games: &[Distinct],
        store: &Store,
    ) -> Result<Vec<BotStanding>> {
        let mut tallies = vec![Tally::default(); ratings.len()];
        let mut first_faults = vec![None; ratings.len()];
        for played in &self.course.matches {
            let won = played.winning_seat().is_some();
            for (seat, (bot, score)) in played.seats().enumerate() {
                let tally = &mut tallies[bot];
                tally.matches += 1;
                *if won {
                    &mut tally.wins
                } else {
                    &mut tally.ties
                } += u64::from(score.place == 1 && !score.forfeit);
                tally.faults += u64::from(score.faults);
                tally.forfeits += u64::from(score.forfeit);
                if score.faults > 0 {
                    first_faults[bot].get_or_insert((played.number, seat));
                }
            }
        }
        games
            .iter()
            .flat_map(|game| &game.first.fixture.bots)
            .for_each(|&bot| tallies[bot].distinct += 1);
        let tenths = |points: f64| (points * 10.0).round() / 10.0;
        let by_rating = |own: &Rating| {
            1 + ratings
                .iter()
                .filter(|other| tenths(other.rating) > tenths(own.rating))
                .count()
        };
        // Until its final is over, a bracket has only ratings to go by.
        let places = match self.course.schedule.stages() {
            stages @ [.., last] if last.len() == 1 => {
                schedule::bracket::places(stages, ratings.len())
            }
            _ => ratings.iter().map(by_rating).collect(),
        };
        let usage = store.usage(&self.course.matches, ratings.len())?;
        let (mut standings, mut means) = (Vec::new(), self.means());
        for (bot, ((entry, fitted), tally)) in self
            .field
            .entries
            .iter()
            .zip(ratings)
            .zip(tallies)
            .enumerate()
        {
            let first_fault =
                first_faults[bot].map(|(number, seat)| FirstFault::read(store, number, seat));
            let disqualified = self.field.is_disqualified(&entry.name);
            standings.push(BotStanding {
                place: if disqualified {
                    places.len()
                } else {
                    places[bot]
                },
                disqualified,
                name: entry.name.clone(),
                author: entry.author.clone(),
                sha256: entry.sha256.clone(),
                language: entry.language.clone(),
                tally,
                rating: tenths(fitted.rating),
                low: tenths(fitted.low),
                high: tenths(fitted.high),
                best_rank: fitted.best_rank,
                worst_rank: fitted.worst_rank,
                means: std::mem::take(&mut means[bot]),
                first_fault: first_fault.transpose()?.flatten(),
                bot,
                usage: usage[bot],
            });
        }
        standings.sort_by_key(|standing| (standing.place, standing.disqualified));
        Ok(standings)
    }

    fn map_wins(self) -> Vec<MapWins> {
        let none = vec![
            0;
            self.ordinary()
                .map(|played| played.fixture.bots.len())
                .max()
                .unwrap_or(0)
        ];
        let blank = |name: &String| MapWins {
            name: name.clone(),
            matches: 0,
            ties: 0,
            wins_by_seat: none.clone(),
            wins_by_turn: none.clone(),
        };
        let mut maps: Vec<MapWins> = self
            .terms
            .ground
            .maps
            .iter()
            .map(|map| blank(&map.name))
            .collect();
        for played in self.ordinary() {
            let (map, winner) = (&mut maps[played.fixture.map], played.winning_seat());
            map.matches += 1;
            map.ties += u64::from(winner.is_none());
            for (turn, &seat) in played
                .fixture
                .order
                .iter()
                .enumerate()
                .filter(|&(_, &seat)| Some(seat) == winner)
            {
                map.wins_by_seat[seat] += 1;
                map.wins_by_turn[turn] += 1;
            }
        }
        maps.retain(|map| map.matches > 0);
        maps
    }

    fn suspect(self, suspect: collusion::SuspectPair) -> Suspect {
        let (name, partner) = (
            self.name(suspect.bot).to_owned(),
            self.name(suspect.partner).to_owned(),
        );
        let record = |Sample { games, wins }| {
            format!(
                "{}% of {}",
                percent(wins as u64, games as u64),
                count(games, "game")
            )
        };
        let way = if suspect.lifted { "better" } else { "worse" };
        let (together, apart) = (record(suspect.together), record(suspect.apart));
        let summary = format!(
            "{name} places {way} beside {partner}: it wins {together} with it, and {apart} without"
        );
        Suspect {
            name,
            partner,
            summary,
            p: suspect.p,
            matches: suspect.examples,
        }
    }
}

/// `part` of `whole` to the nearest whole percent.
pub(crate) fn percent(part: u64, whole: u64) -> u64 {
    (200 * part + whole) / (2 * whole).max(1)
}
