// The numbers and words that float by a creature. Each goes where it is in view and hides no one else.

import { SMALLEST_PLAYER } from "#viewer/action.js";
import { clamp } from "#viewer/dom.js";
import { pointOf } from "#viewer/recording.js";

/** @import {Action} from "#viewer/action.js" */
/** @import {Point, Told} from "#viewer/recording.js" */

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box In the screen's pixels.
 * @typedef {{id: number, text: string, colour: string}} Label
 */

/** Longer words are left to the caption. */
const LONGEST = 30;
const MOST_FOR_ONE = 4;
/** The sides of a creature, the best first. */
const SIDES = [[0, -1], [0, 1], [1, 0], [-1, 0], [1, -1], [-1, -1], [1, 1], [-1, 1]];
const RINGS = 4;
/** In bodies: a label that is this far from another creature is not taken for its own. */
const ROOM = 1.3;

/**
 * @param {Action} action
 * @param {Box[]} covers What else lies over the board.
 */
export function drawLabels(action, covers) {
  const { pen, colours, stage, camera, aftermath } = action;
  const sees = camera.sight();
  const labels = labelsOf(action).filter(({ id }) => {
    const cell = stage.vitals.get(id)?.[1] ?? -1;
    return sees(cell) && !stage.isFogged(cell);
  });
  if (aftermath <= 0 || labels.length === 0) return;
  const [size, body] = [clamp(camera.cell * 0.5, 12, 26), Math.max(camera.cell, SMALLEST_PLAYER)];
  /** @param {number} id Where it ends the call, so that a label keeps its side while the creature travels. */
  const restOf = (id) => {
    const [x, y] = pointOf(stage.recording, stage.vitals.get(id)?.[1] ?? 0);
    return camera.toScreen([x + 0.5, y + 0.5]);
  };
  const standing = [...stage.vitals.values()].filter(([id, cell, hp]) => sees(cell) && (hp || stage.before(id)?.[2]));
  const taken = [...covers, ...standing.map(([id]) => around(restOf(id), body, body))];
  pen.globalAlpha = Math.min(1, aftermath * 4);
  for (const { id, text, colour } of labels) {
    const height = /^[−+]\d+$/.test(text) ? size * 1.15 : size * 0.85;
    pen.font = `700 ${height}px system-ui, sans-serif`;
    const rest = restOf(id);
    const others = standing.filter(([other]) => other !== id).map(([other]) => restOf(other));
    const { box, isApart } = place(rest, body, [pen.measureText(text).width + 4, height + 2], { view: camera, taken, others });
    taken.push(box);
    // It grows out of the creature.
    const [[fromX, fromY], out] = [camera.toScreen(action.whereIs(id)), 1 - 0.5 * (1 - aftermath) ** 3];
    const [x, y] = [fromX + (box.x + box.width / 2 - rest[0]) * out, fromY + (box.y + box.height / 2 - rest[1]) * out];
    if (isApart) {
      const edge = body / 2 / Math.hypot(x - fromX, y - fromY);
      const line = new Path2D(`M${fromX + (x - fromX) * edge} ${fromY + (y - fromY) * edge}L${x} ${y}`);
      Object.assign(pen, { strokeStyle: colours(colour), lineWidth: 1 }).stroke(line);
    }
    Object.assign(pen, { strokeStyle: colours("outline"), lineWidth: height / 3.2 }).strokeText(text, x, y);
    Object.assign(pen, { fillStyle: colours(colour) }).fillText(text, x, y);
  }
  pen.globalAlpha = 1;
}

/**
 * @param {Point} middle
 * @param {number} width
 * @param {number} height
 * @returns {Box}
 */
const around = ([x, y], width, height) => ({ x: x - width / 2, y: y - height / 2, width, height });

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, across) * Math.max(0, down);
}

/**
 * The nearest place by a creature that is in view and free, or else the one that hides the least. Of the free places in
 * a ring, the one furthest from the other creatures is best, since a label between two might be either's.
 * @param {Point} middle Of the creature.
 * @param {number} body Pixels across it.
 * @param {Point} size Of the label.
 * @param {{view: {width: number, height: number}, taken: Box[], others: Point[]}} scene
 */
function place([x, y], body, [width, height], { view, taken, others }) {
  let best = { box: around([x, y], width, height), isApart: false, hidden: Infinity, room: 0 };
  for (let ring = 0; ring < RINGS && best.hidden > 0; ring++) {
    for (const [across, down] of SIDES) {
      const gap = body / 2 + 2 + ring * height;
      const middle = /** @type {Point} */ ([
        clamp(x + across * (gap + width / 2), width / 2, view.width - width / 2),
        clamp(y + down * (gap + height / 2), height / 2, view.height - height / 2),
      ]);
      const box = around(middle, width, height);
      const hidden = taken.reduce((sum, other) => sum + overlap(box, other), 0);
      const room = others.reduce((least, other) => Math.min(least, distance(box, other)), body * ROOM);
      const isCorner = across * down !== 0;
      if (hidden < best.hidden || (hidden === best.hidden && room > best.room && !isCorner)) {
        best = { box, isApart: ring > 0 || isCorner, hidden, room };
      }
    }
  }
  return best;
}

/**
 * @param {Box} box
 * @param {Point} point
 */
const distance = (box, [x, y]) => Math.hypot(x - clamp(x, box.x, box.x + box.width), y - clamp(y, box.y, box.y + box.height));

/**
 * The numbers come first, and so get the best places.
 * @param {Action} action
 */
function labelsOf({ stage: { frame } }) {
  const labels = [...frame.events.flatMap(number), ...frame.events.flatMap(words)];
  if (frame.call?.fault) labels.unshift({ id: frame.call.id, text: frame.call.fault, colour: "warn" });
  /** @type {Record<number, number>} */
  const counts = {};
  return labels.filter(({ id, text }) => text.length <= LONGEST && (counts[id] = (counts[id] ?? 0) + 1) <= MOST_FOR_ONE);
}

/**
 * @param {Told} told
 * @returns {Label[]}
 */
function number([{ type, id = 0, target, damage, amount }]) {
  if (type === "hit" || type === "harm") return [{ id: target ?? id, text: `−${damage}`, colour: "bad" }];
  return type === "heal" ? [{ id, text: `+${amount}`, colour: "good" }] : [];
}

/**
 * @param {Told} told
 * @returns {Label[]}
 */
function words([{ type, id = 0, target, damage }, , predicate]) {
  if (type === "miss" && target) return [{ id: target, text: "miss", colour: "dim" }];
  if (type === "forfeit") return [{ id, text: "forfeits", colour: "bad" }];
  if (type === "absorb") return [{ id, text: `${damage} absorbed`, colour: "accent" }];
  if (type === "stunned") return [{ id, text: "loses its turn", colour: "magic" }];
  if (type === "cast" || type === "break") return [{ id, text: predicate.split(" at ")[0], colour: "magic" }];
  return ["find", "buy", "use", "level"].includes(type) ? [{ id, text: predicate, colour: "warn" }] : [];
}
