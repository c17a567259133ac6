// The latest kills, in a corner of the board.

import { leadTo } from "#viewer/address.js";
import { isPlayer, roundOf } from "#viewer/annals.js";
import { fill, make, part } from "#viewer/dom.js";
import { who } from "#viewer/sprites.js";

/** @import {Moment} from "#viewer/annals.js" */
/** @import {Film} from "#viewer/film.js" */

const MOST = 4;
/** The rounds after its own for which a kill stays. */
const LINGER = 1;

export class Feed {
  /** @type {Map<Moment, HTMLElement>} */
  #rows = new Map();

  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    /** Of players, and by them. */
    this.kills = film.moments.filter(({ id, event }) => event && (isPlayer(id) || isPlayer(event.by)));
  }

  /** @param {number} n */
  show(n) {
    const since = roundOf(this.film, n) - LINGER;
    const kills = this.kills.filter((kill) => kill.n <= n && kill.round >= since).slice(-MOST);
    if (kills.length === this.#rows.size && kills.every((kill) => this.#rows.has(kill))) return;
    this.#rows = new Map(kills.map((kill) => [kill, this.#rows.get(kill) ?? this.#row(kill)]));
    fill(part("feed"), ...this.#rows.values());
  }

  /** @param {Moment} kill */
  #row(kill) {
    const [{ film }, { n, id, event }] = [this, kill];
    const killer = event?.by && event.by !== id ? event.by : undefined;
    const words = killer ? [who(film, killer, n), " slays ", who(film, id, n)] : [who(film, id, n), event?.type === "forfeit" ? " forfeits" : " dies"];
    const cause = causeOf(film, kill);
    return make(`li.${isPlayer(id) ? "major" : ""}`, leadTo(make("a", ...words, cause && ` (${cause})`), n));
  }
}

/**
 * The name of what killed, unless that was a blow.
 * @param {Film} film
 * @param {Moment} death
 */
export function causeOf(film, { event }) {
  const cause = event?.cause ?? undefined;
  return film.looks.find((look) => look.id === cause)?.name ?? cause?.replaceAll("_", " ");
}
