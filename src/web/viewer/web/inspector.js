// One call: what the bot saw, what it said, and how long it took.

import { leadTo } from "#viewer/address.js";
import { passagesOf } from "#viewer/annals.js";
import { bar, button, fill, make, part, set, tabs } from "#viewer/dom.js";
import { Figures } from "#viewer/figures.js";
import { FILES, Files } from "#viewer/files.js";
import { brief, marksOf } from "#viewer/marks.js";
import { readable } from "#viewer/reader.js";
import { sheet } from "#viewer/sheet.js";
import { heatRange } from "#viewer/sketch.js";
import { who } from "#viewer/sprites.js";
import { blows, sentences, upkeep } from "#viewer/words.js";

/** @import {Board} from "#viewer/board.js" */
/** @import {Call, Recording} from "#viewer/recording.js" */

const MOST_MALFORMED = 5;
const SHEET = FILES.length + 1;
/** A line of a built-in bot's notes: a score, a command and its aim. */
const SCORE = /^(-?\d+) ([A-Z][^:]*): (.*)$/;

export class Inspector {
  #tabs = tabs(part("call-tabs"), ["Answer", ...FILES, "Sheet"], () => this.show());
  /** @type {number | undefined} Whose sheet is shown, in place of that of whoever acts. */
  #picked;
  #files;
  #figures;

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.stage = board.stage;
    this.#files = new Files(board.stage.recording);
    this.#figures = new Figures(board.playback);
  }

  /** @param {number | undefined} id A creature that was clicked on. */
  pick(id) {
    this.#picked = id;
    this.#tabs.pick(id ? SHEET : this.#tabs.picked);
  }

  show() {
    const { recording, frame, n } = this.stage;
    const { call } = frame;
    fill(part("call-body"), ...this.#body(call));
    if (!call) {
      fill(part("call-head"), make("b", "Before the first call"));
      return;
    }
    const link = set(leadTo(make("a", `call ${n}`), n), { title: "A link to this call" });
    fill(
      part("call-head"),
      make("p.row", who(recording, call.id, n), make("span.dim", `round ${call.round} · `, link)),
      make(
        "p.row",
        call.command ? make("code.command", call.command) : make("code.command.bad", call.fault),
        make("span.dim", `with ${call.ep} EP`),
      ),
      call.time && timing(recording, call, call.time),
    );
  }

  /** @param {Call} [call] */
  #body(call) {
    const [{ recording }, tab] = [this.stage, this.#tabs.picked];
    if (tab === SHEET) return [sheet(this.stage, this.#picked ?? this.stage.actor)];
    if (!call) return [make("h3", "Turn order"), ...recording.order.map((id) => make("p", who(recording, id)))];
    return tab ? this.#file(call, FILES[tab - 1]) : this.#answer(call);
  }

  /** @param {Call} call */
  #answer(call) {
    const [{ recording, n }, { id, remark, fault, stdout, stderr = "", time }] = [this.stage, call];
    const scores = stderr.split("\n").map((line) => SCORE.exec(line));
    const scored = !time && scores.some(Boolean);
    const notes = scored ? stderr.split("\n").filter((_, line) => !scores[line]).join("\n") : stderr;
    const told = sentences(recording, passagesOf(recording.frames, n)[0], id);
    return [
      remark && make(fault ? "p.bad" : "p.warn", remark),
      told.length > 0 && make("p", ...told),
      ...blows(recording, n),
      ...(stdout === undefined ? [] : stdout ? readable("Standard output", stdout) : [make("p.dim", "It printed nothing.")]),
      ...(scored ? [make("h3", "Scores"), chart(scores.filter((score) => score !== null))] : []),
      ...(notes ? readable(time ? "Standard error" : "Notes", notes) : []),
      ...this.#figures.plots(id),
      ...this.#marks(call),
      ...upkeep(recording, n),
      time && make("p.dim", make("code", `SCRIPTBOT_SEED=${recording.frames[n - 1].seed}`)),
    ].filter((child) => child !== "");
  }

  /** @param {Call} call */
  #marks(call) {
    const [{ board }, marks] = [this, marksOf(this.stage.recording, call)];
    if (!marks) return [];
    const [heading, text] = readable("Marks", call.marks ?? "", "marks");
    const toggle = button("small.drawn", () => {
      board.toggleMarks();
      toggle.ariaPressed = String(board.showsMarks);
    }, "Draw");
    heading.firstElementChild?.after(set(toggle, { "aria-pressed": String(board.showsMarks) }));
    const [least, most] = heatRange(marks).map(brief);
    const rest = marks.malformed.length - MOST_MALFORMED;
    return [
      heading,
      marks.heat.size > 0 && make("p.scale", `heat ${least}`, make("i"), most),
      ...marks.malformed.slice(0, MOST_MALFORMED).map(({ line, why }) => make("p.malformed.warn", `Malformed, since ${why}: `, make("code", line))),
      rest > 0 && make("p.warn", `and ${rest} more`),
      text,
    ];
  }

  /**
   * @param {Call} call
   * @param {string} name
   */
  #file(call, name) {
    const { recording, n } = this.stage;
    if (!recording.players.includes(call.id)) return [make("p.dim", "The referee plays this creature, so it reads no files.")];
    return readable(`${name} at call ${n}`, this.#files.read(name, n), "file");
  }
}

/**
 * @param {Recording} recording
 * @param {Call} call
 * @param {[cpu: number, clock: number]} time
 */
function timing({ limit }, { fault }, [cpu, clock]) {
  /** @param {number} micros */
  const ms = (micros) => `${Number((micros / 1000).toFixed(micros < 1e4 ? 2 : 0))} ms`;
  const tone = fault === "timeout" ? "bad" : cpu > limit / 2 ? "warn" : "good";
  const words = make("p.dim", `${ms(cpu)} of ${ms(limit)} CPU time · ${ms(clock)} on the clock`);
  return set(make("div.timing", words, bar(cpu / limit)), { style: `--tone:var(--${tone})` });
}

/** @param {RegExpExecArray[]} scores */
function chart(scores) {
  const best = Math.max(1, ...scores.map(([, score]) => Number(score)));
  const rows = scores.map(([, score, command, aim]) => {
    const row = make("li.score", make("b", score), make("code", command), make("span", aim));
    return set(row, { style: `--share:${Math.max(0, (100 * Number(score)) / best)}%` });
  });
  return make("ol", ...rows);
}
