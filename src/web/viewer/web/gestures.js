// Dragging, pinching, tapping and the wheel, from a mouse or from fingers.

import { clamp } from "#viewer/dom.js";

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
 * Calls one of `on` for each gesture that is made on `surface`.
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
    if (event.button !== 0) {
      return;
    }
    surface.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pixelOf(surface, event));
    isTap = pressed.size === 1;
  };
  surface.onpointermove = (event) => {
    const from = pressed.get(event.pointerId);
    const to = pixelOf(surface, event);
    if (!from || (isTap && distance(from, to) < WOBBLE)) {
      return;
    }
    isTap = false;
    pressed.set(event.pointerId, to);
    on.pan([(to[0] - from[0]) / pressed.size, (to[1] - from[1]) / pressed.size]);
    const other = [...pressed.values()].find((at) => at !== to);
    if (!other || !distance(from, other)) {
      return;
    }
    on.zoom(distance(to, other) / distance(from, other), [
      (to[0] + other[0]) / 2,
      (to[1] + other[1]) / 2,
    ]);
  };
  surface.onpointerup = (event) => {
    if (pressed.delete(event.pointerId) && isTap) {
      on.tap(pixelOf(surface, event));
    }
  };
  surface.onpointercancel = (event) => pressed.delete(event.pointerId);
  surface.onwheel = (event) => {
    event.preventDefault();
    on.zoom(zoomFactor(event), pixelOf(surface, event));
  };
}

/**
 * By how much a turn of the wheel zooms.
 * @param {WheelEvent} event
 */
function zoomFactor({ deltaMode, deltaY, ctrlKey }) {
  let rate = 0.06;
  if (deltaMode === WheelEvent.DOM_DELTA_PIXEL) {
    // A pinch on a touchpad comes as small turns of the wheel, with Ctrl.
    rate = ctrlKey ? 0.01 : 0.002;
  }
  return Math.exp(clamp(-deltaY * rate, -0.5, 0.5));
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
