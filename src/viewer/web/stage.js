// The match as it stands after one call. It gets to any other from the nearest snapshot, by the frames' changes.

/** @import {Card, Film, Frame, Vitals} from "#viewer/film.js" */

/** @typedef {Pick<Stage, "n" | "vitals" | "cards" | "piles" | "closing" | "files" | "cells">} Snapshot */

/** Calls between snapshots. */
const STRIDE = 256;

export class Stage {
  /** The call that was made last. */
  n = -1;
  /** @type {Map<number, Vitals>} */
  vitals = new Map();
  /** @type {Map<number, Card>} */
  cards = new Map();
  /** @type {Map<number, string>} */
  piles = new Map();
  /** @type {number[]} */
  closing = [];
  /** @type {string[][]} The lines of `map`, `stats` and `state`, as call `n` found them. */
  files = [[], [], []];
  /** @type {Map<number, Vitals | undefined>} Those whom call `n` changed, as they were. */
  #before = new Map();
  /** @type {Snapshot[]} Before the frames 0, `STRIDE`, and so on. */
  #snapshots = [];

  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    /** For each cell, an index into the film's looks. It is replaced, never changed, so that it can be shared. */
    this.cells = new Uint32Array(film.width * film.height);
    for (let n = 0; n <= film.last; n++) {
      if (n % STRIDE === 0) this.#snapshots.push(copy(this));
      this.#advance();
    }
    Object.assign(this, copy(this.#snapshots[0]));
  }

  /** @param {number} n */
  seek(n) {
    const snapshot = this.#snapshots[Math.floor(n / STRIDE)];
    if (this.n > n || this.n < snapshot.n) Object.assign(this, copy(snapshot));
    while (this.n < n) this.#advance();
  }

  /** @returns {Frame} */
  get frame() {
    return this.film.frames[this.n];
  }

  /**
   * A creature as it was before this call; absent if the call brought it in.
   * @param {number} id
   */
  before(id) {
    return this.n > 0 && this.#before.has(id) ? this.#before.get(id) : this.vitals.get(id);
  }

  #advance() {
    this.film.frames[this.n]?.edits?.forEach((edits, file) => {
      for (const [at, out, lines] of edits) this.files[file].splice(at, out, ...lines);
    });
    const { vitals = [], cards = [], cells, piles = [], closing } = this.film.frames[++this.n];
    this.#before.clear();
    for (const row of vitals) {
      this.#before.set(row[0], this.vitals.get(row[0]));
      this.vitals.set(row[0], row);
    }
    for (const [id, card] of cards) this.cards.set(id, card);
    for (const [cell, words] of piles) {
      if (words) this.piles.set(cell, words);
      else this.piles.delete(cell);
    }
    this.closing = closing ?? this.closing;
    if (!cells) return;
    this.cells = this.cells.slice();
    for (const [cell, look] of cells) this.cells[cell] = look;
  }
}

/**
 * @param {Snapshot} from
 * @returns {Snapshot}
 */
function copy({ n, vitals, cards, piles, closing, files, cells }) {
  const maps = { vitals: new Map(vitals), cards: new Map(cards), piles: new Map(piles) };
  return { n, ...maps, closing, files: files.map((lines) => [...lines]), cells };
}
