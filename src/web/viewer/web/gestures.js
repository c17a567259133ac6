// Dragging, pinching, tapping and the wheel, from a mouse or from fingers.

/** @import {Point} from "#viewer/recording.js" */

/** Pixels that a press may wander and still be a tap. */
const WOBBLE = 6;

/**
 * Where an event is in an element.
 * @param {Element} element
 * @param {{clientX: number, clientY: number}} event
 * @returns {Point}
 */
export function pixelOf(element, { clientX, clientY }) {
  const { left, top } = element.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/**
 * @param {HTMLElement} surface
 * @param {object} on
 * @param {(by: Point) => void} on.pan
 * @param {(factor: number, at: Point) => void} on.zoom
 * @param {(at: Point) => void} on.tap
 */
export function watchGestures(surface, on) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let isTap = false;

  surface.onpointerdown = (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    isTap = pressed.set(event.pointerId, pixelOf(surface, event)).size === 1;
  };
  surface.onpointermove = (event) => {
    const [from, to] = [pressed.get(event.pointerId), pixelOf(surface, event)];
    if (!from || (isTap && distance(from, to) < WOBBLE)) return;
    isTap = false;
    pressed.set(event.pointerId, to);
    on.pan([(to[0] - from[0]) / pressed.size, (to[1] - from[1]) / pressed.size]);
    const other = [...pressed.values()].find((at) => at !== to);
    if (!other || !distance(from, other)) return;
    on.zoom(distance(to, other) / distance(from, other), [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2]);
  };
  surface.onpointerup = (event) => {
    if (pressed.delete(event.pointerId) && isTap) on.tap(pixelOf(surface, event));
  };
  surface.onpointercancel = (event) => pressed.delete(event.pointerId);
  surface.onwheel = (event) => {
    event.preventDefault();
    // A pinch on a touchpad comes as small turns of the wheel, with Ctrl.
    const rate = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? (event.ctrlKey ? 0.01 : 0.002) : 0.06;
    on.zoom(Math.exp(Math.max(-0.5, Math.min(0.5, -event.deltaY * rate))), pixelOf(surface, event));
  };
}

/**
 * @param {Point} a
 * @param {Point} b
 */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
