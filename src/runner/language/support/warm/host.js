// Runs an unchanged CommonJS script once for each call, in this process, and puts back what the call changed. What cannot
// be put back is left to Node: the call ends as it would have, with the process, and later calls run cold.
//
// The arguments are the bot's memory in MiB, and the script with its own arguments. docs/design.md has the lines that pass
// on descriptor 3.

"use strict";

const { createHook, executionAsyncId } = require("node:async_hooks");
const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const vm = require("node:vm");
const { Snapshot } = require("./snapshot.js");

// The bot may replace any of these while it runs.
const { readSync, writeSync, readFileSync, readdirSync } = fs;
const { setImmediate, clearImmediate, clearTimeout, Atomics, performance } = globalThis;
const { reallyExit, kill, uptime, cpuUsage, memoryUsage } = process;

const CONTROL = 3;
const SHAREABLE = new Set(
  `assert assert/strict buffer console crypto events fs fs/promises os path perf_hooks process punycode querystring readline
  string_decoder timers timers/promises url util zlib`.split(/\s+/),
);
const HAZARDS = [
  [/\bimport\s*\(/, "it uses import()"],
  [/\bconsole\.(?:count|group|time\b(?![^]*timeEnd))/, "it uses the console's counters"],
  [/\bperformance\.(?:mark|measure|getEntries|nodeTiming|eventLoop|toJSON)/, "it uses the process's timeline"],
  [/\bresourceUsage\b/, "it asks what its process has used"],
  [/\bprocess\.(?:chdir|umask|title|binding|dlopen|getBuiltinModule)\b/, "it changes its process"],
];
/** Work that is over when the event loop is empty, or that can be cancelled. */
const PASSING = /^(?:PROMISE|TickObject|Microtask|Timeout|Immediate|FSREQ|FILEHANDLE|WRITEWRAP|RANDOMBYTES|ZLIB)/;
/** Keeping track of promises slows them down. */
const MOST_TASKS = 20000;
const MOST_LEFT_OPEN = 200;

const memory = Number(process.argv.splice(1, 2)[1]) * 2 ** 20;
const script = (process.argv[1] = path.resolve(process.argv[1]));
const snapshot = new Snapshot();
const checked = new Set();
const line = Buffer.alloc(256);
let isCold = false;
/** The call under way. */
let call = null;

function goCold(reason) {
  if (!isCold) writeSync(CONTROL, `cold ${reason}\n`);
  isCold = true;
  tasks.disable();
}

const tasks = createHook({
  init(_id, type, trigger, task) {
    if (!call) return;
    if (!PASSING.test(type)) return goCold("it starts a process, a thread or a connection");
    if (++call.tasks > MOST_TASKS) return goCold("it makes very many promises");
    if (type === "Timeout" || type === "Immediate") call.timers.push(task);
    const isPrinting = type === "WRITEWRAP" || (type === "TickObject" && /^afterWrite/.test(task.callback.name));
    const followsNothing = type === "PROMISE" && trigger === executionAsyncId();
    call.mayBeWaiting ||= !isPrinting && !followsNothing;
  },
});

function checkSource(file) {
  if (checked.has(file) || file.endsWith(".json")) return;
  checked.add(file);
  try {
    const source = readFileSync(file, "utf8");
    if (file.endsWith(".mjs") || (!file.endsWith(".cjs") && isInModulePackage(file))) throw new SyntaxError();
    vm.compileFunction(source.replace(/^\ufeff?#!/, "//"));
    for (const [pattern, reason] of HAZARDS) if (pattern.test(source)) goCold(reason);
  } catch {
    goCold(`${path.basename(file)} is an ES module, or not JavaScript`);
  }
}

function isInModulePackage(file) {
  const folder = path.dirname(file);
  const manifest = path.join(folder, "package.json");
  if (fs.existsSync(manifest)) return JSON.parse(readFileSync(manifest, "utf8")).type === "module";
  return folder !== file && isInModulePackage(folder);
}

const listeners = () => process.eventNames().map((name) => `${String(name)} ${process.listenerCount(name)}`) + "";
const openFiles = () => readdirSync("/proc/self/fd");

/** Whether the process is now as it was before the call. */
function putBack() {
  if (listeners() !== atStart.listeners) goCold("it listens to its process's events");
  if (isCold) return false;
  const { timers } = call;
  call = null;
  if (!snapshot.restore()) goCold("it freezes a built-in object, or defines a constant on one");
  for (const timer of timers) ("_onImmediate" in timer ? clearImmediate : clearTimeout)(timer);
  for (const file of Object.keys(Module._cache)) {
    checkSource(file);
    delete Module._cache[file];
  }
  for (const key of Object.keys(Module._pathCache)) delete Module._pathCache[key];
  const open = openFiles();
  const streams = [process.stdout, process.stderr];
  if (streams.some((stream) => !stream.writable || stream.writableCorked) || !["0", "1", "2"].every((it) => open.includes(it))) {
    goCold("it closes a standard stream");
  }
  if (open.length > MOST_LEFT_OPEN) goCold("it leaves files open");
  const holdsMuch = () => memoryUsage.rss() > atStart.memory + memory / 8;
  if (holdsMuch() && (collectGarbage(), holdsMuch())) goCold("it uses much memory");
  return !isCold;
}

function collectGarbage() {
  const v8 = require("node:v8");
  v8.setFlagsFromString("--expose-gc");
  vm.runInNewContext("gc")({ type: "major", execution: "sync", flavor: "last-resort" });
  v8.setFlagsFromString("--no-expose-gc");
}

/** Reports the call's status, or ends with it. */
function finish(status) {
  if (!putBack()) return reallyExit(status);
  process.exitCode = undefined;
  process._exiting = false;
  writeSync(CONTROL, `${status & 0xff}\n`);
  setImmediate(serve);
}

// Only the interruption of a script is hidden from `catch` and `finally`.
process.reallyExit = (status) => {
  if (!call?.isInScript || call.mayBeWaiting) goCold("it calls process.exit() while work is waiting, or from a callback");
  if (listeners() !== atStart.listeners) goCold("it listens to its process's events");
  if (isCold) return reallyExit(status);
  call.status = status;
  kill(process.pid, "SIGINT");
  for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
};

const START = Symbol.for("scriptbot");
const starter = new vm.Script(`globalThis[Symbol.for("scriptbot")]()`, { filename: "node:internal/main/run_main_module" });

function serve() {
  const length = readSync(CONTROL, line);
  if (length === 0) reallyExit(0);
  const [word, name, value] = line.toString("latin1", 0, length).split(/[ =\n]/);
  process.argv.push(word);
  process.env[name] = value;
  call = { tasks: 0, timers: [], isInScript: true, began: uptime(), cpu: cpuUsage() };
  globalThis[START] = () => {
    delete globalThis[START];
    Module._load(script, null, true);
  };
  try {
    starter.runInThisContext({ breakOnSigint: true, displayErrors: false });
  } finally {
    call.isInScript = false;
    // A `catch` would change where an uncaught error is said to come from.
    // eslint-disable-next-line no-unsafe-finally
    if (call.status !== undefined) return finish(call.status);
  }
}

// Clocks that count from the process's start count from the call's.
const now = performance.now.bind(performance);
process.uptime = () => uptime() - call.began;
process.cpuUsage = (since = { user: 0, system: 0 }) =>
  cpuUsage({ user: call.cpu.user + since.user, system: call.cpu.system + since.system });
const { timeOrigin } = performance;
performance.now = () => now() - (call?.began ?? 0) * 1000;
Object.defineProperty(performance, "timeOrigin", { configurable: true, get: () => timeOrigin + (call?.began ?? 0) * 1000 });

const stdin = Object.getOwnPropertyDescriptor(process, "stdin");
Object.defineProperty(process, "stdin", { ...stdin, get: () => (goCold("it uses process.stdin"), stdin.get.call(process)) });

const requireModule = Module.prototype.require;
Module.prototype.require = function require(name) {
  const exported = requireModule.call(this, name);
  if (call && Module.isBuiltin(name)) {
    if (SHAREABLE.has(name.replace("node:", ""))) snapshot.watch(exported);
    else goCold(`it uses the module ${name}`);
  }
  return exported;
};

process.on("warning", () => goCold("Node warns of something in it"));
process.on("beforeExit", () => {
  if (listeners() !== atStart.listeners) goCold("it listens to its process's events");
  if (!isCold) finish(Number(process.exitCode ?? 0));
});
for (const stream of [process.stdout, process.stderr]) snapshot.watchMethods(stream);
const atStart = { listeners: listeners(), memory: memoryUsage.rss() };
for (const file of Object.keys(Module._cache)) delete Module._cache[file];
checkSource(Module._resolveFilename(script, null, true));
if (isCold) reallyExit(1);
// Just to look at the web's classes would load them.
const standard = new Set(vm.runInNewContext("Object.getOwnPropertyNames(globalThis)"));
snapshot.watch(globalThis, (key) => typeof key === "string" && !standard.has(key) && /^[A-Z]|^crypto|^navigator|Storage$/.test(key));
for (const root of [process, process.argv, process.env, Buffer, performance, fs, path]) snapshot.watch(root);
tasks.enable();
writeSync(CONTROL, "ready 1\n");
setImmediate(serve);
