// The log: a row for every passage of the match. Only the rows near the view are in the page, and padding stands in for
// the others, so a long match costs no more than a short one.

import { leadTo } from "#viewer/address.js";
import { isPlayer, passagesOf } from "#viewer/annals.js";
import { clamp, fill, make, part, tabs } from "#viewer/dom.js";
import { token } from "#viewer/sprites.js";
import { sentences } from "#viewer/words.js";

/** @import {Passage} from "#viewer/annals.js" */
/** @import {Playback} from "#viewer/playback.js" */

/** The rows that are in the page beyond those that could be in view, on each side. */
const SPARE = 12;
/** In pixels: the least height of a row, what an absent one is taken to have, and the most that browsers can scroll. */
const [LOWEST, USUAL, TALLEST] = [22, 30, 8e6];
/** Milliseconds for which the call must stay put before the log follows a leap. */
const REST = 100;

export class Log {
  #tabs = tabs(part("log-tabs"), ["Every call", "Deaths and faults"], () => this.#follow());
  #view = part("log");
  #list = part("log-rows");
  /** @type {Passage[][]} For each tab. */
  #passages;
  /** @type {Map<Passage, HTMLElement>} The rows that are in the page. */
  #rows = new Map();
  /** The index of the first of them. */
  #first = 0;
  /** The call that the log has followed. */
  #followed = -1;
  #waiting = 0;

  /** @param {Playback} playback */
  constructor(playback) {
    const { frames, moments, last } = playback.recording;
    const all = frames.flatMap((_, n) => passagesOf(frames, n));
    const grave = moments.filter(({ id }) => isPlayer(id));
    const [faults, deaths] = [new Set(grave.filter(({ event }) => !event).map(({ n }) => n)), new Set(grave.map(({ event }) => event))];
    /** @param {Passage} passage */
    const isGrave = ({ n, kind, events }) => (kind === "call" && faults.has(n)) || events.some(([event]) => deaths.has(event));
    this.playback = playback;
    this.#passages = [all, all.filter(isGrave)];
    this.#view.style.setProperty("--digits", `${String(last).length}ch`);
    this.#view.onscroll = () => this.#scrolled();
  }

  /** A whole new set of rows costs more than the rest of the page, so they wait for a drag to pause. */
  show() {
    clearTimeout(this.#waiting);
    if (this.#followed < 0 || Math.abs(this.playback.n - this.#followed) < SPARE) this.#follow();
    else this.#waiting = setTimeout(() => this.#follow(), REST);
  }

  get #listed() {
    return this.#passages[this.#tabs.picked];
  }

  /**
   * The number of rows up to those of call `n`.
   * @param {number} n
   */
  #countTo(n) {
    return this.#listed.findLastIndex((passage) => passage.n <= n) + 1;
  }

  #follow() {
    if (this.#view.clientHeight === 0) return;
    this.#followed = this.playback.n;
    const row = this.#hold(this.#countTo(this.playback.n) - 1);
    if (row) this.#view.scrollTop = row.offsetTop + row.offsetHeight - this.#view.clientHeight * 0.7;
  }

  /** Once the view reaches past the rows, puts others in the page, without moving what is seen. */
  #scrolled() {
    const [view, rows, count] = [this.#view, [...this.#rows.values()], this.#countTo(this.playback.known)];
    const [top, last] = [view.scrollTop, rows.at(-1)];
    if (!last) return;
    const [start, end] = [rows[0].offsetTop, last.offsetTop + last.offsetHeight];
    const lacksAbove = this.#first > 0 && top < start + 3 * LOWEST;
    const lacksBelow = this.#first + rows.length < count && top + view.clientHeight > end - 3 * LOWEST;
    if (!lacksAbove && !lacksBelow) return;
    const seen = rows.findIndex((row) => row.offsetTop + row.offsetHeight > top && row.offsetTop < top + view.clientHeight);
    const share = top / (view.scrollHeight - view.clientHeight);
    const offset = seen < 0 ? 0 : top - rows[seen].offsetTop;
    const row = this.#hold(seen < 0 ? Math.floor(share * count) : this.#first + seen);
    if (row) view.scrollTop = top === 0 ? 0 : share > 0.9999 ? view.scrollHeight : row.offsetTop + offset;
  }

  /**
   * Puts the rows around one in the page, and returns that one.
   * @param {number} index
   */
  #hold(index) {
    const [list, listed, { n, known }] = [this.#list, this.#listed, this.playback];
    const [count, reach] = [this.#countTo(known), Math.ceil(this.#view.clientHeight / LOWEST) + SPARE];
    const [first, end] = [Math.max(0, index - reach), Math.min(count, index + reach)];
    const rows = new Map(listed.slice(first, end).map((passage) => [passage, this.#rows.get(passage) ?? this.#row(passage)]));
    // Rows that stay are left in place, so that the browser lays out only the new ones.
    for (const [passage, row] of this.#rows) if (!rows.has(passage)) row.remove();
    if (this.#rows.size === 0) fill(list);
    let next = list.firstElementChild;
    [...rows].forEach(([passage, row], at) => {
      if (row === next) next = row.nextElementSibling;
      else list.insertBefore(row, next);
      row.classList.toggle("opens", passage.round !== listed[first + at - 1]?.round);
      row.classList.toggle("ahead", passage.n > n);
      row.ariaCurrent = passage.n === n ? "true" : null;
    });
    if (count === 0) fill(list, make("li.none", this.#tabs.picked ? "No death or fault of a player to show." : "No call to show."));
    const height = Math.min(USUAL, TALLEST / count);
    list.style.paddingBlock = `${first * height}px ${(count - end) * height}px`;
    [this.#rows, this.#first] = [rows, first];
    return rows.get(listed[clamp(index, 0, count - 1)]);
  }

  /** @param {Passage} passage */
  #row(passage) {
    const [{ recording }, { n, round, kind }] = [this.playback, passage];
    const call = kind === "call" ? recording.frames[n].call : undefined;
    const said = call ? [token(recording, call.id, n), " ", call.fault ? make("span.bad", call.remark) : make("code", call.command), " "] : [];
    const words = make("span", ...said, make("span.told", ...sentences(recording, passage, call?.id)));
    return make(`li.${kind}`, make("p.round", `Round ${round}`), leadTo(make("a", make("span", call ? n : "↳"), words), n));
  }
}
