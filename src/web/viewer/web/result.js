// The screen that ends a match: the winner, and the standings.

import { leadTo } from "#viewer/address.js";
import { isPlayer } from "#viewer/annals.js";
import { fill, make, part, set } from "#viewer/dom.js";
import { causeOf } from "#viewer/feed.js";
import { PLACES } from "#viewer/scoreboard.js";
import { nameOf, sprite, token, toned, who } from "#viewer/sprites.js";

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
    const [{ recording }, { isOver }, screen] = [this.stage, this.playback, part("result")];
    this.#isDismissed &&= isOver;
    const wasHidden = screen.hidden;
    screen.hidden = !isOver || !recording.whole || this.#isDismissed;
    if (screen.hidden || !wasHidden) return;
    const { winners } = recording;
    const names = new Intl.ListFormat("en").format(winners.map((id) => nameOf(recording, id)));
    toned(screen, winners.length > 1 ? { colour: "gold" } : sprite(recording, winners[0]));
    fill(part("victors"), ...winners.map((id) => token(recording, id)));
    fill(part("verdict"), `${names} ${winners.length > 1 ? "share first place" : "wins"}`);
    fill(part("length"), `in round ${recording.rounds} on ${recording.map}`);
    if (recording.figures.length > 0) fill(part("merits"), set(make("td"), { colspan: 2 }), ...recording.figures.map((name) => make("th", name)));
    fill(part("standings"), ...recording.places.map(([id, edge]) => this.#row(id, edge)));
  }

  /**
   * @param {number} id
   * @param {string} edge What decided its place.
   */
  #row(id, edge) {
    const { recording, vitals, scores } = this.stage;
    const [, , hp, , dealt, taken, place = 0] = vitals.get(id) ?? [];
    const kills = recording.moments.filter((moment) => moment.event?.by === id && moment.id !== id && isPlayer(moment.id));
    const notes = [...fate(recording, id), edge !== "" && edge !== "forfeited" && make("span.edge", edge)];
    const usual = Object.entries({ hp, dealt, taken, kills: kills.length }).map(([name, value]) => make(`td.${name}`, value));
    const figures = scores.get(id)?.map((value) => make("td", value)) ?? usual;
    const player = make("td", who(recording, id), make("small", ...notes));
    return set(make("tr", make("td.place", PLACES[place]), player, ...figures), { "data-id": id });
  }
}

/**
 * Links to a player's end and to its first fault.
 * @param {Recording} recording
 * @param {number} id
 */
function fate(recording, id) {
  const own = recording.moments.filter((moment) => moment.id === id);
  const [end, faults] = [own.findLast(({ event }) => event), own.filter(({ event }) => !event)];
  const links = faults.slice(0, 1).map(({ n }) => leadTo(make("a", `${faults.length} fault${faults.length > 1 ? "s" : ""}`), n));
  if (!end?.event) return links;
  const { type, by } = end.event;
  const [how, cause] = [type === "forfeit" ? "forfeited" : by && by !== id ? `slain by ${nameOf(recording, by)}` : "died", causeOf(recording, end)];
  const falls = own.filter(({ event }) => event).length;
  if (falls > 1 && type !== "forfeit") return [leadTo(make("a", `fell ${falls} times`), end.n), ...links];
  return [leadTo(make("a", `${how}${cause ? ` (${cause})` : ""} in round ${end.round}`), end.n), ...links];
}
