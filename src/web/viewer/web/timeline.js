// The clock and the scrubber, with each player's HP over time, its faults and its death.

import { endsRound, isHighlight, isPlayer, roundOf } from "#viewer/annals.js";
import { clamp, fill, find, make, palette, part, prepare } from "#viewer/dom.js";
import { drawSprite, sprite } from "#viewer/sprites.js";

/** @import {Palette} from "#viewer/dom.js" */
/** @import {Playback} from "#viewer/playback.js" */

/** Pixels under the chart, for the numbers of rounds. */
const AXIS = 13;
/** Without spoilers the chart has room for this many calls, and for twice as many whenever they have been watched. */
const FIRST_SPAN = 200;
const FAULT = new Path2D("M0-4l4.5 8h-9z");
const DEATH = new Path2D("M-4-4l8 8m0-8l-8 8");

export class Timeline {
  #scrubber = find("scrubber", HTMLInputElement);
  #colours = palette();
  #size = { width: 1, height: 1 };
  /** What the chart was drawn for. */
  #drawn = "";

  /** @param {Playback} playback */
  constructor(playback) {
    const { recording } = playback;
    this.playback = playback;
    /** Each player's HP after each call. */
    this.health = recording.players.map((id) => {
      let hp = 0;
      return Uint32Array.from(recording.frames, ({ vitals }) => (hp = vitals?.find((row) => row[0] === id)?.[2] ?? hp));
    });
    this.most = Math.max(...this.health.map((line) => line.reduce((most, hp) => Math.max(most, hp), 1)));
    this.#scrubber.oninput = () => playback.go(this.#scrubber.valueAsNumber);
  }

  /** The calls that the chart's width stands for. Without spoilers, it must not tell how near the end is. */
  get #span() {
    const { recording, spoilers, known } = this.playback;
    return spoilers ? recording.last || 1 : FIRST_SPAN * 2 ** Math.max(0, Math.ceil(Math.log2((known + 1) / FIRST_SPAN)));
  }

  /** Takes up the page's present size and theme. */
  fit() {
    const { clientWidth, clientHeight } = part("track");
    [this.#size, this.#colours, this.#drawn] = [{ width: clientWidth, height: clientHeight - AXIS }, palette(), ""];
  }

  show() {
    const [{ recording, n, spoilers, known, highlights }, span] = [this.playback, this.#span];
    Object.assign(this.#scrubber, { max: String(span), valueAsNumber: n });
    part("needle").style.left = `calc(${(100 * n) / span}% - 1px)`;
    /** @param {number} all */
    const of = (all) => spoilers && make("span", ` of ${all}`);
    fill(part("clock"), "round ", make("b", roundOf(recording, n)), of(recording.rounds), make("br"), "call ", make("b", n), of(recording.last));
    const wanted = `${span} ${Math.floor(this.#across(known))} ${known === recording.last} ${highlights}`;
    if (this.#drawn !== wanted) this.#draw();
    this.#drawn = wanted;
  }

  /** @param {number} n */
  #across(n) {
    return (this.#size.width * n) / this.#span;
  }

  #draw() {
    const [{ recording, known, highlights }, { width, height }, colours] = [this.playback, this.#size, this.#colours];
    const pen = prepare(find("chart", HTMLCanvasElement), width, height + AXIS);
    Object.assign(pen, { fillStyle: colours("well") }).fillRect(0, 0, width, height);
    pen.fillStyle = colours("gold");
    for (let n = 1; n <= known && highlights; n++) if (isHighlight(recording, n)) pen.fillRect(this.#across(n) - 1, height, 2, 3);
    recording.players.forEach((_, seat) => this.#drawHealth(pen, colours, seat));
    this.#drawRounds(pen, colours);
    const drawn = new Set();
    for (const { n, id, event } of recording.moments.filter((moment) => isPlayer(moment.id) && moment.n <= known)) {
      const x = Math.round(clamp(this.#across(n), 6, width - 6));
      if (drawn.size === drawn.add(`${x >> 1} ${id} ${!event}`).size) continue;
      pen.save();
      pen.translate(x, event ? height - 5 : 5);
      Object.assign(pen, { strokeStyle: colours("card"), lineWidth: event ? 5.5 : 1.5 }).stroke(event ? DEATH : FAULT);
      if (event) {
        Object.assign(pen, { strokeStyle: colours("bad"), lineWidth: 2.4 }).stroke(DEATH);
        pen.transform(0.5, 0, 0, 0.5, -6, -19);
        drawSprite(pen, colours, sprite(recording, id), 0);
      } else {
        Object.assign(pen, { fillStyle: colours(`p${id}`) }).fill(FAULT);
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
    const [{ recording, known }, { width, height }, span] = [this.playback, this.#size, this.#span];
    const health = this.health[seat].subarray(0, known + 1);
    const [line, end] = [new Path2D(), this.#across(Math.min(known, health.findLastIndex(Boolean) + 1))];
    // Each is a little lower than the last, so that equal HP hides no one.
    const step = Math.min(1.6, height / 3 / recording.players.length);
    const [top, rise] = [2 + seat * step, height - 2 - recording.players.length * step];
    for (let x = 0; x <= end; x++) {
      // The least HP of the calls under this pixel, so that no close shave is lost in a long match.
      const [from, to] = [x, x + 1].map((edge) => Math.floor((edge * span) / width));
      const hp = health.subarray(from, Math.max(to, from) + 1).reduce((least, value) => Math.min(least, value), this.most);
      line.lineTo(x, top + (1 - hp / this.most) * rise);
    }
    Object.assign(pen, { strokeStyle: colours(`p${recording.players[seat]}`), lineWidth: 1.6 }).stroke(line);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Palette} colours
   */
  #drawRounds(pen, colours) {
    const [{ recording, known }, { width, height }] = [this.playback, this.#size];
    const pixels = this.#across(known) / (recording.frames[known].call?.round ?? 1);
    const every = [1, 5, 10, 20, 50, 100, 200, 500, 1000, 5000].find((step) => step * pixels > 50) ?? 10000;
    pen.save();
    Object.assign(pen, { font: "10px system-ui, sans-serif", textAlign: "left", fillStyle: colours("dim") });
    for (let n = 1, free = 0; n <= known; n++) {
      const round = recording.frames[n].call?.round ?? 1;
      if (!endsRound(recording, n - 1) || (n > 1 && round % every)) continue;
      const [x, text] = [Math.round(this.#across(n - 1)), n > 1 ? String(round) : `round ${round}`];
      if (x < free || x > width - 24) continue;
      pen.fillRect(x, height, 1, 5);
      pen.fillText(text, x + 3, height + 8);
      free = x + pen.measureText(text).width + 12;
    }
    pen.restore();
  }
}
