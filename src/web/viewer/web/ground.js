// The ground under the creatures. It is costly to draw, so its pictures are kept until the cells or
// the view change.

import { DETAILED } from "#viewer/camera.js";
import { prepareCanvas } from "#viewer/dom.js";
import { drawCell, tintOf } from "#viewer/terrain.js";

/** @import {Camera} from "#viewer/camera.js" */
/** @import {Palette} from "#viewer/dom.js" */
/** @import {Stage} from "#viewer/stage.js" */

/** Pixels that are drawn beyond the view, so that it can move a little for nothing. */
const MARGIN = 120;

export class Ground {
  #overview = document.createElement("canvas");
  #overviewFrom = NaN;
  #detail = document.createElement("canvas");
  #detailOf = { from: NaN, cell: 0, left: 0, top: 0, right: 0, bottom: 0 };

  /**
   * @param {Stage} stage
   * @param {Palette} colours
   */
  constructor(stage, colours) {
    this.stage = stage;
    this.colours = colours;
  }

  /** The whole map, with a pixel for each cell. */
  overview() {
    const { recording, cells, groundChangedAt } = this.stage;
    if (this.#overviewFrom === groundChangedAt) {
      return this.#overview;
    }
    this.#overviewFrom = groundChangedAt;
    const tints = recording.looks.map((look) => packedPixel(this.colours(tintOf(look))));
    const image = new ImageData(recording.width, recording.height);
    const pixels = new Uint32Array(image.data.buffer);
    for (let cell = 0; cell < cells.length; cell++) {
      pixels[cell] = tints[cells[cell]];
    }
    this.#overview.width = recording.width;
    this.#overview.height = recording.height;
    this.#overview.getContext("2d")?.putImageData(image, 0, 0);
    return this.#overview;
  }

  /**
   * @param {CanvasRenderingContext2D} pen In the screen's pixels.
   * @param {Camera} camera
   */
  draw(pen, camera) {
    const { cell, origin } = camera;
    const { width, height } = this.stage.recording;
    pen.imageSmoothingEnabled = cell * devicePixelRatio < 2;
    if (cell < DETAILED) {
      pen.drawImage(this.overview(), ...origin, width * cell, height * cell);
      return;
    }

    const seen = camera.window();
    const drawn = this.#detailOf;
    const isInside =
      seen.left >= drawn.left &&
      seen.top >= drawn.top &&
      seen.right <= drawn.right &&
      seen.bottom <= drawn.bottom;
    if (!isInside || drawn.cell !== cell || drawn.from !== this.stage.groundChangedAt) {
      this.#drawDetail(camera);
    }
    const { left, top, right, bottom } = this.#detailOf;
    pen.drawImage(
      this.#detail,
      ...camera.toScreen([left, top]),
      (right - left) * cell,
      (bottom - top) * cell,
    );
  }

  /** @param {Camera} camera */
  #drawDetail(camera) {
    const { cell } = camera;
    this.#detailOf = {
      from: this.stage.groundChangedAt,
      cell,
      ...camera.window(Math.ceil(MARGIN / cell)),
    };
    const { left, top, right, bottom } = this.#detailOf;
    const pen = prepareCanvas(this.#detail, (right - left) * cell, (bottom - top) * cell);
    const size = cell * devicePixelRatio;
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        pen.setTransform(size / 24, 0, 0, size / 24, (x - left) * size, (y - top) * size);
        drawCell(pen, this.colours, this.stage, x, y);
      }
    }
  }
}

/**
 * A colour as the four bytes of an opaque pixel, read as one number.
 * @param {string} colour As `#rrggbb`.
 */
function packedPixel(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(red, green, blue, 255).buffer)[0];
}
