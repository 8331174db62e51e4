// Paths are relative to the repository's root, where `npm run check` runs ESLint.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "tests/formats/fixtures/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names and labels must stay text: build elements, and set their textContent.",
        })),
      ],
    },
  },
  { files: ["tests/browser/**"], languageOptions: { globals: globals.node } },
];
