const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  { ignores: ["target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  {
    files: ["src/web/*/web/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      // What bots say must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  {
    files: ["**/*.js"],
    ignores: ["src/web/*/web/*.js"],
    languageOptions: { sourceType: "commonjs", globals: globals.node },
  },
];
