// Loads the match, starts the screen, and keeps the address and the call in step.

import { fragment, match, readAddress } from "#viewer/address.js";
import { control } from "#viewer/controls.js";
import { clamp, fill, make, part, set } from "#viewer/dom.js";
import { isEmbedded, load } from "#viewer/recording.js";
import { Screen } from "#viewer/screen.js";

/** @import {Recording} from "#viewer/recording.js" */

const night = matchMedia("(prefers-color-scheme: dark)");

/** @param {Recording} recording */
function introduce(recording) {
  const names = recording.players.map((id) => recording.roles[id].name).join(" v ");
  document.title = isEmbedded ? `${names} on ${recording.map}` : `Match ${match}: ${names}`;
  fill(part("title"), isEmbedded ? recording.map : `Match ${match}`);
  const digest = set(make("span.digest", `digest ${recording.digest.slice(0, 8)}`), { title: recording.digest });
  const terms = `${isEmbedded ? "" : `${recording.map} · `}${recording.rules} rules · seed ${recording.seed} `;
  fill(part("terms"), terms, recording.whole ? digest : make("b.warn", "cut short"));
  part("back").hidden = isEmbedded;
  part("notice").hidden = true;
  part("viewer").hidden = false;
}

/**
 * The call that the address names.
 * @param {Recording} recording
 */
function linked({ moments, players, last }) {
  const { call, fault } = readAddress();
  const own = moments.filter(({ id }) => fault !== undefined && id === players[fault]);
  return clamp(call ?? own.find(({ event }) => !event)?.n ?? 0, 0, last);
}

/** @param {Recording} recording */
function run(recording) {
  let addressing = 0;
  const screen = new Screen(recording, () => {
    // Browsers limit how often the address may change, so it waits for a rest.
    clearTimeout(addressing);
    const { n, playing, spoilers } = screen.playback;
    const asked = readAddress();
    if (asked.match === match && asked.spoilers === spoilers && (playing || n === linked(recording))) return;
    addressing = setTimeout(() => history.replaceState(null, "", fragment(n, spoilers)), 150);
  });
  const { playback } = screen;
  control(screen);
  night.onchange = () => screen.dress(night.matches);
  window.addEventListener("hashchange", () => {
    const { spoilers } = readAddress();
    playback.go(linked(recording));
    if (!spoilers) playback.spoil(false);
  });
  [playback.n, playback.spoilers] = [linked(recording), readAddress().spoilers];
  screen.begin(readAddress().fault !== undefined);
}

document.documentElement.dataset.theme = night.matches ? "dark" : "light";
window.addEventListener("hashchange", (event) => {
  if (isEmbedded || (readAddress().match ?? match) === match) return;
  event.stopImmediatePropagation();
  location.reload();
});
try {
  const recording = await load(match);
  introduce(recording);
  run(recording);
} catch (error) {
  part("viewer").hidden = true;
  part("notice").hidden = false;
  fill(part("notice"), `This page cannot be shown: ${error instanceof Error ? error.message : error}.`);
}
