import { homedir, userInfo } from "node:os"
import { join, resolve } from "node:path"

export const skillbookHome = (): string => resolve(process.env.SKILLBOOK_HOME || join(homedir(), ".skillbook"))

/** An SQLite file, a Postgres URL or a server's URL. */
export const storeLocation = (given?: string): string =>
  given || process.env.SKILLBOOK_STORE || join(skillbookHome(), "library.sqlite")

export const userName = (): string => {
  try {
    return userInfo().username
  } catch {
    // A container may run under an id that has no account.
    return "unknown"
  }
}
