// The match in words, for the caption, the log and the inspector. The words themselves come with the recording.

import { isFatal, passagesOf } from "#viewer/annals.js";
import { make, signed, tipped } from "#viewer/dom.js";
import { about, entry } from "#viewer/glossary.js";
import { nameOf, token, who } from "#viewer/sprites.js";

/** @import {Passage} from "#viewer/annals.js" */
/** @import {Recording, Share, Told} from "#viewer/recording.js" */

/**
 * A passage on one line, each subject named once for as long as it stays the same, starting from `known`.
 * @param {Recording} recording
 * @param {Passage} passage
 * @param {number | null} [known]
 */
export function sentences(recording, { n, events }, known) {
  return events.flatMap((told, index) => {
    const [{ type }, subject] = told;
    const same = subject !== null && subject === known;
    known = subject;
    const named = same || subject === null ? [] : [who(recording, subject, n), " "];
    return [index === 0 ? "" : same ? ", " : "; ", ...named, make(isFatal(type) ? "b.bad" : "span", ...predicate(recording, n, told))];
  });
}

/**
 * With a token for the other creature that it names.
 * @param {Recording} recording
 * @param {number} n
 * @param {Told} told
 */
function predicate(recording, n, [{ id, target, by }, subject, words]) {
  const other = [target, by, id].find((it) => it && it !== subject);
  const name = other ? `${recording.roles[other]?.name} (${other})` : "";
  const at = words.indexOf(name);
  return other && at >= 0 ? [words.slice(0, at), who(recording, other, n), words.slice(at + name.length)] : [words];
}

/**
 * Where the damage of each of a frame's blows came from.
 * @param {Recording} recording
 * @param {number} n
 */
export function blows(recording, n) {
  /** @type {(share: Share, index: number) => HTMLElement} */
  const source = ([name, amount, owner], index) => {
    const chip = make("span.chip.source", owner !== null && token(recording, owner, n), name, " ", make("b", index ? signed(amount) : amount));
    return tipped(chip, entry(owner === null ? `${name}, by the rules` : `${nameOf(recording, owner)}'s ${name}`, about(recording, name)));
  };
  return recording.frames[n].events.flatMap(([{ damage }, , , shares]) =>
    shares ? [make("p.chips.blow", make("span", make("b", damage), " from "), ...shares.map(source))] : [],
  );
}

/**
 * What the referee does after call `n`, each passage with its round if that is a new one.
 * @param {Recording} recording
 * @param {number} n
 */
export function upkeep(recording, n) {
  return passagesOf(recording.frames, n).flatMap((passage, index, all) => {
    if (passage.kind === "call") return [];
    const when = passage.round === all[index - 1]?.round ? "Next turn" : `Round ${passage.round}`;
    return [make("p.upkeep", make("span.when", when), " ", ...sentences(recording, passage))];
  });
}

/**
 * The lines under the board.
 * @param {Recording} recording
 * @param {number} n
 */
export function caption(recording, n) {
  const { call } = recording.frames[n];
  const told = call ? sentences(recording, passagesOf(recording.frames, n)[0]) : [];
  const said = call && [who(recording, call.id, n), " ", call.fault ? make("span.bad", call.remark) : make("code", call.command)];
  const own = said && (told.length === 0 ? said : call.fault ? [...said, "; ", ...told] : told);
  return [
    own ? make("p", ...own) : n < recording.last && make("p.dim", "Press play, or step through the calls with the arrows."),
    ...blows(recording, n),
    ...upkeep(recording, n),
    n === recording.last && !recording.whole && make("p.warn", `The replay is cut short after call ${n}, so this is no result.`),
  ];
}
