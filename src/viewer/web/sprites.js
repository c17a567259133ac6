// How creatures look, on the board and in text. A player has its own shape and digit as well as its colour.

import { fill, make, set } from "#viewer/dom.js";

/** @import {Film} from "#viewer/film.js" */
/** @import {Palette} from "#viewer/dom.js" */

/** Outlines on a grid of 24, by player id. The first is every other creature's. */
const SHAPES = [
  "M3.5 2.5l5 3.2a9 9 0 017 0l5-3.2-.4 7.5a9 9 0 01.9 4c0 5-4 8-9 8s-9-3-9-8a9 9 0 01.9-4z",
  "M12 1.5a10.5 10.5 0 100 21 10.5 10.5 0 000-21z",
  "M6 2.5h12A3.5 3.5 0 0121.5 6v12a3.5 3.5 0 01-3.5 3.5H6A3.5 3.5 0 012.5 18V6A3.5 3.5 0 016 2.5z",
  "M10.5.9q1.5-1.3 3 0l9.6 9.6q1.3 1.5 0 3l-9.6 9.6q-1.5 1.3-3 0L.9 13.5q-1.3-1.5 0-3z",
  "M6.3 2h11.4l5.8 10-5.8 10H6.3L.5 12z",
  "M2.5 2.5h19V12q0 7.5-9.5 11.5Q2.5 19.5 2.5 12z",
  "M10.5 1q1.5-2 3 0l10 18q1 2.5-1.5 2.5H2Q-.5 21.5.5 19z",
  "M7 1h10v6h6v10h-6v6H7v-6H1V7h6z",
  "M12 0l3.5 3.5h5v5L24 12l-3.5 3.5v5h-5L12 24l-3.5-3.5h-5v-5L0 12l3.5-3.5v-5h5z",
  "M2 2h20l-3.5 10L22 22H2l3.5-10z",
];
const OUTLINES = SHAPES.map((shape) => new Path2D(shape));

/**
 * @param {Film} film
 * @param {number} id
 * @param {number} n The call after which it is shown. Players always look the same.
 */
export function sprite(film, id, n = 0) {
  const { name, sides, symbol } = film.roles[id] ?? { name: "creature", sides: [], symbol: "?" };
  const side = sides.filter(([from]) => from <= n).at(-1)?.[1];
  const isPlayer = side === id;
  return {
    name,
    shape: isPlayer ? id : 0,
    mark: isPlayer ? String(id) : symbol,
    // A summon wears its summoner's colour.
    colour: side ? `p${side}` : "beast",
    ink: side ? "token-ink" : "beast-ink",
    /** The middle of the mark, on the grid of 24. */
    middle: !isPlayer || id === 6 ? 13.5 : 12,
  };
}

/**
 * Draws a creature into the square from 0 to 24.
 * @param {CanvasRenderingContext2D} pen
 * @param {Palette} colours
 * @param {ReturnType<typeof sprite>} look
 * @param {number} flash From 0 to 1: how brightly it was just struck.
 */
export function drawSprite(pen, colours, { shape, mark, colour, ink, middle }, flash) {
  pen.strokeStyle = colours("outline");
  pen.lineWidth = 2.6;
  pen.stroke(OUTLINES[shape]);
  pen.fillStyle = colours(colour);
  pen.fill(OUTLINES[shape]);
  if (flash > 0) {
    pen.fillStyle = `rgb(255 255 255 / ${flash})`;
    pen.fill(OUTLINES[shape]);
  }
  pen.fillStyle = colours(ink);
  pen.font = `700 ${shape ? 14 : 12}px system-ui, sans-serif`;
  pen.fillText(mark, 12, middle + 0.8);
}

/**
 * A creature's token, to stand in a line of text.
 * @param {Film} film
 * @param {number} id
 * @param {number} [n]
 */
export function token(film, id, n) {
  const { shape, mark, colour, ink, middle } = sprite(film, id, n);
  /** @param {string} tag */
  const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(
    set(svg("svg"), { class: "token", viewBox: "0 0 24 24" }),
    set(svg("path"), { d: SHAPES[shape], fill: `var(--${colour})` }),
    fill(set(svg("text"), { x: 12, y: middle + 4.6, fill: `var(--${ink})` }), mark),
  );
}

/**
 * A creature's name. Those of monsters are not unique, so they come with the id.
 * @param {Film} film
 * @param {number} id
 */
export function nameOf(film, id) {
  const { name, shape } = sprite(film, id);
  return shape ? name : `${name} (${id})`;
}

/**
 * @param {Film} film
 * @param {number} id
 * @param {number} [n]
 */
export const who = (film, id, n) => make("span.who", token(film, id, n), nameOf(film, id));
