// Two drivers open the same files: better-sqlite3 where its addon loads, and otherwise Node's own.
import { createRequire } from "node:module"
import { dirname } from "node:path"
import { Failed } from "../../../core/kernel/errors.js"
import type { Database, Driver, OpenOptions } from "./driver.js"
import { loadAddon } from "./load-addon.js"
import { nodeDriver } from "./node-driver.js"

/** Undefined where npm could not build the package, and so left it out. */
const addonFolder = () => {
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

const noDriver = () => {
  const folder = addonFolder()
  const build = folder
    ? `Or build it, which may need Python, make and a C++ compiler:\n  npm run install --prefix "${folder}"`
    : "Or install Python, make and a C++ compiler, and then install Skillbook again."
  return new Failed({
    code: "unmet-requirement",
    message: `On Node ${process.versions.node} Skillbook needs SQLite's addon, which is not built for this Node.\nUse Node 22.16 or later, which needs no addon. ${build}`,
    facts: { node: process.versions.node, folder },
  })
}

let chosen: Driver | undefined

/** One for the whole process: two copies of SQLite in it would release each other's file locks. */
export const driver = (): Driver => {
  chosen ??= addonDriver() ?? nodeDriver()
  if (!chosen) throw noDriver()
  return chosen
}

export const openDatabase = (path: string, options: OpenOptions = {}): Database => driver().open(path, options)
