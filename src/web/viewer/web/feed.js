// The latest kills, in a corner of the board.

import { linkToCall } from "#viewer/address.js";
import { isPlayer, roundOf } from "#viewer/passages.js";
import { byId, fill, make } from "#viewer/dom.js";
import { nameTag } from "#viewer/sprites.js";

/** @import {Moment} from "#viewer/passages.js" */
/** @import {Recording} from "#viewer/recording.js" */

const MAX_KILLS = 4;
/** The rounds after its own for which a kill stays. */
const LINGER = 1;

export class Feed {
  /** @type {Map<Moment, HTMLElement>} */
  #rows = new Map();

  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    /** The deaths of players, and those that players caused. */
    this.kills = recording.moments.filter(
      ({ id, event }) => event && (isPlayer(id) || isPlayer(event.by)),
    );
  }

  /** @param {number} n */
  show(n) {
    const since = roundOf(this.recording, n) - LINGER;
    const kills = this.kills.filter((kill) => kill.n <= n && kill.round >= since).slice(-MAX_KILLS);
    if (kills.length === this.#rows.size && kills.every((kill) => this.#rows.has(kill))) {
      return;
    }
    this.#rows = new Map(kills.map((kill) => [kill, this.#rows.get(kill) ?? this.#row(kill)]));
    fill(byId("feed"), ...this.#rows.values());
  }

  /** @param {Moment} kill */
  #row(kill) {
    const { recording } = this;
    const { n, id, event } = kill;
    const victim = nameTag(recording, id, n);
    let words = [victim, event?.type === "forfeit" ? " forfeits" : " dies"];
    if (event?.by && event.by !== id) {
      words = [nameTag(recording, event.by, n), " slays ", victim];
    }

    const cause = causeOf(recording, kill);
    const link = linkToCall(make("a", ...words, cause && ` (${cause})`), n);
    return make(isPlayer(id) ? "li.player-death" : "li", link);
  }
}

/**
 * The name of what killed, unless that was a blow.
 * @param {Recording} recording
 * @param {Moment} death
 */
export function causeOf(recording, { event }) {
  const cause = event?.cause ?? undefined;
  return recording.looks.find((look) => look.id === cause)?.name ?? cause?.replaceAll("_", " ");
}
