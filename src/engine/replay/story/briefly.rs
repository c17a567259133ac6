//! Tells a run of events about items in a few sentences.

use super::{Sentence, Story};
use crate::engine::game::{Event, Game};
use crate::engine::ruleset::Id;
use crate::support::text::list;

const FINDS: &str = "finds";
const PICKS_UP: &str = "picks up";
const EQUIPS: &str = "equips";
const DROPS: &str = "drops";

/// An event in which a creature finds, picks up, equips or drops an item.
struct ItemEvent<'a> {
    creature: u32,
    verb: &'static str,
    item: &'a Id,
    count: u32,
}

impl ItemEvent<'_> {
    fn of(event: &Event) -> Option<ItemEvent<'_>> {
        let new = |&creature, verb, item, &count| ItemEvent {
            creature,
            verb,
            item,
            count,
        };
        match event {
            Event::Find { id, item, count } => Some(new(id, FINDS, item, count)),
            Event::Pickup { id, item, count } => Some(new(id, PICKS_UP, item, count)),
            Event::Equip { id, item, .. } => Some(new(id, EQUIPS, item, &1)),
            Event::Drop {
                id, item, count, ..
            } => Some(new(id, DROPS, item, count)),
            _ => None,
        }
    }
}

/// The creature that handles an item in `event`, if it is about that.
fn handler(event: &Event) -> Option<u32> {
    ItemEvent::of(event).map(|item_event| item_event.creature)
}

fn has_verb(event: &Event, verb: &str) -> bool {
    ItemEvent::of(event).is_some_and(|item_event| item_event.verb == verb)
}

impl Story {
    /// Each of `events` with its sentence from [`Story::tell`]. Where one creature finds, takes, equips or drops several
    /// things in a row, the first event of each kind tells them all, and the others are left out.
    pub(crate) fn tell_briefly<'a>(
        &self,
        events: &'a [Event],
        game: &Game,
    ) -> Vec<(&'a Event, Option<Sentence>)> {
        let mut sentences = Vec::with_capacity(events.len());
        for run in events.chunk_by(|a, b| handler(a).is_some() && handler(a) == handler(b)) {
            let Some(id) = handler(&run[0]) else {
                sentences.push((&run[0], self.tell(&run[0], game)));
                continue;
            };
            for verb in [FINDS, PICKS_UP, EQUIPS, DROPS] {
                if let Some(first) = run.iter().find(|event| has_verb(event, verb)) {
                    let sentence = Sentence {
                        subject: Some(id),
                        predicate: self.merged_predicate(run, verb),
                    };
                    sentences.push((first, Some(sentence)));
                }
            }
        }
        sentences
    }

    /// One predicate for all the events of `run` that have this `verb`.
    fn merged_predicate(&self, run: &[Event], verb: &str) -> String {
        let items = self.item_totals(run, verb);
        if verb == PICKS_UP && items == self.item_totals(run, FINDS) {
            return "takes it all".to_owned();
        }
        format!("{verb} {}", list(items, "and"))
    }

    /// The items in the events of `run` that have this `verb`, each named once with its total number.
    fn item_totals(&self, run: &[Event], verb: &str) -> Vec<String> {
        let mut totals: Vec<(&Id, u32)> = Vec::new();
        for event in run.iter().filter_map(ItemEvent::of) {
            if event.verb != verb {
                continue;
            }
            match totals.iter_mut().find(|(item, _)| *item == event.item) {
                Some((_, total)) => *total = total.saturating_add(event.count),
                None => totals.push((event.item, event.count)),
            }
        }
        totals
            .into_iter()
            .map(|(item, total)| self.item_with_count(item, total))
            .collect()
    }
}
