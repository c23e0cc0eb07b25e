import { readFileSync, rmSync } from "node:fs"
import { defineConfig, type Options } from "tsup"

const launcher: Options = {
  entry: { main: "hosts/cli/main.ts", hook: "hosts/cli/hook.ts" },
  outDir: "dist/cli",
  format: "cjs",
  target: "node20",
  minify: true,
  // Finding and loading even a small package would add 15 ms to every command and hook.
  noExternal: [/^(?!node:)/],
  silent: true,
  removeNodeProtocol: false,
}

type Plugin = NonNullable<Options["esbuildPlugins"]>[number]

const bundledSqlite: Plugin = {
  name: "bundled-sqlite",
  setup: (build) =>
    build.onLoad({ filter: /load-addon\.ts$/ }, () => ({
      contents: readFileSync("hosts/cli/sqlite-addon.js"),
      resolveDir: "hosts/cli",
    })),
}

/** One function, which the launcher runs from V8's cache. Modules that are imported lazily still start lazily in it. */
const cli: Options = {
  ...launcher,
  entry: { start: "hosts/cli/start.ts" },
  banner: { js: "(function (require, __filename) {" },
  footer: { js: "})" },
  // Every run reads the whole script, so large packages that few commands need stay outside.
  noExternal: [/^(?!bindings$|pg$|undici$|ajv|@modelcontextprotocol\/|node:)/],
  external: ["bindings"],
  esbuildPlugins: [bundledSqlite],
  esbuildOptions: (options) => {
    options.mainFields = ["module", "main"]
    options.supported = { "dynamic-import": false }
  },
}

const quickReads: Options = {
  ...cli,
  entry: { quick: "hosts/cli/quick/quick.ts" },
  banner: {},
  footer: {},
}

/** The secret rules are bundled. Only one that is never called imports Node's modules, which a browser lacks. */
const secretRulesWithoutNode: Plugin = {
  name: "secret-rules-without-node",
  setup: (build) => {
    build.onResolve({ filter: /^node:/ }, ({ path, importer }) =>
      importer.includes("@secretlint") ? { path, namespace: "empty" } : undefined,
    )
    build.onLoad({ filter: /^/, namespace: "empty" }, () => ({ contents: "export default {}" }))
  },
}

/** Dependencies stay outside, so that an embedder's Effect is the same copy as Skillbook's. */
const library: Options = {
  entry: {
    index: "hosts/embed/node.ts",
    browser: "hosts/embed/browser.ts",
    memory: "adapters/memory/store.ts",
    sqlite: "adapters/sqlite/store.ts",
    dexie: "adapters/dexie/store.ts",
    postgres: "adapters/postgres/store.ts",
    testing: "properties/contract/index.ts",
  },
  outDir: "dist/lib",
  format: "esm",
  target: "es2023",
  clean: true,
  esbuildPlugins: [secretRulesWithoutNode],
  silent: true,
  removeNodeProtocol: false,
}

// V8 tells one source from another by its length alone, so no cache may outlive its script.
rmSync("dist/cli", { recursive: true, force: true })

export default defineConfig([launcher, cli, quickReads, library])
