import js from "@eslint/js";
import globals from "globals";

const foundry = Object.fromEntries(
  ["Actor", "canvas", "CONFIG", "foundry", "game", "Hooks", "io", "pf1", "Roll", "ui"].map(
    (name) => [name, "readonly"],
  ),
);
const inBrowser = ["foundry-module/**", "tests/browser/**", "daemon/**"];

export default [
  { ignores: [".venv/", ".wine/", "dist/"] },
  js.configs.recommended,
  // Prettier puts a long statement on a line of its own, where it needs braces to be read safely.
  { files: ["foundry-module/**"], rules: { curly: ["error", "multi-line"] } },
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-shadow": "error",
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "AssignmentExpression[left.property.name=/^(inner|outer)HTML$/], CallExpression[callee.property.name='insertAdjacentHTML']",
          message: "Build elements instead, so that users' text stays text.",
        },
      ],
    },
  },
  { ignores: inBrowser, languageOptions: { globals: globals.node } },
  {
    files: inBrowser.map((folder) => `${folder}/*.js`),
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["foundry-module/**/*.js", "tests/browser/**/*.js"],
    languageOptions: { globals: foundry },
  },
  { files: ["tests/browser/**/*.js"], languageOptions: { globals: { standin: "readonly" } } },
];
