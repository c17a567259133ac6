// The scoreboard: a card for each player, with as much detail as leaves all of them in sight.

import { endsTurn } from "#viewer/annals.js";
import { button, fill, make, part, set } from "#viewer/dom.js";
import { chipRow, meters } from "#viewer/sheet.js";
import { sprite, token, toned } from "#viewer/sprites.js";

/** @import {Card} from "#viewer/recording.js" */
/** @import {Stage} from "#viewer/stage.js" */

export const PLACES = ["", "1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th"];
/** The kinds of bars and chips that only the sheet has room for. */
const FINE = ["need", "limb", "trait", "ability", "immunity"];
/** panels.css hides more of a card at each lower level. */
const FULLEST = 4;

export class Scoreboard {
  #cards;
  #detail = FULLEST;

  /**
   * @param {Stage} stage
   * @param {(id: number) => void} pick
   */
  constructor(stage, pick) {
    const { players } = stage.recording;
    this.#cards = players.map((id) => new PlayerCard(stage, id, () => pick(id)));
    set(fill(part("players"), ...this.#cards.map(({ element }) => element)), { "data-count": players.length });
  }

  /** Tries for the fullest cards again, as after a change of size. */
  fit() {
    this.#detail = FULLEST;
  }

  /** Detail that has had to go stays away, so that the cards do not flicker between two sizes. */
  show() {
    const list = part("players");
    for (const card of this.#cards) card.show();
    for (; ; this.#detail--) {
      set(list, { "data-detail": this.#detail });
      if (this.#detail === 0 || list.scrollHeight <= list.clientHeight + 1) break;
    }
  }
}

/** Its elements stay, so that it keeps the focus and can be clicked while the match plays. */
class PlayerCard {
  #place = make("span.place");
  #hp = make("span.hp");
  #score = make("span.score");
  #health = make("i");
  #energy = make("i");
  #dealt = make("b.dealt");
  #taken = make("b.taken");
  #ep = make("span.ep");
  #more = make("span.more");
  /** @type {Card | undefined} What `#more` shows. */
  #shown;

  /**
   * @param {Stage} stage
   * @param {number} id
   * @param {() => void} pick
   */
  constructor(stage, id, pick) {
    const { recording } = stage;
    this.stage = stage;
    this.id = id;
    const parts = [
      token(recording, id),
      make("span.name", recording.roles[id].name),
      this.#place,
      make("span.gauges", make("span.bar.health", this.#health), make("span.bar.energy", this.#energy)),
      this.#hp,
      recording.figures.length > 0 && this.#score,
      make("span.tally", make("span", "dealt ", this.#dealt, " · taken ", this.#taken), this.#ep),
      this.#more,
    ];
    this.element = set(toned(button("card", pick, ...parts), sprite(recording, id)), { "data-id": id });
  }

  show() {
    const { stage, id } = this;
    const [, , hp = 0, most = 1, dealt, taken, place = 0] = stage.vitals.get(id) ?? [];
    const acts = stage.frame.call?.id === id && stage.n < stage.recording.last;
    const [left, all] = acts ? energy(stage) : [0, 0];
    this.element.className = `card${acts ? " acting" : ""}${hp ? "" : " out"}`;
    this.#health.style.width = `${(100 * hp) / most}%`;
    this.#energy.style.width = `${(100 * left) / (all || 1)}%`;
    this.#place.classList.toggle("won", place === 1 && stage.n === stage.recording.last && stage.recording.whole);
    write(this.#place, PLACES[place]);
    write(this.#hp, `${hp}/${most}`);
    const [{ figures, goal }, [score] = []] = [stage.recording, stage.scores.get(id)];
    write(this.#score, `${score}${goal ? ` of ${goal}` : ""} ${figures[0]}`);
    write(this.#dealt, `${dealt}`);
    write(this.#taken, `${taken}`);
    write(this.#ep, acts ? `${left} EP` : "");
    if (this.#shown === stage.card(id)) return;
    const { bars, chips } = (this.#shown = stage.card(id));
    const pressing = chips.filter(([kind]) => !FINE.includes(kind));
    fill(
      this.#more,
      meters(bars.filter(([kind]) => !FINE.includes(kind))),
      chipRow(stage.recording, pressing.map(([kind, label, detail]) => [kind, label, kind === "gear" ? "" : detail])),
    );
  }
}

/**
 * @param {HTMLElement} element
 * @param {string} text
 */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * The EP that are left after this call, and those that the turn began with.
 * @param {Stage} stage
 */
function energy({ recording, n }) {
  let first = n;
  while (!endsTurn(recording, first - 1)) first--;
  const left = endsTurn(recording, n) ? 0 : recording.frames[n + 1].call?.ep;
  return [left ?? 0, recording.frames[first].call?.ep ?? 0];
}
