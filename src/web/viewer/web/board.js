// The board: draws the part of the map that is in view, and moves that view.

import { Action, SMALLEST_PLAYER } from "#viewer/action.js";
import { Camera, DETAILED } from "#viewer/camera.js";
import { fill, find, make, palette, part, prepare, set } from "#viewer/dom.js";
import { pointOf } from "#viewer/recording.js";
import { pixelOf, watchGestures } from "#viewer/gestures.js";
import { Ground } from "#viewer/ground.js";
import { Handles } from "#viewer/handles.js";
import { drawLabels } from "#viewer/labels.js";
import { marksOf } from "#viewer/marks.js";
import { Minimap } from "#viewer/minimap.js";
import { ITEMS, paint } from "#viewer/pictures.js";
import { drawMarkedLabels, drawMarks } from "#viewer/sketch.js";
import { nameOf } from "#viewer/sprites.js";
import { CLOSING } from "#viewer/terrain.js";

/** @import {Point} from "#viewer/recording.js" */
/** @import {Playback} from "#viewer/playback.js" */
/** @import {Stage} from "#viewer/stage.js" */

/** What the view can follow, besides a player. */
const [ACTION, NOBODY] = ["action", "nobody"];
/** The parts of the page that may lie over the board. */
const COVERS = ["tools", "feed", "minimap", "caption"];

export class Board {
  #canvas = find("board", HTMLCanvasElement);
  #pen = prepare(this.#canvas, 1, 1);
  #follow = find("follow", HTMLSelectElement);
  #ground;
  #minimap;
  #handles;
  /** Whether the bots' own marks are drawn. */
  showsMarks = true;

