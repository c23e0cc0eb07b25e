import { fileURLToPath } from "node:url"
import { defineConfig } from "vite"

export default defineConfig({
  root: fileURLToPath(new URL(".", import.meta.url)),
  // Relative, so that one build serves from `skillbook serve` and from any folder of a static site.
  base: "./",
  esbuild: { jsx: "automatic", jsxImportSource: "preact" },
  build: {
    outDir: "../../dist/web",
    emptyOutDir: true,
    target: "es2023",
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rollupOptions: {
      onwarn: (warning, warn) => {
        // Core defers some imports for the command line's sake; a page needs those modules anyway.
        // The one secret rule that imports Node's modules is never called.
        if (!/dynamic import will not move|externalized .*@secretlint/.test(warning.message)) warn(warning)
      },
    },
  },
})
