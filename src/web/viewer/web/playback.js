// Which call is shown, and how far its animation has come.

import { isHighlight } from "#viewer/passages.js";
import { clamp, reducedMotion } from "#viewer/dom.js";

/** @import {Recording} from "#viewer/recording.js" */

export const SPEEDS = [0.5, 1, 2, 4, 8, 16, 64];

/** Milliseconds that a call lasts at normal speed, by its weightiest event. */
const LENGTHS = /** @type {Record<string, number>} */ ({
  death: 1000,
  forfeit: 1000,
  close: 700,
  trap: 600,
  open: 600,
  cast: 600,
  stunned: 600,
  harm: 500,
  push: 480,
  use: 400,
  buy: 400,
  hit: 360,
  miss: 300,
  move: 260,
});
const SHORTEST = 90;
const SHORTEST_FAULT = 400;
/** A highlight is held for longer, since the eye has to find it first. */
const SHORTEST_HIGHLIGHT = 520;

export class Playback {
  /** The number of the call that is shown. */
  n = 0;
  /** From 0, before the call, to 1, after it. */
  #progress = 1;
  playing = false;
  speed = 1;
  /** Whether playing skips the idle calls. */
  highlights = false;
  /** Whether the page may show what has not been watched yet. */
  spoilers = true;
  /** The latest call that has been shown. */
  #reached = 0;
  /** When the last picture was drawn, or 0 if none is due. */
  #drawn = 0;

  /**
   * @param {Recording} recording
   * @param {() => void} show
   */
  constructor(recording, show) {
    this.recording = recording;
    this.show = show;
  }

  get progress() {
    return reducedMotion.matches ? 1 : this.#progress;
  }

  /** The last call that the page may tell of. */
  get known() {
    return this.spoilers ? this.recording.last : Math.max(this.#reached, this.n);
  }

  /** Whether the last call has been played out. */
  get isOver() {
    return this.n === this.recording.last && this.#progress === 1;
  }

  /**
   * @param {boolean} spoilers Once they are off, all that follows the present call is hidden again.
   */
  setSpoilers(spoilers) {
    this.spoilers = spoilers;
    this.#reached = this.n;
    this.show();
  }

  /**
   * Pauses at call `n`. Only a step to the very next call is animated.
   * @param {number} n
   */
  go(n) {
    n = clamp(n, 0, this.recording.last);
    this.#progress = n === this.n + 1 ? 0 : 1;
    this.#reached = Math.max(this.#reached, this.n);
    this.n = n;
    this.playing = false;
    this.#start();
  }

  /**
   * Pauses at the nearest call in one direction that is `wanted`, or at that end of the match.
   * @param {1 | -1} way
   * @param {(n: number) => boolean} wanted
   */
  skip(way, wanted) {
    this.go(this.#nearest(way, wanted));
  }

  /**
   * @param {1 | -1} way
   * @param {(n: number) => boolean} wanted
   */
  #nearest(way, wanted) {
    let n = this.n + way;
    while (n > 0 && n < this.recording.last && !wanted(n)) {
      n += way;
    }
    return n;
  }

  /** Plays or pauses. At the end, playing starts again. */
  toggle() {
    const plays = !this.playing;
    if (plays && this.n === this.recording.last) {
      this.go(0);
    }
    this.playing = plays;
    this.#start();
  }

  #start() {
    this.show();
    if (this.#drawn || (!this.playing && this.#progress === 1)) {
      return;
    }
    this.#drawn = performance.now();
    requestAnimationFrame(this.#tick);
  }

  /** Moves on by the time that has passed since the last picture. */
  #tick = () => {
    const now = performance.now();
    // A tab that was hidden goes on from where it was.
    let left = Math.min(now - this.#drawn, 200) * (this.playing ? this.speed : 1);
    for (;;) {
      const length = this.#length();
      const needed = (1 - this.#progress) * length;
      this.#progress = Math.min(1, this.#progress + left / length);
      left -= needed;
      if (left < 0) {
        break;
      }
      if (this.n >= this.recording.last) {
        this.playing = false;
      }
      if (!this.playing) {
        break;
      }
      this.n = this.#nearest(1, (n) => !this.highlights || isHighlight(this.recording, n));
      this.#progress = 0;
    }
    this.#drawn = this.playing || this.#progress < 1 ? now : 0;
    if (this.#drawn) {
      requestAnimationFrame(this.#tick);
    }
    this.show();
  };

  /** How many milliseconds the present call lasts at normal speed. */
  #length() {
    const { call, events } = this.recording.frames[this.n];
    let least = SHORTEST;
    if (this.highlights && this.playing) {
      least = SHORTEST_HIGHLIGHT;
    } else if (call?.fault) {
      least = SHORTEST_FAULT;
    }
    return events.reduce((most, [event]) => Math.max(most, LENGTHS[event.type] ?? 0), least);
  }
}
