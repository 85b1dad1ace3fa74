const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  { ignores: ["internal/console/page/leaflet/**"] },
  js.configs.recommended,
  { files: ["internal/console/page/*.js"], languageOptions: { globals: { ...globals.browser, L: "readonly" } } },
  { files: ["internal/testenv/**", "internal/e2e/**"], languageOptions: { sourceType: "commonjs", globals: { ...globals.node, ...globals.browser } } },
];