  /**
   * @param {Stage} stage
   * @param {Playback} playback
   * @param {(id: number | undefined) => void} pick Is told of a click, and the creature under it.
   */
  constructor(stage, playback, pick) {
    const { recording } = stage;
    const camera = new Camera(recording);
    this.stage = stage;
    this.playback = playback;
    this.camera = camera;
    this.#ground = new Ground(stage, palette());
    this.#minimap = new Minimap(camera, (place) => this.#steer(() => camera.centre(place)));
    this.#handles = new Handles(stage, camera, pick);
    watchGestures(this.#canvas, {
      pan: (by) => this.pan(by),
      zoom: (factor, at) => this.#steer(() => camera.zoom(factor, at)),
      tap: (at) => pick(this.#creatureAt(at)),
    });
    const players = recording.players.map((id) => [id, `${recording.fog ? "See as" : "Follow"} ${nameOf(recording, id)}`]);
    const choices = [[ACTION, "Follow the action"], ...players, [NOBODY, "Stay put"]];
    fill(this.#follow, ...choices.map(([value, words]) => set(make("option", words), { value })));
    this.#follow.onchange = () => this.follow(this.#follow.value);
  }

  /** Takes up the page's present size and theme. */
  fit() {
    const { clientWidth, clientHeight } = part("arena");
    const [width, height] = [Math.max(1, clientWidth), Math.max(1, clientHeight)];
    Object.assign(this.camera, { width, height });
    // The tools go along the side on which the whole map leaves room.
    part("arena").classList.toggle("broad", width / height > this.stage.recording.width / this.stage.recording.height);
    this.#pen = prepare(this.#canvas, width, height);
    this.#ground = new Ground(this.stage, palette());
    this.#minimap.fit();
  }

  /** @param {string | number} whom A player's id, or one of the other choices. */
  follow(whom = ACTION) {
    this.#follow.value = String(whom);
    if (whom !== NOBODY) this.stage.eye = (this.stage.recording.fog && Number(whom)) || 0;
    if (whom !== NOBODY) this.camera.closeIn();
    this.playback.show();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.camera.zoom(factor);
    this.playback.show();
  }

  /** @param {Point} by */
  pan(by) {
    this.#steer(() => this.camera.pan(by));
  }

  toggleMarks() {
    this.showsMarks = !this.showsMarks;
    this.playback.show();
  }

  /** Shows the whole map, or goes back to following if it does already. */
  toggleWhole() {
    if (this.camera.isWhole) this.camera.closeIn();
    else this.camera.showWhole();
    if (this.#follow.value === NOBODY) this.#follow.value = String(this.stage.eye || ACTION);
    this.playback.show();
  }

  /**
   * Whoever moves the view by hand wants it to stay there.
   * @param {() => void} move
   */
  #steer(move) {
    move();
    if (!this.camera.isWhole) this.#follow.value = NOBODY;
    this.playback.show();
  }

  draw() {
    const [pen, { stage, camera, playback }, whom] = [this.#pen, this, this.#follow.value];
    const action = new Action(pen, this.#ground.colours, stage, camera, playback.progress);
    const marks = this.showsMarks ? marksOf(stage.recording, stage.frame.call) : undefined;
    const haste = playback.progress < 1 && playback.speed < 8 ? 0.2 : 1;
    if (whom !== NOBODY) camera.chase(action.whereIs(whom === ACTION ? stage.actor : Number(whom)), haste);
    pen.clearRect(0, 0, camera.width, camera.height);
    this.#ground.draw(pen, camera);
    const clearing = this.#drawFog();
    /** @param {() => void} draw */
    const inSight = (draw) => {
      pen.save();
      if (clearing) pen.clip(clearing);
      draw();
      pen.restore();
    };
    inSight(() => this.#drawThings());
    if (marks) drawMarks(action, marks);
    inSight(() => this.#inCell([0, 0], () => action.draw()));
    if (marks) drawMarkedLabels(action, marks);
    this.#minimap.draw(this.#ground);
    drawLabels(action, this.#covers());
    part("arena").dataset.following = camera.isWhole ? "whole" : whom;
    if (playback.progress === 1 || playback.playing) this.#handles.show();
  }

  /** Veils what the chosen player cannot see, and gives the rest. */
  #drawFog() {
    const [pen, { stage, camera }] = [this.#pen, this];
    if (!stage.eye) return undefined;
    const clearing = new Path2D();
    for (const [first, length] of stage.sights.get(stage.eye) ?? []) {
      for (let cell = first; cell < first + length; cell++) {
        clearing.rect(...camera.toScreen(pointOf(stage.recording, cell)), camera.cell, camera.cell);
      }
    }
    const veil = new Path2D(clearing);
    veil.rect(...camera.toScreen([0, 0]), stage.recording.width * camera.cell, stage.recording.height * camera.cell);
    Object.assign(pen, { fillStyle: "#080a10a8" }).fill(veil, "evenodd");
    return clearing;
  }

  /** The cells that close next, and the most notable item of each pile, over a second one. */
  #drawThings() {
    const [pen, { colours }, { stage, camera }] = [this.#pen, this.#ground, this];
    const sees = camera.sight();
    for (const cell of stage.closing.filter(sees)) this.#inCell(pointOf(stage.recording, cell), () => paint(pen, colours, CLOSING));
    for (const [cell, pile] of stage.piles) {
      if (camera.cell < DETAILED || !sees(cell)) continue;
      const pictures = [...ITEMS].filter(([icon]) => pile.some((lying) => lying[2] === icon)).slice(0, 2);
      pictures.reverse().forEach(([, [, layers]], index) => this.#inCell(pointOf(stage.recording, cell), () => {
        if (pictures.length > 1) pen.transform(0.75, 0, 0, 0.75, index ? 0 : 6, index ? 0 : 6);
        paint(pen, colours, layers);
      }));
    }
  }

  /**
   * Draws in 24ths of a cell, from the corner of one.
   * @param {Point} at
   * @param {() => void} draw
   */
  #inCell(at, draw) {
    const [pen, { camera }] = [this.#pen, this];
    pen.save();
    pen.transform(camera.cell / 24, 0, 0, camera.cell / 24, ...camera.toScreen(at));
    draw();
    pen.restore();
  }

  #covers() {
    return COVERS.map((id) => {
      const { left, top, width, height } = part(id).getBoundingClientRect();
      const [x, y] = pixelOf(this.#canvas, { clientX: left, clientY: top });
      return { x, y, width, height };
    });
  }

  /**
   * The cell at a place on the canvas, if there is one.
   * @param {Point} pixel
   */
  cellAt(pixel) {
    const [[x, y], { width, height }] = [this.camera.toMap(pixel).map(Math.floor), this.stage.recording];
    return x >= 0 && y >= 0 && x < width && y < height ? y * width + x : undefined;
  }

  /**
   * The creature on a cell, or else a player whose token is larger than its cell and reaches there.
   * @param {Point} pixel
   */
  #creatureAt(pixel) {
    const [{ stage, camera }, cell] = [this, this.cellAt(pixel)];
    /** @param {number} id */
    const isNear = (id) => {
      const [, at = 0, hp] = stage.vitals.get(id) ?? [];
      const [x, y] = camera.toScreen(pointOf(stage.recording, at));
      return hp && Math.hypot(x + camera.cell / 2 - pixel[0], y + camera.cell / 2 - pixel[1]) < SMALLEST_PLAYER / 2;
    };
    return stage.living().find(([, at]) => at === cell)?.[0] ?? stage.recording.players.find(isNear);
  }
}
