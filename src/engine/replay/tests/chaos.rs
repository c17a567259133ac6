//! Random rulesets, played by built-in bots and by bots that say anything.

use proptest::strategy::Strategy;

use crate::Error;
use crate::Match;
use crate::Player;
use crate::Seat;
use crate::View;
use crate::engine::game::Event;
use crate::engine::map::Map;
use crate::engine::protocol::Answer;
use crate::engine::referee::Record;
use crate::engine::replay::{Replay, Writer};
use crate::engine::ruleset::tests::{expand, random_ruleset};
use crate::support::rng::{Dice, Stream, seeded};

const ARENA: &str = "#########\n#1 %m+ 2#\n# c^ $ !#\n#3 n  %4#\n#########";

struct Babbler;

impl Player for Babbler {
    fn answer(&mut self, view: &View<'_>) -> Result<Answer, Error> {
        let mut dice = Stream::new(view.seed().into(), "babble");
        let forms = [
            "{move/move/push} {n/e/s/w} N",
            "attack {n/e/s/w}",
            "cast A",
            "cast A {e/s/1/10}",
            "{use/equip/drop/buy/sell} I",
            "unequip hand",
        ];
        assert!(view.state_file().contains("creature,") && view.rules_file().contains("ability,"));
        Ok(Answer::new(expand(
            forms[dice.below(forms.len() as u64) as usize],
            &mut dice,
        )))
    }
}

#[test]
fn random_rulesets_never_panic_overflow_or_chain_without_end_and_every_match_verifies() {
    let cases = std::env::var("SCRIPTBOT_CHAOS").map_or(60, |cases| cases.parse().unwrap());
    let casts = std::cell::Cell::new(0);
    seeded(cases, proptest::num::u64::ANY.no_shrink(), |seed| {
        let ruleset = random_ruleset(seed, "sight = Z");
        let seats = [Seat::new("a", Babbler), Seat::new("b", Babbler)]
            .into_iter()
            .chain(["warrior", "scholar"].map(|name| Seat::builtin(name, &ruleset).unwrap()));
        let game = seats.fold(
            Match::new(
                &Map::parse("chaos", ARENA, &ruleset).unwrap(),
                &ruleset,
                seed,
            ),
            Match::seat,
        );
        let mut bytes = Vec::new();
        let mut writer = Writer::new("chaos", &mut bytes, false);
        let played = game.play_with(&mut |record: Record<'_>, game: &crate::Game| {
            let living = || {
                game.creatures()
                    .iter()
                    .filter(|creature| creature.is_alive())
            };
            assert!(living().all(|creature| {
                creature.hp <= creature.max_hp(game.rules())
                    && game
                        .creatures()
                        .iter()
                        .filter(|other| other.is_alive() && other.at == creature.at)
                        .count()
                        == 1
            }));
            assert!(
                living().filter(|creature| creature.side == 1).count() <= 1 + game.rules().summons
            );
            assert!(matches!(record, Record::Header(_)) || game.events().len() < 5000);
            for event in game.events() {
                casts.set(casts.get() + u32::from(matches!(event, Event::Cast { .. })));
                if let Event::Hit {
                    damage, sources, ..
                } = event
                {
                    assert_eq!(
                        sources.iter().map(|share| share.1).sum::<i64>(),
                        i64::from(*damage)
                    );
                }
            }
            crate::engine::referee::Listener::hear(&mut writer, record, game)
        });
        drop(writer);
        assert_eq!(
            Replay::read("chaos", &bytes[..])
                .unwrap()
                .verify()
                .unwrap()
                .digest,
            played.unwrap().digest
        );
    });
    assert!(
        casts.get() > 5 * cases,
        "only {} casts: the matches try too little",
        casts.get()
    );
}
