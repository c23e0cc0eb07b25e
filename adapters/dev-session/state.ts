// A run of `dev` is a session: a folder in Skillbook's home, with all that another process needs to serve or end it.
import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"

export const sessionsIn = (home: string): string => join(home, "dev")

/** The folders of the sessions that are running, or that were killed and have yet to be ended. Every command asks. */
export const listSessions = (home: string): ReadonlyArray<string> =>
  (existsSync(sessionsIn(home)) ? readdirSync(sessionsIn(home)) : [])
    .filter((name) => name.startsWith("session-"))
    .map((name) => join(sessionsIn(home), name))
