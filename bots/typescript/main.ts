// A starter bot. It goes for the rival that is cheapest to finish, by blows or by a push into a trap.
//
// The referee runs it once for each command, with the EP left as its argument. Print the command and nothing else.
// Notes belong in console.error, which the replay keeps. To start Node only once a match, which is many times faster,
// put the line `mode = "resident"` into a file called bot.toml.
//
// It never looks at what its rivals can do next. That is the first thing to improve.

/// <reference lib="es2022" />

"use strict";

// The parts of Node that this bot uses, so that `tsc --strict --noEmit main.ts` can check it with no package.
// Delete these declarations if you install @types/node.
declare const process: { argv: string[]; stdin: unknown };
declare function require(name: "node:fs"): {
  readFileSync(path: string, encoding: "utf8"): string;
  writeFileSync(path: string, text: string): void;
};
declare function require(name: "node:readline"): {
  createInterface(options: { input: unknown }): { on(event: "line", listener: (line: string) => void): void };
};

const fs = require("node:fs");

type Way = "N" | "E" | "S" | "W";

/** Each way, and what a step that way adds to a cell. */
type Steps = [way: Way, step: number][];

/** A route's length, the way that it starts, and the number of cells before its first bend. */
type Route = { length: number; way?: Way; straight: number };

/** The shortest route to each cell that can be reached over floor. */
function findRoutes(board: string, steps: Steps): Map<number, Route> {
  const routes = new Map<number, Route>([[board.indexOf("@"), { length: 0, straight: 0 }]]);
  // A loop over a Map also visits what is added on the way, so the Map is its own queue.
  routes.forEach((route, cell) => {
    for (const [way, step] of steps) {
      if (board[cell + step] === " " && !routes.has(cell + step)) {
        const length = route.length + 1;
        const unbent = route.length === 0 || (way === route.way && route.straight === route.length);
        routes.set(cell + step, unbent ? { length, way, straight: length } : { ...route, length });
      }
    }
  });
  return routes;
}

/**
 * Chooses a command.
 * @param board The file `map` as one string, so that a cell is an index and a step is an addition.
 * @param stats A line such as `2,9HP` for each player.
 */
function decide(board: string, stats: string, ep: number): string {
  const width = board.indexOf("\n") + 1;
  const steps: Steps = [["N", -width], ["E", 1], ["S", width], ["W", -1]];
  const routes = findRoutes(board, steps);
  let best = { cost: Infinity, command: "PASS" };
  for (const line of stats.trim().split("\n")) {
    const [id, health] = line.split(",");
    if (id === "@") continue;
    const rival = board.indexOf(id);
    const hp = parseInt(health, 10);
    for (const [way, step] of steps) {
      // To strike this way, we must stand on the rival's other side.
      const route = routes.get(rival - step);
      if (route === undefined) continue;
      // A pushed rival slides over floor, and the cell that we are leaving, until it meets something.
      let cells = 1;
      while (" @".includes(board[rival + cells * step])) cells++;
      const push = board[rival + cells * step] === "!" && route.length + cells <= ep && cells <= hp;
      const cost = route.length + (push ? cells : hp);
      if (cost < best.cost) {
        const strike = push ? `PUSH ${way} ${cells}` : `ATTACK ${way}`;
        best = { cost, command: route.length > 0 ? `MOVE ${route.way} ${route.straight}` : strike };
      }
    }
  }
  return best.command;
}

/** Answers one call. */
function answer(ep: string): void {
  const board = fs.readFileSync("map", "utf8");
  // `data` is ours for the whole match. If nothing has changed since the last call, then its command was refused:
  // under some rules a blow costs more EP than is left.
  const sight = `${ep}\n${board}`;
  const stuck = fs.readFileSync("data", "utf8") === sight;
  const command = stuck ? "PASS" : decide(board, fs.readFileSync("stats", "utf8"), Number(ep));
  fs.writeFileSync("data", command === "PASS" ? "" : sight);
  console.log(command);
}

if (process.argv.length > 2) {
  answer(process.argv[2]);
} else {
  // A resident bot gets a line with its EP for each call, and the files are new each time.
  require("node:readline").createInterface({ input: process.stdin }).on("line", answer);
}
