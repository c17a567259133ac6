// Compiles a TypeScript bot into .build. The arguments are the path of tsc and the bot's entry point.
//
// Only syntax errors fail the build. Types cannot be checked, since the declarations for Node are a package.

"use strict";

const { spawnSync } = require("node:child_process");
const fs = require("node:fs");

const [tsc, entry] = process.argv.slice(2);
const isModule = entry.endsWith(".mts") || /^(?:\S.*[\s(])?await\s|\bimport\.meta\b/m.test(fs.readFileSync(entry, "utf8"));
const [major, minor] = (spawnSync(tsc, ["--version"], { encoding: "utf8" }).stdout.match(/\d+/g) ?? []).map(Number);

const compilerOptions = {
  rootDir: "..",
  outDir: ".",
  target: "es2022",
  module: isModule ? "es2022" : "commonjs",
  ...(isModule && { moduleResolution: major >= 5 ? "bundler" : "node" }),
  ...((major > 5 || (major === 5 && minor >= 7)) && { noCheck: true, rewriteRelativeImportExtensions: true }),
  allowJs: true,
  esModuleInterop: true,
  resolveJsonModule: true,
  skipLibCheck: true,
  types: [],
};
fs.writeFileSync(".build/tsconfig.json", JSON.stringify({ compilerOptions, files: [`../${entry}`] }));
fs.writeFileSync(".build/package.json", JSON.stringify({ type: isModule ? "module" : "commonjs" }));

const { stdout, stderr } = spawnSync(tsc, ["--project", ".build/tsconfig.json"], { encoding: "utf8" });
const syntaxErrors = stdout.split("\n").filter((line) => /error TS1\d{3}:/.test(line));
if (syntaxErrors.length > 0 || !fs.existsSync(`.build/${entry.replace(/ts$/, "js")}`)) {
  console.error(syntaxErrors.join("\n") || stdout + stderr);
  process.exit(1);
}
