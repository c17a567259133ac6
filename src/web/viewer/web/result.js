// The screen that ends a match: the winner, and the standings.

import { linkToCall } from "#viewer/address.js";
import { isPlayer } from "#viewer/passages.js";
import { byId, fill, make, setAttributes } from "#viewer/dom.js";
import { causeOf } from "#viewer/feed.js";
import { PLACES } from "#viewer/scoreboard.js";
import { nameOf, nameTag, sprite, token, withTone } from "#viewer/sprites.js";

/** @import {Moment} from "#viewer/passages.js" */
/** @import {Recording} from "#viewer/recording.js" */
/** @import {Playback} from "#viewer/playback.js" */
/** @import {Stage} from "#viewer/stage.js" */

export class Result {
  /** Whether it has been put away, to see the last position. Leaving the end brings it back. */
  #isDismissed = false;

  /**
   * @param {Stage} stage
   * @param {Playback} playback
   */
  constructor(stage, playback) {
    this.stage = stage;
    this.playback = playback;
  }

  dismiss() {
    this.#isDismissed = true;
    this.show();
  }

  show() {
    const { recording } = this.stage;
    const { isOver } = this.playback;
    const screen = byId("result");
    if (!isOver) {
      this.#isDismissed = false;
    }

    const wasHidden = screen.hidden;
    screen.hidden = !isOver || !recording.whole || this.#isDismissed;
    if (wasHidden && !screen.hidden) {
      this.#fill(screen);
    }
  }

  /** @param {HTMLElement} screen */
  #fill(screen) {
    const { recording } = this.stage;
    const { winners } = recording;
    const names = new Intl.ListFormat("en").format(winners.map((id) => nameOf(recording, id)));
    withTone(screen, winners.length > 1 ? { colour: "gold" } : sprite(recording, winners[0]));
    fill(byId("victors"), ...winners.map((id) => token(recording, id)));
    fill(byId("verdict"), `${names} ${winners.length > 1 ? "share first place" : "wins"}`);
    fill(byId("length"), `in round ${recording.rounds} on ${recording.map}`);
    if (recording.figures.length > 0) {
      fill(
        byId("merits"),
        setAttributes(make("td"), { colspan: 2 }),
        ...recording.figures.map((name) => make("th", name)),
      );
    }
    fill(byId("standings"), ...recording.places.map(([id, edge]) => this.#row(id, edge)));
  }

  /**
   * @param {number} id
   * @param {string} edge What decided its place.
   */
  #row(id, edge) {
    const { recording, vitals, scores } = this.stage;
    const { hp, dealt, taken, place = 0 } = vitals.get(id) ?? {};
    const kills = recording.moments.filter(
      (moment) => moment.event?.by === id && moment.id !== id && isPlayer(moment.id),
    );
    const notes = [
      ...fateLinks(recording, id),
      edge !== "" && edge !== "forfeited" && make("span.edge", edge),
    ];
    const usual = Object.entries({ hp, dealt, taken, kills: kills.length }).map(([name, value]) =>
      make(`td.result-${name}`, value),
    );
    const figures = scores.get(id)?.map((value) => make("td", value)) ?? usual;
    const player = make("td", nameTag(recording, id), make("small", ...notes));
    return setAttributes(make("tr", make("td.result-place", PLACES[place]), player, ...figures), {
      "data-id": id,
    });
  }
}

/**
 * Links to a player's end and to its first fault.
 * @param {Recording} recording
 * @param {number} id
 */
function fateLinks(recording, id) {
  const moments = recording.moments.filter((moment) => moment.id === id);
  const falls = moments.filter(({ event }) => event);
  const faults = moments.filter(({ event }) => !event);
  const links = [];
  if (falls.length > 0) {
    const end = falls[falls.length - 1];
    links.push(linkToCall(make("a", describeEnd(recording, end, falls.length)), end.n));
  }
  if (faults.length > 0) {
    const noun = faults.length > 1 ? "faults" : "fault";
    links.push(linkToCall(make("a", `${faults.length} ${noun}`), faults[0].n));
  }
  return links;
}

/**
 * Says how a player's match ended.
 * @param {Recording} recording
 * @param {Moment} end Its last death, or its forfeit.
 * @param {number} falls How often it fell in all.
 */
function describeEnd(recording, end, falls) {
  const killer = end.event?.by;
  let how = "died";
  if (end.event?.type === "forfeit") {
    how = "forfeited";
  } else if (falls > 1) {
    return `fell ${falls} times`;
  } else if (killer && killer !== end.id) {
    how = `slain by ${nameOf(recording, killer)}`;
  }
  const cause = causeOf(recording, end);
  return cause ? `${how} (${cause}) in round ${end.round}` : `${how} in round ${end.round}`;
}
