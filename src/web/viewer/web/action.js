// Drawing the creatures, and what one call does to them. Lengths are in 24ths of a cell. A picture
// depends only on the call and its progress, so a paused or linked call still shows what happened
// in it.

import { endsTurn, isFatal, isPlayer } from "#viewer/passages.js";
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

/** The events that are shown as a ring that spreads from a creature. */
const RINGED = new Set([
  "open",
  "level",
  "use",
  "buy",
  "cast",
  "summon",
  "revive",
  "teleport",
  "return",
]);

/**
 * Makes a motion start and end slowly.
 * @param {number} t From 0 to 1.
 */
function ease(t) {
  return t * t * (3 - 2 * t);
}

/**
 * The point that is the share `t` of the way between two others.
 * @param {Point} from
 * @param {Point} to
 * @param {number} t
 * @returns {Point}
 */
function between([x, y], [toX, toY], t) {
  return [x + (toX - x) * t, y + (toY - y) * t];
}

/**
 * The middle of a cell, in 24ths of a cell.
 * @param {Point} point
 * @returns {Point}
 */
function middle([x, y]) {
  return [x * 24 + 12, y * 24 + 12];
}

/**
 * The colour of a creature's HP bar.
 * @param {number} share Of its most HP.
 */
function healthColour(share) {
  if (share > 0.5) {
    return "good";
  }
  return share > 0.25 ? "gold" : "bad";
}

