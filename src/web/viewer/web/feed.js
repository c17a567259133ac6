// The latest kills, in a corner of the board.

import { leadTo } from "#viewer/address.js";
import { isPlayer, roundOf } from "#viewer/annals.js";
import { fill, make, part } from "#viewer/dom.js";
import { who } from "#viewer/sprites.js";

/** @import {Moment} from "#viewer/annals.js" */
/** @import {Recording} from "#viewer/recording.js" */

const MOST = 4;
/** The rounds after its own for which a kill stays. */
const LINGER = 1;

export class Feed {
  /** @type {Map<Moment, HTMLElement>} */
  #rows = new Map();

  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    /** Of players, and by them. */
    this.kills = recording.moments.filter(({ id, event }) => event && (isPlayer(id) || isPlayer(event.by)));
  }

  /** @param {number} n */
  show(n) {
    const since = roundOf(this.recording, n) - LINGER;
    const kills = this.kills.filter((kill) => kill.n <= n && kill.round >= since).slice(-MOST);
    if (kills.length === this.#rows.size && kills.every((kill) => this.#rows.has(kill))) return;
    this.#rows = new Map(kills.map((kill) => [kill, this.#rows.get(kill) ?? this.#row(kill)]));
    fill(part("feed"), ...this.#rows.values());
  }

  /** @param {Moment} kill */
  #row(kill) {
    const [{ recording }, { n, id, event }] = [this, kill];
    const killer = event?.by && event.by !== id ? event.by : undefined;
    const words = killer ? [who(recording, killer, n), " slays ", who(recording, id, n)] : [who(recording, id, n), event?.type === "forfeit" ? " forfeits" : " dies"];
    const cause = causeOf(recording, kill);
    return make(`li.${isPlayer(id) ? "major" : ""}`, leadTo(make("a", ...words, cause && ` (${cause})`), n));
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
