// A run of `dev` is a session: a folder in Skillbook's home, with all that another process needs to serve or end it.
import { readdirSync } from "node:fs"
import { join } from "node:path"
import { unlessAbsent } from "../agent-folders/attempt.js"

export const sessionsIn = (home: string): string => join(home, "dev")

/** The folders of the sessions that are running, or that were killed and have yet to be ended. */
export const listSessions = (home: string): ReadonlyArray<string> =>
  (unlessAbsent(() => readdirSync(sessionsIn(home))) ?? [])
    .filter((name) => !name.startsWith("."))
    .map((name) => join(sessionsIn(home), name))
