//! Stats, and the gauges and damage types that bring their own.

use crate::engine::ruleset::check::{Cells, Check, Mistake, amount, same_stat};
use crate::engine::ruleset::stat::{BUILT_IN, FIRST_STATS};
use crate::engine::ruleset::{DamageType, Gauge, Id, MOST, Ref, Rows, Stat, Threshold, schema};

const MAX_STATS: usize = 1000;

/// The built-in stats, the ruleset's own, and those that damage types, gauges and terrain bring.
pub(super) fn declare<'a>(check: &'a Check<'a>) -> (Rows<Stat>, Rows<DamageType>) {
    let mut stats: Vec<Stat> = Vec::new();
    let mut add = |id: &str, base: i32, (min, max): (i32, i32), cost: u32| {
        if stats.iter().any(|stat| same_stat(&stat.id, id)) {
            return Err((
                format!("there is a stat `{id}` already"),
                "choose another id".to_owned(),
            ));
        }
        if stats.len() == MAX_STATS + BUILT_IN.len() - FIRST_STATS {
            return Err((
                format!("`{id}` is over the limit of {MAX_STATS} stats"),
                "use fewer".to_owned(),
            ));
        }
        let base = base.clamp(min, max);
        stats.push(Stat {
            id: Id::new(id),
            base,
            min,
            max,
            cost,
            varies: cost > 0,
            ..Stat::default()
        });
        Ok(Ref::new(stats.len() - 1))
    };
    for (index, stat) in BUILT_IN.iter().enumerate() {
        let gives_way = index >= FIRST_STATS
            && check
                .rows(&schema::STATS)
                .any(|row| same_stat(&row.id(), stat.id));
        let id = if gives_way {
            format!("built_in_{}", stat.id)
        } else {
            stat.id.to_owned()
        };
        add(&id, check.number(stat.setting()), (stat.min, stat.max), 0)
            .expect("built-in stats differ");
    }
    let mut damage_types = Vec::new();
    for id in check.words("damage_types") {
        let invalid = || {
            Err((
                format!("`{id}` is not an id"),
                "use a-z, 0-9 and _".to_owned(),
            ))
        };
        match if Id::is_valid(&id) {
            add(&format!("resist_{id}"), 0, (-1000, 100), 0)
        } else {
            invalid()
        } {
            Ok(resist) => damage_types.push(DamageType {
                id: Id::new(&id),
                resist,
            }),
            Err(mistake) => check.refuse("damage_types", mistake),
        }
    }
    let mut add = |row: &Cells<'_>, prefix: &str, base: i32, range, cost| {
        if let Err(mistake) = add(&format!("{prefix}{}", row.id()), base, range, cost) {
            row.refuse("id", mistake);
        }
    };
    for row in check.rows(&schema::STATS) {
        add(
            &row,
            "",
            row.number("base"),
            row.range(),
            row.amount("cost"),
        );
    }
    for row in check.rows(&schema::GAUGES) {
        add(&row, "max_", row.number("max"), (0, MOST), 0);
        add(&row, "regen_", row.number("regen"), (-MOST, MOST), 0);
    }
    for row in check.rows(&schema::TERRAIN) {
        add(&row, "resist_", 0, (0, 100), 0);
    }
    for protection in damage_types
        .iter()
        .map(|kind| kind.resist)
        .chain([Stat::DEFENSE])
    {
        stats[protection.index()].is_protection = true;
    }
    (Rows(stats), Rows(damage_types))
}

pub(super) fn gauge(row: Cells<'_>) -> Gauge {
    let stat = |prefix| {
        row.check
            .stat(&format!("{prefix}{}", row.id()))
            .unwrap_or(Stat::LUCK)
    };
    let marks = |column, over| {
        row.each(column, |entry| {
            let (mark, status) = entry.split_once([' ', ':']).unwrap_or((entry, ""));
            let mark = amount(mark, 0..=MOST as u32)?;
            Ok(Threshold {
                over,
                mark,
                status: row.check.find(&schema::STATUSES, status)?,
            })
        })
    };
    Gauge {
        id: row.id(),
        max: stat("max_"),
        regen: stat("regen_"),
        start_percent: row.amount("start"),
        on_hurt: row.number("on_hurt"),
        thresholds: [marks("under", false), marks("over", true)].concat(),
    }
}

/// `evasion:3`.
fn stat_amount(check: &Check<'_>, entry: &str) -> Result<(Ref<Stat>, i32), Mistake> {
    let (name, some) = entry.split_once(':').unwrap_or((entry, ""));
    let malformed = || {
        (
            format!("`{entry}` has no amount"),
            "write -1000 to 1000, as in `evasion:3`".to_owned(),
        )
    };
    Ok((
        check.stat(name)?,
        some.parse()
            .ok()
            .filter(|some| (-1000..=1000).contains(some))
            .ok_or_else(malformed)?,
    ))
}

/// Reads the column `gives`.
pub(super) fn feed<'a>(check: &'a Check<'a>, stats: &mut Rows<Stat>) {
    let feeding = || {
        check
            .rows(&schema::STATS)
            .filter(|row| row.text("gives").is_some())
    };
    let feeders: Vec<Ref<Stat>> = feeding()
        .filter_map(|row| check.stat(&row.id()).ok())
        .collect();
    for row in feeding() {
        let Ok(feeder) = check.stat(&row.id()) else {
            continue;
        };
        row.each("gives", |entry| {
            let (fed, each) = stat_amount(check, entry)?;
            if feeders.contains(&fed) {
                let message = format!(
                    "`{}` gives stats itself, which could make a cycle",
                    stats[fed].id
                );
                return Err((message, "name the stats that it gives instead".to_owned()));
            }
            stats[fed].fed_by.push((feeder, each));
            stats[fed].varies = true;
            Ok(())
        });
    }
}

/// Reads the column `tires`.
pub(super) fn tire<'a>(check: &'a Check<'a>, stats: &mut Rows<Stat>, gauges: &Rows<Gauge>) {
    for (gauge, row) in gauges.all().zip(check.rows(&schema::GAUGES)) {
        row.each("tires", |entry| {
            let (tired, when_empty) = stat_amount(check, entry)?;
            let bears_on = |max: Ref<Stat>| {
                max == tired || stats[max].fed_by.iter().any(|&(feeder, _)| feeder == tired)
            };
            if gauges
                .iter()
                .map(|gauge| gauge.max)
                .chain([Stat::MAX_HP])
                .any(bears_on)
            {
                let message = format!(
                    "`{}` decides a maximum, which could make a cycle",
                    stats[tired].id
                );
                return Err((
                    message,
                    "name another stat, or use `under` and a status".to_owned(),
                ));
            }
            stats[tired].tired_by.push((gauge, when_empty));
            stats[tired].varies = true;
            Ok(())
        });
    }
}
