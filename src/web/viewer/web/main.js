// Loads the match, starts the screen, and keeps the address and the call in step.

import { fragment, match, readAddress } from "#viewer/address.js";
import { control } from "#viewer/controls.js";
import { byId, clamp, fill, make, setAttributes } from "#viewer/dom.js";
import { isEmbedded, load } from "#viewer/recording.js";
import { Screen } from "#viewer/screen.js";

/** @import {Playback} from "#viewer/playback.js" */
/** @import {Recording} from "#viewer/recording.js" */

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/**
 * Writes the title and the terms of the match, and shows the viewer.
 * @param {Recording} recording
 */
function showHeading(recording) {
  const names = recording.players.map((id) => recording.roles[id].name).join(" v ");
  document.title = isEmbedded ? `${names} on ${recording.map}` : `Match ${match}: ${names}`;
  fill(byId("title"), isEmbedded ? recording.map : `Match ${match}`);
  const digest = setAttributes(make("span.digest", `digest ${recording.digest.slice(0, 8)}`), {
    title: recording.digest,
  });
  const terms = `${isEmbedded ? "" : `${recording.map} · `}${recording.rules} rules · seed ${recording.seed} `;
  fill(byId("terms"), terms, recording.whole ? digest : make("b.warn", "cut short"));
  byId("back").hidden = isEmbedded;
  byId("notice").hidden = true;
  byId("viewer").hidden = false;
}

/**
 * The call that the address names.
 * @param {Recording} recording
 */
function linkedCall({ moments, players, last }) {
  const { call, fault } = readAddress();
  const firstFault = moments.find(
    ({ id, event }) => !event && fault !== undefined && id === players[fault],
  );
  return clamp(call ?? firstFault?.n ?? 0, 0, last);
}

let addressTimer = 0;

/**
 * Makes the address link to the call that is shown. Browsers limit how often it may change, so this
 * waits for a rest.
 * @param {Playback} playback
 */
function updateAddress({ recording, n, playing, spoilers }) {
  clearTimeout(addressTimer);
  const asked = readAddress();
  const isCallRight = playing || n === linkedCall(recording);
  if (asked.match === match && asked.spoilers === spoilers && isCallRight) {
    return;
  }
  addressTimer = setTimeout(() => history.replaceState(null, "", fragment(n, spoilers)), 150);
}

/** @param {Recording} recording */
function run(recording) {
  /** @type {Screen} */
  const screen = new Screen(recording, () => updateAddress(screen.playback));
  const { playback } = screen;
  control(screen);
  prefersDark.onchange = () => screen.setTheme(prefersDark.matches);
  window.addEventListener("hashchange", () => {
    const { spoilers } = readAddress();
    playback.go(linkedCall(recording));
    if (!spoilers) {
      playback.setSpoilers(false);
    }
  });
  playback.n = linkedCall(recording);
  playback.spoilers = readAddress().spoilers;
  screen.begin(readAddress().fault !== undefined);
}

document.documentElement.dataset.theme = prefersDark.matches ? "dark" : "light";
// An address that names another match needs another recording.
window.addEventListener("hashchange", (event) => {
  if (isEmbedded || (readAddress().match ?? match) === match) {
    return;
  }
  event.stopImmediatePropagation();
  location.reload();
});
try {
  const recording = await load(match);
  showHeading(recording);
  run(recording);
} catch (error) {
  byId("viewer").hidden = true;
  byId("notice").hidden = false;
  fill(
    byId("notice"),
    `This page cannot be shown: ${error instanceof Error ? error.message : error}.`,
  );
}
