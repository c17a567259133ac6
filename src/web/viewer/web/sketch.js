// Drawing a bot's marks on the board, in the screen's pixels. Their text only ever goes onto the canvas.

import { clamp } from "#viewer/dom.js";
import { pointOf } from "#viewer/recording.js";
import { brief } from "#viewer/marks.js";

/** @import {Action} from "#viewer/action.js" */
/** @import {Marks} from "#viewer/marks.js" */

/** The fewest pixels across a cell at which its heat is written in it. */
const LEGIBLE = 26;
const LONGEST_LABEL = 40;

/**
 * The colour of heat. panels.css shows the same scale.
 * @param {number} share From 0 for the least to 1 for the most.
 */
const warmth = (share) => `hsl(${230 + 170 * share} 90% 56% / ${0.3 + 0.35 * share})`;

/** @param {Marks} marks */
export function heatRange({ heat }) {
  return [Math.min(...heat.values()), Math.max(...heat.values())];
}

/**
 * Heat, cells and paths, which lie under the creatures.
 * @param {Action} action
 * @param {Marks} marks
 */
export function drawMarks({ pen, colours, camera, stage }, marks) {
  const [{ cell }, own, [least, most]] = [camera, `p${stage.actor}`, heatRange(marks)];
  pen.font = `${Math.min(13, cell / 3)}px system-ui, sans-serif`;
  for (const [at, value] of marks.heat) {
    const [x, y] = camera.toScreen(pointOf(stage.recording, at));
    // Halved, so that no difference of two numbers overflows.
    pen.fillStyle = warmth(most > least ? (value / 2 - least / 2) / (most / 2 - least / 2) : 1);
    pen.fillRect(x, y, cell, cell);
    if (cell < LEGIBLE) continue;
    Object.assign(pen, { fillStyle: colours("ink") }).fillText(brief(value), x + cell / 2, y + cell / 2, cell - 2);
  }
  pen.lineWidth = clamp(cell / 14, 1.5, 3);
  for (const { points, colour = own } of marks.cells) {
    const boxes = new Path2D();
    for (const [x, y] of points.map((point) => camera.toScreen(point))) boxes.rect(x + 1, y + 1, cell - 2, cell - 2);
    Object.assign(pen, { fillStyle: colours(colour), globalAlpha: 0.3 }).fill(boxes);
    Object.assign(pen, { strokeStyle: colours(colour), globalAlpha: 1 }).stroke(boxes);
  }
  for (const { points, colour = own } of marks.paths) {
    const [line, stops] = [new Path2D(), points.map(([x, y]) => camera.toScreen([x + 0.5, y + 0.5]))];
    for (const stop of stops) line.lineTo(...stop);
    const [[x, y], [fromX, fromY] = [x, y + 1]] = stops.toReversed();
    const [heading, barb] = [Math.atan2(y - fromY, x - fromX), clamp(cell / 3.5, 4, 12)];
    for (const turn of [-0.6, 0.6]) {
      line.moveTo(x, y);
      line.lineTo(x - barb * Math.cos(heading + turn), y - barb * Math.sin(heading + turn));
    }
    Object.assign(pen, { strokeStyle: colours("outline"), lineWidth: barb / 2.5 + 2 }).stroke(line);
    Object.assign(pen, { strokeStyle: colours(colour), lineWidth: barb / 2.5 }).stroke(line);
  }
}

/**
 * The labels, which lie over the creatures. The tooltip has all of one that is long.
 * @param {Action} action
 * @param {Marks} marks
 */
export function drawMarkedLabels({ pen, colours, camera, stage }, { labels }) {
  const sees = camera.sight();
  pen.font = "600 11px system-ui, sans-serif";
  for (const { at, text } of labels.filter(({ at }) => sees(at[1] * stage.recording.width + at[0]))) {
    const shown = text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text;
    const [[middle, foot], half] = [camera.toScreen([at[0] + 0.5, at[1] + 1]), pen.measureText(shown).width / 2 + 4];
    const [x, y] = [clamp(middle, half, camera.width - half), Math.min(foot - 4, camera.height - 8)];
    Object.assign(pen, { fillStyle: colours("ink") }).fillRect(x - half, y - 7.5, 2 * half, 15);
    Object.assign(pen, { fillStyle: colours("card") }).fillText(shown, x, y + 0.5);
  }
}
