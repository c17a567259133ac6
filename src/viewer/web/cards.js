// Creatures' cards: a short one for each player, and the whole sheet of any creature.

import { bar, fill, make, part, set } from "#viewer/dom.js";
import { endsTurn } from "#viewer/film.js";
import { nameOf, sprite, token } from "#viewer/sprites.js";

/** @import {Card} from "#viewer/film.js" */
/** @import {Stage} from "#viewer/stage.js" */

const PLACES = ["", "1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th"];
/** The kinds of bars and chips that only the sheet has room for. */
const FINE = ["need", "limb", "trait", "ability", "immunity"];
/** The sheet's headings, each with the kinds under it. */
const SECTIONS = {
  "": ["class", "level", "gold", "shield", "gauge", "need"],
  Statuses: ["status", "immunity"],
  Traits: ["trait", "part"],
  Abilities: ["cooldown", "ability"],
  Body: ["limb"],
  Gear: ["gear"],
  Bag: ["bag"],
};

/** @param {Stage} stage */
export function showCards(stage) {
  const { film, n } = stage;
  // Cards keep their seats during the match, and line up by place at its end.
  const isOver = n === film.last && film.whole;
  const players = isOver ? film.places : film.players.map((id) => /** @type {const} */ ([id, ""]));
  fill(part("players"), ...players.map(([id, edge]) => card(stage, id, isOver, edge)));
}

/**
 * @param {Stage} stage
 * @param {number} id
 * @param {boolean} isOver
 * @param {string} edge What decided its place.
 */
function card(stage, id, isOver, edge) {
  const [, , hp = 0, most = 1, dealt, taken, place = 0] = stage.vitals.get(id) ?? [];
  const { bars = [], chips = [] } = (hp > 0 && stage.cards.get(id)) || {};
  const acts = stage.frame.call?.id === id && !isOver;
  const shown = chips.filter(([kind]) => !FINE.includes(kind));
  const element = make(
    `li.card.${acts ? "acting" : ""}.${hp ? "" : "out"}`,
    heading(stage, id, make(`span.place.${isOver && place === 1 ? "won" : ""}`, PLACES[place])),
    meters([
      ["hp", "HP", hp, most],
      ...(hp > 0 && !isOver ? [energy(stage, acts)] : []),
      ...bars.filter(([kind]) => !FINE.includes(kind)),
    ]),
    make("p.tally", "dealt ", make("b.dealt", dealt), " · taken ", make("b.taken", taken)),
    edge !== "" && make("p.edge", edge),
    chipRow(shown.map(([kind, label, detail]) => [kind, label, kind === "gear" ? "" : detail])),
  );
  return set(element, { "data-id": id, style: `--tone:var(--${sprite(stage.film, id).colour})` });
}

/**
 * All that is known of a creature.
 * @param {Stage} stage
 * @param {number} id
 */
export function sheet(stage, id) {
  const [, , hp = 0, most = 1] = stage.vitals.get(id) ?? [];
  const { bars = [], chips = [] } = (hp > 0 && stage.cards.get(id)) || {};
  const sections = Object.entries(SECTIONS).flatMap(([title, kinds]) => {
    const own = bars.filter(([kind]) => kinds.includes(kind));
    const parts = [
      meters(title ? own : [["hp", "HP", hp, most], ...own]),
      chipRow(chips.filter(([kind]) => kinds.includes(kind))),
    ];
    return parts.some(Boolean) ? [title !== "" && make("h3", title), ...parts] : [];
  });
  const tone = `--tone:var(--${sprite(stage.film, id, stage.n).colour})`;
  return set(make("div.sheet", heading(stage, id), ...sections), { style: tone });
}

/**
 * @param {Stage} stage
 * @param {number} id
 * @param {Node} [aside]
 */
function heading({ film, n }, id, aside) {
  return make("h2", token(film, id, n), set(make("span.name", nameOf(film, id)), { title: nameOf(film, id) }), aside);
}

/**
 * The EP that are left after this call, of those that the turn began with.
 * @param {Stage} stage
 * @param {boolean} acts
 * @returns {Card["bars"][number]}
 */
function energy({ film, n }, acts) {
  if (!acts) return ["ep", "EP", 0, 0];
  let first = n;
  while (!endsTurn(film, first - 1)) first--;
  const left = endsTurn(film, n) ? 0 : film.frames[n + 1].call?.ep;
  return ["ep", "EP", left ?? 0, film.frames[first].call?.ep ?? 0];
}

/** @param {Card["bars"]} bars */
function meters(bars) {
  const cells = bars.flatMap(([kind, label, value, most]) => [
    make("span", label),
    bar(value / most, kind),
    make(`span.${kind}`, most ? `${value}/${most}` : "–"),
  ]);
  return cells.length > 0 && make("div.meters", ...cells);
}

/** @param {Card["chips"]} chips */
function chipRow(chips) {
  const made = chips.map(([kind, label, detail]) =>
    set(make(`span.chip.${kind}`, label, detail !== "" && make("small", detail)), { title: kind }),
  );
  return made.length > 0 && make("p.chips", ...made);
}
