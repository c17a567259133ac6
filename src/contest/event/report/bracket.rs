//! How each series was decided, and how far each bot got, in the words that all reports share.

use serde::{Deserialize, Serialize};

use super::{Report, Sources};
use crate::contest::event::ids::MatchId;
use crate::contest::event::rulings;
use crate::contest::event::schedule::series::{Decision, Series};
use crate::contest::terms::Format;
use crate::support::text::{count, list};

/// A series, or a bye.
#[derive(Serialize, Deserialize)]
pub(crate) struct Group {
    /// The winner first.
    pub(crate) bots: Vec<Contender>,
    pub(crate) decided_by: Decision,
    /// How it was decided, in words that follow the winner's name.
    pub(crate) summary: String,
    pub(crate) matches: Vec<MatchId>,
    /// Those of its matches that were played to break a tie.
    pub(crate) extra_matches: Vec<MatchId>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Contender {
    pub(crate) name: String,
    /// In all the matches.
    pub(crate) wins: u32,
    pub(crate) extra_wins: u32,
    pub(crate) dealt: u64,
    /// Whether it had lost the series before the extra matches, in which it still played.
    pub(crate) out: bool,
}

impl Group {
    /// `ada 2 + 1 extra, bob 2, cy 0 + 3 extra (already out)`, with each name as `shown`. A bye has none.
    pub(crate) fn scores(&self, shown: impl Fn(&str) -> String) -> Option<String> {
        let by_damage = matches!(self.decided_by, Decision::Damage | Decision::OrderOfEntry);
        let score = |bot: &Contender| {
            let extra = if bot.extra_wins > 0 {
                format!(" + {} extra", bot.extra_wins)
            } else {
                String::new()
            };
            let remark = match () {
                () if bot.out => " (already out)".to_owned(),
                () if by_damage => format!(" ({} damage)", bot.dealt),
                () => String::new(),
            };
            format!(
                "{} {}{extra}{remark}",
                shown(&bot.name),
                bot.wins - bot.extra_wins
            )
        };
        (!self.matches.is_empty())
            .then(|| self.bots.iter().map(score).collect::<Vec<_>>().join(", "))
    }
}

impl Report {
    /// The name of stage `index`.
    pub(crate) fn stage_name(&self, index: usize) -> String {
        match self.stages[index].len() {
            _ if self.format == Format::Series => "Series".to_owned(),
            1 => "Final".to_owned(),
            _ => format!("Stage {}", index + 1),
        }
    }

    /// Whether the places follow from the ratings. A bracket's do only until its final is over.
    pub(crate) fn is_by_rating(&self) -> bool {
        self.stages.last().is_none_or(|stage| stage.len() > 1)
    }

    /// `Winner`, or the last stage that the bot called `name` played in.
    pub(crate) fn reached(&self, name: &str) -> String {
        let has = |group: &Group| group.bots.iter().any(|bot| bot.name == name);
        match self.stages.iter().rposition(|stage| stage.iter().any(has)) {
            Some(at) if self.stages[at].len() == 1 && self.stages[at][0].bots[0].name == name => {
                "Winner".to_owned()
            }
            Some(0) if self.format == Format::Series => {
                let Group {
                    bots,
                    extra_matches,
                    ..
                } = &self.stages[0][0];
                let was_tied = !extra_matches.is_empty()
                    && bots.iter().any(|bot| bot.name == name && !bot.out);
                if was_tied { "Tie-break" } else { "Series" }.to_owned()
            }
            Some(at) => self.stage_name(at),
            None => String::new(),
        }
    }
}

impl Sources<'_> {
    pub(super) fn group(self, series: &Series) -> Group {
        let (regular, extra) = series
            .matches
            .split_at(series.matches.len().min(series.length.regular));
        let void = rulings::matches_ruled(&self.field.rulings, rulings::RulingKind::Void);
        let counted = |matches: &[MatchId]| {
            matches
                .iter()
                .copied()
                .filter(|number| !void.contains(number))
                .collect()
        };
        let bots = series.lines.iter().map(|line| Contender {
            name: self.name(line.bot).to_owned(),
            wins: line.wins,
            extra_wins: line.extra_wins,
            dealt: line.dealt,
            out: !extra.is_empty() && !line.was_tied,
        });
        Group {
            bots: bots.collect(),
            decided_by: series.decision,
            summary: self.summary(series, regular.len(), extra.len()),
            matches: counted(&series.matches),
            extra_matches: counted(extra),
        }
    }

    fn summary(self, series: &Series, regular: usize, extra: usize) -> String {
        let (winner, tied) = (&series.lines[0], || {
            series.lines[1..].iter().filter(|line| line.was_tied)
        });
        let rivals = list(tied().map(|line| self.name(line.bot)), "and");
        let (wins, extra) = (
            count(winner.wins - winner.extra_wins, "win"),
            count(extra, "extra match"),
        );
        let is_in_laps = series.length.step > 1;
        match series.decision {
            _ if series.is_inherited => "takes the place of a disqualified bot".to_owned(),
            Decision::Bye => "has a bye".to_owned(),
            Decision::Wins => format!("has the most wins in {}", count(regular, "match")),
            Decision::ExtraMatches if is_in_laps => {
                format!("was tied with {rivals} on {wins}, and then won more often in {extra}")
            }
            Decision::ExtraMatches => {
                format!(
                    "was tied with {rivals} on {wins}, and was the first of them to win an extra match"
                )
            }
            Decision::TieBreakRules => {
                let before = count(series.length.extra, "extra match");
                let how = if is_in_laps {
                    "then won more often"
                } else {
                    "was the first of them to win"
                };
                format!(
                    "was still tied with {rivals} after {before}, and {how} under {} rules",
                    self.terms.ground(true).rules
                )
            }
            Decision::Damage => {
                let next = tied().map(|line| line.dealt).max().unwrap_or(0);
                let most = winner.dealt;
                format!(
                    "was still tied with {rivals} after {extra}, and dealt the most damage: {most} to {next}"
                )
            }
            Decision::OrderOfEntry => {
                format!(
                    "was still tied with {rivals} after {extra}, shared the most damage, and was entered first"
                )
            }
        }
    }
}
