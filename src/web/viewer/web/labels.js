// The numbers and words that float by a creature. Each goes where it is in view and hides no one
// else.

import { SMALLEST_PLAYER } from "#viewer/action.js";
import { clamp } from "#viewer/dom.js";
import { pointOf } from "#viewer/recording.js";

/** @import {Action} from "#viewer/action.js" */
/** @import {Point, NarratedEvent} from "#viewer/recording.js" */

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box In the screen's pixels.
 * @typedef {{id: number, text: string, colour: string}} Label
 */

/** Longer words are left to the caption. */
const MAX_LENGTH = 30;
const MAX_PER_CREATURE = 4;
/** The sides of a creature, the best first. */
const SIDES = [
  [0, -1],
  [0, 1],
  [1, 0],
  [-1, 0],
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
];
/** How many distances from a creature are tried for its label. */
const RINGS = 4;
/** A label that is this many bodies away from another creature is not taken for its own. */
const ROOM = 1.3;

/**
 * Draws the labels of the call that is shown.
 * @param {Action} action
 * @param {Box[]} covers What else lies over the board.
 */
export function drawLabels(action, covers) {
  const { pen, stage, camera, aftermath } = action;
  const isInView = camera.cellFilter();
  const labels = labelsOf(action).filter(({ id }) => {
    const cell = stage.vitals.get(id)?.cell ?? -1;
    return isInView(cell) && !stage.isFogged(cell);
  });
  if (aftermath <= 0 || labels.length === 0) {
    return;
  }

  const size = clamp(camera.cell * 0.5, 12, 26);
  const body = Math.max(camera.cell, SMALLEST_PLAYER);

  const standing = [...stage.vitals.values()].filter(
    ({ id, cell, hp }) => isInView(cell) && (hp || stage.before(id)?.hp),
  );
  const taken = [
    ...covers,
    ...standing.map(({ id }) => boxAround(restingPlace(action, id), body, body)),
  ];
  pen.globalAlpha = Math.min(1, aftermath * 4);
  for (const label of labels) {
    const { id, text } = label;
    const height = /^[−+]\d+$/.test(text) ? size * 1.15 : size * 0.85;
    pen.font = `700 ${height}px system-ui, sans-serif`;
    const rest = restingPlace(action, id);
    const others = standing
      .filter((other) => other.id !== id)
      .map((other) => restingPlace(action, other.id));
    const width = pen.measureText(text).width + 4;
    const { box, isApart } = findPlace(rest, body, [width, height + 2], {
      view: camera,
      taken,
      others,
    });
    taken.push(box);
    const offset = /** @type {Point} */ ([
      box.x + box.width / 2 - rest[0],
      box.y + box.height / 2 - rest[1],
    ]);
    drawLabel(action, label, { offset, height, body, isApart });
  }
  pen.globalAlpha = 1;
}

/**
 * Where on the screen a creature ends the call. A label is placed by this, so that it keeps its
 * side while the creature travels.
 * @param {Action} action
 * @param {number} id
 */
function restingPlace({ stage, camera }, id) {
  const [x, y] = pointOf(stage.recording, stage.vitals.get(id)?.cell ?? 0);
  return camera.toScreen([x + 0.5, y + 0.5]);
}

/**
 * Draws one label as it grows out of its creature, with a line to it if the two are apart.
 * @param {Action} action
 * @param {Label} label
 * @param {{offset: Point, height: number, body: number, isApart: boolean}} layout In pixels.
 */
function drawLabel(action, { id, text, colour }, { offset, height, body, isApart }) {
  const { pen, colours, camera, aftermath } = action;
  const [fromX, fromY] = camera.toScreen(action.whereIs(id));
  const grown = 1 - 0.5 * (1 - aftermath) ** 3;
  const x = fromX + offset[0] * grown;
  const y = fromY + offset[1] * grown;
  if (isApart) {
    const edge = body / 2 / Math.hypot(x - fromX, y - fromY);
    pen.strokeStyle = colours(colour);
    pen.lineWidth = 1;
    pen.stroke(
      new Path2D(`M${fromX + (x - fromX) * edge} ${fromY + (y - fromY) * edge}L${x} ${y}`),
    );
  }

  pen.strokeStyle = colours("outline");
  pen.lineWidth = height / 3.2;
  pen.strokeText(text, x, y);
  pen.fillStyle = colours(colour);
  pen.fillText(text, x, y);
}

