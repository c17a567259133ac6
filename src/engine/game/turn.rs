//! Calls, turns and rounds, and the faults that cost them.

use super::creature::{Creature, Last};
use super::effects::Cause;
use super::event::{Event, Forfeit};
use super::{Game, Who};
use crate::engine::protocol::Fault;
use crate::engine::ruleset::{Block, Stat, Trigger};
use crate::support::rng::Dice;

const TIMEOUTS_TO_FORFEIT: u32 = 3;
const SILENT_TURNS_TO_FORFEIT: u32 = 5;
/// Two traps can throw a creature to and fro, so such chains have an end.
const LONGEST_CHAIN: u32 = 100;

impl Game {
    /// Spends a call of the creature to act on a fault. A timeout ends its turn.
    pub(crate) fn fault(&mut self, fault: Fault) {
        self.call(|game, who| {
            let creature = &mut game.creatures[who];
            creature.last = Last::Fault(fault);
            creature.conduct.faults += 1;
            creature.conduct.timeouts += u32::from(fault == Fault::Timeout);
            if creature.conduct.timeouts == TIMEOUTS_TO_FORFEIT {
                game.forfeit(who, Forfeit::Timeouts);
            }
            fault != Fault::Timeout
        });
    }

    /// Puts the creature to act out of the match, because this call used up its time for the whole of it.
    pub(crate) fn overtime(&mut self, fault: Option<Fault>) {
        self.call(|game, who| {
            game.creatures[who].conduct.faults += u32::from(fault.is_some());
            game.forfeit(who, Forfeit::Overtime);
            false
        });
    }

    /// One call: `act` plays it, and tells whether the creature wants another.
    pub(super) fn call(&mut self, act: impl FnOnce(&mut Game, Who) -> bool) {
        if self.over {
            return;
        }
        let who = self.acting();
        self.events.clear();
        self.calls_left -= 1;
        self.chain_left = LONGEST_CHAIN;
        self.creatures[who].secrets.calls += 1;
        let wants_more = act(self, who);
        let creature = &self.creatures[who];
        if self.is_decided() {
            self.finish();
        } else if !(wants_more && creature.is_alive() && creature.ep > 0 && self.calls_left > 0) {
            self.count_silence(who);
            self.end_turn(who);
            self.move_on();
            self.find_actor();
        }
        self.look_around();
    }

    /// Plays on from the start of the present turn until a creature has to be called, or the match is over.
    pub(super) fn find_actor(&mut self) {
        while !self.over {
            let who = self.acting();
            self.chain_left = LONGEST_CHAIN;
            if !self.creatures[who].is_alive() {
                self.respawn(who);
            }
            if self.creatures[who].is_alive() {
                if self.begin_turn(who) && !self.is_decided() {
                    return;
                }
                self.end_turn(who);
            }
            self.move_on();
        }
    }

    fn move_on(&mut self) {
        let round_is_over = self.position + 1 == self.order.len();
        if self.is_decided() || (round_is_over && self.round == self.rounds) {
            self.finish();
        } else if round_is_over {
            self.count_survivors();
            self.over = self.is_decided();
            if !self.over {
                self.begin_round();
            }
        } else {
            self.position += 1;
        }
    }

    fn begin_round(&mut self) {
        (self.round, self.position) = (self.round + 1, 0);
        self.close_arena();
        if self.is_decided() {
            self.finish();
        }
    }

    /// Ends the match, and with it the round.
    fn finish(&mut self) {
        self.count_survivors();
        self.over = true;
    }

    fn count_survivors(&mut self) {
        self.creatures[..self.players]
            .iter_mut()
            .for_each(|player| player.survived += u32::from(player.is_alive()));
    }

    /// Tells whether the creature gets to act.
    fn begin_turn(&mut self, who: Who) -> bool {
        let awake = self.is_awake(who);
        let (rules, creature) = (self.ruleset.rules(), &mut self.creatures[who]);
        let stun = creature.blocker(Block::Turn, rules);
        self.calls_left = rules.calls;
        creature.clock.begun += 1;
        if stun.is_none() {
            (creature.ep, creature.ep_owed) = (creature.turn_ep(rules), 0);
        }
        if awake {
            self.tell(|game| Event::Turn {
                id: game.id(who),
                round: game.round,
                ep: game.creatures[who].ep,
            });
        }
        self.heal(who, self.stat(who, Stat::REGEN) as u32);
        self.creatures[who]
            .statuses
            .iter_mut()
            .for_each(|held| held.counting = true);
        if awake {
            self.regain_gauges(who);
        }
        self.fire(Trigger::Turn, who, who);
        if !awake || !self.creatures[who].is_alive() {
            return false;
        }
        self.mend_traumas(who);
        self.run_diseases(who);
        self.weather_terrain(who);
        if let Some(stun) = stun {
            self.tell(|game| Event::Stunned {
                id: game.id(who),
                status: game.rules().statuses[stun].id.clone(),
            });
        }
        let acts = stun.is_none() && self.creatures[who].is_alive() && self.creatures[who].ep > 0;
        if acts {
            self.roll_mood(who);
        }
        acts
    }

    fn end_turn(&mut self, who: Who) {
        if self.stat(who, Stat::EP_CAP) == 0 {
            self.creatures[who].ep = 0;
        }
        self.age_statuses(who);
        self.creatures[who].clock.end_turn();
    }

    /// A monster sleeps through its turn unless a foe is in sight: it only heals, and its statuses run their course.
    fn is_awake(&self, who: Who) -> bool {
        let creature = &self.creatures[who];
        let in_sight =
            |at| self.ground.grid.distance(creature.at, at) <= creature.sight(self.rules());
        let wakes =
            |other: &Creature| other.is_foe_of(creature) && other.is_alive() && in_sight(other.at);
        creature.is_player() || self.creatures.iter().any(wakes)
    }

    fn roll_mood(&mut self, who: Who) {
        let (rules, creature) = (self.ruleset.rules(), &mut self.creatures[who]);
        let Some(behaviour) = creature
            .template
            .and_then(|template| rules.templates[template].behaviour)
        else {
            return;
        };
        let behaviour = &rules.behaviours[behaviour];
        if let Some(row) = creature.secrets.dice.moods.weighted(&behaviour.weights) {
            let (id, action) = (creature.id, behaviour.moods[row]);
            creature.mood = action;
            self.tell(|_| Event::Mood { id, action });
        }
    }

    fn count_silence(&mut self, who: Who) {
        let conduct = &mut self.creatures[who].conduct;
        conduct.silent_turns = if std::mem::take(&mut conduct.spoke) {
            0
        } else {
            conduct.silent_turns + 1
        };
        if conduct.silent_turns == SILENT_TURNS_TO_FORFEIT && !conduct.forfeit {
            self.forfeit(who, Forfeit::Silence);
        }
    }

    fn forfeit(&mut self, who: Who, reason: Forfeit) {
        self.creatures[who].conduct.forfeit = true;
        self.creatures[who].hp = 0;
        self.tell(|game| Event::Forfeit {
            id: game.id(who),
            reason,
        });
        self.leave_board(who, &Cause::NOBODY);
    }
}
