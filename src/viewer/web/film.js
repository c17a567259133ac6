// Reading a film, as src/replay/film writes it.

/**
 * @typedef {object} Opening
 * @property {string} map
 * @property {string} rules
 * @property {string} seed
 * @property {number} width
 * @property {number} height
 * @property {number[]} order
 * @property {number} limit Microseconds of CPU time for a call.
 * @property {string} rulesFile
 *
 * @typedef {{name: string, sides: [from: number, side: number][], symbol: string}} Role
 * @typedef {{kind: string, id: string, name: string, symbol: string, used: boolean}} Look
 *
 * @typedef {object} Closing
 * @property {boolean} whole Whether the replay reaches the end of the match.
 * @property {number} rounds
 * @property {string} digest
 * @property {[id: number, edge: string][]} places Best first.
 * @property {number[]} winners
 * @property {Record<number, Role>} roles
 * @property {Look[]} looks
 *
 * @typedef {object} Call
 * @property {number} id
 * @property {number} round
 * @property {number} ep
 * @property {string} [command]
 * @property {string} [fault]
 * @property {string} [remark]
 * @property {string} [stdout] Absent when it is just the command.
 * @property {string} [stderr]
 * @property {[cpu: number, clock: number]} [time] Microseconds; absent unless a process answered.
 *
 * @typedef {object} Event
 * @property {string} type
 * @property {number} [id]
 * @property {number | null} [target]
 * @property {number} [ep]
 * @property {number} [damage]
 * @property {number} [amount]
 * @property {number} [level]
 * @property {string} [item]
 * @property {Point} [at]
 * @property {Point} [from]
 * @property {Point} [to]
 *
 * @typedef {[x: number, y: number]} Point
 * @typedef {[event: Event, subject: number | null, predicate: string, sources?: string | null]} Told With where a
 *   blow's damage came from.
 * @typedef {[id: number, cell: number, hp: number, most: number, dealt: number, taken: number, place: number]} Vitals
 * @typedef {[at: number, out: number, lines: string[]]} Edit
 *
 * @typedef {object} Card
 * @property {[kind: string, label: string, value: number, most: number][]} bars
 * @property {[kind: string, label: string, detail: string][]} chips
 *
 * @typedef {object} Frame What a call changed. Frame 0 sets the stage, and has no call.
 * @property {Call} [call]
 * @property {Told[]} events
 * @property {Vitals[]} [vitals]
 * @property {[id: number, card: Card][]} [cards]
 * @property {[cell: number, look: number][]} [cells]
 * @property {[cell: number, words: string][]} [piles]
 * @property {number[]} [closing]
 * @property {Edit[][]} [edits] To `map`, `stats` and `state`, for the next call.
 * @property {number} [seed] Of the next call.
 *
 * @typedef {{n: number, id: number, kind: "death" | "fault"}} Mark
 * @typedef {Opening & Closing & {frames: Frame[], last: number, players: number[], marks: Mark[]}} Film
 */

/**
 * The film that is in the page, or else the one that the address names.
 * @returns {Promise<{film: Film, number?: string}>} With the match's number in its tournament.
 */
export async function load() {
  const carrier = /** @type {{scriptbotFilm?: string}} */ (/** @type {unknown} */ (window));
  if (carrier.scriptbotFilm) return { film: await unpack(carrier.scriptbotFilm) };
  // Only this shape, so that no link can make the page run a script from elsewhere.
  const named = /^matches\/\d+\/(\d+)\.js$/.exec(new URLSearchParams(location.search).get("m") ?? "");
  if (!named) throw new Error("its address names no match. Pick one from the tournament's pages");
  await new Promise((onload, fail) => {
    const onerror = () => fail(new Error(`the site has no file ${named[0]}`));
    document.head.append(Object.assign(document.createElement("script"), { src: named[0], onload, onerror }));
  });
  if (!carrier.scriptbotFilm) throw new Error(`${named[0]} is damaged`);
  return { film: await unpack(carrier.scriptbotFilm), number: named[1] };
}

/**
 * @param {string} packed
 * @returns {Promise<Film>}
 */
async function unpack(packed) {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  const lines = text.trimEnd().split("\n").map((line) => JSON.parse(line));
  /** @type {Frame[]} */
  const frames = lines.slice(1, -1);
  /** @type {number[]} */
  const players = [...lines[0].order].sort();
  return { ...lines[0], ...lines.at(-1), frames, last: frames.length - 1, players, marks: marks(frames, players) };
}

/**
 * @param {Frame[]} frames
 * @param {number[]} players
 */
function marks(frames, players) {
  /** @type {Mark[]} */
  const found = [];
  frames.forEach(({ call, events }, n) => {
    if (call?.fault) found.push({ n, id: call.id, kind: "fault" });
    for (const [{ type, id = 0 }] of events) {
      if (isFatal(type) && players.includes(id)) found.push({ n, id, kind: "death" });
    }
  });
  return found;
}

/** @param {string} type Of an event. */
export const isFatal = (type) => type === "death" || type === "forfeit";

/**
 * Whether call `n` is the last of its turn. The start counts as one.
 * @param {Film} film
 * @param {number} n
 */
export function endsTurn(film, n) {
  return n <= 0 || n >= film.last || film.frames[n].events.some(([event]) => event.type === "turn");
}

/**
 * Whether call `n` is the last of its round.
 * @param {Film} film
 * @param {number} n
 */
export function endsRound(film, n) {
  return film.frames[n]?.call?.round !== film.frames[n + 1]?.call?.round || n < 0 || n > film.last;
}
