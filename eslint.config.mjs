import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";

const STRICTER = ["curly", "eqeqeq", "no-eval", "no-implied-eval", "no-shadow", "no-var", "prefer-const", "semi"];

export default defineConfig(
    js.configs.recommended,
    { rules: Object.fromEntries(STRICTER.map((rule) => [rule, "error"])) },
    { files: ["**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
    { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
);
