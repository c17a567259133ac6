// The clock and the scrubber, with each player's HP over time, its faults and its death.

import { endsRound, isHighlight, isPlayer, roundOf } from "#viewer/passages.js";
import { byId, clamp, fill, make, palette, prepareCanvas, typedById } from "#viewer/dom.js";
import { drawSprite, sprite } from "#viewer/sprites.js";

/** @import {Palette} from "#viewer/dom.js" */
/** @import {Playback} from "#viewer/playback.js" */
/** @import {Recording} from "#viewer/recording.js" */

/** Pixels under the chart, for the numbers of rounds. */
const AXIS = 13;
/**
 * Without spoilers the chart has room for this many calls, and for twice as many whenever they have
 * been watched.
 */
const FIRST_SPAN = 200;
const FAULT = new Path2D("M0-4l4.5 8h-9z");
const DEATH = new Path2D("M-4-4l8 8m0-8l-8 8");

export class Timeline {
  #scrubber = typedById("scrubber", HTMLInputElement);
  #colours = palette();
  #size = { width: 1, height: 1 };
  /** What the chart was drawn for. */
  #drawn = "";

  /** @param {Playback} playback */
  constructor(playback) {
    const { recording } = playback;
    this.playback = playback;
    /** Each player's HP after each call. */
    this.health = recording.players.map((id) => hpHistory(recording, id));
    this.maxHp = Math.max(
      ...this.health.map((line) => line.reduce((most, hp) => Math.max(most, hp), 1)),
    );
    this.#scrubber.oninput = () => playback.go(this.#scrubber.valueAsNumber);
  }

