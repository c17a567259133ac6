// The order of things: which turn and round an event belongs to, and which calls matter.

/** @import {Event, Recording, Frame, Told} from "#viewer/recording.js" */

/**
 * A frame holds a call's own events, and then those of the referee up to the next call: the arena closes, and turns
 * begin with poison or are lost. Each of these is a passage, and may be of a later round than the call.
 * @typedef {object} Passage
 * @property {number} n Of its frame.
 * @property {number} round
 * @property {"call" | "turn" | "close"} kind
 * @property {number} id Whose call or turn it is; 0 for nobody's.
 * @property {Told[]} events
 *
 * @typedef {object} Moment A death, a forfeit or a fault.
 * @property {number} n
 * @property {number} round
 * @property {number} id
 * @property {Event} [event] Absent for a fault.
 */

/** The events that make a highlight, if a player has a part in them. */
const STIRRING = new Set(["hit", "push", "knock", "trap", "death", "forfeit", "summon", "revive", "level"]);

/** @param {string} type Of an event. */
export const isFatal = (type) => type === "death" || type === "forfeit";

/** @param {number | null | undefined} id Monsters are numbered from 10. */
export const isPlayer = (id) => Boolean(id && id < 10);

/**
 * The call of frame `n`, and each later passage in which something happens.
 * @param {Frame[]} frames
 * @param {number} n
 */
export function passagesOf(frames, n) {
  const { call, events } = frames[n];
  /** @type {Passage} */
  let open = { n, round: call?.round ?? 1, kind: call ? "call" : "turn", id: call?.id ?? 0, events: [] };
  const passages = [open];
  for (const told of events) {
    const [{ type, id = 0, round = 1 }, , predicate] = told;
    if (type === "turn" || type === "close") passages.push((open = { n, round, kind: type, id, events: [] }));
    if (predicate) open.events.push(told);
  }
  return passages.filter((passage) => passage.kind === "call" || passage.events.length > 0);
}

/**
 * The round of the last thing that frame `n` shows.
 * @param {Recording} recording
 * @param {number} n
 */
export const roundOf = (recording, n) => passagesOf(recording.frames, n).at(-1)?.round ?? 1;

/**
 * @param {Frame[]} frames
 * @returns {Moment[]}
 */
export function momentsOf(frames) {
  return frames.flatMap(({ call, events }, n) => {
    const faults = call?.fault ? [{ n, round: call.round, id: call.id }] : [];
    if (!events.some(([event]) => isFatal(event.type))) return faults;
    const deaths = passagesOf(frames, n).flatMap(({ round, events }) =>
      events.filter(([event]) => isFatal(event.type)).map(([event]) => ({ n, round, id: event.id ?? 0, event })),
    );
    return [...faults, ...deaths];
  });
}

/**
 * @param {Recording} recording
 * @param {number} n
 */
export function isHighlight(recording, n) {
  return recording.frames[n].events.some(([{ type, id, target, by }]) => {
    const isStirring = STIRRING.has(type) || (type === "cast" && target !== id);
    return isStirring && [id, target, by].some(isPlayer);
  });
}

/**
 * Whether call `n` is the last of its turn. The start counts as one.
 * @param {Recording} recording
 * @param {number} n
 */
export function endsTurn(recording, n) {
  return n <= 0 || n >= recording.last || recording.frames[n].events.some(([event]) => event.type === "turn");
}

/**
 * Whether call `n` is the last of its round.
 * @param {Recording} recording
 * @param {number} n
 */
export function endsRound(recording, n) {
  return recording.frames[n]?.call?.round !== recording.frames[n + 1]?.call?.round || n < 0 || n > recording.last;
}
