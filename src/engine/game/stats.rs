//! A creature's stats, tags and weapon, always worked out from its sources and never kept.

use super::bag::Stack;
use super::creature::Creature;
use crate::engine::ruleset::{
    Block, Damage, Gauge, Id, Limb, Modifier, Perks, Ref, Rules, Slot, SlotBase, Stat, Status,
    Tags, When,
};

impl Creature {
    /// Its sources of modifiers, tags, abilities and triggers, in the order in which triggers fire.
    pub(crate) fn perks<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = &'a Perks> {
        self.perks_with(rules, |_| true)
    }

    /// The same, with only the gear in the slots that `count`.
    fn perks_with<'a>(
        &'a self,
        rules: &'a Rules,
        counts: impl Fn(Ref<Slot>) -> bool,
    ) -> impl Iterator<Item = &'a Perks> {
        let statuses = self
            .statuses
            .iter()
            .map(|held| &rules.statuses[held.status].perks);
        self.innate_perks(rules, counts)
            .chain(statuses)
            .chain(self.points.as_deref())
    }

    /// Those of its template, level, parts, whole limbs, working or lent gear, and the terrain under it.
    pub(super) fn innate_perks<'a>(
        &self,
        rules: &'a Rules,
        counts: impl Fn(Ref<Slot>) -> bool,
    ) -> impl Iterator<Item = &'a Perks> {
        let template = self
            .template
            .map(|template| &rules.templates[template].perks);
        let level = rules
            .levels
            .get(self.level as usize - 1)
            .filter(|_| self.is_player())
            .map(|level| &level.perks);
        let parts = self.parts.iter().map(|&part| &rules.parts[part].perks);
        let limbs = self
            .limbs
            .iter()
            .filter(|member| member.is_whole())
            .map(|member| &rules.limbs[member.limb].perks);
        let gear = self
            .working_gear(rules)
            .filter(move |(slot, _)| slot.is_none_or(&counts));
        let gear = gear.map(|(_, worn)| &rules.items[worn.item].perks);
        let terrain = self.terrain.map(|terrain| &rules.terrain[terrain].perks);
        template
            .into_iter()
            .chain(level)
            .chain(parts)
            .chain(limbs)
            .chain(gear)
            .chain(terrain)
    }

    /// What is lent to it, which has no slot, and then what it wears, but for upgrades whose host is missing.
    pub(super) fn working_gear(
        &self,
        rules: &Rules,
    ) -> impl Iterator<Item = (Option<Ref<Slot>>, Stack)> {
        let lent = self
            .statuses
            .iter()
            .filter_map(|held| rules.statuses[held.status].lends);
        let worn = rules
            .slots
            .refs()
            .zip(&self.gear)
            .filter_map(|((slot, row), worn)| {
                let hosted = |_: &Stack| match row.host {
                    None => true,
                    Some(SlotBase::Slot(host)) => self.worn(host).is_some(),
                    Some(SlotBase::Limb(host)) => self
                        .limbs
                        .iter()
                        .any(|member| member.limb == host && member.is_whole()),
                };
                Some((Some(slot), worn.filter(hosted)?))
            });
        lent.map(|item| (None, Stack::of(item, 1))).chain(worn)
    }

    pub(crate) fn tags(&self, rules: &Rules) -> Tags {
        if rules.tags.is_empty() {
            return Tags::NONE;
        }
        self.perks(rules)
            .fold(Tags::NONE, |tags, perks| tags.with(perks.tags))
    }

    #[inline]
    pub(crate) fn stat(&self, rules: &Rules, stat: Ref<Stat>) -> i32 {
        self.stat_against(rules, stat, Tags::NONE)
    }

    /// Its stat when it faces a creature with the tags `foe`. Armor that guards one limb is left out.
    #[inline]
    pub(crate) fn stat_against(&self, rules: &Rules, stat: Ref<Stat>, foe: Tags) -> i32 {
        if rules.stats[stat].varies {
            self.compute(rules, stat, foe, None)
        } else {
            rules.stats[stat].base
        }
    }

    /// With the armor that guards `limb`.
    pub(super) fn compute(
        &self,
        rules: &Rules,
        stat: Ref<Stat>,
        foe: Tags,
        limb: Option<Ref<Limb>>,
    ) -> i32 {
        let mut extras = if stat == Stat::MAX_HP {
            self.hp_from_limbs(rules)
        } else {
            0
        };
        let mut percents = 0;
        self.each_term(rules, stat, foe, limb, |_, extra, percent| {
            (extras, percents) = (extras + extra, percents + percent)
        });
        rules.stats[stat].value(extras, percents)
    }

    /// Hands `term` the id, the extra and the percent of each thing that bears on `stat` at `limb`.
    pub(super) fn each_term(
        &self,
        rules: &Rules,
        stat: Ref<Stat>,
        foe: Tags,
        limb: Option<Ref<Limb>>,
        mut term: impl FnMut(&Id, i64, i64),
    ) {
        for &(feeder, each) in &rules.stats[stat].fed_by {
            term(
                &rules.stats[feeder].id,
                i64::from(self.stat_against(rules, feeder, foe)) * i64::from(each),
                0,
            );
        }
        for &(gauge, when_empty) in &rules.stats[stat].tired_by {
            term(
                &rules.gauges[gauge].id,
                i64::from(when_empty) * i64::from(self.tiredness(gauge, rules)) / 100,
                0,
            );
        }
        let counts =
            |slot| !rules.stats[stat].is_protection || self.is_guarded_by(slot, limb, rules);
        self.perks_with(rules, counts).for_each(|perks| {
            for modifier in perks
                .modifiers
                .iter()
                .filter(|modifier| modifier.stat == stat && self.heeds(modifier, rules, foe))
            {
                term(&perks.id, modifier.extra.into(), modifier.percent.into());
            }
        });
    }

    fn heeds(&self, modifier: &Modifier, rules: &Rules, foe: Tags) -> bool {
        match modifier.when {
            When::Always => true,
            When::Against(tag) => foe.meets(tag),
            When::Bearing(tag) => self.tags(rules).meets(tag),
        }
    }

    /// The share of `gauge` that is spent, in percent.
    pub(crate) fn tiredness(&self, gauge: Ref<Gauge>, rules: &Rules) -> u32 {
        let max = self.stat(rules, rules.gauges[gauge].max) as u32;
        max.saturating_sub(self.gauges[gauge.index()]) * 100 / max.max(1)
    }

    pub(crate) fn max_hp(&self, rules: &Rules) -> u32 {
        self.stat(rules, Stat::MAX_HP) as u32
    }

    /// The EP that a turn brings it, as things stand.
    pub(crate) fn fresh_ep(&self, rules: &Rules) -> u32 {
        let rested = if self.hp >= self.max_hp(rules) {
            self.stat(rules, Stat::RESTED_EP)
        } else {
            0
        };
        ((self.stat(rules, Stat::EP) + rested) as u32 * self.ep_percent / 100).max(1)
    }

    /// The EP that its next turn would start with, if it spent no more before then.
    pub(crate) fn turn_ep(&self, rules: &Rules) -> u32 {
        let usual = match self.stat(rules, Stat::EP_CAP) as u32 {
            0 => self.fresh_ep(rules),
            cap => cap.min(self.ep + self.fresh_ep(rules)),
        };
        usual.saturating_add_signed(self.ep_owed)
    }

    /// The status that keeps it from using `what`.
    pub(crate) fn blocker(&self, what: Block, rules: &Rules) -> Option<Ref<Status>> {
        self.statuses
            .iter()
            .map(|held| held.status)
            .find(|&status| rules.statuses[status].blocks.contains(&what))
    }

    /// The item that it strikes with: the first that has damage, and ammunition that it can use if it needs any.
    pub(crate) fn wielded(&self, rules: &Rules) -> Option<(Option<Ref<Slot>>, Stack)> {
        self.working_gear(rules).find(|(_, worn)| {
            let item = &rules.items[worn.item];
            let loaded = || worn.spent < item.ammo && self.blocker(Block::Ammo, rules).is_none();
            item.damage.is_some() && (item.ammo == 0 || loaded())
        })
    }

    /// The damage of what it wields, else of its own claws, else of bare hands.
    pub(crate) fn weapon(&self, rules: &Rules) -> Damage {
        let wielded = self
            .wielded(rules)
            .and_then(|(_, worn)| rules.items[worn.item].damage);
        wielded
            .or_else(|| rules.templates[self.template?].damage)
            .unwrap_or(rules.unarmed)
    }

    /// Follows a change of its sources: lowers HP and gauges to maximums that fell. A higher one refills nothing.
    pub(super) fn clamp(&mut self, rules: &Rules) {
        self.hp = self.hp.min(self.max_hp(rules));
        self.remove_added();
        for (index, gauge) in rules.gauges.iter().enumerate() {
            self.gauges[index] = self.gauges[index].min(self.stat(rules, gauge.max) as u32);
        }
        self.add_from_gear(rules);
        self.resize_limbs(rules);
    }
}
