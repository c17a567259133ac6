// How creatures look, on the board and in text. A player has its own shape and digit, as well as
// its colour.

import { isPlayer } from "#viewer/passages.js";
import { monsterLook } from "#viewer/monsters.js";
import { make, setAttributes } from "#viewer/dom.js";
import { picture, svgPicture } from "#viewer/pictures.js";

/** @import {Recording} from "#viewer/recording.js" */
/** @import {Palette} from "#viewer/dom.js" */

/** Outlines on a grid of 24, for the players from 1 to 9. */
const SHAPES = [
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

/** @type {Map<string, ReturnType<typeof design>>} */
const designs = new Map();

/**
 * @param {Recording} recording
 * @param {number} id
 * @param {number} side 0 for the monsters' own.
 */
function design(recording, id, side) {
  const { symbol = "?", kind = null } = recording.roles[id] ?? {};
  const { outline, face, tint } = isPlayer(id)
    ? { outline: SHAPES[id - 1], face: "", tint: "" }
    : monsterLook(kind);
  // A summon wears its summoner's colour.
  const colour = side ? `p${side}` : tint;
  const ink = side ? "token-ink" : "beast-ink";
  let mark = "";
  if (isPlayer(id)) {
    mark = String(id);
  } else if (!face) {
    mark = symbol;
  }
  return { colour, ink, layers: picture([colour, outline], [ink, face]), mark };
}

/**
 * How a creature looks.
 * @param {Recording} recording
 * @param {number} id
 * @param {number} n The call after which it is shown. Players always look the same.
 */
export function sprite(recording, id, n = 0) {
  const side = recording.roles[id]?.sides.findLast(([from]) => from <= n)?.[1] ?? 0;
  const key = `${id} ${side}`;
  const known = designs.get(key) ?? design(recording, id, side);
  designs.set(key, known);
  return known;
}

/**
 * Draws a creature into the square from 0 to 24.
 * @param {CanvasRenderingContext2D} pen
 * @param {Palette} colours
 * @param {ReturnType<typeof sprite>} look
 * @param {number} flash From 0 to 1: how brightly it was just struck.
 */
export function drawSprite(pen, colours, { layers: [body, face], mark, colour, ink }, flash) {
  pen.strokeStyle = colours("outline");
  pen.lineWidth = 2.6;
  pen.stroke(body.path);
  pen.fillStyle = colours(colour);
  pen.fill(body.path);
  if (flash > 0) {
    pen.fillStyle = `rgb(255 255 255 / ${flash})`;
    pen.fill(body.path);
  }
  pen.fillStyle = colours(ink);
  pen.fill(face.path);
  // The triangle is wide enough for its digit only lower down.
  if (mark) {
    pen.font = "700 14px system-ui, sans-serif";
    pen.fillText(mark, 12, mark === "6" ? 14.8 : 13);
  }
}

/**
 * A creature's token, to stand in a line of text. Its mark is not part of that text.
 * @param {Recording} recording
 * @param {number} id
 * @param {number} [n]
 */
export function token(recording, id, n) {
  const { layers, mark, ink } = sprite(recording, id, n);
  return setAttributes(make(`span.token.${ink}`, svgPicture(layers)), {
    "data-mark": mark,
    "aria-hidden": "true",
  });
}

/**
 * A creature's name. Those of monsters are not unique, so they come with the id.
 * @param {Recording} recording
 * @param {number} id
 */
export function nameOf(recording, id) {
  const name = recording.roles[id]?.name ?? "creature";
  const isUnique =
    isPlayer(id) &&
    recording.players.every((other) => other === id || recording.roles[other].name !== name);
  return isUnique ? name : `${name} (${id})`;
}

/**
 * A creature's token and its name, to stand in a line of text.
 * @param {Recording} recording
 * @param {number} id
 * @param {number} [n]
 */
export function nameTag(recording, id, n) {
  return make("span.who", token(recording, id, n), nameOf(recording, id));
}

/**
 * Gives `element` a creature's colour, as `--tone`.
 * @param {HTMLElement} element
 * @param {{colour: string}} look
 */
export function withTone(element, { colour }) {
  element.style.setProperty("--tone", `var(--${colour})`);
  return element;
}