/** One picture of a call's animation. */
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
    const { vitals, actor } = this.stage;
    const isInView = this.camera.cellFilter(2);
    /** @param {number} id */
    const rank = (id) => Number(isPlayer(id)) + Number(id === actor);
    const seen = [...vitals.values()]
      .filter(({ id, cell }) => isInView(cell) || id === actor)
      .map(({ id }) => id);
    seen.sort((a, b) => rank(a) - rank(b));
    for (const id of seen) {
      this.#drawGrave(id);
    }
    this.#drawTrail();
    for (const id of seen) {
      this.#drawCreature(id);
    }
    for (const event of this.events) {
      this.#drawEffect(event);
    }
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
    const to = stage.vitals.get(id)?.cell ?? 0;
    const from = stage.before(id)?.cell ?? to;
    return between(
      middle(pointOf(stage.recording, from)),
      middle(pointOf(stage.recording, to)),
      this.travel,
    );
  }

  /**
   * Where a blow or a spell is aimed, if anywhere.
   * @param {Event} event
   */
  #aim(event) {
    return event.target ? this.#place(event.target) : event.at && middle(event.at);
  }

  /**
   * Runs `draw` with the origin moved to a place, and with this opacity.
   * @param {Point} at
   * @param {number} alpha
   * @param {() => void} draw
   */
  #drawAt([x, y], alpha, draw) {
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

  /**
   * Draws the cross where a creature has fallen.
   * @param {number} id
   */
  #drawGrave(id) {
    const { colour } = sprite(this.stage.recording, id, this.stage.n);
    const justFell = Boolean(this.stage.before(id)?.hp);
    if (this.stage.vitals.get(id)?.hp || !(isPlayer(id) || justFell)) {
      return;
    }
    this.#drawAt(this.#place(id), justFell ? this.aftermath : 0.65, () => {
      this.#stroke("outline", 5, (path) => path.addPath(CROSS));
      this.#stroke(colour, 2.6, (path) => path.addPath(CROSS));
    });
  }

  /** Draws the steps of the turn so far. */
  #drawTrail() {
    const { recording, n } = this.stage;
    for (let call = n; call > Math.max(0, n - LONGEST_TRAIL); call--) {
      if (call < n && endsTurn(recording, call)) {
        break;
      }
      for (const [event] of recording.frames[call].events) {
        this.#drawStep(event, call === n);
      }
    }
  }

  /**
   * Draws the line along which an event moved somebody, if it did.
   * @param {Event} event
   * @param {boolean} isCurrent Whether it is of the call that is shown.
   */
  #drawStep({ type, id = 0, from, to }, isCurrent) {
    if (!from || !to) {
      return;
    }
    const { colour } = sprite(this.stage.recording, id, this.stage.n);
    const start = middle(from);
    const end = between(start, middle(to), isCurrent ? this.travel : 1);
    this.#drawAt([0, 0], isCurrent ? 0.75 : 0.35, () => {
      this.pen.setLineDash(type === "push" ? [] : [0.1, 6]);
      this.#stroke(colour, type === "push" ? 5 : 3.4, (path) => {
        path.moveTo(...start);
        path.lineTo(...end);
      });
    });
  }

  /** @param {number} id */
  #drawCreature(id) {
    const { stage, aftermath } = this;
    const hp = stage.vitals.get(id)?.hp ?? 0;
    const hpBefore = stage.before(id)?.hp ?? 0;
    const presence = (hpBefore ? 1 - aftermath : 0) + (hp ? aftermath : 0);
    if (presence > 0) {
      this.#drawAt(this.#lunge(id), presence, () => this.#drawBody(id, presence));
    }
  }

  /**
   * Where a creature is drawn: at its place, or on its way towards what it strikes.
   * @param {number} id
   */
  #lunge(id) {
    const place = this.#place(id);
    const blow = this.events.find(
      (event) => event.id === id && (event.type === "hit" || event.type === "miss"),
    );
    const aim = blow && this.#aim(blow);
    const reach = aim ? Math.hypot(aim[0] - place[0], aim[1] - place[1]) : 0;
    if (!aim || reach === 0) {
      return place;
    }
    const length = (reach > 24 ? 3 : 10) * Math.sin(Math.PI * Math.min(1, this.progress * 2));
    return between(place, aim, length / reach);
  }

  /**
   * Draws a creature around the origin.
   * @param {number} id
   * @param {number} presence Less than 1 while it appears or falls.
   */
  #drawBody(id, presence) {
    const { pen, colours, stage, aftermath } = this;
    const { cell } = this.camera;
    const look = sprite(stage.recording, id, stage.n);
    if (isPlayer(id) && cell < SMALLEST_PLAYER) {
      pen.scale(SMALLEST_PLAYER / cell, SMALLEST_PLAYER / cell);
    }
    if (!isPlayer(id) && cell < DETAILED) {
      pen.fillStyle = colours(look.colour);
      pen.fillRect(-12, -12, 24, 24);
      return;
    }

    // Whoever makes the call has a halo.
    if (id === stage.frame.call?.id) {
      pen.globalAlpha = 0.22 * presence;
      pen.fillStyle = colours(look.colour);
      pen.beginPath();
      pen.arc(0, 0, 18, 0, 2 * Math.PI);
      pen.fill();
      pen.globalAlpha = presence;
    }

    const { hp = 0, maxHp = 1 } = stage.vitals.get(id) ?? {};
    const hpBefore = stage.before(id)?.hp ?? 0;
    const size = (isPlayer(id) ? 0.94 : 0.86) * (0.3 + 0.7 * presence);
    const flash = hp < hpBefore && aftermath > 0 ? 0.9 * (1 - aftermath) : 0;
    pen.rotate((1 - presence) * 2);
    pen.scale(size, size);
    pen.translate(-12, -12);
    drawSprite(pen, colours, look, flash);
    if (stage.cards.get(id)?.bars.some(([kind]) => kind === "shield")) {
      this.#stroke("accent", 1.6, (path) => path.arc(12, 12, 15, 0, 2 * Math.PI));
    }

    const share = (hpBefore + (hp - hpBefore) * aftermath) / maxHp;
    if (share < 1 && presence >= 1) {
      this.#stroke("outline", 5, (path) => path.rect(2, 25, 20, 0.01));
      this.#stroke(healthColour(share), 2.8, (path) => path.rect(2, 25, 20 * share, 0.01));
    }
  }

  /** @param {Event} event */
  #drawEffect(event) {
    const { aftermath } = this;
    const { type, id = 0 } = event;
    const aim = this.#aim(event);
    if (type === "cast" && aim) {
      this.#drawBeam(this.#place(id), aim);
    }
    if (aftermath <= 0) {
      return;
    }
    if ((type === "hit" || type === "miss") && aim) {
      this.#drawAt(aim, 1 - aftermath * 0.3, () =>
        this.#drawSparks(type === "hit" ? "bad" : "dim", 12 + 3 * aftermath),
      );
    } else if (isFatal(type) || type === "trap") {
      this.#drawAt(this.#place(id), 1 - aftermath * 0.55, () =>
        this.#drawSparks("pit-rim", 10 + 9 * aftermath),
      );
    } else if (RINGED.has(type)) {
      this.#drawAt(this.#place(id), 1 - aftermath * 0.6, () => {
        this.#stroke(type === "cast" ? "magic" : "gold", 2, (path) =>
          path.arc(0, 0, 10 + 8 * aftermath, 0, 2 * Math.PI),
        );
      });
    }
  }

  /**
   * @param {Point} from
   * @param {Point} to
   */
  #drawBeam(from, to) {
    this.#drawAt([0, 0], 0.7, () => {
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
  #drawSparks(colour, radius) {
    this.#stroke(colour, 1.8, (path) => {
      for (let ray = 0; ray < 8; ray++) {
        const x = Math.cos((ray + 0.5) * (Math.PI / 4));
        const y = Math.sin((ray + 0.5) * (Math.PI / 4));
        path.moveTo(x * radius, y * radius);
        path.lineTo(x * (radius + 3.5), y * (radius + 3.5));
      }
    });
  }
}
