// The command line's bundle replaces this file with hosts/cli/sqlite-addon.js.
import { createRequire } from "node:module"
import type { Database, OpenOptions } from "./driver.js"

export type Addon = new (source: string | Buffer, options: OpenOptions) => Database

/** Undefined if better-sqlite3 is absent, was not built, or was built for another version of Node. */
export const loadAddon = (): Addon | undefined => {
  try {
    const Sqlite: Addon = createRequire(import.meta.url)("better-sqlite3")
    new Sqlite(":memory:", {}).close()
    return Sqlite
  } catch {
    return undefined
  }
}
