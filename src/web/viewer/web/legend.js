// The legend: each picture on this match's board, and what the ruleset's things do.

import { fill, make, part, set } from "#viewer/dom.js";
import { about } from "#viewer/glossary.js";
import { ITEMS, drawing } from "#viewer/pictures.js";
import { token } from "#viewer/sprites.js";
import { CLOSING, pictureOf } from "#viewer/terrain.js";

/** @import {Recording} from "#viewer/recording.js" */
/** @import {Picture} from "#viewer/pictures.js" */

/** @param {Recording} recording */
export function showLegend(recording) {
  const looks = new Map(recording.looks.filter(({ kind }) => kind !== "floor").map((look) => [`${look.kind} ${look.id}`, look]));
  const ground = [...looks.values()].map((look) => row(tile(pictureOf(look)), look.name, look.about));
  if (recording.frames.some(({ closing }) => closing?.length)) ground.push(row(tile({ layers: CLOSING }), "closing", "becomes a trap next round"));
  const monsters = Object.entries(recording.roles).filter(([id]) => !recording.players.includes(Number(id)));
  const kinds = new Map(monsters.map(([id, { name }]) => [name, Number(id)]));
  const icons = new Set(recording.frames.flatMap(({ piles = [] }) => piles.flatMap(([, pile]) => pile.map(([, , icon]) => icon))));
  /** @param {string} table */
  const glossed = (table) => recording.glossary.filter(([its]) => its === table).map(([, name, text]) => row(undefined, name, text));
  const sections = Object.entries({
    Ground: ground,
    Monsters: [...kinds].map(([name, id]) => row(token(recording, id), name, about(recording, name, "creatures"))),
    "On the floor": [...ITEMS].filter(([icon]) => icons.has(icon)).map(([, [name, layers]]) => row(tile({ layers }), name)),
    Statuses: glossed("statuses"),
    Abilities: glossed("abilities"),
    Items: glossed("items"),
  });
  fill(part("legend-body"), ...sections.flatMap(([title, rows]) => (rows.length > 0 ? [make("h3", title), make("ul", ...rows)] : [])));
}

/** @param {{layers: Picture, symbol?: string}} picture */
const tile = ({ layers, symbol = "" }) => set(make("span.token.tile", drawing(layers)), { "data-mark": symbol });

/**
 * @param {Node | undefined} picture
 * @param {string} name
 * @param {string} [text]
 */
const row = (picture, name, text) => make("li", picture, make("p", make("b", name), make("span.dim", text)));
