// Drawing the creatures, and what one call does to them. Lengths are in 24ths of a cell.
// A picture depends only on the call and its progress, so a paused or linked call still shows what happened in it.

import { endsTurn, isFatal, isPlayer } from "#viewer/annals.js";
import { DETAILED } from "#viewer/camera.js";
import { clamp } from "#viewer/dom.js";
import { pointOf } from "#viewer/recording.js";
import { drawSprite, sprite } from "#viewer/sprites.js";

/** @import {Camera} from "#viewer/camera.js" */
/** @import {Event, Point} from "#viewer/recording.js" */
/** @import {Palette} from "#viewer/dom.js" */
/** @import {Stage} from "#viewer/stage.js" */

const CROSS = new Path2D("M-4-4l8 8m0-8l-8 8");
/** The most calls of a turn whose steps are traced. */
const LONGEST_TRAIL = 24;
/** The fewest pixels across a player, however small the cells are. */
export const SMALLEST_PLAYER = 15;

/** @param {number} t */
const ease = (t) => t * t * (3 - 2 * t);

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} t
 * @returns {Point}
 */
const between = ([x, y], [toX, toY], t) => [x + (toX - x) * t, y + (toY - y) * t];

/**
 * @param {Point} point
 * @returns {Point}
 */
const middle = ([x, y]) => [x * 24 + 12, y * 24 + 12];

