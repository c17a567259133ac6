// Making elements. Text only ever becomes text nodes, so nothing that a bot says can be markup.

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children Those that are false or absent are left out.
 */
export function fill(element, ...children) {
  const kept = children.filter((child) => child !== false && child != null);
  element.replaceChildren(...kept.map((child) => (child instanceof Node ? child : String(child))));
  return element;
}

/**
 * @param {string} name A tag and its classes, such as `p.dim.small`.
 * @param {Child[]} children
 */
export function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return fill(element, ...children);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number>} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/**
 * @param {number} share From 0 to 1.
 * @param {string} [kind]
 */
export function bar(share, kind = "") {
  return make(`div.bar.${kind}`, set(make("i"), { style: `width:${100 * clamp(share || 0, 0, 1)}%` }));
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/**
 * @param {string} name As for `make`, without the tag.
 * @param {() => void} onclick
 * @param {Child[]} children
 */
export const button = (name, onclick, ...children) => Object.assign(make(`button.${name}`, ...children), { onclick });

/**
 * Gives `element` a tooltip, unless there is no `text`.
 * @template {Element} T
 * @param {T} element
 * @param {string | undefined} text
 */
export const tipped = (element, text) => (text ? set(element, { "data-tip": text }) : element);

/**
 * Fills `list` with tabs, and picks the first. Tab reaches the picked one, and the arrows reach the others.
 * @param {HTMLElement} list
 * @param {string[]} names
 * @param {() => void} changed
 */
export function tabs(list, names, changed) {
  const buttons = names.map((name, index) => set(button("", () => state.pick(index), name), { role: "tab" }));
  const mark = () =>
    buttons.forEach((tab, index) =>
      set(tab, { "aria-selected": `${index === state.picked}`, tabindex: index === state.picked ? 0 : -1 }),
    );
  const state = {
    picked: 0,
    /** @param {number} picked */
    pick(picked) {
      state.picked = picked;
      mark();
      changed();
    },
  };
  list.onkeydown = (event) => {
    const to = { ArrowLeft: state.picked - 1, ArrowRight: state.picked + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    state.pick((to + names.length) % names.length);
    buttons[state.picked].focus();
  };
  mark();
  fill(list, ...buttons);
  return state;
}

/**
 * Sizes a canvas for the screen's density, and clears it.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width In CSS pixels, like all that is then drawn.
 * @param {number} height
 */
export function prepare(canvas, width, height) {
  canvas.width = Math.max(1, Math.round(width * devicePixelRatio));
  canvas.height = Math.max(1, Math.round(height * devicePixelRatio));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineJoin = pen.lineCap = "round";
  return pen;
}

/** @typedef {(name: string) => string} Palette */

/** @returns {Palette} The colours of the present theme, by their names in theme.css. */
export function palette() {
  const style = getComputedStyle(document.documentElement);
  /** @type {Record<string, string>} */
  const known = {};
  return (name) => (known[name] ??= style.getPropertyValue(`--${name}`).trim());
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * With a true minus sign, and a plus.
 * @param {number} amount
 */
export const signed = (amount) => (amount < 0 ? `−${-amount}` : `+${amount}`);

/** Matches for those who have asked for little motion. */
export const calm = matchMedia("(prefers-reduced-motion: reduce)");