/**
 * @param {Point} middle
 * @param {number} width
 * @param {number} height
 * @returns {Box}
 */
function boxAround([x, y], width, height) {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlapArea(a, b) {
  const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, across) * Math.max(0, down);
}

/**
 * The nearest place by a creature that is in view and free, or else the one that hides the least.
 * Of the free places in a ring, the one furthest from the other creatures is best, since a label
 * between two might be either's.
 * @param {Point} middle Of the creature.
 * @param {number} body Pixels across it.
 * @param {Point} size Of the label.
 * @param {{view: {width: number, height: number}, taken: Box[], others: Point[]}} scene
 */
function findPlace([x, y], body, [width, height], { view, taken, others }) {
  let best = { box: boxAround([x, y], width, height), isApart: false, hidden: Infinity, room: 0 };
  for (let ring = 0; ring < RINGS && best.hidden > 0; ring++) {
    for (const [across, down] of SIDES) {
      const gap = body / 2 + 2 + ring * height;
      const middle = /** @type {Point} */ ([
        clamp(x + across * (gap + width / 2), width / 2, view.width - width / 2),
        clamp(y + down * (gap + height / 2), height / 2, view.height - height / 2),
      ]);
      const box = boxAround(middle, width, height);
      const hidden = taken.reduce((sum, other) => sum + overlapArea(box, other), 0);
      const room = others.reduce(
        (least, other) => Math.min(least, distance(box, other)),
        body * ROOM,
      );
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
function distance(box, [x, y]) {
  return Math.hypot(
    x - clamp(x, box.x, box.x + box.width),
    y - clamp(y, box.y, box.y + box.height),
  );
}

/**
 * The labels of the call that is shown. The numbers come first, and so get the best places.
 * @param {Action} action
 */
function labelsOf({ stage: { frame } }) {
  const labels = [...frame.events.flatMap(numberLabels), ...frame.events.flatMap(wordLabels)];
  if (frame.call?.fault) {
    labels.unshift({ id: frame.call.id, text: frame.call.fault, colour: "warn" });
  }
  /** @type {Label[]} */
  const shown = [];
  for (const label of labels) {
    const earlier = shown.filter(({ id }) => id === label.id).length;
    if (label.text.length <= MAX_LENGTH && earlier < MAX_PER_CREATURE) {
      shown.push(label);
    }
  }
  return shown;
}

/**
 * @param {NarratedEvent} narrated
 * @returns {Label[]}
 */
function numberLabels([{ type, id = 0, target, damage, amount }]) {
  if (type === "hit" || type === "harm") {
    return [{ id: target ?? id, text: `−${damage}`, colour: "bad" }];
  }
  return type === "heal" ? [{ id, text: `+${amount}`, colour: "good" }] : [];
}

/**
 * @param {NarratedEvent} narrated
 * @returns {Label[]}
 */
function wordLabels([{ type, id = 0, target, damage }, , predicate]) {
  if (type === "miss" && target) {
    return [{ id: target, text: "miss", colour: "dim" }];
  }
  if (type === "forfeit") {
    return [{ id, text: "forfeits", colour: "bad" }];
  }
  if (type === "absorb") {
    return [{ id, text: `${damage} absorbed`, colour: "accent" }];
  }
  if (type === "stunned") {
    return [{ id, text: "loses its turn", colour: "magic" }];
  }
  if (type === "cast" || type === "break") {
    return [{ id, text: predicate.split(" at ")[0], colour: "magic" }];
  }
  return ["find", "buy", "use", "level"].includes(type)
    ? [{ id, text: predicate, colour: "warn" }]
    : [];
}
