import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    files: ["session/**/*.js"],
    languageOptions: { sourceType: "script" },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      // The page scripts share one scope across files, which tsc understands and checks.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
