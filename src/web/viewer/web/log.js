// The log: a row for every passage of the match. Only the rows near the view are in the page, and
// padding stands in for the others, so a long match costs no more than a short one.

import { linkToCall } from "#viewer/address.js";
import { isPlayer, passagesOf } from "#viewer/passages.js";
import { byId, clamp, fill, make, setAttributes } from "#viewer/dom.js";
import { token } from "#viewer/sprites.js";
import { Tabs } from "#viewer/tabs.js";
import { commandOrFault, sentences } from "#viewer/words.js";

/** @import {Passage} from "#viewer/passages.js" */
/** @import {Playback} from "#viewer/playback.js" */

/** The rows that are in the page beyond those that could be in view, on each side. */
const SPARE_ROWS = 12;
/** The least height of a row, in pixels. */
const MIN_ROW_HEIGHT = 22;
/** The height that a row is taken to have while it is not in the page. */
const USUAL_ROW_HEIGHT = 30;
/** The most pixels that browsers can scroll. */
const MAX_LIST_HEIGHT = 8e6;
/** Milliseconds for which the call must stay put before the log follows a leap. */
const REST_MS = 100;

export class Log {
  #tabs = new Tabs(byId("log-tabs"), ["Every call", "Deaths and faults"], () => this.#follow());
  #view = byId("log");
  #list = byId("log-rows");
  /** @type {Passage[][]} The passages that each tab lists. */
  #passages;
  /** @type {Map<Passage, HTMLElement>} The rows that are in the page. */
  #rows = new Map();
  /** The index of the first of them. */
  #first = 0;
  /** The call that the log has followed. */
  #followed = -1;
  #timer = 0;

  /** @param {Playback} playback */
  constructor(playback) {
    const { frames, moments, last } = playback.recording;
    const all = frames.flatMap((_, n) => passagesOf(frames, n));
    const playerMoments = moments.filter(({ id }) => isPlayer(id));
    const faults = new Set(playerMoments.filter(({ event }) => !event).map(({ n }) => n));
    const deaths = new Set(playerMoments.map(({ event }) => event));
    /** @param {Passage} passage */
    const hasDeathOrFault = ({ n, kind, events }) =>
      (kind === "call" && faults.has(n)) || events.some(([event]) => deaths.has(event));
    this.playback = playback;
    this.#passages = [all, all.filter(hasDeathOrFault)];
    this.#view.style.setProperty("--digits", `${String(last).length}ch`);
    this.#view.onscroll = () => this.#scrolled();
  }

  /**
   * Follows the present call. A whole new set of rows costs more than the rest of the page, so they
   * wait for a drag to pause.
   */
  show() {
    clearTimeout(this.#timer);
    if (this.#followed < 0 || Math.abs(this.playback.n - this.#followed) < SPARE_ROWS) {
      this.#follow();
    } else {
      this.#timer = setTimeout(() => this.#follow(), REST_MS);
    }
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
    if (this.#view.clientHeight === 0) {
      return;
    }
    this.#followed = this.playback.n;
    const row = this.#renderAround(this.#countTo(this.playback.n) - 1);
    if (row) {
      this.#view.scrollTop = row.offsetTop + row.offsetHeight - this.#view.clientHeight * 0.7;
    }
  }

  /** Once the view reaches past the rows, puts others in the page, without moving what is seen. */
  #scrolled() {
    const view = this.#view;
    const rows = [...this.#rows.values()];
    const count = this.#countTo(this.playback.known);
    const top = view.scrollTop;
    const last = rows.at(-1);
    if (!last) {
      return;
    }

    const start = rows[0].offsetTop;
    const end = last.offsetTop + last.offsetHeight;
    const lacksAbove = this.#first > 0 && top < start + 3 * MIN_ROW_HEIGHT;
    const lacksBelow =
      this.#first + rows.length < count && top + view.clientHeight > end - 3 * MIN_ROW_HEIGHT;
    if (!lacksAbove && !lacksBelow) {
      return;
    }

    const seen = rows.findIndex(
      (row) => row.offsetTop + row.offsetHeight > top && row.offsetTop < top + view.clientHeight,
    );
    const share = top / (view.scrollHeight - view.clientHeight);
    const offset = seen < 0 ? 0 : top - rows[seen].offsetTop;
    const row = this.#renderAround(seen < 0 ? Math.floor(share * count) : this.#first + seen);
    if (!row) {
      return;
    }
    if (top === 0) {
      view.scrollTop = 0;
    } else if (share > 0.9999) {
      view.scrollTop = view.scrollHeight;
    } else {
      view.scrollTop = row.offsetTop + offset;
    }
  }

  /**
   * Puts the rows around one in the page, and returns that one.
   * @param {number} index
   */
  #renderAround(index) {
    const list = this.#list;
    const listed = this.#listed;
    const { n, known } = this.playback;
    const count = this.#countTo(known);
    const reach = Math.ceil(this.#view.clientHeight / MIN_ROW_HEIGHT) + SPARE_ROWS;
    const first = Math.max(0, index - reach);
    const end = Math.min(count, index + reach);
    const rows = new Map(
      listed
        .slice(first, end)
        .map((passage) => [passage, this.#rows.get(passage) ?? this.#row(passage)]),
    );
    // Rows that stay are left in place, so that the browser lays out only the new ones.
    for (const [passage, row] of this.#rows) {
      if (!rows.has(passage)) {
        row.remove();
      }
    }
    if (this.#rows.size === 0) {
      fill(list);
    }

    let next = list.firstElementChild;
    for (const [at, [passage, row]] of [...rows].entries()) {
      if (row === next) {
        next = row.nextElementSibling;
      } else {
        list.insertBefore(row, next);
      }
      row.classList.toggle("opens-round", passage.round !== listed[first + at - 1]?.round);
      row.classList.toggle("log-ahead", passage.n > n);
      row.ariaCurrent = passage.n === n ? "true" : null;
    }
    if (count === 0) {
      fill(
        list,
        make(
          "li.log-empty",
          this.#tabs.picked ? "No death or fault of a player to show." : "No call to show.",
        ),
      );
    }

    const height = Math.min(USUAL_ROW_HEIGHT, MAX_LIST_HEIGHT / count);
    list.style.paddingBlock = `${first * height}px ${(count - end) * height}px`;
    this.#rows = rows;
    this.#first = first;
    return rows.get(listed[clamp(index, 0, count - 1)]);
  }

  /** @param {Passage} passage */
  #row(passage) {
    const { recording } = this.playback;
    const { n, round, kind } = passage;
    const call = kind === "call" ? recording.frames[n].call : undefined;
    const answer = call ? [token(recording, call.id, n), " ", commandOrFault(call), " "] : [];
    const words = make("span", ...answer, make("span", ...sentences(recording, passage, call?.id)));
    const link = linkToCall(make("a", make("span", call ? n : "↳"), words), n);
    const row = make("li", make("p.log-round", `Round ${round}`), link);
    return setAttributes(row, { "data-kind": kind });
  }
}
