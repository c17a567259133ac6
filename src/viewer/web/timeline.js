// The scrubber: a lane for each player, with its HP over time, its faults and its death.

import { clamp, fill, find, make, palette, part, prepare, set } from "#viewer/dom.js";
import { endsRound } from "#viewer/film.js";
import { nameOf, token } from "#viewer/sprites.js";

/** @import {Film} from "#viewer/film.js" */
/** @import {Palette} from "#viewer/dom.js" */

/** Pixels under the lanes, for the numbers of rounds. */
const AXIS = 16;
const FAULT = new Path2D("M0-4l4.5 8h-9z");
const DEATH = new Path2D("M-4-4l8 8m0-8l-8 8");

export class Timeline {
  #scrubber = find("scrubber", HTMLInputElement);

  /**
   * @param {Film} film
   * @param {(n: number) => void} go
   */
  constructor(film, go) {
    this.film = film;
    /** Each player's HP after each call. */
    this.health = film.players.map((id) => {
      let hp = 0;
      return Uint32Array.from(film.frames, ({ vitals }) => (hp = vitals?.find((row) => row[0] === id)?.[2] ?? hp));
    });
    this.most = Math.max(...this.health.map((lane) => lane.reduce((most, hp) => Math.max(most, hp), 1)));
    part("timeline").style.setProperty("--players", String(film.players.length));
    fill(part("lanes"), ...film.players.map((id) => set(make("span", token(film, id)), { title: nameOf(film, id) })));
    this.#scrubber.max = String(film.last);
    this.#scrubber.oninput = () => go(this.#scrubber.valueAsNumber);
  }

  /** @param {number} n */
  show(n) {
    const { frames, last, rounds } = this.film;
    const round = frames[n].call?.round ?? 1;
    this.#scrubber.valueAsNumber = n;
    part("needle").style.left = `calc(${(100 * n) / (last || 1)}% - 1px)`;
    fill(part("clock"), "round ", make("b", round), ` of ${rounds} · call `, make("b", n), ` of ${last}`);
  }

  /** Draws the chart at the page's present size and theme. */
  fit() {
    const { clientWidth: width, clientHeight } = part("track");
    const { players, marks, last } = this.film;
    const [pen, colours] = [prepare(find("chart", HTMLCanvasElement), width, clientHeight), palette()];
    const lane = (clientHeight - AXIS) / players.length;
    players.forEach((id, index) => {
      pen.save();
      pen.translate(0, index * lane + 1);
      this.#drawLane(pen, colours, id, width, lane - 3);
      pen.restore();
    });
    this.#drawRounds(pen, colours, width, clientHeight - AXIS);
    const drawn = new Set();
    for (const { n, id, kind } of marks) {
      const x = Math.round(clamp((width * n) / (last || 1), 6, width - 6));
      if (drawn.size === drawn.add(`${x >> 1} ${id} ${kind}`).size) continue;
      const path = kind === "death" ? DEATH : FAULT;
      pen.save();
      pen.translate(x, (players.indexOf(id) + 0.5) * lane - 0.5);
      Object.assign(pen, { strokeStyle: colours("card"), lineWidth: kind === "death" ? 5.5 : 1.5 }).stroke(path);
      if (kind === "death") Object.assign(pen, { strokeStyle: colours("bad"), lineWidth: 2.4 }).stroke(path);
      else Object.assign(pen, { fillStyle: colours("warn") }).fill(path);
      pen.restore();
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Palette} colours
   * @param {number} id
   * @param {number} width
   * @param {number} height
   */
  #drawLane(pen, colours, id, width, height) {
    const health = this.health[this.film.players.indexOf(id)];
    pen.fillStyle = colours("well");
    pen.fillRect(0, 0, width, height);
    const line = new Path2D();
    let x = 0;
    for (let alive = true; x <= width && alive; x++) {
      // The least HP of the calls under this pixel, so that no close shave is lost in a long match.
      const [from, to] = [x, x + 1].map((edge) => Math.floor((edge * this.film.last) / width));
      const hp = health.subarray(from, Math.max(to, from + 1)).reduce((least, value) => Math.min(least, value), this.most);
      line.lineTo(x, height - (hp / this.most) * (height - 1.5));
      alive = hp > 0 || health.subarray(to).some(Boolean);
    }
    pen.fillStyle = pen.strokeStyle = colours(`p${id}`);
    pen.lineWidth = 1.6;
    pen.stroke(line);
    line.lineTo(x - 1, height);
    line.lineTo(0, height);
    pen.globalAlpha = 0.25;
    pen.fill(line);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Palette} colours
   * @param {number} width
   * @param {number} top
   */
  #drawRounds(pen, colours, width, top) {
    const { film } = this;
    const every = [1, 5, 10, 20, 50, 100, 200, 500, 1000, 5000].find((step) => film.rounds / step < width / 50) ?? 10000;
    pen.font = "10px system-ui, sans-serif";
    pen.textAlign = "left";
    pen.fillStyle = colours("dim");
    let free = 0;
    film.frames.forEach(({ call }, n) => {
      const x = Math.round((width * (n - 1)) / film.last);
      if (!call || !endsRound(film, n - 1) || (n > 1 && call.round % every) || x < free || x > width - 24) return;
      const text = n > 1 ? String(call.round) : `round ${call.round}`;
      pen.fillRect(x, top, 1, 5);
      pen.fillText(text, x + 3, top + 9);
      free = x + pen.measureText(text).width + 12;
    });
  }
}
