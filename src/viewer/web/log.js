// The match in words: the caption under the board, and the log. The words themselves come with the film.

import { clamp, fill, make, part, set, tabs } from "#viewer/dom.js";
import { isFatal } from "#viewer/film.js";
import { token, who } from "#viewer/sprites.js";

/** @import {Film, Told} from "#viewer/film.js" */
/** @import {Stage} from "#viewer/stage.js" */

/** The log holds only this many rows on each side of the present one, so a long match costs no more than a short one. */
const AROUND = 30;
/** Milliseconds for which the call must stay put before the log follows a leap. */
const REST = 100;
const MOST_SENTENCES = 40;

/**
 * Events on one line, each subject named once for as long as it stays the same, starting from `known`.
 * @param {Film} film
 * @param {number} n The call that they are of.
 * @param {Told[]} events
 * @param {number | null} [known]
 */
export function sentences(film, n, events, known) {
  const told = events.filter(([, , predicate]) => predicate);
  const nodes = told.slice(0, MOST_SENTENCES).flatMap(([{ type }, subject, predicate], index) => {
    const same = subject !== null && subject === known;
    known = subject;
    const named = same || subject === null ? [] : [who(film, subject, n), " "];
    return [index === 0 ? "" : same ? ", " : "; ", ...named, make(isFatal(type) ? "b.bad" : "span", predicate)];
  });
  return told.length > MOST_SENTENCES ? [...nodes, "…"] : nodes;
}

/**
 * The events of a call, without the upkeep of the turns that follow it, unless that is deadly.
 * @param {Told[]} events
 */
function own(events) {
  const next = events.findIndex(([event]) => event.type === "turn");
  return events.filter(([event], index) => next < 0 || index < next || isFatal(event.type));
}

/** @param {Stage} stage */
export function caption({ film, frame: { call, events }, n }) {
  if (n === film.last) return verdict(film, n);
  if (!call) return make("span.dim", "Press play, or step through the calls with the arrows.");
  const told = sentences(film, n, own(events));
  if (call.fault) return make("span", who(film, call.id, n), " ", make("span.bad", call.remark), told.length > 0 && "; ", ...told);
  return make("span", ...(told.length ? told : [who(film, call.id, n), " ", make("code", call.command)]));
}

/**
 * @param {Film} film
 * @param {number} n
 */
function verdict(film, n) {
  if (!film.whole) return make("b.warn", `The replay is cut short after call ${n}, so this is no result.`);
  const names = film.winners.flatMap((id, index) => [index ? " and " : "", who(film, id)]);
  const verb = film.winners.length > 1 ? "share first place" : "wins";
  return make("span.verdict", ...names, ` ${verb} in round ${film.rounds}`);
}

export class Log {
  #tabs = tabs(part("log-tabs"), ["Every call", "Deaths and faults"], () => this.#show());
  /** @type {Map<number, HTMLElement>} The rows that are in the page, by call. */
  #rows = new Map();
  /** The call that the rows are around. */
  #around = -1;
  #waiting = 0;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.marked = [...new Set(stage.film.marks.map((mark) => mark.n))];
    part("log").style.setProperty("--digits", `${String(stage.film.last).length}ch`);
  }

  /** A whole new set of rows costs more than the rest of the page, so they wait for a drag to pause. */
  follow() {
    clearTimeout(this.#waiting);
    if (this.#around < 0 || Math.abs(this.stage.n - this.#around) < AROUND / 2) this.#show();
    else this.#waiting = setTimeout(() => this.#show(), REST);
  }

  #show() {
    const { film, n } = this.stage;
    const log = part("log");
    const calls = this.#tabs.picked ? this.#markedCalls() : this.#nearCalls();
    const rows = new Map(calls.map((call) => [call, this.#rows.get(call) ?? this.#row(call)]));
    // Rows that stay are left in place, so that the browser lays out only the new ones.
    for (const [call, row] of this.#rows) if (!rows.has(call)) row.remove();
    if (this.#rows.size === 0) fill(log);
    let next = log.firstElementChild;
    for (const [call, row] of rows) {
      if (row === next) next = row.nextElementSibling;
      else log.insertBefore(row, next);
      const link = /** @type {HTMLElement} */ (row.lastElementChild);
      link.classList.toggle("ahead", call > n);
      link.ariaCurrent = call === n ? "true" : null;
    }
    [this.#rows, this.#around] = [rows, n];
    if (calls.length === 0) fill(log, make("li.none", film.last ? "No player died or faulted." : "There are no calls."));
    const present = rows.get(calls.findLast((call) => call <= n) ?? calls[0]);
    if (present) log.scrollTop = present.offsetTop + present.offsetHeight - log.clientHeight * 0.7;
  }

  #nearCalls() {
    const { film, n } = this.stage;
    const [first, last] = [Math.max(1, n - AROUND), Math.min(film.last, n + AROUND)];
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  }

  #markedCalls() {
    const present = this.marked.findLastIndex((call) => call <= this.stage.n);
    const first = clamp(present - AROUND, 0, Math.max(0, this.marked.length - 2 * AROUND));
    return this.marked.slice(first, first + 2 * AROUND + 1);
  }

  /** @param {number} n */
  #row(n) {
    const { film } = this.stage;
    const { call, events } = film.frames[n];
    const said = call && [
      token(film, call.id, n),
      " ",
      call.fault ? make("span.bad", call.remark) : make("code", call.command),
      " ",
    ];
    const words = make("span", ...(said ?? []), make("span.dim", ...sentences(film, n, own(events), call?.id)));
    const opensRound = call && call.round !== film.frames[n - 1].call?.round;
    return make(
      "li",
      opensRound && make("p.round", `Round ${call.round}`),
      set(make("a", make("span", n), words), { href: `#call=${n}` }),
    );
  }
}
