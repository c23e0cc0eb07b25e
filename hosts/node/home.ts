import { homedir, userInfo } from "node:os"
import { join, resolve } from "node:path"
import { spoolIn } from "../../adapters/spool/write.js"

export const skillbookHome = (): string => resolve(process.env.SKILLBOOK_HOME || join(homedir(), ".skillbook"))

/** An SQLite file, a Postgres URL or a server's URL. */
export const storeLocation = (given?: string): string =>
  given || process.env.SKILLBOOK_STORE || join(skillbookHome(), "library.sqlite")

/** Where agents' hooks leave what is to be recorded in a store. */
export const spoolFor = (given?: string): string => {
  const [home, location] = [skillbookHome(), storeLocation(given)]
  const store = location.includes("://") ? location : resolve(location)
  return spoolIn(home, store === join(home, "library.sqlite") ? undefined : store)
}

export const userName = (): string => {
  try {
    return userInfo().username
  } catch {
    // A container may run under an id that has no account.
    return "unknown"
  }
}
