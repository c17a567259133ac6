// What each button and key does.

import { endsRound, endsTurn, isPlayer } from "#viewer/annals.js";
import { clamp, fill, find, make, part } from "#viewer/dom.js";
import { showLegend } from "#viewer/legend.js";
import { SPEEDS } from "#viewer/playback.js";

/** @import {Screen} from "#viewer/screen.js" */

/** @typedef {[buttons: string[], keys: string[], act: () => void]} Control */

/** Pixels by which a key moves the view. */
const NUDGE = 80;

/** @param {Screen} screen */
export function control(screen) {
  const controls = [...playing(screen), ...looking(screen)];
  for (const [buttons, , act] of controls) for (const id of buttons) part(id).onclick = act;

  document.addEventListener("click", (event) => {
    if (!(event.target instanceof Element)) return;
    // Space presses a button that was reached with Tab. After a click, it plays and pauses.
    const pressed = event.target.closest("button:not([role=tab], dialog *)");
    if (event.detail > 0 && pressed instanceof HTMLElement) pressed.blur();
    if (event.target instanceof HTMLDialogElement) event.target.close();
    const call = event.target.closest("a[data-call]")?.getAttribute("data-call");
    if (!call || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    screen.playback.go(Number(call));
  });
  // Likewise, the arrows go back to the calls after a choice with the mouse.
  for (const select of document.querySelectorAll("select")) {
    let isPressed = false;
    for (const type of ["pointerdown", "keydown"]) select.addEventListener(type, () => (isPressed = type === "pointerdown"));
    select.addEventListener("change", () => isPressed && select.blur());
  }
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const name = event.shiftKey && key.startsWith("Arrow") ? `Shift ${key}` : key;
    const found = controls.find(([, keys]) => keys.includes(name));
    if (!found) return;
    event.preventDefault();
    found[2]();
  });
}

/**
 * Whether the element that has the focus has its own use for a key.
 * @param {KeyboardEvent} event
 */
function isTaken({ key, target }) {
  if (document.querySelector("dialog[open]")) return true;
  const owners = key === " " ? "button:not([role=tab])" : /^(Arrow|Home|End)/.test(key) ? "#call-body, select" : "";
  return owners !== "" && target instanceof Element && target.closest(owners) !== null;
}

/**
 * @param {Screen} screen
 * @returns {Control[]}
 */
function playing({ playback }) {
  const { recording } = playback;
  const speed = find("speed", HTMLSelectElement);
  const grave = new Set(recording.moments.filter(({ id }) => isPlayer(id)).map(({ n }) => n));
  /** @param {number} index */
  const pace = (index) => (playback.speed = SPEEDS[(speed.selectedIndex = clamp(index, 0, SPEEDS.length - 1))]);
  /** @param {boolean} highlights */
  const replay = (highlights) => {
    playback.highlights = highlights;
    playback.toggle();
  };
  const highlight = () => {
    playback.highlights = !playback.highlights;
    playback.show();
  };
  fill(speed, ...SPEEDS.map((times) => make("option", `${times}×`)));
  pace(SPEEDS.indexOf(1));
  speed.onchange = () => pace(speed.selectedIndex);
  return [
    [["play"], [" ", "k"], () => playback.toggle()],
    [["first"], ["Home"], () => playback.go(0)],
    [["last"], ["End"], () => playback.go(recording.last)],
    [["call-back"], ["ArrowLeft", "["], () => playback.go(playback.n - 1)],
    [["call-on"], ["ArrowRight", "]"], () => playback.go(playback.n + 1)],
    [["turn-back"], ["Shift ArrowLeft"], () => playback.skip(-1, (n) => endsTurn(recording, n))],
    [["turn-on"], ["Shift ArrowRight"], () => playback.skip(1, (n) => endsTurn(recording, n))],
    [[], [","], () => playback.skip(-1, (n) => endsRound(recording, n))],
    [[], ["."], () => playback.skip(1, (n) => endsRound(recording, n))],
    [[], ["p"], () => playback.skip(-1, (n) => grave.has(n))],
    [[], ["n"], () => playback.skip(1, (n) => grave.has(n))],
    [[], ["-"], () => pace(speed.selectedIndex - 1)],
    [[], ["+", "="], () => pace(speed.selectedIndex + 1)],
    [["highlights"], ["h"], highlight],
    [["spoilers"], [], () => playback.spoil(!playback.spoilers)],
    [["again"], [], () => replay(false)],
    [["again-briefly"], [], () => replay(true)],
  ];
}

/**
 * @param {Screen} screen
 * @returns {Control[]}
 */
function looking(screen) {
  const { board, result } = screen;
  const legend = () => {
    showLegend(board.stage.recording);
    find("legend", HTMLDialogElement).showModal();
  };
  return [
    [["zoom-in"], ["z"], () => board.zoom(1.5)],
    [["zoom-out"], ["x"], () => board.zoom(1 / 1.5)],
    [["whole"], ["m"], () => board.toggleWhole()],
    [[], ["w"], () => board.pan([0, NUDGE])],
    [[], ["a"], () => board.pan([NUDGE, 0])],
    [[], ["s"], () => board.pan([0, -NUDGE])],
    [[], ["d"], () => board.pan([-NUDGE, 0])],
    [[], ["0"], () => board.follow()],
    ...board.stage.recording.players.map((id) => /** @type {Control} */ ([[], [`${id}`], () => board.follow(id)])),
    [["full"], ["f"], () => screen.toggleFull()],
    [["panel"], ["i"], () => screen.showPanel(part("side").hidden !== false)],
    [["side-call"], [], () => screen.showPanel(true, "call")],
    [["side-log"], [], () => screen.showPanel(true, "log")],
    [["theme"], [], () => screen.dress(document.documentElement.dataset.theme !== "dark")],
    [["dismiss"], ["Escape"], () => result.dismiss()],
    [["show-legend"], ["l"], legend],
    [["help"], ["?"], () => find("keys", HTMLDialogElement).showModal()],
  ];
}