  /**
   * The calls that the chart's width stands for. Without spoilers, it must not tell how near the
   * end is.
   */
  get #span() {
    const { recording, spoilers, known } = this.playback;
    if (spoilers) {
      return recording.last || 1;
    }
    const doublings = Math.max(0, Math.ceil(Math.log2((known + 1) / FIRST_SPAN)));
    return FIRST_SPAN * 2 ** doublings;
  }

  /** Takes up the page's present size and theme. */
  fit() {
    const { clientWidth, clientHeight } = byId("track");
    this.#size = { width: clientWidth, height: clientHeight - AXIS };
    this.#colours = palette();
    this.#drawn = "";
  }

  show() {
    const { recording, n, spoilers, known, highlights } = this.playback;
    const span = this.#span;
    this.#scrubber.max = String(span);
    this.#scrubber.valueAsNumber = n;
    byId("needle").style.left = `calc(${(100 * n) / span}% - 1px)`;
    /** @param {number} all */
    const of = (all) => spoilers && make("span", ` of ${all}`);
    fill(
      byId("clock"),
      "round ",
      make("b", roundOf(recording, n)),
      of(recording.rounds),
      make("br"),
      "call ",
      make("b", n),
      of(recording.last),
    );
    const wanted = `${span} ${Math.floor(this.#xOf(known))} ${known === recording.last} ${highlights}`;
    if (this.#drawn !== wanted) {
      this.#draw();
    }
    this.#drawn = wanted;
  }

  /** @param {number} n */
  #xOf(n) {
    return (this.#size.width * n) / this.#span;
  }

  #draw() {
    const { recording, known, highlights } = this.playback;
    const { width, height } = this.#size;
    const colours = this.#colours;
    const pen = prepareCanvas(typedById("chart", HTMLCanvasElement), width, height + AXIS);
    pen.fillStyle = colours("well");
    pen.fillRect(0, 0, width, height);
    pen.fillStyle = colours("gold");
    for (let n = 1; n <= known && highlights; n++) {
      if (isHighlight(recording, n)) {
        pen.fillRect(this.#xOf(n) - 1, height, 2, 3);
      }
    }
    for (const seat of recording.players.keys()) {
      this.#drawHealth(pen, colours, seat);
    }
    this.#drawRounds(pen, colours);
    this.#drawMoments(pen, colours);
  }

  /**
   * Draws a sign at each death and fault of a player. Like signs that would lie on each other are
   * drawn once.
   * @param {CanvasRenderingContext2D} pen
   * @param {Palette} colours
   */
  #drawMoments(pen, colours) {
    const { recording, known } = this.playback;
    const { width, height } = this.#size;
    const drawn = new Set();
    for (const { n, id, event } of recording.moments) {
      const x = Math.round(clamp(this.#xOf(n), 6, width - 6));
      const key = `${x >> 1} ${id} ${!event}`;
      if (!isPlayer(id) || n > known || drawn.has(key)) {
        continue;
      }
      drawn.add(key);

      pen.save();
      pen.translate(x, event ? height - 5 : 5);
      pen.strokeStyle = colours("card");
      pen.lineWidth = event ? 5.5 : 1.5;
      pen.stroke(event ? DEATH : FAULT);
      if (event) {
        pen.strokeStyle = colours("bad");
        pen.lineWidth = 2.4;
        pen.stroke(DEATH);
        pen.transform(0.5, 0, 0, 0.5, -6, -19);
        drawSprite(pen, colours, sprite(recording, id), 0);
      } else {
        pen.fillStyle = colours(`p${id}`);
        pen.fill(FAULT);
      }
      pen.restore();
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Palette} colours
   * @param {number} seat
   */
  #drawHealth(pen, colours, seat) {
    const { recording, known } = this.playback;
    const { width, height } = this.#size;
    const span = this.#span;
    const health = this.health[seat].subarray(0, known + 1);
    const line = new Path2D();
    const end = this.#xOf(Math.min(known, health.findLastIndex(Boolean) + 1));
    // Each is a little lower than the last, so that equal HP hides no one.
    const step = Math.min(1.6, height / 3 / recording.players.length);
    const top = 2 + seat * step;
    const rise = height - 2 - recording.players.length * step;
    for (let x = 0; x <= end; x++) {
      // The least HP of the calls under this pixel, so that no close shave is lost in a long match.
      const [from, to] = [x, x + 1].map((edge) => Math.floor((edge * span) / width));
      const hp = health
        .subarray(from, Math.max(to, from) + 1)
        .reduce((least, value) => Math.min(least, value), this.maxHp);
      line.lineTo(x, top + (1 - hp / this.maxHp) * rise);
    }
    pen.strokeStyle = colours(`p${recording.players[seat]}`);
    pen.lineWidth = 1.6;
    pen.stroke(line);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Palette} colours
   */
  #drawRounds(pen, colours) {
    const { recording, known } = this.playback;
    const { width, height } = this.#size;
    const pixels = this.#xOf(known) / (recording.frames[known].call?.round ?? 1);
    const every =
      [1, 5, 10, 20, 50, 100, 200, 500, 1000, 5000].find((step) => step * pixels > 50) ?? 10000;
    pen.save();
    pen.font = "10px system-ui, sans-serif";
    pen.textAlign = "left";
    pen.fillStyle = colours("dim");
    let free = 0;
    for (let n = 1; n <= known; n++) {
      const round = recording.frames[n].call?.round ?? 1;
      if (!endsRound(recording, n - 1) || (n > 1 && round % every)) {
        continue;
      }

      const x = Math.round(this.#xOf(n - 1));
      const text = n > 1 ? String(round) : `round ${round}`;
      if (x < free || x > width - 24) {
        continue;
      }
      pen.fillRect(x, height, 1, 5);
      pen.fillText(text, x + 3, height + 8);
      free = x + pen.measureText(text).width + 12;
    }
    pen.restore();
  }
}

/**
 * A player's HP after each call.
 * @param {Recording} recording
 * @param {number} id
 */
function hpHistory({ frames }, id) {
  const history = new Uint32Array(frames.length);
  let current = 0;
  for (const [n, { vitals = [] }] of frames.entries()) {
    for (const [changed, , hp] of vitals) {
      if (changed === id) {
        current = hp;
      }
    }
    history[n] = current;
  }
  return history;
}
