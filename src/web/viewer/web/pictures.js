// Small pictures in the theme's colours, on a grid of 24, and those of the items.

import { svg } from "#viewer/dom.js";

/** @import {Palette} from "#viewer/dom.js" */

/** @typedef {{colour: string, outline: string, path: Path2D, alpha: number}[]} Picture */

/**
 * @param {[colour: string, outline: string, alpha?: number][]} layers
 * @returns {Picture}
 */
export function picture(...layers) {
  return layers.map(([colour, outline, alpha = 1]) => ({
    colour,
    outline,
    path: new Path2D(outline),
    alpha,
  }));
}

/**
 * The outline of a circle.
 * @param {number} x
 * @param {number} y
 * @param {number} r
 */
export function disc(x, y, r) {
  return `M${x} ${y - r}a${r} ${r} 0 1 0 0 ${2 * r}a${r} ${r} 0 1 0 0 ${-2 * r}z`;
}

/**
 * Draws a picture on a canvas.
 * @param {CanvasRenderingContext2D} pen
 * @param {Palette} colours
 * @param {Picture} layers
 * @param {number} [strength]
 */
export function paint(pen, colours, layers, strength = 1) {
  for (const { colour, path, alpha } of layers) {
    pen.globalAlpha = alpha * strength;
    pen.fillStyle = colours(colour);
    pen.fill(path);
  }
  pen.globalAlpha = 1;
}

/**
 * Makes an SVG element of a picture.
 * @param {Picture} layers
 */
export function svgPicture(layers) {
  const paths = layers.map(({ colour, outline, alpha }) =>
    svg("path", { d: outline, fill: `var(--${colour})`, opacity: alpha }),
  );
  return svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, ...paths);
}

/**
 * By the names that src/web/viewer/playback/glossary.rs gives, the most notable first: what each
 * stands for, and its picture.
 */
export const ITEMS = new Map(
  Object.entries({
    weapon: {
      name: "a weapon",
      layers: picture(
        ["steel", "M20.5 3.5l-.8 4.2-8.5 8.3L8 12.8l8.3-8.5z"],
        ["wood", "M6.5 11.5l6 6-1.5 1.5-2.2-2.2-3.5 3.7-1.8-1.8 3.7-3.5L5 13z"],
      ),
    },
    bow: {
      name: "a weapon that shoots",
      layers: picture(
        ["wood", "M7 3c12 2 12 16 0 18v-1.5c8.5-3 8.5-12 0-15z"],
        ["steel", "M6.6 3h.9v18h-.9zM4 11.4h14v-2l4 2.6-4 2.6v-2H4z"],
      ),
    },
    armour: {
      name: "armour, clothes or a shield",
      layers: picture(
        ["steel", "M8.5 4q3.5 3 7 0L21 7l-1.5 4.5-2.5-1V20H7v-9.5l-2.5 1L3 7z"],
        ["wood", "M7 15h10v2H7z"],
      ),
    },
    ring: {
      name: "something else to wear",
      layers: picture(
        ["gold", `${disc(12, 14.5, 6)}M12 10.7a3.8 3.8 0 110 7.6 3.8 3.8 0 010-7.6z`],
        ["magic", "M10 3.5h4l2 2.5-4 4-4-4z"],
      ),
    },
    potion: {
      name: "something to use",
      layers: picture(
        ["steel", "M10 5h4v4.5a6 6 0 11-4 0z", 0.55],
        ["bad", "M7.3 13.5h9.4a5 5 0 11-9.4 0z"],
        ["wood", "M9.5 3h5v2.5h-5z"],
      ),
    },
    gem: {
      name: "any other item",
      layers: picture(
        ["p7", "M8 6h8l4 5-8 9-8-9z"],
        ["outline", "M8 6h4l-2.5 5H4zm1.5 5h5L12 20z", 0.35],
      ),
    },
    gold: {
      name: "gold",
      layers: picture(
        ["wood", disc(9, 15, 5)],
        ["gold", disc(9, 14.5, 4.3)],
        ["wood", disc(15, 10.5, 5)],
        ["gold", disc(15, 10, 4.3)],
      ),
    },
  }),
);
