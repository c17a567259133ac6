// The part of the map that is in view. Places on the map are in cells, and those on the screen in
// CSS pixels.

import { clamp } from "#viewer/dom.js";

/** @import {Recording, Point} from "#viewer/recording.js" */

/** The fewest pixels across a cell at which it is drawn in detail. */
export const DETAILED = 8;
/** The pixels across a cell in a close-up. */
const CLOSE_UP = 26;
/** The most pixels across a cell. */
const LARGEST = 96;
/**
 * How far from the middle a creature may go before the view follows, as a share of the view's size.
 */
const SLACK = 0.25;

export class Camera {
  width = 1;
  height = 1;
  /** @type {Point} */
  #middle = [0, 0];
  /**
   * @type {number | undefined} Pixels across a cell; 0 for the whole map, and absent until a zoom
   * has been chosen.
   */
  #zoom;

  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
  }

  /** The size of a cell at which the whole map is in view. */
  get #wholeMapScale() {
    return Math.min(
      this.width / this.recording.width,
      this.height / this.recording.height,
      LARGEST,
    );
  }

  get #scale() {
    const defaultZoom = this.#wholeMapScale < DETAILED ? CLOSE_UP : 0;
    return Math.max(this.#wholeMapScale, this.#zoom ?? defaultZoom);
  }

  get isWhole() {
    return this.#scale === this.#wholeMapScale;
  }

  /**
   * Pixels across a cell. In detail they are whole device pixels, so that no seam shows between
   * cells.
   */
  get cell() {
    const scale = this.#scale;
    return scale < DETAILED ? scale : Math.floor(scale * devicePixelRatio) / devicePixelRatio;
  }

  /** @returns {Point} Where the map's top left corner is on the screen. */
  get origin() {
    const [x, y] = this.#keptOnMap(this.#middle);
    const { cell } = this;
    /** @param {number} pixels */
    const snap = (pixels) => Math.round(pixels * devicePixelRatio) / devicePixelRatio;
    return [snap(this.width / 2 - x * cell), snap(this.height / 2 - y * cell)];
  }

  /**
   * The cells that are in view, or within `margin` cells of it. `right` and `bottom` are the first
   * that are not.
   * @param {number} [margin]
   */
  window(margin = 0) {
    const [left, top] = this.toMap([0, 0]);
    const [right, bottom] = this.toMap([this.width, this.height]);
    return {
      left: Math.max(0, Math.floor(left) - margin),
      top: Math.max(0, Math.floor(top) - margin),
      right: Math.min(this.recording.width, Math.ceil(right) + margin),
      bottom: Math.min(this.recording.height, Math.ceil(bottom) + margin),
    };
  }

  /**
   * Makes a function that says whether a cell is in the `window`.
   * @param {number} [margin]
   * @returns {(cell: number) => boolean}
   */
  cellFilter(margin) {
    const { left, top, right, bottom } = this.window(margin);
    const { width } = this.recording;
    return (cell) =>
      cell >= top * width && cell < bottom * width && cell % width >= left && cell % width < right;
  }

  /**
   * @param {Point} pixel
   * @returns {Point}
   */
  toMap([x, y]) {
    const { origin, cell } = this;
    return [(x - origin[0]) / cell, (y - origin[1]) / cell];
  }

  /**
   * @param {Point} place
   * @returns {Point}
   */
  toScreen([x, y]) {
    const { origin, cell } = this;
    return [origin[0] + x * cell, origin[1] + y * cell];
  }

  showWhole() {
    this.#zoom = 0;
  }

  /** Zooms in, if the cells are too small to watch. */
  closeIn() {
    if (this.#scale < 2 * DETAILED) {
      this.#zoom = Math.max(CLOSE_UP, 2 * this.#wholeMapScale);
    }
  }

  /**
   * @param {number} factor
   * @param {Point} [pixel] What is here stays here.
   */
  zoom(factor, pixel = [this.width / 2, this.height / 2]) {
    const [x, y] = this.toMap(pixel);
    const scale = Math.min(this.#scale * factor, LARGEST);
    this.#zoom = scale > this.#wholeMapScale * 1.001 ? scale : 0;
    this.centre([
      x + (this.width / 2 - pixel[0]) / this.cell,
      y + (this.height / 2 - pixel[1]) / this.cell,
    ]);
  }

  /** @param {Point} pixels By which the map moves. */
  pan([across, down]) {
    const [x, y] = this.#keptOnMap(this.#middle);
    this.centre([x - across / this.cell, y - down / this.cell]);
  }

  /** @param {Point} place */
  centre(place) {
    this.#middle = this.#keptOnMap(place);
  }

  /**
   * Keeps `place` near the middle. The view glides to a place that is in sight, and cuts to any
   * other.
   * @param {Point} place
   * @param {number} haste The share of the way to go now.
   */
  chase(place, haste) {
    const middle = this.#keptOnMap(this.#middle);
    const spans = [this.width / this.cell, this.height / this.cell];
    if (spans.some((span, axis) => Math.abs(place[axis] - middle[axis]) > span / 2)) {
      this.centre(place);
      return;
    }
    const [x, y] = spans.map((span, axis) => {
      const goal = clamp(middle[axis], place[axis] - span * SLACK, place[axis] + span * SLACK);
      return middle[axis] + (goal - middle[axis]) * haste;
    });
    this.centre([x, y]);
  }

  /**
   * The nearest middle that shows no more of what is beyond the map than it must.
   * @param {Point} middle
   * @returns {Point}
   */
  #keptOnMap([x, y]) {
    /** @type {(at: number, seen: number, all: number) => number} */
    const keep = (at, seen, all) => (seen >= all ? all / 2 : clamp(at, seen / 2, all - seen / 2));
    return [
      keep(x, this.width / this.cell, this.recording.width),
      keep(y, this.height / this.cell, this.recording.height),
    ];
  }
}
