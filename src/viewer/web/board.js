// The board: its size, the part of it that is in view, and what the pointer is over.

import { Action } from "#viewer/action.js";
import { clamp, find, palette, part, prepare } from "#viewer/dom.js";
import { nameOf } from "#viewer/sprites.js";
import { CLOSING, PILE, drawCell, paint } from "#viewer/terrain.js";

/** @import {Stage} from "#viewer/stage.js" */

/** Pixels across a cell. A map that does not fit at the smallest size is shown in part, around the action. */
const [SMALLEST, LARGEST] = [9, 64];
const CLOSE_UP = 16;

export class Board {
  #canvas = find("board", HTMLCanvasElement);
  #pen = prepare(this.#canvas, 1, 1);
  /** The ground in view, which is drawn again only when it changes. */
  #ground = document.createElement("canvas");
  /** @type {unknown[]} What it was drawn from. */
  #groundShows = [];
  #colours = palette();
  #view = { x: 0, y: 0, across: 1, down: 1, cell: 1 };

  /**
   * @param {Stage} stage
   * @param {(id: number | undefined) => void} pick Is told of a click, and the creature under it.
   */
  constructor(stage, pick) {
    this.stage = stage;
    part("frame").style.setProperty("--shape", `${stage.film.width} / ${stage.film.height}`);
    this.#canvas.onpointermove = (event) => this.#point(event);
    this.#canvas.onpointerleave = () => (part("tip").hidden = true);
    this.#canvas.onclick = (event) => pick(this.#point(event));
  }

  /** Takes up the page's present size and theme. */
  fit() {
    const { width, height } = this.stage.film;
    const { clientWidth, clientHeight } = part("frame");
    const whole = Math.min(clientWidth / width, clientHeight / height, LARGEST);
    // Whole device pixels, so that no seam shows between cells.
    const cell = Math.floor((whole < SMALLEST ? CLOSE_UP : whole) * devicePixelRatio) / devicePixelRatio;
    const across = clamp(Math.floor(clientWidth / cell + 0.01), 1, width);
    const down = clamp(Math.floor(clientHeight / cell + 0.01), 1, height);
    this.#view = { x: 0, y: 0, across, down, cell };
    this.#pen = prepare(this.#canvas, across * cell, down * cell);
    Object.assign(this.#canvas.style, { width: `${across * cell}px`, height: `${down * cell}px` });
    this.#colours = palette();
    this.#groundShows = [];
  }

  /** @param {number} progress */
  draw(progress) {
    const [pen, view, { stage }] = [this.#pen, this.#view, this];
    this.#follow();
    this.#drawGround();
    pen.drawImage(this.#ground, 0, 0, view.across * view.cell, view.down * view.cell);
    pen.save();
    pen.scale(view.cell / 24, view.cell / 24);
    pen.translate(-24 * view.x, -24 * view.y);
    for (const cell of stage.closing) this.#onCell(pen, cell, () => paint(pen, this.#colours, CLOSING));
    for (const cell of stage.piles.keys()) this.#onCell(pen, cell, () => paint(pen, this.#colours, PILE));
    new Action(pen, this.#colours, stage, progress).draw((clamp(view.cell * 0.5, 11, 17) * 24) / view.cell);
    pen.restore();
  }

  /** Centres the view on the creature that acts, once it nears the edge. */
  #follow() {
    const [view, { film, frame, vitals }] = [this.#view, this.stage];
    const cell = vitals.get(frame.call?.id ?? film.order[0])?.[1] ?? 0;
    /** @type {(start: number, at: number, seen: number, all: number) => number} */
    const slide = (start, at, seen, all) =>
      Math.abs(at - start - seen / 2) < seen / 3 ? start : clamp(Math.round(at - seen / 2), 0, all - seen);
    view.x = slide(view.x, cell % film.width, view.across, film.width);
    view.y = slide(view.y, Math.floor(cell / film.width), view.down, film.height);
  }

  #drawGround() {
    const [view, { stage }] = [this.#view, this];
    const shows = [view.x, view.y, stage.cells];
    if (shows.every((it, index) => it === this.#groundShows[index])) return;
    this.#groundShows = shows;
    const pen = prepare(this.#ground, view.across * view.cell, view.down * view.cell);
    pen.scale(view.cell / 24, view.cell / 24);
    pen.translate(-24 * view.x, -24 * view.y);
    for (let y = view.y; y < view.y + view.down; y++) {
      for (let x = view.x; x < view.x + view.across; x++) {
        this.#onCell(pen, y * stage.film.width + x, () => drawCell(pen, this.#colours, stage, x, y));
      }
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} cell
   * @param {() => void} draw
   */
  #onCell(pen, cell, draw) {
    const { width } = this.stage.film;
    pen.save();
    pen.translate(24 * (cell % width), 24 * Math.floor(cell / width));
    draw();
    pen.restore();
  }

  /**
   * Names what is under the pointer, and returns the creature there.
   * @param {MouseEvent} event
   */
  #point({ offsetX, offsetY }) {
    const [view, { film, vitals, cells, piles, closing }] = [this.#view, this.stage];
    const x = view.x + clamp(Math.floor(offsetX / view.cell), 0, view.across - 1);
    const y = view.y + clamp(Math.floor(offsetY / view.cell), 0, view.down - 1);
    const cell = y * film.width + x;
    const [id, , hp, most] = [...vitals.values()].find(([, at, left]) => at === cell && left > 0) ?? [];
    const look = film.looks[cells[cell]];
    const tip = part("tip");
    tip.hidden = false;
    tip.textContent = [
      id && `${nameOf(film, id)}: ${hp}/${most} HP`,
      piles.get(cell),
      `${look.name} at ${x},${y}${look.used ? ", used" : ""}`,
      closing.includes(cell) && "closes next round",
    ].filter(Boolean).join("\n");
    const left = this.#canvas.offsetLeft + offsetX - tip.offsetWidth / 2;
    tip.style.left = `${clamp(left, 0, part("frame").clientWidth - tip.offsetWidth)}px`;
    tip.style.top = `${this.#canvas.offsetTop + offsetY - tip.offsetHeight - 14}px`;
    return id;
  }
}
