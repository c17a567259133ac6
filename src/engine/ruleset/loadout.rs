//! The class, traits and attribute points that a bot picks, and whether a ruleset allows them.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::Rules;
use super::check::Mistake;
use super::powers::{Status, StatusKind};
use super::rows::{Id, Ref};
use super::stat::{Modifier, When};
use super::things::{Perks, Template};
use crate::support::text::{Error, Result, Source, suggest};

/// A bot's choices, by name, as a replay records them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Loadout {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) class: Option<String>,
    /// Oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) traits: Vec<String>,
    /// What is added to each stat.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) points: BTreeMap<String, u32>,
}

/// A loadout that the rules allow.
#[derive(Clone, Debug)]
pub(crate) struct Build {
    pub(crate) class: Option<Ref<Template>>,
    pub(crate) traits: Vec<Ref<Status>>,
    pub(crate) points: Perks,
}

/// Which choice is wrong.
enum WrongChoice<'a> {
    Class,
    Trait(usize),
    Points(&'a str),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LoadoutFile {
    class: Option<Spanned<String>>,
    traits: Vec<Spanned<String>>,
    points: BTreeMap<Spanned<String>, Spanned<u32>>,
}

impl Loadout {
    /// The choices in a `bot.toml`. Rules that offer no classes, no traits or no points ignore those, so that one bot
    /// can play under all of them.
    pub(crate) fn read(source: &Source, rules: &Rules) -> Result<Loadout> {
        let written: LoadoutFile = source.toml()?;
        let word = |word: &Spanned<String>| word.get_ref().trim().to_lowercase();
        let has_classes = rules.templates.iter().any(|template| template.is_class);
        let has_traits = rules
            .statuses
            .iter()
            .any(|status| status.kind == StatusKind::Trait);
        let bought = written
            .points
            .iter()
            .filter(|(_, points)| rules.points > 0 && *points.get_ref() > 0);
        let loadout = Loadout {
            class: written.class.as_ref().filter(|_| has_classes).map(word),
            traits: written
                .traits
                .iter()
                .filter(|_| has_traits)
                .map(word)
                .collect(),
            points: bought
                .map(|(stat, points)| (word(stat), *points.get_ref()))
                .collect(),
        };
        let place = |choice| -> Option<Range<usize>> {
            match choice {
                WrongChoice::Class => written.class.as_ref().map(Spanned::span),
                WrongChoice::Trait(index) => written.traits.get(index).map(Spanned::span),
                WrongChoice::Points(stat) => {
                    let (key, value) = written.points.iter().find(|(key, _)| word(key) == stat)?;
                    Some(key.span().start..value.span().end)
                }
            }
        };
        match loadout.check(rules) {
            Ok(_) => Ok(loadout),
            Err((choice, (message, help))) => Err(source
                .error(place(choice).unwrap_or(0..0), message)
                .help(help)),
        }
    }

    pub(crate) fn build(&self, rules: &Rules) -> Result<Build> {
        self.check(rules)
            .map_err(|(_, (message, help))| Error::new(message).help(help))
    }

    /// The text that a match's digest hashes. It is empty when nothing was chosen.
    pub(crate) fn encode(&self) -> String {
        let class = self.class.iter().map(|class| format!(" class={class}"));
        let traits = self.traits.iter().map(|id| format!(" trait={id}"));
        class
            .chain(traits)
            .chain(
                self.points
                    .iter()
                    .map(|(stat, points)| format!(" points={stat}:{points}")),
            )
            .collect()
    }

    fn check(&self, rules: &Rules) -> Result<Build, (WrongChoice<'_>, Mistake)> {
        let class = self.class.as_deref().map(|id| {
            rules
                .templates
                .find(|template| template.is_class && &*template.id == id)
                .ok_or_else(|| {
                    let known = rules
                        .templates
                        .iter()
                        .filter(|template| template.is_class)
                        .map(|template| &template.id);
                    (
                        WrongChoice::Class,
                        (format!("there is no class `{id}`"), suggest(id, known)),
                    )
                })
        });
        Ok(Build {
            class: class.transpose()?.or(rules.class),
            traits: self.check_traits(rules)?,
            points: self.check_points(rules)?,
        })
    }

    /// Traits must fit into the gauges as every creature starts with them, before any modifier.
    fn check_traits(&self, rules: &Rules) -> Result<Vec<Ref<Status>>, (WrongChoice<'_>, Mistake)> {
        let (mut traits, mut held) = (Vec::new(), vec![0; rules.gauges.len()]);
        for (index, id) in self.traits.iter().enumerate() {
            let refuse =
                |message: String, help: String| (WrongChoice::Trait(index), (message, help));
            let known = || {
                rules
                    .statuses
                    .refs()
                    .filter(|(_, status)| status.kind == StatusKind::Trait)
            };
            let unknown = || {
                refuse(
                    format!("there is no trait `{id}`"),
                    suggest(id, known().map(|(_, status)| &status.id)),
                )
            };
            let (chosen, status) = known()
                .find(|(_, status)| *status.id == **id)
                .ok_or_else(unknown)?;
            if traits.contains(&chosen) {
                return Err(refuse(
                    format!("the trait `{id}` is chosen twice"),
                    "remove one".to_owned(),
                ));
            }
            for &(which, amount) in &status.holds {
                let (gauge, held) = (&rules.gauges[which], &mut held[which.index()]);
                let budget = rules.stats[gauge.max].base as u32 * gauge.start_percent / 100;
                *held += amount;
                if *held > budget {
                    let message = format!(
                        "with `{id}` the traits hold {held} {}, and there is {budget}",
                        gauge.id
                    );
                    return Err(refuse(message, "remove a trait".to_owned()));
                }
            }
            traits.push(chosen);
        }
        Ok(traits)
    }

    fn check_points(&self, rules: &Rules) -> Result<Perks, (WrongChoice<'_>, Mistake)> {
        let (mut perks, mut spent) = (
            Perks {
                id: Id::new("points"),
                ..Perks::default()
            },
            0,
        );
        for (id, &points) in &self.points {
            let refuse = |message: String, help: String| (WrongChoice::Points(id), (message, help));
            let known = || rules.stats.refs().filter(|(_, stat)| stat.cost > 0);
            let unknown = || {
                refuse(
                    format!("points cannot go into `{id}`"),
                    suggest(id, known().map(|(_, stat)| &stat.id)),
                )
            };
            let (stat, row) = known()
                .find(|(_, stat)| *stat.id == **id)
                .ok_or_else(unknown)?;
            if points > row.max.abs_diff(row.base) {
                let message = format!("`{id}` cannot rise above {}", row.max);
                return Err(refuse(message, "put fewer points into it".to_owned()));
            }
            spent += u64::from(points) * u64::from(row.cost);
            if spent > rules.points.into() {
                let message = format!(
                    "with `{id}` the loadout costs {spent} points, and the budget is {}",
                    rules.points
                );
                return Err(refuse(
                    message,
                    format!("lower a stat; each +1 of `{id}` costs {}", row.cost),
                ));
            }
            perks.modifiers.push(Modifier {
                stat,
                extra: points as i32,
                percent: 0,
                when: When::Always,
            });
        }
        Ok(perks)
    }
}
