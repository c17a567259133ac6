// What the ruleset's things do, by their names.

/** @import {Recording} from "#viewer/recording.js" */

/** The table of each kind of chip or bar. */
const TABLES = /** @type {Record<string, string>} */ ({
  class: "creatures",
  shield: "statuses",
  status: "statuses",
  trait: "statuses",
  part: "parts",
  ability: "abilities",
  cooldown: "abilities",
  gear: "items",
  bag: "items",
});

/**
 * What the thing with this name does, if the glossary has it.
 * @param {Recording} recording
 * @param {string} name
 * @param {string} [table] Without one, any will do.
 */
export function explain(recording, name, table) {
  for (const [entryTable, entryName, text] of recording.glossary) {
    if (entryName === name && (table === undefined || entryTable === table)) {
      return text;
    }
  }
  return undefined;
}

/**
 * @param {Recording} recording
 * @param {string} kind
 * @param {string} label
 */
export function explainChip(recording, kind, label) {
  if (kind === "immunity") {
    return "it is immune to this for now";
  }
  return kind in TABLES ? explain(recording, label, TABLES[kind]) : undefined;
}

/**
 * A name, and on the next line what it does, if that is known.
 * @param {string} name
 * @param {string | undefined} text
 */
export function tooltipEntry(name, text) {
  return text ? `${name}\n${text}` : name;
}
