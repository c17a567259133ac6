// The tooltip. It is worked out again with every picture, so it tells of what is under the pointer now.

import { clamp, fill, make, part } from "#viewer/dom.js";
import { pointOf } from "#viewer/recording.js";
import { pixelOf } from "#viewer/gestures.js";
import { about, entry } from "#viewer/glossary.js";
import { marksOf } from "#viewer/marks.js";
import { nameOf } from "#viewer/sprites.js";

/** @import {Board} from "#viewer/board.js" */
/** @import {Stage} from "#viewer/stage.js" */

export class Tip {
  /** @type {{clientX: number, clientY: number} | undefined} Absent when the keyboard was used last. */
  #pointer;
  #isDismissed = false;
  #text = "";

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    /** @param {PointerEvent} event */
    const point = ({ clientX, clientY, buttons, type, pointerType }) => {
      // A drag has no tooltip, and that of a tap stays after the finger has left.
      if (type === "pointerleave" && pointerType === "touch") return;
      this.#pointer = { clientX, clientY };
      this.#isDismissed = type === "pointerleave" || (type === "pointermove" && buttons > 0);
      this.show();
    };
    for (const type of /** @type {const} */ (["pointermove", "pointerdown", "pointerleave"])) {
      document.documentElement.addEventListener(type, point);
    }
    document.addEventListener("keyup", ({ key }) => {
      if (key === "Tab") this.#pointer = undefined;
      if (key === "Tab" || key === "Escape") this.#isDismissed = key === "Escape";
      this.show();
    });
    document.addEventListener("scroll", () => this.show(), true);
  }

  show() {
    const [tip, { entries = [], x = 0, y = 0 }] = [part("tip"), this.#isDismissed ? {} : this.#find()];
    tip.hidden = entries.length === 0;
    if (tip.hidden) return;
    if (this.#text !== entries.join()) {
      this.#text = entries.join();
      const lines = entries.map((text) => text.split("\n"));
      fill(tip, ...lines.map(([name, ...rest]) => make("p", make("b", name), ...rest.map((line) => make("span", line)))));
    }
    const [{ offsetWidth: width, offsetHeight: height }, screen] = [tip, document.documentElement];
    const top = y - height - 16 < 0 ? Math.min(y + 24, screen.clientHeight - height) : y - height - 16;
    tip.style.translate = `${Math.round(clamp(x - width / 2, 4, screen.clientWidth - width - 4))}px ${Math.round(top)}px`;
  }

  /** @returns {{entries?: string[], x?: number, y?: number}} */
  #find() {
    const [pointer, { stage }] = [this.#pointer, this.board];
    const target = pointer ? document.elementFromPoint(pointer.clientX, pointer.clientY) : document.activeElement;
    if (!target) return {};
    const { left, top, width } = target.getBoundingClientRect();
    const place = { x: pointer?.clientX ?? left + width / 2, y: pointer?.clientY ?? top + 8 };
    const text = target.closest("[data-tip]")?.getAttribute("data-tip");
    if (text) return { entries: [text], ...place };
    const handled = target.closest("#handles") && stage.vitals.get(Number(target.getAttribute("data-id")));
    const cell = pointer && target === part("board") ? this.board.cellAt(pixelOf(target, pointer)) : handled?.[1];
    return cell === undefined ? {} : { entries: describe(stage, cell), ...place };
  }
}

/**
 * All that is on a cell.
 * @param {Stage} stage
 * @param {number} cell
 */
function describe(stage, cell) {
  const { recording, cells, piles, closing, frame } = stage;
  const [look, at, marks] = [recording.looks[cells[cell]], pointOf(recording, cell), marksOf(recording, frame.call)];
  const creatures = stage.living().filter((row) => row[1] === cell).map(([id, , hp, most]) => {
    const statuses = stage.card(id).chips.filter(([kind]) => kind === "status").map(([, label]) => label);
    return entry(`${nameOf(recording, id)}: ${hp}/${most} HP`, statuses.join(", "));
  });
  const items = (piles.get(cell) ?? []).map(([name, count]) => entry(count > 1 ? `${count} ${name}` : name, about(recording, name, "items")));
  const state = look.used && look.kind !== "pit" ? (look.kind === "chest" ? ", empty" : ", used") : "";
  return [
    ...creatures,
    ...items,
    entry(`${look.name} at ${at}${state}`, look.about),
    ...(closing.includes(cell) ? ["closes next round"] : []),
    ...(marks?.heat.has(cell) ? [`heat ${marks.heat.get(cell)}`] : []),
    ...(marks?.labels.filter((label) => `${label.at}` === `${at}`).map(({ text }) => entry("label", text)) ?? []),
  ];
}
