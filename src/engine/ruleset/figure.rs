//! The numbers that can decide places.

use super::Rules;
use super::check::Check;
use super::rows::Ref;
use super::schema::GAUGES;
use super::stat::Stat;
use super::things::Gauge;
use crate::support::text::suggest;

/// Of each, more is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Figure {
    Hp,
    Dealt,
    Taken,
    /// Of rival players.
    Kills,
    Gold,
    Xp,
    /// The rounds at whose end it was on the board.
    Survived,
    Gauge(Ref<Gauge>),
}

const NAMED: [(&str, Figure); 7] = [
    ("hp", Figure::Hp),
    ("dealt", Figure::Dealt),
    ("taken", Figure::Taken),
    ("kills", Figure::Kills),
    ("gold", Figure::Gold),
    ("xp", Figure::Xp),
    ("survived", Figure::Survived),
];

impl Figure {
    /// Those of the classic game.
    pub(crate) const USUAL: [Figure; 3] = [Figure::Hp, Figure::Dealt, Figure::Taken];

    /// Its word in `places`.
    pub(crate) fn id(self, rules: &Rules) -> &str {
        match self {
            Figure::Gauge(gauge) => &rules.gauges[gauge].id,
            _ => NAMED
                .iter()
                .find(|(_, figure)| *figure == self)
                .map_or("", |(word, _)| word),
        }
    }

    /// What people call the figure with this `id`.
    pub(crate) fn label(id: &str) -> String {
        match id {
            "hp" | "xp" => id.to_uppercase(),
            "dealt" | "taken" => format!("damage {id}"),
            "survived" => "rounds survived".to_owned(),
            _ => id.replace('_', " "),
        }
    }

    /// Whether every result has the figure with this `id`, whatever decides the places.
    pub(crate) fn is_usual(id: &str) -> bool {
        NAMED[..Figure::USUAL.len()]
            .iter()
            .any(|(word, _)| *word == id)
    }
}

/// Reads the setting `places`. A gauge called `gold`, say, goes before the figure of that name.
pub(super) fn places(check: &Check<'_>) -> Vec<Figure> {
    let (words, mut places) = (check.words("places"), Vec::new());
    let refuse = |message: String, help: &str| check.refuse("places", (message, help.to_owned()));
    for word in &words {
        let gauge = check
            .find(&GAUGES, word)
            .ok()
            .filter(|_| !Figure::is_usual(word))
            .map(Figure::Gauge);
        match gauge.or(NAMED
            .iter()
            .find(|(name, _)| name == word)
            .map(|&(_, figure)| figure))
        {
            Some(figure) if places.contains(&figure) => {
                refuse(format!("`{word}` is given twice"), "keep the first")
            }
            Some(figure) => places.push(figure),
            None => {
                let gauges = check
                    .sheets
                    .rows(&GAUGES)
                    .iter()
                    .filter_map(|row| row.text("id"));
                let help = suggest(word, NAMED.map(|it| it.0).into_iter().chain(gauges));
                refuse(format!("unknown figure `{word}`"), &help);
            }
        }
    }
    if words.is_empty() {
        refuse(
            "no figure decides the places".to_owned(),
            "list one or more, as in [\"kills\", \"hp\"]",
        );
    }
    places
}

/// Refuses a goal that players start with, or can never reach.
pub(super) fn check_goal(check: &Check<'_>, rules: &Rules) {
    let Some(&first) = rules.places.first().filter(|_| rules.goal > 0) else {
        return;
    };
    let bounded = |max: Ref<Stat>, percent: u32| {
        let Stat { base, varies, .. } = rules.stats[max];
        (
            base as u32 * percent / 100,
            if varies { u32::MAX } else { base as u32 },
        )
    };
    let (start, most) = match first {
        Figure::Hp => bounded(Stat::MAX_HP, 100),
        Figure::Gauge(gauge) => bounded(rules.gauges[gauge].max, rules.gauges[gauge].start_percent),
        Figure::Gold => (rules.start_gold, u32::MAX),
        Figure::Kills if rules.respawn == 0 => (0, 8),
        _ => (0, u32::MAX),
    };
    let id = first.id(rules);
    if start >= rules.goal {
        let help = "the goal is for the first figure in `places`; raise the goal, or let a gauge `start` at 0";
        check.refuse(
            "goal",
            (
                format!("a player starts with {start} `{id}`, and so has won"),
                help.to_owned(),
            ),
        );
    } else if most < rules.goal {
        let help = "lower the goal, or raise a gauge's `max`".to_owned();
        check.refuse("goal", (format!("`{id}` never gets above {most}"), help));
    }
}
