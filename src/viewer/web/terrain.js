// Drawing the ground. Each function draws one cell, into the square from 0 to 24.

/** @import {Look} from "#viewer/film.js" */
/** @import {Palette} from "#viewer/dom.js" */
/** @import {Stage} from "#viewer/stage.js" */

/** @typedef {[colour: string, path: Path2D, alpha: number][]} Picture */

/**
 * @param {[colour: string, path: string, alpha?: number][]} layers
 * @returns {Picture}
 */
const picture = (...layers) => layers.map(([colour, path, alpha = 1]) => [colour, new Path2D(path), alpha]);

const CELL = "M0 0h24v24H0z";
const PIT = picture(
  ["pit-rim", "M12 1a11 11 0 100 22 11 11 0 000-22z", 0.22],
  ["pit-rim", "M12 3.2a8.8 8.8 0 100 17.6 8.8 8.8 0 000-17.6z"],
  ["pit", "M12 4.8a7.2 7.2 0 100 14.4 7.2 7.2 0 000-14.4z"],
  ["pit-rim", "M10.9 7.5h2.2l-.4 6h-1.4zM11 14.7h2v2h-2z"],
);
/** A pit among others, as when the arena has closed. Hundreds of rims would drown the match. */
const CHASM = picture(["lava", CELL], ["pit-rim", "M11.1 7.5h1.8l-.3 6h-1.2zM11.1 14.9h1.8v1.8h-1.8z", 0.5]);
const SPIKES = picture(
  ["pit-rim", "M2.5 18h19v3h-19z", 0.85],
  ["steel", "M3 18l3-10 3 10zm6 0l3-14 3 14zm6 0l3-10 3 10z"],
);
const BLOB = "M3 13c0-5 4-4 6-7 3-3 8-1 9 2s4 3 3 7-5 5-9 5-9-2-9-7z";
const POOL = picture(
  ["good", BLOB, 0.45],
  ["good", "M9 11a2 2 0 100 4 2 2 0 000-4zm5.5-3a1.4 1.4 0 100 2.8 1.4 1.4 0 000-2.8zm1 6a1.2 1.2 0 100 2.4 1.2 1.2 0 000-2.4z"],
);
const HAZARD = picture(["pit-rim", BLOB, 0.35]);
const BOX = "M4 10q0-4.5 4.5-4.5h7Q20 5.5 20 10v9H4z";

const GROUND = picture(["steel", CELL, 0.25]);
const PLINTH = "M5 21v-3h3v-5H6v-2.5h12V13h-2v5h3v3z";
const HALO = "M12 .5a7 7 0 100 14 7 7 0 000-14z";

/** By kind, or by kind and id. */
const PICTURES = new Map(Object.entries({
  "trap spikes": SPIKES,
  "trap venom": POOL,
  chest: picture(["wood", BOX], ["pit", "M4 12h16v7H4z", 0.25], ["gold", "M4 10.8h16v1.5H4zM10.2 9.5h3.6v5h-3.6z"]),
  shop: picture(
    ["wood", "M4.5 10h1.6v6h11.8v-6h1.6v11h-15z"],
    ["accent", "M5 3.5h14l3 6.5a2.5 2.5 0 01-5 0 2.5 2.5 0 01-5 0 2.5 2.5 0 01-5 0 2.5 2.5 0 01-5 0z"],
    ["outline", "M8.5 3.5H12V10a2.5 2.5 0 01-5 0zm7 0H19l3 6.5a2.5 2.5 0 01-5 0z", 0.45],
  ),
  shrine: picture(["gold", HALO, 0.22], ["steel", PLINTH], ["gold", "M12 2q5 5 0 7.5Q7 7 12 2z"]),
  "shrine altar": picture(["magic", HALO, 0.22], ["steel", PLINTH], ["magic", "M12 2l3 4-3 4-3-4z"]),
  "terrain swamp": picture(
    ["p7", CELL, 0.2],
    ["p7", "M3 8q2-2 4 0t4 0v1.3q-2 2-4 0t-4 0zm10 9q2-2 4 0t4 0v1.3q-2 2-4 0t-4 0z", 0.7],
  ),
  "terrain embers": picture(
    ["p2", CELL, 0.2],
    ["p2", "M7 11q6 6 0 9-5-2 0-9zm9-7q5 5 0 7.5Q12 10 16 4zm2 12q3 3 0 4.5-2.5-1 0-4.5z", 0.8],
  ),
  "terrain thicket": picture(
    ["p9", CELL, 0.16],
    ["p9", "M6 13L3 6l3.5 3L8 3l1.5 6L13 6l-3 7zm8 9l-3-7 3.5 3 1.5-6 1.5 6 3.5-3-3 7z", 0.7],
  ),
}));
export const PILE = picture(
  ["gold", "M12 3a9 9 0 100 18 9 9 0 000-18z", 0.2],
  ["gold", "M12 4q1 7 8 8-7 1-8 8-1-7-8-8 7-1 8-8z"],
);
export const CLOSING = picture(
  ["pit-rim", CELL, 0.1],
  ["pit-rim", "M0 0h3L0 3zM9 0h6L0 15V9zM21 0h3v3L3 24H0v-3zM24 9v6l-9 9H9zM24 21v3h-3z", 0.2],
);
const FACE = picture(["wall-face", "M0 17h24v7H0z"]);
const RIDGE = picture(["wall-edge", "M0 0h24v1.5H0z"]);
const SHADE = picture(["pit", "M0 0h24v4H0z", 0.13]);

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Palette} colours
 * @param {Picture} layers
 * @param {number} [strength]
 */
export function paint(pen, colours, layers, strength = 1) {
  for (const [colour, path, alpha] of layers) {
    pen.globalAlpha = alpha * strength;
    pen.fillStyle = colours(colour);
    pen.fill(path);
  }
  pen.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Palette} colours
 * @param {Stage} stage
 * @param {number} x
 * @param {number} y
 */
export function drawCell(pen, colours, stage, x, y) {
  const { width, looks } = stage.film;
  const cell = y * width + x;
  /** @param {number} offset */
  const kindAt = (offset) => looks[stage.cells[cell + offset] ?? 0].kind;
  const look = looks[stage.cells[cell]];
  pen.fillStyle = colours(look.kind === "wall" ? "wall" : (x + y) % 2 ? "floor" : "floor-alt");
  pen.fillRect(0, 0, 24, 24);
  if (look.kind === "wall") {
    if (kindAt(width) !== "wall") paint(pen, colours, FACE);
    if (kindAt(-width) !== "wall") paint(pen, colours, RIDGE);
    return;
  }
  if (look.kind === "pit") {
    const around = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1].map(kindAt);
    const isAlone = !around.includes("pit") && around.filter((kind) => kind === "wall").length < 7;
    paint(pen, colours, isAlone ? PIT : CHASM);
  } else if (look.kind !== "floor") {
    drawFeature(pen, colours, look);
  }
  if (kindAt(-width) === "wall") paint(pen, colours, SHADE);
}

/**
 * What has no picture of its own, such as a designer's new trap, is shown by its symbol on the map.
 * @param {CanvasRenderingContext2D} pen
 * @param {Palette} colours
 * @param {Look} look
 */
function drawFeature(pen, colours, { kind, id, symbol, used }) {
  const own = PICTURES.get(`${kind} ${id}`) ?? PICTURES.get(kind);
  paint(pen, colours, own ?? (kind === "trap" ? HAZARD : GROUND), used ? 0.25 : 1);
  if (own) return;
  pen.fillStyle = colours("ink");
  pen.font = "700 12px system-ui, sans-serif";
  pen.fillText(symbol, 12, 13);
}
