// Two drivers open the same files: better-sqlite3 where its addon loads, and otherwise Node's own.
import { createRequire } from "node:module"
import { dirname } from "node:path"
import type { Driver } from "./driver.js"
import { loadAddon } from "./load-addon.js"
import { nodeDriver } from "./node-driver.js"

/** Undefined where npm could not build the package, and so left it out. */
export const addonFolder = () => {
  try {
    // The command line is bundled as CommonJS, which has no `import.meta`.
    return dirname(createRequire(import.meta.url ?? __filename).resolve("better-sqlite3/package.json"))
  } catch {
    return undefined
  }
}

const addonDriver = (): Driver | undefined => {
  const Sqlite = loadAddon()
  return (
    Sqlite && {
      open: (path, options) => new Sqlite(path, options),
      openCopy: (bytes) => new Sqlite(bytes, { readonly: true }),
      openInThread: () => `new (require(${JSON.stringify(addonFolder())}))(path, { readonly: true })`,
    }
  )
}

let chosen: Driver | undefined

/** One for the whole process: two copies of SQLite in it would release each other's file locks. */
export const availableDriver = (): Driver | undefined => {
  chosen ??= addonDriver() ?? nodeDriver()
  return chosen
}
