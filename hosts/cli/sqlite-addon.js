// Replaces adapters/sqlite/driver/load-addon.ts in the command line's bundle, which holds better-sqlite3's JavaScript
// because finding and compiling it costs every command several milliseconds. package.json pins the version to match.
import { createRequire } from "node:module"

export const loadAddon = () => {
  try {
    // A plain `require` would put this machine's addon in the package.
    const nativeBinding = createRequire(__filename)("better-sqlite3/build/Release/better_sqlite3.node")
    const Sqlite = require("better-sqlite3")
    return class extends Sqlite {
      constructor(source, options) {
        super(source, { ...options, nativeBinding })
      }
    }
  } catch {
    return undefined
  }
}
