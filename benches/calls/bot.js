// A bot that reads the map, and strikes north or south.
const rows = require("node:fs").readFileSync("map", "utf8").split("\n");
console.log("ATTACK", "NS"[Math.floor(Math.random() * rows.length) % 2]);
