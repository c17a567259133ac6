// Puts the page together, and answers its buttons, keys and address.

import { Board } from "#viewer/board.js";
import { showCards } from "#viewer/cards.js";
import { clamp, fill, find, make, part, set } from "#viewer/dom.js";
import { endsRound, endsTurn, load } from "#viewer/film.js";
import { Inspector } from "#viewer/inspector.js";
import { Log, caption } from "#viewer/log.js";
import { Playback, SPEEDS } from "#viewer/playback.js";
import { Stage } from "#viewer/stage.js";
import { Timeline } from "#viewer/timeline.js";

/** @import {Film} from "#viewer/film.js" */

const root = document.documentElement;
const night = matchMedia("(prefers-color-scheme: dark)");

/**
 * @param {Film} film
 * @param {string} [number] Of the match in its tournament.
 */
function introduce(film, number) {
  const names = film.players.map((id) => film.roles[id].name).join(" v ");
  document.title = number ? `Match ${number}: ${names}` : `${names} on ${film.map}`;
  fill(part("title"), number ? `Match ${number}` : film.map);
  const digest = set(make("span", `digest ${film.digest.slice(0, 8)}`), { title: film.digest });
  const terms = `${number ? `${film.map} · ` : ""}${film.rules} rules · seed ${film.seed} · `;
  fill(part("terms"), terms, film.whole ? digest : make("b.warn", "cut short"));
  part("back").hidden = !number;
  part("notice").hidden = true;
  part("viewer").hidden = false;
}

/** @param {Film} film */
function run(film) {
  const stage = new Stage(film);
  const playback = new Playback(film, show);
  const [inspector, log] = [new Inspector(stage), new Log(stage)];
  const board = new Board(stage, (id) => inspector.pick(id));
  const timeline = new Timeline(film, (n) => playback.go(n));
  let addressing = 0;

  function show() {
    if (stage.n !== playback.n) {
      stage.seek(playback.n);
      timeline.show(stage.n);
      showCards(stage);
      fill(part("caption"), caption(stage));
      inspector.show();
      log.follow();
    }
    board.draw(playback.progress);
    part("play").classList.toggle("playing", playback.playing);
    part("play").ariaLabel = playback.playing ? "Pause" : "Play";
    // Browsers limit how often the address may change, so it waits for a rest.
    clearTimeout(addressing);
    if (!playback.playing && (linked() ?? 0) !== stage.n) {
      addressing = setTimeout(() => history.replaceState(null, "", `#call=${stage.n}`), 150);
    }
  }

  function fit() {
    board.fit();
    timeline.fit();
    show();
  }

  /** @param {boolean} dark */
  function dress(dark) {
    root.dataset.theme = dark ? "dark" : "light";
    fit();
  }

  control(playback);
  // Cards are made anew at each call, so a press on one may end on another, which is no click.
  part("players").onpointerup = ({ target }) => {
    const card = target instanceof Element && target.closest(".card");
    if (card) inspector.pick(Number(card.getAttribute("data-id")));
  };
  night.onchange = () => dress(night.matches);
  part("theme").onclick = () => dress(root.dataset.theme !== "dark");
  window.onhashchange = () => playback.go(linked() ?? 0);
  playback.n = clamp(linked() ?? 0, 0, film.last);
  fit();
  const sizes = new ResizeObserver(fit);
  for (const id of ["frame", "track"]) sizes.observe(part(id));
}

/** The call that the address names. */
function linked() {
  const digits = /^#call=(\d+)$/.exec(location.hash)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** @param {Playback} playback */
function control(playback) {
  const { film } = playback;
  const speed = find("speed", HTMLSelectElement);
  const marked = new Set(film.marks.map((mark) => mark.n));
  /** @param {number} index */
  const pace = (index) => (playback.speed = SPEEDS[(speed.selectedIndex = clamp(index, 0, SPEEDS.length - 1))]);
  fill(speed, ...SPEEDS.map((times) => make("option", `${times}×`)));
  pace(SPEEDS.indexOf(1));
  speed.onchange = () => pace(speed.selectedIndex);

  /** @type {[button: string | null, keys: string[], act: () => void][]} */
  const actions = [
    ["play", [" ", "k"], () => playback.toggle()],
    ["first", ["Home"], () => playback.go(0)],
    ["last", ["End"], () => playback.go(film.last)],
    ["call-back", ["ArrowLeft"], () => playback.go(playback.n - 1)],
    ["call-on", ["ArrowRight"], () => playback.go(playback.n + 1)],
    ["turn-back", ["Shift ArrowLeft"], () => playback.skip(-1, (n) => endsTurn(film, n))],
    ["turn-on", ["Shift ArrowRight"], () => playback.skip(1, (n) => endsTurn(film, n))],
    [null, [","], () => playback.skip(-1, (n) => endsRound(film, n))],
    [null, ["."], () => playback.skip(1, (n) => endsRound(film, n))],
    [null, ["p", "P"], () => playback.skip(-1, (n) => marked.has(n))],
    [null, ["n", "N"], () => playback.skip(1, (n) => marked.has(n))],
    [null, ["-"], () => pace(speed.selectedIndex - 1)],
    [null, ["+", "="], () => pace(speed.selectedIndex + 1)],
    ["help", ["?"], () => find("keys", HTMLDialogElement).showModal()],
  ];
  for (const [button, , act] of actions) if (button) part(button).onclick = act;

  // Space presses a button that was reached with Tab. After a click, it plays and pauses.
  document.addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
  });
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const isTaken = find("keys", HTMLDialogElement).open || (key === " " && target instanceof HTMLButtonElement);
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    const name = event.shiftKey && key.startsWith("Arrow") ? `Shift ${key}` : key;
    const action = actions.find(([, keys]) => keys.includes(name));
    if (!action) return;
    event.preventDefault();
    action[2]();
  });
}

root.dataset.theme = night.matches ? "dark" : "light";
try {
  const { film, number } = await load();
  introduce(film, number);
  run(film);
} catch (error) {
  part("notice").hidden = false;
  fill(part("notice"), `This page cannot be shown: ${error instanceof Error ? error.message : error}.`);
}
