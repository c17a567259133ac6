// Making elements. Text only ever becomes text nodes, so nothing that a bot says can be markup.

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * Finds the element with this id, which must be of this type.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function typedById(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) {
    throw new Error(`the page has no #${id}`);
  }
  return element;
}

/** @param {string} id */
export function byId(id) {
  return typedById(id, HTMLElement);
}

/**
 * Replaces the children of `element`, and returns it.
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children Those that are false or absent are left out.
 */
export function fill(element, ...children) {
  const present = children.filter((child) => child !== false && child != null);
  element.replaceChildren(
    ...present.map((child) => (child instanceof Node ? child : String(child))),
  );
  return element;
}

/**
 * Makes an HTML element.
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
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * Makes a bar that is filled from the left.
 * @param {number} share From 0 to 1.
 */
export function bar(share) {
  const percent = 100 * clamp(share || 0, 0, 1);
  return make("span.bar", setAttributes(make("i"), { style: `width:${percent}%` }));
}

/**
 * Makes an SVG element.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return fill(
    setAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes),
    ...children,
  );
}

/**
 * @param {string} name As for `make`, without the tag.
 * @param {() => void} onclick
 * @param {Child[]} children
 */
export function button(name, onclick, ...children) {
  const element = make(`button.${name}`, ...children);
  element.onclick = onclick;
  return element;
}

/**
 * Gives `element` a tooltip, unless there is no `text`.
 * @template {Element} T
 * @param {T} element
 * @param {string | undefined} text
 */
export function withTooltip(element, text) {
  return text ? setAttributes(element, { "data-tip": text }) : element;
}

/**
 * Sizes a canvas for the screen's density, and clears it.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width In CSS pixels, like all that is then drawn.
 * @param {number} height
 */
export function prepareCanvas(canvas, width, height) {
  canvas.width = Math.max(1, Math.round(width * devicePixelRatio));
  canvas.height = Math.max(1, Math.round(height * devicePixelRatio));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  pen.lineCap = "round";
  return pen;
}

/** @typedef {(name: string) => string} Palette */

/** @returns {Palette} The colours of the present theme, by their names in theme.css. */
export function palette() {
  const style = getComputedStyle(document.documentElement);
  /** @type {Record<string, string>} */
  const cache = {};
  return (name) => {
    cache[name] ??= style.getPropertyValue(`--${name}`).trim();
    return cache[name];
  };
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/**
 * Writes a number with a plus, or with a true minus sign.
 * @param {number} amount
 */
export function signed(amount) {
  return amount < 0 ? `−${-amount}` : `+${amount}`;
}

/** Matches for those who have asked for little motion. */
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
