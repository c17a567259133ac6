// The match in words, for the caption, the log and the inspector. The words themselves come with
// the recording.

import { isFatal, passagesOf } from "#viewer/passages.js";
import { make, signed, withTooltip } from "#viewer/dom.js";
import { explain, tooltipEntry } from "#viewer/glossary.js";
import { nameOf, nameTag, token } from "#viewer/sprites.js";

/** @import {Passage} from "#viewer/passages.js" */
/** @import {Call, Recording, DamageSource, NarratedEvent} from "#viewer/recording.js" */

/**
 * A passage on one line. A subject is named once for as long as it stays the same.
 * @param {Recording} recording
 * @param {Passage} passage
 * @param {number | null} [known] The subject that the reader has just been told of.
 */
export function sentences(recording, { n, events }, known) {
  const line = [];
  let lastSubject = known;
  for (const narrated of events) {
    const [{ type }, subject] = narrated;
    const isSameSubject = subject !== null && subject === lastSubject;
    lastSubject = subject;
    if (line.length > 0) {
      line.push(isSameSubject ? ", " : "; ");
    }
    if (subject !== null && !isSameSubject) {
      line.push(nameTag(recording, subject, n), " ");
    }
    line.push(make(isFatal(type) ? "b.bad" : "span", ...predicate(recording, n, narrated)));
  }
  return line;
}

/**
 * What an event's sentence says of its subject, with a token for the other creature that it names.
 * @param {Recording} recording
 * @param {number} n
 * @param {NarratedEvent} narrated
 */
function predicate(recording, n, [{ id, target, by }, subject, words]) {
  const other = [target, by, id].find((creature) => creature && creature !== subject);
  const name = other ? `${recording.roles[other]?.name} (${other})` : "";
  const at = words.indexOf(name);
  return other && at >= 0
    ? [words.slice(0, at), nameTag(recording, other, n), words.slice(at + name.length)]
    : [words];
}

/**
 * Where the damage of each of a frame's blows came from.
 * @param {Recording} recording
 * @param {number} n
 */
export function blows(recording, n) {
  const lines = [];
  for (const [{ damage }, , , shares] of recording.frames[n].events) {
    if (shares) {
      const chips = shares.map((share, index) => sourceChip(recording, n, share, index === 0));
      lines.push(make("p.chips.blow", make("span", make("b", damage), " from "), ...chips));
    }
  }
  return lines;
}

/**
 * The chip for one source of a blow's damage.
 * @param {Recording} recording
 * @param {number} n
 * @param {DamageSource} share
 * @param {boolean} isFirst The others add to the first, so their amounts have a sign.
 */
function sourceChip(recording, n, [name, amount, owner], isFirst) {
  const ownerToken = owner !== null && token(recording, owner, n);
  const chip = make(
    "span.chip.source",
    ownerToken,
    name,
    " ",
    make("b", isFirst ? amount : signed(amount)),
  );
  const title = owner === null ? `${name}, by the rules` : `${nameOf(recording, owner)}'s ${name}`;
  return withTooltip(chip, tooltipEntry(title, explain(recording, name)));
}

/**
 * What the referee does after call `n`, each passage with its round if that is a new one.
 * @param {Recording} recording
 * @param {number} n
 */
export function upkeep(recording, n) {
  return passagesOf(recording.frames, n).flatMap((passage, index, all) => {
    if (passage.kind === "call") {
      return [];
    }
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
  const lines = [];
  if (call) {
    lines.push(make("p", ...describeCall(recording, n, call)));
  } else if (n < recording.last) {
    lines.push(make("p.dim", "Press play, or step through the calls with the arrows."));
  }
  lines.push(...blows(recording, n), ...upkeep(recording, n));
  if (n === recording.last && !recording.whole) {
    lines.push(make("p.warn", `The replay is cut short after call ${n}, so this is no result.`));
  }
  return lines;
}

/**
 * What came of a call. The answer itself is shown if it was a fault, or if nothing came of it.
 * @param {Recording} recording
 * @param {number} n
 * @param {Call} call
 */
function describeCall(recording, n, call) {
  const outcome = sentences(recording, passagesOf(recording.frames, n)[0]);
  const answer = [nameTag(recording, call.id, n), " ", commandOrFault(call)];
  if (outcome.length === 0) {
    return answer;
  }
  return call.fault ? [...answer, "; ", ...outcome] : outcome;
}

/** @param {Call} call */
export function commandOrFault(call) {
  return call.fault ? make("span.bad", call.remark) : make("code", call.command);
}
