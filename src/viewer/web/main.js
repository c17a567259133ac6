// Loads the match, starts the screen, and keeps the address and the call in step.

import { fragment, match, readAddress } from "#viewer/address.js";
import { control } from "#viewer/controls.js";
import { clamp, fill, make, part, set } from "#viewer/dom.js";
import { isEmbedded, load } from "#viewer/film.js";
import { Screen } from "#viewer/screen.js";

/** @import {Film} from "#viewer/film.js" */

const night = matchMedia("(prefers-color-scheme: dark)");

/** @param {Film} film */
function introduce(film) {
  const names = film.players.map((id) => film.roles[id].name).join(" v ");
  document.title = isEmbedded ? `${names} on ${film.map}` : `Match ${match}: ${names}`;
  fill(part("title"), isEmbedded ? film.map : `Match ${match}`);
  const digest = set(make("span.digest", `digest ${film.digest.slice(0, 8)}`), { title: film.digest });
  const terms = `${isEmbedded ? "" : `${film.map} · `}${film.rules} rules · seed ${film.seed} `;
  fill(part("terms"), terms, film.whole ? digest : make("b.warn", "cut short"));
  part("back").hidden = isEmbedded;
  part("notice").hidden = true;
  part("viewer").hidden = false;
}

/**
 * The call that the address names.
 * @param {Film} film
 */
function linked({ moments, players, last }) {
  const { call, fault } = readAddress();
  const own = moments.filter(({ id }) => fault !== undefined && id === players[fault]);
  return clamp(call ?? own.find(({ event }) => !event)?.n ?? 0, 0, last);
}

/** @param {Film} film */
function run(film) {
  let addressing = 0;
  const screen = new Screen(film, () => {
    // Browsers limit how often the address may change, so it waits for a rest.
    clearTimeout(addressing);
    const { n, playing, spoilers } = screen.playback;
    const asked = readAddress();
    if (asked.match === match && asked.spoilers === spoilers && (playing || n === linked(film))) return;
    addressing = setTimeout(() => history.replaceState(null, "", fragment(n, spoilers)), 150);
  });
  const { playback } = screen;
  control(screen);
  night.onchange = () => screen.dress(night.matches);
  window.addEventListener("hashchange", () => {
    const { spoilers } = readAddress();
    playback.go(linked(film));
    if (!spoilers) playback.spoil(false);
  });
  [playback.n, playback.spoilers] = [linked(film), readAddress().spoilers];
  screen.begin(readAddress().fault !== undefined);
}

document.documentElement.dataset.theme = night.matches ? "dark" : "light";
window.addEventListener("hashchange", (event) => {
  if (isEmbedded || (readAddress().match ?? match) === match) return;
  event.stopImmediatePropagation();
  location.reload();
});
try {
  const film = await load(match);
  introduce(film);
  run(film);
} catch (error) {
  part("viewer").hidden = true;
  part("notice").hidden = false;
  fill(part("notice"), `This page cannot be shown: ${error instanceof Error ? error.message : error}.`);
}
