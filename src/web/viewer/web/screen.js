// Keeps every part of the page in step with the playback, the window's size and the theme.

import { Board } from "#viewer/board.js";
import { byId, fill } from "#viewer/dom.js";
import { Feed } from "#viewer/feed.js";
import { Inspector } from "#viewer/inspector.js";
import { Log } from "#viewer/log.js";
import { Playback } from "#viewer/playback.js";
import { Result } from "#viewer/result.js";
import { Scoreboard } from "#viewer/scoreboard.js";
import { Stage } from "#viewer/stage.js";
import { Timeline } from "#viewer/timeline.js";
import { Tip } from "#viewer/tip.js";
import { caption } from "#viewer/words.js";

/** @import {Recording} from "#viewer/recording.js" */

const root = document.documentElement;
/** A window in which the side panel starts open. */
const roomy = matchMedia("(min-width: 1200px) and (min-height: 501px)");

export class Screen {
  /** What the parts around the board were last drawn for. */
  #shown = "";
  #hadPanel = false;

  /**
   * @param {Recording} recording
   * @param {() => void} shown Is told of every new picture.
   */
  constructor(recording, shown) {
    this.stage = new Stage(recording);
    this.playback = new Playback(recording, () => {
      this.#show();
      shown();
    });
    this.board = new Board(this.stage, this.playback, (id) => this.#pick(id));
    this.scoreboard = new Scoreboard(this.stage, (id) => {
      if (recording.fog || !this.board.camera.isWhole) {
        this.board.follow(id === this.stage.fogViewer ? undefined : id);
      }
      this.#pick(id);
    });
    this.inspector = new Inspector(this.board);
    this.log = new Log(this.playback);
    this.timeline = new Timeline(this.playback);
    this.feed = new Feed(recording);
    this.result = new Result(this.stage, this.playback);
    this.tip = new Tip(this.board);
    byId("full").hidden = !document.fullscreenEnabled;
    // In full screen the board takes the panel's room too.
    document.onfullscreenchange = () => {
      if (document.fullscreenElement) {
        this.#hadPanel = !byId("side").hidden;
      }
      this.showPanel(this.#hadPanel && !document.fullscreenElement);
    };
  }

  /** @param {boolean} wantsPanel Whether the side panel is wanted even in a small window. */
  begin(wantsPanel) {
    this.showPanel(wantsPanel || roomy.matches);
    const sizes = new ResizeObserver(() => this.#fit());
    for (const id of ["arena", "track"]) {
      sizes.observe(byId(id));
    }
  }

  /** @param {boolean} dark */
  setTheme(dark) {
    root.dataset.theme = dark ? "dark" : "light";
    this.#fit();
  }

  /**
   * @param {boolean} isOpen
   * @param {string} [half] The `call` or the `log`, where there is room for only one.
   */
  showPanel(isOpen, half = byId("side").dataset.half) {
    byId("side").dataset.half = half ?? "call";
    byId("side").hidden = !isOpen;
    byId("viewer").classList.toggle("with-panel", isOpen);
    byId("panel").ariaPressed = String(isOpen);
    for (const name of ["call", "log"]) {
      byId(`side-${name}`).ariaPressed = String(name === byId("side").dataset.half);
    }
    this.#fit();
  }

  toggleFull() {
    if (document.fullscreenElement) {
      document.exitFullscreen();
    } else if (document.fullscreenEnabled) {
      root.requestFullscreen();
    }
  }

  /** @param {number | undefined} id */
  #pick(id) {
    this.inspector.pick(id);
    if (id) {
      this.showPanel(true, "call");
    }
  }

  #fit() {
    for (const each of [this.board, this.timeline, this.scoreboard]) {
      each.fit();
    }
    this.#shown = "";
    this.playback.show();
  }

  #show() {
    const { stage, playback } = this;
    const { n, playing, spoilers, highlights } = playback;
    const wanted = `${n} ${spoilers} ${highlights}`;
    if (this.#shown !== wanted) {
      this.#shown = wanted;
      stage.seek(n);
      fill(byId("caption"), ...caption(stage.recording, n));
      this.timeline.show();
      this.feed.show(n);
      if (!byId("side").hidden) {
        this.inspector.show();
      }
      this.scoreboard.show();
      this.log.show();
      byId("spoilers").ariaPressed = String(!spoilers);
      byId("highlights").ariaPressed = String(highlights);
    }
    this.result.show();
    this.board.draw();
    this.tip.show();
    byId("caption").ariaLive = playing ? "off" : "polite";
    byId("play").classList.toggle("playing", playing);
    byId("play").ariaLabel = playing ? "Pause" : "Play";
  }
}
