// The figures that a bot reports, each plotted over its calls.

import { make, svg } from "#viewer/dom.js";
import { figuresOf, shortNumber } from "#viewer/marks.js";

/** @import {Playback} from "#viewer/playback.js" */

const MAX_PLOTS = 12;
// The size of a plot in its own units. It is stretched to the room that it has.
const WIDTH = 200;
const HEIGHT = 30;

export class Figures {
  /** @type {Map<number, ReturnType<typeof figuresOf>>} By player. */
  #series = new Map();

  /** @param {Playback} playback */
  constructor(playback) {
    this.playback = playback;
  }

  /**
   * The plots of one player's figures, with the present call marked.
   * @param {number} id
   */
  plots(id) {
    const { recording, n, known } = this.playback;
    const all = this.#series.get(id) ?? figuresOf(recording, id);
    this.#series.set(id, all);
    const begun = [...all].filter(([, points]) => points[0][0] <= known);
    const plots = begun.slice(0, MAX_PLOTS).map(([name, points]) =>
      plot(
        name,
        points.filter(([call]) => call <= known),
        n,
      ),
    );
    const rest = begun.length - plots.length;
    if (plots.length === 0) {
      return [];
    }
    return [
      make("h3", "Figures"),
      ...plots,
      rest > 0 && make("p.dim", `and ${rest} more, which are not plotted`),
    ];
  }
}

/**
 * Plots one figure, with a dot at call `n`.
 * @param {string} name
 * @param {[n: number, value: number][]} points
 * @param {number} n
 */
function plot(name, points, n) {
  const least = points.reduce((least, [, value]) => Math.min(least, value), Infinity);
  const most = points.reduce((most, [, value]) => Math.max(most, value), -Infinity);
  /** @param {number} index */
  const across = (index) => Math.round((WIDTH * index) / (points.length - 1 || 1));
  /** @param {number} value Halved, so that no difference of two numbers overflows. */
  const down = (value) =>
    most > least ? HEIGHT * ((most / 2 - value / 2) / (most / 2 - least / 2)) : HEIGHT / 2;
  /** @type {Map<number, number[]>} The least and the most of the values in each column. */
  const columns = new Map();
  for (const [index, [, value]] of points.entries()) {
    const [low, high] = columns.get(across(index)) ?? [value, value];
    columns.set(across(index), [Math.min(low, value), Math.max(high, value)]);
  }

  const line = [...columns]
    .flatMap(([x, values]) => values.map((value) => `${x},${down(value).toFixed(1)}`))
    .join(" ");
  const now = points.findIndex(([call]) => call === n);
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    svg("polyline", { points: line }),
    now >= 0 && svg("path", { d: `M${across(now)} ${down(points[now][1])}h0` }),
  );
  const range = make("small.dim", `${shortNumber(least)} to ${shortNumber(most)}`);
  return make(
    "div.figure",
    make("span", name),
    make("b", now < 0 ? "–" : points[now][1]),
    range,
    chart,
  );
}
