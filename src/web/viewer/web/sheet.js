// A creature's bars and chips, and the sheet that has all of them.

import { bar, make, tipped } from "#viewer/dom.js";
import { about, aboutChip, entry } from "#viewer/glossary.js";
import { nameOf, sprite, token, toned } from "#viewer/sprites.js";

/** @import {Card, Recording} from "#viewer/recording.js" */
/** @import {Stage} from "#viewer/stage.js" */

/** The sheet's headings, each with the kinds under it. */
const SECTIONS = {
  "": ["class", "level", "gold", "shield", "gauge", "need"],
  Statuses: ["status", "immunity"],
  Gear: ["gear"],
  Bag: ["bag"],
  Abilities: ["cooldown", "ability"],
  Traits: ["trait", "part"],
  Body: ["limb"],
};

/**
 * All that is known of a creature. It spells out what a tooltip would say, for those who have no mouse.
 * @param {Stage} stage
 * @param {number} id
 */
export function sheet(stage, id) {
  const [{ recording, n }, { bars, chips }] = [stage, stage.card(id)];
  const [, , hp = 0, most = 1, dealt = 0, taken = 0] = stage.vitals.get(id) ?? [];
  const sections = Object.entries(SECTIONS).flatMap(([title, kinds]) => {
    const own = bars.filter(([kind]) => kinds.includes(kind));
    const held = chips.filter(([kind]) => kinds.includes(kind));
    if (!title) return [meters([["hp", "HP", hp, most], ...own]), chipRow(recording, held)];
    const entries = held.map((it) => make("p.entry", chip(recording, it), " ", aboutChip(recording, it[0], it[1])));
    return own.length + held.length > 0 ? [make("h3", title), meters(own), ...entries] : [];
  });
  const nature = recording.players.includes(id) ? undefined : about(recording, recording.roles[id].name, "creatures");
  const heading = make("h2", token(recording, id, n), make("span.name", nameOf(recording, id)), make("small.dim", `dealt ${dealt} · taken ${taken}`));
  return toned(make("div.sheet", heading, nature && make("p.entry", nature), ...sections), sprite(recording, id, n));
}

/** @param {Card["bars"]} bars */
export function meters(bars) {
  const cells = bars.flatMap(([kind, label, value, most]) => [
    make("span", label),
    bar(value / most, kind),
    make(`span.${kind}`, `${value}/${most}`),
  ]);
  return cells.length > 0 && make("div.meters", ...cells);
}

/**
 * @param {Recording} recording
 * @param {Card["chips"][number]} chip
 */
function chip(recording, [kind, label, detail]) {
  const text = aboutChip(recording, kind, label);
  return tipped(make(`span.chip.${kind}`, label, detail !== "" && make("small", detail)), text && entry(label, text));
}

/**
 * @param {Recording} recording
 * @param {Card["chips"]} chips
 */
export function chipRow(recording, chips) {
  return chips.length > 0 && make("p.chips", ...chips.map((it) => chip(recording, it)));
}
