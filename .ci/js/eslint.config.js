import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    files: ["session/**/*.js"],
    languageOptions: { sourceType: "script" },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      // tsc knows the browser's globals, and checks this.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["session/builtin/internal/page/agent/**/*.js", "**/panel.js"], languageOptions: { sourceType: "module" } },
];