export class Action {
  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Palette} colours
   * @param {Stage} stage
   * @param {Camera} camera
   * @param {number} progress
   */
  constructor(pen, colours, stage, camera, progress) {
    this.camera = camera;
    this.pen = pen;
    this.colours = colours;
    this.stage = stage;
    this.events = stage.frame.events.map(([event]) => event);
    // Creatures travel first, and what befalls them follows.
    const travels = this.events.some((event) => event.from);
    const deadly = this.events.some((event) => isFatal(event.type) || event.type === "trap");
    const arrival = travels && deadly ? 0.5 : 1;
    this.progress = progress;
    this.travel = ease(clamp(progress / arrival, 0, 1));
    const impact = travels ? arrival * 0.8 : 0.25;
    this.aftermath = clamp((progress - impact) / (1 - impact), 0, 1);
  }

  draw() {
    const [{ vitals, actor }, sees] = [this.stage, this.camera.sight(2)];
    /** @param {number} id */
    const rank = (id) => Number(isPlayer(id)) + Number(id === actor);
    const seen = [...vitals.values()].filter(([id, cell]) => sees(cell) || id === actor).map(([id]) => id);
    seen.sort((a, b) => rank(a) - rank(b));
    for (const id of seen) this.#grave(id);
    this.#trail();
    for (const id of seen) this.#creature(id);
    for (const event of this.events) this.#effect(event);
  }

  /**
   * Where a creature is now, in cells.
   * @param {number} id
   * @returns {Point}
   */
  whereIs(id) {
    const [x, y] = this.#place(id);
    return [x / 24, y / 24];
  }

  /**
   * Where a creature is now, on its way from where it was.
   * @param {number} id
   */
  #place(id) {
    const { stage } = this;
    const to = stage.vitals.get(id)?.[1] ?? 0;
    const from = stage.before(id)?.[1] ?? to;
    return between(middle(pointOf(stage.recording, from)), middle(pointOf(stage.recording, to)), this.travel);
  }

  /** @param {Event} event */
  #aim(event) {
    return event.target ? this.#place(event.target) : event.at && middle(event.at);
  }

  /**
   * @param {Point} at
   * @param {number} alpha
   * @param {() => void} draw
   */
  #at([x, y], alpha, draw) {
    this.pen.save();
    this.pen.translate(x, y);
    this.pen.globalAlpha = alpha;
    draw();
    this.pen.restore();
  }

  /**
   * @param {string} colour
   * @param {number} width
   * @param {(path: Path2D) => void} trace
   */
  #stroke(colour, width, trace) {
    const path = new Path2D();
    trace(path);
    this.pen.strokeStyle = this.colours(colour);
    this.pen.lineWidth = width;
    this.pen.stroke(path);
  }

  /** @param {number} id */
  #grave(id) {
    const { colour } = sprite(this.stage.recording, id, this.stage.n);
    const justFell = Boolean(this.stage.before(id)?.[2]);
    if (this.stage.vitals.get(id)?.[2] || !(isPlayer(id) || justFell)) return;
    this.#at(this.#place(id), justFell ? this.aftermath : 0.65, () => {
      this.#stroke("outline", 5, (path) => path.addPath(CROSS));
      this.#stroke(colour, 2.6, (path) => path.addPath(CROSS));
    });
  }

  /** The steps of the turn so far. */
  #trail() {
    const { recording, n } = this.stage;
    for (let call = n; call > 0 && call > n - LONGEST_TRAIL && (call === n || !endsTurn(recording, call)); call--) {
      for (const [{ type, id = 0, from, to }] of recording.frames[call].events) {
        if (!from || !to) continue;
        const [start, end] = [middle(from), between(middle(from), middle(to), call === n ? this.travel : 1)];
        this.#at([0, 0], call === n ? 0.75 : 0.35, () => {
          this.pen.setLineDash(type === "push" ? [] : [0.1, 6]);
          this.#stroke(sprite(recording, id, n).colour, type === "push" ? 5 : 3.4, (path) => {
            path.moveTo(...start);
            path.lineTo(...end);
          });
        });
      }
    }
  }

  /** @param {number} id */
  #creature(id) {
    const { pen, colours, stage, aftermath } = this;
    const [, , hp = 0, most = 1] = stage.vitals.get(id) ?? [];
    const hpBefore = stage.before(id)?.[2] ?? 0;
    const presence = (hpBefore ? 1 - aftermath : 0) + (hp ? aftermath : 0);
    if (presence <= 0) return;
    const look = sprite(stage.recording, id, stage.n);
    const blow = this.events.find((event) => event.id === id && (event.type === "hit" || event.type === "miss"));
    const [place, aim] = [this.#place(id), blow && this.#aim(blow)];
    const reach = aim ? Math.hypot(aim[0] - place[0], aim[1] - place[1]) : 0;
    const lunge = (reach > 24 ? 3 : 10) * Math.sin(Math.PI * Math.min(1, this.progress * 2));
    const { cell } = this.camera;
    this.#at(aim && reach ? between(place, aim, lunge / reach) : place, presence, () => {
      if (isPlayer(id) && cell < SMALLEST_PLAYER) pen.scale(SMALLEST_PLAYER / cell, SMALLEST_PLAYER / cell);
      if (!isPlayer(id) && cell < DETAILED) {
        Object.assign(pen, { fillStyle: colours(look.colour) }).fillRect(-12, -12, 24, 24);
        return;
      }
      if (id === stage.frame.call?.id) {
        pen.globalAlpha = 0.22 * presence;
        pen.fillStyle = colours(look.colour);
        pen.beginPath();
        pen.arc(0, 0, 18, 0, 2 * Math.PI);
        pen.fill();
        pen.globalAlpha = presence;
      }
      const size = (isPlayer(id) ? 0.94 : 0.86) * (0.3 + 0.7 * presence);
      pen.rotate((1 - presence) * 2);
      pen.scale(size, size);
      pen.translate(-12, -12);
      drawSprite(pen, colours, look, hp < hpBefore && aftermath > 0 ? 0.9 * (1 - aftermath) : 0);
      if (stage.cards.get(id)?.bars.some(([kind]) => kind === "shield")) {
        this.#stroke("accent", 1.6, (path) => path.arc(12, 12, 15, 0, 2 * Math.PI));
      }
      const share = (hpBefore + (hp - hpBefore) * aftermath) / most;
      if (share >= 1 || presence < 1) return;
      /** @param {number} length */
      const line = (length) => (/** @type {Path2D} */ path) => path.rect(2, 25, 20 * length, 0.01);
      this.#stroke("outline", 5, line(1));
      this.#stroke(share > 0.5 ? "good" : share > 0.25 ? "gold" : "bad", 2.8, line(share));
    });
  }

  /** @param {Event} event */
  #effect(event) {
    const { aftermath } = this;
    const { type, id = 0 } = event;
    const aim = this.#aim(event);
    if (type === "cast" && aim) this.#beam(this.#place(id), aim);
    if (aftermath <= 0) return;
    if ((type === "hit" || type === "miss") && aim) {
      this.#at(aim, 1 - aftermath * 0.3, () => this.#sparks(type === "hit" ? "bad" : "dim", 12 + 3 * aftermath));
    } else if (isFatal(type) || type === "trap") {
      this.#at(this.#place(id), 1 - aftermath * 0.55, () => this.#sparks("pit-rim", 10 + 9 * aftermath));
    } else if (["open", "level", "use", "buy", "cast", "summon", "revive", "teleport", "return"].includes(type)) {
      this.#at(this.#place(id), 1 - aftermath * 0.6, () => {
        this.#stroke(type === "cast" ? "magic" : "gold", 2, (path) => path.arc(0, 0, 10 + 8 * aftermath, 0, 2 * Math.PI));
      });
    }
  }

  /**
   * @param {Point} from
   * @param {Point} to
   */
  #beam(from, to) {
    this.#at([0, 0], 0.7, () => {
      this.#stroke("magic", 2.5, (path) => {
        path.moveTo(...between(from, to, 0.15));
        path.lineTo(...between(from, to, clamp(this.progress * 4, 0.15, 0.85)));
      });
    });
  }

  /**
   * @param {string} colour
   * @param {number} radius
   */
  #sparks(colour, radius) {
    this.#stroke(colour, 1.8, (path) => {
      for (let ray = 0; ray < 8; ray++) {
        const [x, y] = [Math.cos((ray + 0.5) * (Math.PI / 4)), Math.sin((ray + 0.5) * (Math.PI / 4))];
        path.moveTo(x * radius, y * radius);
        path.lineTo(x * (radius + 3.5), y * (radius + 3.5));
      }
    });
  }
}
