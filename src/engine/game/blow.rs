//! The sums of one blow, and the account of where its damage came from.

use serde::Serialize;

use super::creature::Creature;
use crate::engine::ruleset::{Damage, Limb, Ref, Rules, Stat, Tags};

/// The terms on which one creature strikes another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blow {
    /// To hit in melee, in percent.
    pub(crate) chance: i32,
    pub(crate) weapon: Damage,
    bonus: i32,
    defense: i32,
    /// The limb that it lands on, and that limb's own armor.
    limb: Option<Ref<Limb>>,
    armor: i32,
    /// In percent: an ability's power, `damage_out`, `damage_in`, and what the target does not resist.
    scales: [i32; 4],
}

/// What one source added to a blow's damage, or took off it. A blow's shares add up to the HP that it cost.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Share(
    pub(crate) String,
    pub(crate) i64,
    #[serde(skip)] pub(crate) Party,
);

/// Whose a share of a blow is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Party {
    Attacker,
    Target,
    /// The least damage, and what is beyond the target's last HP.
    Rules,
}

/// `amount` times `percent`, rounded down, and at least 0.
pub(super) fn scale(amount: i64, percent: i32) -> i64 {
    (amount * i64::from(percent) / 100).clamp(0, u32::MAX.into())
}

impl Blow {
    /// The same blow as it lands on `limb`, at `power` percent of its damage.
    pub(super) fn landing(
        mut self,
        limb: Option<Ref<Limb>>,
        power: u32,
        attacker: &Creature,
        target: &Creature,
        rules: &Rules,
    ) -> Blow {
        if target.wears_limb_armor(rules) {
            let there = |stat| target.compute(rules, stat, attacker.tags(rules), limb);
            self.defense = there(Stat::DEFENSE);
            self.scales[3] = 100
                - self
                    .weapon
                    .kind
                    .map_or(0, |kind| there(rules.damage_types[kind].resist));
        }
        self.limb = limb;
        self.armor = limb.map_or(0, |limb| rules.limbs[limb].armor);
        self.scales[0] = power as i32;
        self
    }

    /// The damage of a hit for which the weapon rolled `roll`: at least 1.
    pub(crate) fn damage(&self, roll: u32) -> u32 {
        self.scales
            .into_iter()
            .filter(|&percent| percent != 100)
            .fold(self.raw(roll), scale)
            .max(1) as u32
    }

    fn raw(&self, roll: u32) -> i64 {
        i64::from(roll) + i64::from(self.bonus) - i64::from(self.defense) - i64::from(self.armor)
    }

    /// The shares that add up to [`Blow::damage`], the weapon's roll first.
    pub(super) fn shares(
        &self,
        roll: u32,
        attacker: &Creature,
        target: &Creature,
        rules: &Rules,
    ) -> Vec<Share> {
        let weapon = attacker
            .wielded(rules)
            .map_or("unarmed", |(_, worn)| &rules.items[worn.item].id);
        let mut shares = vec![Share(weapon.to_owned(), roll.into(), Party::Attacker)];
        let mut add = |source: &str, amount: i64, party: Party| {
            shares.extend((amount != 0).then(|| Share(source.to_owned(), amount, party)));
        };
        let sides = [
            (
                Party::Attacker,
                attacker,
                target,
                Stat::DAMAGE,
                self.bonus,
                1,
            ),
            (
                Party::Target,
                target,
                attacker,
                Stat::DEFENSE,
                self.defense,
                -1,
            ),
        ];
        for (party, bearer, foe, stat, value, sign) in sides {
            let mut rest = i64::from(value);
            bearer.each_term(
                rules,
                stat,
                foe.tags(rules),
                self.limb,
                |source, extra, _| {
                    add(source, sign * extra, party);
                    rest -= extra;
                },
            );
            add(&rules.stats[stat].id, sign * rest, party);
        }
        add("limb_armor", (-self.armor).into(), Party::Target);
        let resist = self.weapon.kind.map_or("resist", |kind| {
            &rules.stats[rules.damage_types[kind].resist].id
        });
        let sources = [
            ("ability", Party::Attacker),
            ("damage_out", Party::Attacker),
            ("damage_in", Party::Target),
            (resist, Party::Target),
        ];
        let mut amount = self.raw(roll);
        for ((source, party), percent) in sources.into_iter().zip(self.scales) {
            if amount > 0 {
                add(source, scale(amount, percent) - amount, party);
                amount = scale(amount, percent);
            }
        }
        add("minimum", amount.max(1) - amount, Party::Rules);
        shares
    }
}

impl Creature {
    /// Until it has a [landing](Blow::landing), it meets the mean of the armor on the target's limbs.
    pub(crate) fn blow(&self, target: &Creature, rules: &Rules) -> Blow {
        let (own_tags, its_tags) = (self.tags(rules), target.tags(rules));
        let own = |stat| self.stat_against(rules, stat, its_tags);
        let its = |stat| target.stat_against(rules, stat, own_tags);
        let weapon = self.weapon(rules);
        Blow {
            chance: (own(Stat::ACCURACY) + own(Stat::MELEE_ATTACK)
                - its(Stat::EVASION)
                - its(Stat::MELEE_DEFENSE))
            .clamp(0, 100),
            weapon,
            bonus: own(Stat::DAMAGE),
            defense: target.mean_protection(rules, Stat::DEFENSE, own_tags),
            limb: None,
            armor: 0,
            scales: [
                100,
                own(Stat::DAMAGE_OUT),
                its(Stat::DAMAGE_IN),
                target.unresisted(weapon, rules, own_tags),
            ],
        }
    }

    /// The chance that its ability lands on a `target` this many cells `apart`, in percent.
    pub(crate) fn aim(&self, target: &Creature, apart: u32, rules: &Rules) -> i32 {
        if apart <= rules.melee_range {
            return self.blow(target, rules).chance;
        }
        let own = |stat| self.stat_against(rules, stat, target.tags(rules));
        let its = |stat| target.stat_against(rules, stat, self.tags(rules));
        (own(Stat::ACCURACY) + own(Stat::RANGED_ATTACK)
            - its(Stat::EVASION)
            - its(Stat::RANGED_DEFENSE))
        .clamp(0, 100)
    }

    /// What it suffers of a `harm` effect that rolled `roll`, from the ability of a `caster` or from anything else.
    pub(crate) fn suffers(
        &self,
        harm: Damage,
        roll: u32,
        caster: Option<&Creature>,
        rules: &Rules,
    ) -> u32 {
        let foe = caster.map_or(Tags::NONE, |caster| caster.tags(rules));
        let out = caster.map_or(100, |caster| {
            caster.stat_against(rules, Stat::DAMAGE_OUT, self.tags(rules))
        });
        let scales = [
            out,
            self.stat_against(rules, Stat::DAMAGE_IN, foe),
            self.unresisted(harm, rules, foe),
        ];
        scales.into_iter().fold(roll.into(), scale) as u32
    }

    /// The percent of `damage` that gets past its resist.
    fn unresisted(&self, damage: Damage, rules: &Rules, foe: Tags) -> i32 {
        100 - damage.kind.map_or(0, |kind| {
            self.mean_protection(rules, rules.damage_types[kind].resist, foe)
        })
    }
}
