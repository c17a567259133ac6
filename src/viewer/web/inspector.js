// One call: what the bot saw, what it said, and how long it took.

import { sheet } from "#viewer/cards.js";
import { bar, fill, make, part, set, tabs } from "#viewer/dom.js";
import { sentences } from "#viewer/log.js";
import { who } from "#viewer/sprites.js";

/** @import {Call, Film} from "#viewer/film.js" */
/** @import {Stage} from "#viewer/stage.js" */

const FILES = ["map", "stats", "state", "rules"];
const SHEET = FILES.length + 1;
/** A line of a built-in bot's notes: a score, a command and its aim. */
const SCORE = /^(-?\d+) ([A-Z][^:]*): (.*)$/;

export class Inspector {
  #tabs = tabs(part("call-tabs"), ["Answer", ...FILES, "Sheet"], () => this.show());
  /** @type {number | undefined} Whose sheet is shown, in place of that of whoever acts. */
  #picked;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {number | undefined} id A creature that was clicked on. */
  pick(id) {
    this.#picked = id;
    this.#tabs.pick(id ? SHEET : this.#tabs.picked);
    if (id) part("call").scrollIntoView({ block: "nearest" });
  }

  show() {
    const { film, frame, n } = this.stage;
    const { call } = frame;
    fill(part("call-body"), ...this.#body(call));
    if (!call) {
      fill(part("call-head"), make("b", "Before the first call"));
      return;
    }
    const link = set(make("a", `call ${n}`), { href: `#call=${n}`, title: "A link to this call" });
    fill(
      part("call-head"),
      make("p.row", who(film, call.id, n), make("span.dim", `round ${call.round} · `, link)),
      make(
        "p.row",
        call.command ? make("code.command", call.command) : make("code.command.bad", call.fault),
        make("span.dim", `with ${call.ep} EP`),
      ),
      call.time && timing(film, call, call.time),
    );
  }

  /** @param {Call} [call] */
  #body(call) {
    const [{ film }, tab] = [this.stage, this.#tabs.picked];
    if (tab === SHEET) return [sheet(this.stage, this.#picked ?? call?.id ?? film.order[0])];
    if (!call) return [make("h3", "Turn order"), ...film.order.map((id) => make("p", who(film, id)))];
    return tab ? this.#file(call, tab - 1) : this.#answer(call);
  }

  /** @param {Call} call */
  #answer({ remark, fault, stdout, stderr = "", time }) {
    const { film, frame, n } = this.stage;
    const scores = stderr.split("\n").map((line) => SCORE.exec(line));
    const scored = !time && scores.some(Boolean);
    const notes = scored ? stderr.split("\n").filter((_, line) => !scores[line]).join("\n") : stderr;
    const told = sentences(film, n, frame.events, frame.call?.id);
    const blows = frame.events.filter(([, , , sources]) => sources);
    return [
      remark && make(fault ? "p.bad" : "p.warn", remark),
      told.length > 0 && make("p", ...told),
      blows.length > 0 && make("h3", "Damage"),
      ...blows.map(([{ damage }, , , sources]) => make("p.blow", make("b", damage), make("span.dim", ` from ${sources}`))),
      ...(stdout === undefined ? [] : [make("h3", "Standard output"), stdout ? make("pre", stdout) : make("p.dim", "nothing")]),
      ...(scored ? [make("h3", "Scores"), chart(scores.filter((score) => score !== null))] : []),
      ...(notes ? [make("h3", time ? "Standard error" : "Notes"), make("pre", notes)] : []),
      time && make("p.dim", make("code", `SCRIPTBOT_SEED=${film.frames[n - 1].seed}`)),
    ].filter((child) => child !== "");
  }

  /**
   * @param {Call} call
   * @param {number} index Into `FILES`.
   */
  #file(call, index) {
    const { film, files } = this.stage;
    if (!film.players.includes(call.id)) return [make("p.dim", "The referee plays this creature, so it reads no files.")];
    return [make("pre.file", files[index]?.join("\n") ?? film.rulesFile)];
  }
}

/**
 * @param {Film} film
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
