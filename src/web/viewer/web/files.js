// The files that a bot was given, put together as src/engine/game/files writes them.

import { isPlayer } from "#viewer/annals.js";
import { pointOf } from "#viewer/recording.js";
import { Stage } from "#viewer/stage.js";

/** @import {Recording} from "#viewer/recording.js" */

export const FILES = ["map", "stats", "state", "rules"];

/** By the kind of a cell's look: its character in `map`, and its record in `state`. */
const SIGNS = /** @type {Record<string, string>} */ ({ wall: "#", pit: "!", trap: "!" });
const RECORDS = /** @type {Record<string, string>} */ ({
  pit: "trap", trap: "trap", shop: "shop", terrain: "terrain", shrine: "terrain",
});

export class Files {
  /** A call behind the page's own. */
  #stage;

  /** @param {Recording} recording */
  constructor(recording) {
    this.#stage = new Stage(recording);
  }

  /**
   * @param {string} name One of `FILES`.
   * @param {number} n A player's call.
   */
  read(name, n) {
    const stage = this.#stage;
    if (name === "rules") return stage.recording.rulesFile;
    stage.seek(n - 1);
    if (name === "state") return state(stage);
    /** @param {number} id */
    const sign = (id) => (id === stage.recording.frames[n].call?.id ? "@" : isPlayer(id) ? String(id) : "#");
    return name === "map" ? map(stage, sign) : stats(stage, sign);
  }
}

/**
 * @param {Stage} stage
 * @param {(id: number) => string} sign
 */
function map(stage, sign) {
  const { width, height, looks } = stage.recording;
  const signs = Array.from(stage.cells, (look) => SIGNS[looks[look].kind] ?? " ");
  const records = stage.parts.flatMap((lines = []) => lines.filter((line) => line.startsWith("creature,")));
  for (const [, id, x, y] of records.map((line) => line.split(",").map(Number))) signs[y * width + x] = sign(id);
  return Array.from({ length: height }, (_, y) => `${signs.slice(y * width, (y + 1) * width).join("")}\n`).join("");
}

/**
 * @param {Stage} stage
 * @param {(id: number) => string} sign
 */
function stats(stage, sign) {
  return stage.living().map(([id, , hp]) => (isPlayer(id) ? `${sign(id)},${hp}HP\n` : "")).join("");
}

/** @param {Stage} stage */
function state({ recording, parts, cells, closing }) {
  const [round, order, own = [], options = [], things = [], remembered = [], ...creatures] = parts;
  /** @type {string[]} */
  const tiles = [];
  cells.forEach((look, cell) => {
    const { kind, id, used } = recording.looks[look];
    const record = RECORDS[kind];
    if (record) tiles.push(`${record},${pointOf(recording, cell)},${id}${record === "terrain" ? `,${used ? 0 : 1}` : ""}`);
  });
  const closes = closing.map((cell) => `closing,${pointOf(recording, cell)}`);
  return `${[round, order, own, ...creatures.map((lines = []) => lines), options, recording.fog ? remembered : tiles, things, closes].flat().join("\n")}\n`;
}
