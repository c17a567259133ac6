//! The `scriptbot match` command that plays one of an experiment's matches again.

use std::path::Path;

use crate::cli::out::typed;
use crate::contest::terms::Contest;
use crate::engine::game::{MatchSpec, PlayerSpec};
use crate::engine::spec::{BotSpec, Limits};
use crate::lab::compare::ComparisonReport;
use crate::runner::LoadedBot;
use crate::sandbox::Mode;
use crate::support::text::join;

pub(in crate::cli) struct MatchCommands {
    /// The maps as they were named.
    maps: Vec<String>,
    /// The flags that all the matches share, each after a space.
    flags: String,
}

impl MatchCommands {
    /// For matches under `contest`, which was read from `file` and flags.
    pub(in crate::cli) fn new(contest: &Contest, file: Option<&Path>) -> MatchCommands {
        let (running, usual) = (&contest.running, Limits::default());
        let Limits { time, memory } = running.limits;
        let has_file = file.is_some();
        let mebibytes = memory as f64 / f64::from(1 << 20);
        let flags = [
            ("contest", file.map(|file| file.display().to_string())),
            ("rules", contest.rules.clone()),
            ("rounds", contest.rounds.map(|rounds| rounds.to_string())),
            (
                "time-limit",
                (has_file || time != usual.time)
                    .then(|| format!("{}ms", time.as_micros() as f64 / 1000.0)),
            ),
            (
                "memory",
                (has_file || memory != usual.memory).then(|| format!("{mebibytes}M")),
            ),
            (
                "sandbox",
                (running.sandbox != Mode::Auto).then(|| running.sandbox.to_string()),
            ),
        ];
        let flags = flags
            .into_iter()
            .filter_map(|(flag, value)| Some(format!(" --{flag} {}", typed(&value?))));
        let flags = flags
            .chain(running.cold.then(|| " --cold".to_owned()))
            .collect();
        MatchCommands {
            maps: contest.maps.clone(),
            flags,
        }
    }

    pub(in crate::cli) fn of(&self, spec: &MatchSpec) -> String {
        let bot = |player: &PlayerSpec| match player.bot.as_deref().unwrap_or_default() {
            // Here it is a path, and in `match` it would be a person.
            path if BotSpec::from(path) == BotSpec::Human => format!("./{path}"),
            bot => typed(bot),
        };
        let bots = join(spec.players.iter().map(bot), " ");
        let mut maps = self
            .maps
            .iter()
            .cloned()
            .chain([spec.ruleset.default_map()]);
        let named = maps.find(|map| {
            Path::new(map)
                .file_stem()
                .is_some_and(|stem| stem == spec.map.name())
        });
        let map = typed(named.as_deref().unwrap_or(spec.map.name()));
        let order = join(spec.turn_order(), ",");
        let dealt_class = |player: &PlayerSpec| {
            let own = LoadedBot::of_player(player)
                .and_then(|bot| bot.player_spec(&spec.ruleset))
                .ok()?
                .setup
                .loadout
                .class;
            let class = player
                .setup
                .loadout
                .class
                .as_ref()
                .filter(|&class| Some(class) != own.as_ref())?;
            Some(format!(" --class {}={}", player.id, typed(class)))
        };
        let classes: String = spec
            .players
            .iter()
            .filter(|player| player.is_builtin())
            .filter_map(dealt_class)
            .collect();
        format!(
            "scriptbot match {bots} --map {map} --seed {} --order {order}{classes}{}",
            spec.seed, self.flags
        )
    }

    /// Gives each changed match of `report` its two commands.
    pub(in crate::cli) fn fill(&self, report: &mut ComparisonReport) {
        for change in &mut report.changed {
            [change.new_command, change.old_command] =
                change.specs.each_ref().map(|spec| self.of(spec));
        }
    }
}
