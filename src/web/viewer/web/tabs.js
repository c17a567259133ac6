// A row of tabs. The Tab key reaches the one that is picked, and the arrows reach the others.

import { button, fill, setAttributes } from "#viewer/dom.js";

export class Tabs {
  /** The index of the tab that is picked. */
  picked = 0;
  #buttons;
  #onChange;

  /**
   * Fills `list` with tabs, and picks the first.
   * @param {HTMLElement} list
   * @param {string[]} names
   * @param {() => void} onChange
   */
  constructor(list, names, onChange) {
    this.#onChange = onChange;
    this.#buttons = names.map((name, index) => button("", () => this.pick(index), name));
    list.onkeydown = (event) => this.#handleKey(event);
    this.#markPicked();
    fill(list, ...this.#buttons);
  }

  /** @param {number} index */
  pick(index) {
    this.picked = index;
    this.#markPicked();
    this.#onChange();
  }

  #markPicked() {
    for (const [index, tab] of this.#buttons.entries()) {
      const isPicked = index === this.picked;
      setAttributes(tab, {
        role: "tab",
        "aria-selected": `${isPicked}`,
        tabindex: isPicked ? 0 : -1,
      });
    }
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const targets = { ArrowLeft: this.picked - 1, ArrowRight: this.picked + 1, Home: 0, End: -1 };
    const index = new Map(Object.entries(targets)).get(event.key);
    if (index === undefined || event.altKey || event.metaKey) {
      return;
    }
    event.preventDefault();
    const count = this.#buttons.length;
    this.pick((index + count) % count);
    this.#buttons[this.picked].focus();
  }
}
