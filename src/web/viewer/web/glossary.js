// What the ruleset's things do, by their names.

/** @import {Recording} from "#viewer/recording.js" */

/** The table of each kind of chip or bar. */
const TABLES = /** @type {Record<string, string>} */ ({
  class: "creatures", shield: "statuses", status: "statuses", trait: "statuses", part: "parts", ability: "abilities",
  cooldown: "abilities", gear: "items", bag: "items",
});

/**
 * @param {Recording} recording
 * @param {string} name
 * @param {string} [table] Without one, any will do.
 */
export function about(recording, name, table) {
  return recording.glossary.find(([its, known]) => known === name && its === (table ?? its))?.[2];
}

/**
 * @param {Recording} recording
 * @param {string} kind
 * @param {string} label
 */
export function aboutChip(recording, kind, label) {
  if (kind === "immunity") return "it is immune to this for now";
  return kind in TABLES ? about(recording, label, TABLES[kind]) : undefined;
}

/**
 * A name, and on the next line what it does, if that is known.
 * @param {string} name
 * @param {string | undefined} text
 */
export const entry = (name, text) => (text ? `${name}\n${text}` : name);
